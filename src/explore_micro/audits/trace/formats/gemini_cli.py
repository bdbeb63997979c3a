"""Gemini CLI's saved sessions, as one document or as lines, and its `stream-json` output."""

from collections.abc import Iterator, Mapping
from typing import Any

from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.pieces import Piece
from explore_micro.audits.trace.steps import mapping, seconds, text_of

_NOT_SPEECH = (None, "info", "error", "warning")


def _response(result: Any) -> Any:
    responses = (mapping(part, "functionResponse", "response") for part in result or [])
    return [response.get("output", response.get("error", response)) for response in responses if response]


class GeminiCli(LogReader):
    """A message is written again whenever it grows."""

    format = "gemini-cli"

    @staticmethod
    def recognises(piece: Piece) -> bool:
        return {"sessionId", "projectHash"} <= piece.head.keys() or piece.value.get("type") == "gemini"

    def take(self, piece: Piece) -> None:
        entry = piece.value
        kind, id, content = entry.get("type"), entry.get("id"), entry.get("content")
        self.log.time = seconds(entry.get("timestamp"))
        if kind == "gemini":
            self._take_reply(entry)
        elif kind == "user":
            parts = content if isinstance(content, list) else [content]
            text = text_of([part for part in parts if "functionResponse" not in mapping(part)])
            if self.is_new(id, text):
                (self.log.instructed if text.startswith("<session_context>") else self.log.told)(text)
        elif kind not in _NOT_SPEECH:
            self.log.unknown(kind)
        if piece.closes:
            self.log.end_run()

    def _take_reply(self, reply: Mapping[str, Any]) -> None:
        id = reply.get("id")
        self.log.describe(model=reply.get("model"))
        if reply.get("tokens") and self.is_new(id, "tokens"):
            self.log.spend(tokens=mapping(reply, "tokens").get("total"))
        words = [(text_of(thought.get("description")), True) for thought in reply.get("thoughts") or []]
        for text, thought in (*words, (text_of(reply.get("content")), False)):
            if self.is_new(id, text):
                self.log.said(text, thought=thought)
        calls = [call for call in reply.get("toolCalls") or [] if self.is_new(id, "call", call.get("id"))]
        for call in calls:
            self.log.ran(call.get("name"), call.get("args"), call.get("id"))
        for call in calls:
            status = call.get("status")
            output = "Cancelled by the user." if status == "cancelled" else _response(call.get("result"))
            self.log.saw(output, call.get("id"), failed=status == "error" or None)


class GeminiStream(LogReader):
    format = "gemini-stream"

    @staticmethod
    def recognises(piece: Piece) -> bool:
        entry = piece.value
        return (entry.get("type") == "init" and "session_id" in entry) or {
            "tool_id",
            "tool_name",
        } <= entry.keys()

    def arranged(self, in_file: Iterator[Piece]) -> Iterator[Piece]:
        """A reply comes a few words at a time."""
        words: list[str] = []
        for piece in in_file:
            if mapping(piece.value).get("delta"):
                words.append(text_of(piece.value.get("content")))
                continue
            yield Piece("", {"type": "message", "content": "".join(words)}, {})
            words.clear()
            yield piece
        yield Piece("", {"type": "message", "content": "".join(words)}, {})

    def take(self, piece: Piece) -> None:
        entry = piece.value
        kind = entry.get("type")
        self.log.time = seconds(entry.get("timestamp"))
        self.log.describe(model=entry.get("model"))
        self.log.spend(tokens=mapping(entry, "stats").get("total_tokens"))
        if kind == "message":
            (self.log.told if entry.get("role") == "user" else self.log.said)(text_of(entry.get("content")))
        elif kind == "tool_use":
            self.log.ran(entry.get("tool_name"), entry.get("parameters"), entry.get("tool_id"))
        elif kind == "tool_result":
            output = entry.get("output") or mapping(entry, "error").get("message")
            self.log.saw(output, entry.get("tool_id"), failed=entry.get("status") == "error" or None)
        elif kind not in ("init", "result", "error"):
            self.log.unknown(kind)
