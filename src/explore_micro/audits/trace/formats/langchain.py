"""LangChain's and LangGraph's messages, from `messages_to_dict`, `dumpd` or `model_dump`."""

from collections.abc import Mapping
from typing import Any

from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.formats.messages import record_blocks
from explore_micro.audits.trace.pieces import Piece
from explore_micro.audits.trace.steps import mapping, text_of


def _opened(entry: Mapping[str, Any]) -> tuple[str, Mapping[str, Any]]:
    """Its kind, such as `ai` for an AIMessageChunk, and its fields."""
    kind = entry["id"][-1] if "lc" in entry else entry.get("type")
    fields = mapping(entry, "kwargs") or mapping(entry, "data") or entry
    return str(kind).lower().removesuffix("chunk").removesuffix("message"), fields


class LangChain(LogReader):
    format = "langchain"

    @staticmethod
    def recognises(piece: Piece) -> bool:
        kind, fields = _opened(piece.value)
        return kind in ("human", "ai") and "content" in fields

    def take(self, piece: Piece) -> None:
        if piece.closes:
            self.log.end_run()
            return
        kind, message = _opened(piece.value)
        content = message.get("content")
        if kind == "ai":
            self._take_reply(message)
        elif kind in ("tool", "function"):
            self.log.saw(
                content, message.get("tool_call_id"), failed=message.get("status") == "error" or None
            )
        elif kind in ("human", "system"):
            (self.log.told if kind == "human" else self.log.instructed)(text_of(content))
        else:
            self.log.unknown(kind)

    def _take_reply(self, message: Mapping[str, Any]) -> None:
        metadata, content = mapping(message, "response_metadata"), message.get("content")
        self.log.describe(model=metadata.get("model_name", metadata.get("model")))
        self.log.spend(tokens=mapping(message, "usage_metadata").get("total_tokens"))
        # The provider's blocks repeat `tool_calls`.
        blocks = content if isinstance(content, list) else [content]
        spoken = [one for one in blocks if not str(mapping(one).get("type")).endswith(("_use", "_call"))]
        record_blocks(self.log, spoken, by_agent=True)
        calls = [*(message.get("tool_calls") or []), *(message.get("invalid_tool_calls") or [])]
        for call in calls or mapping(message, "additional_kwargs").get("tool_calls") or []:
            function = mapping(call, "function") or call
            self.log.ran(
                function.get("name"), function.get("args", function.get("arguments")), call.get("id")
            )
