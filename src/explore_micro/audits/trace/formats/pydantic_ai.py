"""pydantic-ai's messages, as `all_messages_json()` writes them."""

from collections.abc import Mapping
from typing import Any

from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.pieces import Piece
from explore_micro.audits.trace.steps import mapping, seconds, text_of


class PydanticAi(LogReader):
    format = "pydantic-ai"

    @staticmethod
    def recognises(piece: Piece) -> bool:
        return piece.value.get("kind") in ("request", "response") and "parts" in piece.value

    def take(self, piece: Piece) -> None:
        if piece.closes:
            self.log.end_run()
            return
        message, usage = piece.value, mapping(piece.value, "usage")
        self.log.time = seconds(message.get("timestamp"))
        self.log.describe(model=message.get("model_name"))
        for key in ("input_tokens", "output_tokens", "request_tokens", "response_tokens"):
            self.log.spend(tokens=usage.get(key))
        if self.is_new(instructions := text_of(message.get("instructions"))):
            self.log.instructed(instructions)
        for part in message["parts"]:
            self._take_part(part)
        self.log.spend(dollars=float(usage.get("cost") or 0))

    def _take_part(self, part: Mapping[str, Any]) -> None:
        kind, content, id = part["part_kind"], part.get("content"), part.get("tool_call_id")
        if kind.endswith("tool-call"):
            self.log.ran(part.get("tool_name"), part.get("args"), id)
        elif kind.endswith("tool-return"):
            outcome = part.get("outcome")
            output = "Denied by the user." if outcome == "denied" else content
            self.log.saw(output, id, failed=outcome == "failed" or None)
        elif kind == "retry-prompt" and part.get("tool_name"):
            self.log.saw(content, id, failed=True)
        elif kind in ("user-prompt", "retry-prompt"):
            self.log.told(text_of(content))
        elif kind == "system-prompt":
            self.log.instructed(text_of(content))
        elif kind in ("text", "thinking"):
            self.log.said(text_of(content), thought=kind == "thinking")
        elif kind != "file":
            self.log.unknown(kind)
