"""pi's sessions. Version 3 is a tree, read in file order: what ran on a dropped branch still ran."""

from collections.abc import Mapping
from typing import Any

from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.formats.messages import record_message
from explore_micro.audits.trace.pieces import Piece
from explore_micro.audits.trace.steps import mapping, seconds

_NOT_SPEECH = {
    *("session", "session_info", "model_change", "thinking_level_change", "compaction", "branch_summary"),
    *("label", "custom", "custom_message"),
}


class Pi(LogReader):
    format = "pi"

    @staticmethod
    def recognises(piece: Piece) -> bool:
        entry = piece.value
        return (entry.get("type") == "session" and "cwd" in entry) or (
            entry.get("type") == "message" and "role" in mapping(entry, "message")
        )

    def take(self, piece: Piece) -> None:
        entry = piece.value
        self.log.time = seconds(entry.get("timestamp"))
        if entry.get("type") == "message":
            self._take_message(entry["message"])
        elif entry.get("type") not in _NOT_SPEECH:
            self.log.unknown(entry.get("type"))

    def _take_message(self, message: Mapping[str, Any]) -> None:
        usage = mapping(message, "usage")
        self.log.spend(dollars=mapping(usage, "cost").get("total"))
        for kind in ("input", "output", "cacheRead", "cacheWrite"):
            self.log.spend(tokens=usage.get(kind))
        if message.get("role") == "toolResult":
            self.log.saw(message.get("content"), message.get("toolCallId"), failed=message.get("isError"))
        elif message.get("role") == "bashExecution":  # The person ran it.
            self.log.told(f"$ {message.get('command')}\n{message.get('output')}")
        elif message.get("stopReason") in ("error", "aborted"):
            # Its calls were issued, so they count; they never ran, so they are no steps.
            spoken = [block for block in message["content"] if block.get("type") != "toolCall"]
            self.log.run.tool_calls += len(message["content"]) - len(spoken)
            record_message(self.log, {**message, "content": spoken})
        else:
            record_message(self.log, message)
