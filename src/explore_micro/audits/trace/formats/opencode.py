"""opencode: `opencode export`, the events of `opencode run --format json`, or its stored parts."""

from collections.abc import Mapping
from typing import Any

from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.pieces import Piece
from explore_micro.audits.trace.steps import mapping, seconds, text_of

_NOT_SPEECH = ("step-start", "snapshot", "patch", "file", "agent", "subtask", "compaction", "retry", "error")


class Opencode(LogReader):
    format = "opencode"

    @staticmethod
    def recognises(piece: Piece) -> bool:
        entry = piece.value
        return (
            {"sessionID", "part"} <= entry.keys()
            or ("parts" in entry and "role" in mapping(entry, "info"))
            or entry.get("type") == "step-start"
            or {"callID", "state"} <= entry.keys()
        )

    def take(self, piece: Piece) -> None:
        entry, info = piece.value, mapping(piece.value, "info")
        if piece.closes:
            self.log.describe(name=info.get("title"))
            self.log.end_run()
            return
        self.log.time = seconds(
            mapping(info, "time").get("created") or entry.get("timestamp", entry.get("_ts"))
        )
        self.log.describe(model=info.get("modelID", entry.get("_model")))
        for part in entry.get("parts", [entry.get("part", entry)]):
            self._take_part(part, by_user=info.get("role", entry.get("_role")) == "user")

    def _take_part(self, part: Mapping[str, Any], by_user: bool) -> None:
        kind, text = part.get("type"), text_of(part.get("text"))
        if kind == "text" and by_user:
            (self.log.instructed if part.get("synthetic") else self.log.told)(text)
        elif kind in ("text", "reasoning"):
            self.log.said(text, thought=kind == "reasoning")
        elif kind == "tool":
            state, id = part["state"], part.get("callID")
            self.log.ran(part.get("tool"), state.get("input"), id)
            if state.get("status") in ("completed", "error"):
                output, code = state.get("output", state.get("error")), mapping(state, "metadata").get("exit")
                self.log.saw(output, id, failed=state["status"] == "error" or None, exit_code=code)
        elif kind == "step-finish":
            tokens = mapping(part, "tokens")
            each = (*map(tokens.get, ("input", "output", "reasoning")), *mapping(tokens, "cache").values())
            self.log.spend(dollars=part.get("cost"), tokens=tokens.get("total") or sum(filter(None, each)))
        elif kind not in _NOT_SPEECH:
            self.log.unknown(kind)
