"""The output of `codex exec --json`. It holds no prompt and no times."""

import shlex
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.pieces import Piece
from explore_micro.audits.trace.steps import mapping, text_of

_EVENTS = ("thread.", "turn.", "item.")
_PATCH_VERBS = {"add": "Add", "delete": "Delete"}


def _script(command: str) -> str:
    """Codex puts a shell around each command."""
    with suppress(ValueError):
        if len(words := shlex.split(command)) == 3 and words[1] in ("-c", "-lc"):
            return words[2]
    return command


class CodexExec(LogReader):
    format = "codex-exec"
    _turn = 0

    @staticmethod
    def recognises(piece: Piece) -> bool:
        kind = str(piece.value.get("type"))
        return kind == "thread.started" or (kind.startswith("item.") and "item" in piece.value)

    def take(self, piece: Piece) -> None:
        kind, item, usage = piece.value["type"], mapping(piece.value, "item"), mapping(piece.value, "usage")
        self._turn += kind == "turn.started"
        self.log.describe(name=piece.value.get("thread_id"))
        self.log.spend(tokens=usage.get("input_tokens", 0) + usage.get("output_tokens", 0))
        if item:
            self._take_item(item, kind == "item.completed")
        elif not kind.startswith(_EVENTS) and kind != "error":
            self.log.unknown(kind)

    def _take_item(self, item: Mapping[str, Any], is_complete: bool) -> None:
        kind, id = item.get("type", item.get("item_type")), item.get("id")
        if kind == "command_execution":
            tool, arguments, output = "shell", _script(item["command"]), item.get("aggregated_output")
        elif kind == "file_change":
            lines = (
                f"*** {_PATCH_VERBS.get(one['kind'], 'Update')} File: {one['path']}"
                for one in item["changes"]
            )
            tool, arguments, output = "apply_patch", "\n".join(lines), ""
        elif kind in ("mcp_tool_call", "collab_tool_call"):
            tool, arguments = item["tool"], item.get("arguments", item.get("prompt"))
            output = mapping(item, "result").get("content") or mapping(item, "error").get("message")
        elif kind == "web_search":
            tool, arguments, output = kind, item.get("query", ""), ""
        else:
            if kind not in ("agent_message", "assistant_message", "reasoning", "todo_list", "error"):
                self.log.unknown(kind)
            elif is_complete:
                self.log.said(text_of(item.get("text")), thought=kind == "reasoning")
            return
        if self.is_new(self._turn, id):
            self.log.ran(tool, arguments, id)
        if is_complete:
            output = "Declined by the user." if item.get("status") == "declined" else output
            self.log.saw(output, id, failed=item.get("status") == "failed", exit_code=item.get("exit_code"))
