"""Claude Code's session files, and its `stream-json` output."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.formats.messages import record_blocks
from explore_micro.audits.trace.pieces import Piece, pieces
from explore_micro.audits.trace.steps import Recorder, mapping, seconds, text_of

_NOT_SPEECH = {
    *("progress", "attachment", "file-history-snapshot", "system", "summary", "queue-operation", "result"),
    *("permission-mode", "last-prompt", "custom-title", "ai-title", "agent-name", "pr-link", "stream_event"),
    *("cost-state", "rate_limit_event", "tool_progress", "tool_use_summary", "api-request-blob"),
}
_LOCAL_COMMAND = ("<local-command-", "<command-name>")
_TOKENS = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_OPEN_REPLIES = 200


def session_of(path: Path) -> Path | None:
    """The session that a subagent's file belongs to: `ID.jsonl`, for one under `ID/subagents/`."""
    folders = (folder.parent for folder in path.parents if folder.name == "subagents")
    return next((folder.parent / f"{folder.name}.jsonl" for folder in folders), None)


class ClaudeCode(LogReader):
    format = "claude-code"

    def __init__(self, log: Recorder) -> None:
        super().__init__(log)
        self._tokens: dict[Any, int] = {}
        """By reply. One reply spans several lines, each with the usage so far."""
        self._has_main_thread = False

    @staticmethod
    def recognises(piece: Piece) -> bool:
        entry = piece.value
        return entry.get("type") in ("user", "assistant") and "role" in mapping(entry, "message")

    def arranged(self, in_file: Iterator[Piece]) -> Iterable[Piece]:
        """A subagent's steps come before the result that names it, or else at the end."""
        files = sorted((self.path.parent / self.path.stem / "subagents").rglob("agent-*.jsonl"))
        waiting = {file.stem.removeprefix("agent-"): file for file in files if file.is_file()}
        for piece in in_file:
            if file := waiting.pop(str(mapping(piece.value, "toolUseResult").get("agentId")), None):
                yield from pieces(file, self.log.run.skipped)
            yield piece
        for file in waiting.values():
            yield from pieces(file, self.log.run.skipped)

    def take(self, piece: Piece) -> None:
        entry = piece.value
        kind, message = entry.get("type"), mapping(entry, "message")
        if entry.get("uuid") and not self.is_new(entry["uuid"], text_of(message.get("content"))):
            return  # Some versions write the whole history again at each turn.
        self.log.time = seconds(entry.get("timestamp"))
        is_aside = bool(entry.get("isSidechain") or entry.get("parent_tool_use_id"))
        self._has_main_thread |= bool(message) and not is_aside
        is_aside &= self._has_main_thread
        if kind == "assistant":
            if message.get("model") != "<synthetic>":  # The program's own notices.
                self._take_reply(message, is_aside)
        elif kind == "user":
            self._take_user(entry, message["content"], is_aside)
        elif kind == "attachment":
            self._take_attachment(mapping(entry, "attachment"))
        elif kind not in _NOT_SPEECH and (message or not entry.keys() & {"sessionId", "messageId"}):
            self.log.unknown(kind)  # New notes on the session appear with most versions, and hold no step.
        # Both totals run on through the session.
        self.log.spent_in_all(dollars=entry.get("total_cost_usd", entry.get("totalCostUSD")))

    def _take_attachment(self, attachment: Mapping[str, Any]) -> None:
        if attachment.get("type") == "queued_command":
            self.log.told(text_of(attachment.get("prompt")))
        elif attachment.get("type") in ("file", "nested_memory", "edited_text_file"):
            self.log.instructed(text_of(attachment))

    def _take_user(self, entry: Mapping[str, Any], content: Any, is_aside: bool) -> None:
        if entry.get("isMeta"):
            self.log.instructed(text_of(content))
        elif is_aside:  # Its prompt is the agent's own call.
            results = [block for block in content if "tool_use_id" in mapping(block)]
            record_blocks(self.log, results, by_agent=False)
        elif not (isinstance(content, str) and content.startswith(_LOCAL_COMMAND)):
            record_blocks(self.log, content, by_agent=False)

    def _take_reply(self, message: Mapping[str, Any], is_aside: bool) -> None:
        reply, content = message.get("id"), message["content"]
        for block in content if isinstance(content, list) else [content]:
            if reply is not None and not self.is_new("block", reply, text_of(block)):
                continue
            if is_aside and mapping(block).get("type") == "text":
                self.log.said(text_of(block), thought=True)
            else:
                record_blocks(self.log, block, by_agent=True)
        if not is_aside:
            self.log.describe(model=message.get("model"))
        tokens = sum(mapping(message, "usage").get(key) or 0 for key in _TOKENS)
        before = self._tokens.pop(reply, 0) if reply is not None else 0
        self.log.spend(tokens=tokens - before)
        self._tokens[reply] = max(tokens, before)
        if len(self._tokens) > _OPEN_REPLIES:
            del self._tokens[next(iter(self._tokens))]
