"""Codex's rollouts. `event_msg` repeats `response_item`, and is read only for the tokens used."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.formats.messages import record_message
from explore_micro.audits.trace.pieces import Piece, pieces
from explore_micro.audits.trace.steps import mapping, seconds, text_of

_KINDS = ("response_item", "event_msg", "session_meta", "turn_context", "compacted", "world_state")
_INJECTED = re.compile(
    r"\s*(?:<(?:environment_context|user_instructions|turn_aborted|skill|recommended_plugins)>|# AGENTS\.md)"
)
_SHELL_IN_SCRIPT = re.compile(r'tools\.exec_command\(\{\s*"?cmd"?:\s*("(?:[^"\\]|\\["\\/bfnrt]|\\u\w{4})*")')


def _items_of(session: str, beside: Path) -> Iterator[Any] | None:
    """A rollout's items, if it lies in this folder or elsewhere in the same `sessions` folder."""
    roots = [folder for folder in beside.parents if folder.name == "sessions"][:1]
    named = (path for root in roots for path in root.rglob("rollout-*.jsonl") if path.stem.endswith(session))
    for path in filter(Path.is_file, chain(named, beside.parent.glob("*.jsonl"))):
        entries = (mapping(piece.value) for piece in pieces(path, Counter()))
        if mapping(next(entries, None), "payload").get("id") == session:
            return (entry.get("payload") for entry in entries if entry.get("type") == "response_item")
    return None


class Codex(LogReader):
    format = "codex"
    _parent: Iterator[Any] | None = None
    """While a fork replays the rollout that it came from: the items of that one still to come."""
    _parents_tokens = 0

    @staticmethod
    def recognises(piece: Piece) -> bool:
        return piece.value.get("type") in _KINDS and "payload" in piece.value

    def take(self, piece: Piece) -> None:
        kind, payload = piece.value.get("type"), mapping(piece.value, "payload")
        self.log.time = seconds(piece.value.get("timestamp"))
        if kind == "response_item":
            if self._parent and next(self._parent, None) == payload:
                self.log.instructed(text_of(payload.get("content") or payload.get("output")))
            else:
                self._parent = None
                self._take_item(payload)
        elif kind == "session_meta":
            if payload.get("forked_from_id") and self.is_new("fork"):
                self._parent = _items_of(str(payload["forked_from_id"]), self.path.absolute())
        elif kind == "turn_context":
            self.log.describe(model=payload.get("model"))
        elif total := mapping(payload, "info", "total_token_usage").get("total_tokens"):
            self._parents_tokens = total if self._parent else self._parents_tokens
            self.log.spent_in_all(tokens=total - self._parents_tokens)
        elif kind not in _KINDS:
            self.log.unknown(kind)

    def _take_item(self, item: Mapping[str, Any]) -> None:
        if item.get("role") == "user":
            for part in map(text_of, item["content"]):
                (self.log.instructed if _INJECTED.match(part) else self.log.told)(part)
        elif commands := _SHELL_IN_SCRIPT.findall(text_of(item.get("input"))):
            script = "\n".join(json.loads(command, strict=False) for command in commands)
            self.log.ran(
                item.get("name"),
                {"cmd": script, "wrapper": _SHELL_IN_SCRIPT.sub("", text_of(item["input"]))},
                item.get("call_id"),
            )
        elif item.get("type") not in ("ghost_snapshot", "compaction"):
            record_message(self.log, item)
