"""mini-swe-agent: a message list whose actions are fenced text."""

import re
from collections.abc import Mapping
from typing import Any

from explore_micro.audits.trace.formats.messages import Messages
from explore_micro.audits.trace.pieces import Piece
from explore_micro.audits.trace.steps import mapping, text_of

_FENCE = re.compile(r"```(?:mswea_bash_command|bash)[ \t]*\n(.*?)\n```", re.DOTALL)


class MiniSweAgent(Messages):
    format = "mini-swe-agent"

    @staticmethod
    def recognises(piece: Piece) -> bool:
        content = text_of(piece.value.get("content"))
        return "mini_version" in mapping(piece.head, "info") or (
            piece.value.get("role") == "user" and content.startswith("<returncode>")
        )

    def take(self, piece: Piece) -> None:
        if piece.closes:
            info = mapping(piece.value, "info")
            agent = mapping(info, "config", "agent")
            self.log.describe(model=mapping(info, "config", "model").get("model_name"))
            self.log.spend(dollars=mapping(info, "model_stats").get("instance_cost"))
            self.log.limit(dollars=agent.get("cost_limit"), actions=agent.get("step_limit"))
        super().take(piece)

    def take_message(self, message: Mapping[str, Any]) -> None:
        if message.get("role") == "exit":
            self.log.saw(message.get("content"))
        else:
            super().take_message({**message, "content": text_of(message.get("content"))})

    def take_prose(self, text: str) -> bool:
        actions = _FENCE.findall(text)
        if len(actions) != 1:  # The harness runs nothing, and asks again.
            self.log.said(text, thought=bool(actions))
            return False
        self.log.said(_FENCE.sub("", text))
        self.log.ran("bash", actions[0])
        return True
