"""OpenTelemetry's GenAI spans: OTLP JSON, a Jaeger export, or what the console exporter prints.

A run is a conversation, or else a trace. Spans come in any order, and are sorted on disk.
"""

import json
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from itertools import groupby
from typing import Any

from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.pieces import Piece
from explore_micro.audits.trace.steps import decoded, mapping, seconds, text_of

_NUMBERED = re.compile(r"gen_ai\.(prompt|completion)\.(\d+)\.(?:tool_calls\.(\d+)\.)?(?:function\.)?(\w+)")
_ARGUMENTS = ("gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "tool_arguments")
_RESULT = ("gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "tool_response")
_IN_ORDER = """
    SELECT coalesce(max(conversation) OVER (PARTITION BY trace), trace) AS run, span
    FROM spans ORDER BY run, start
"""


def _plain(value: Any) -> Any:
    """OTLP wraps each value in an object that names its type."""
    if not isinstance(value, dict):
        return value
    if "arrayValue" in value:
        return [_plain(item) for item in value["arrayValue"].get("values", [])]
    if "kvlistValue" in value:
        return _attributes(value["kvlistValue"].get("values", []))
    return next(iter(value.values()), None)


def _attributes(listed: Any) -> dict[str, Any]:
    return listed if isinstance(listed, dict) else {pair["key"]: _plain(pair.get("value")) for pair in listed}


def _flat(span: Mapping[str, Any]) -> dict[str, Any]:
    """Its attributes, with its trace, start and verdict among them."""
    found = _attributes(span.get("attributes") or span.get("tags") or [])
    start = int(span.get("startTimeUnixNano", 0)) / 1e9 or span.get("startTime", 0) / 1e6
    status = mapping(span, "status")
    verdict = str(status.get("code", status.get("status_code", found.get("otel.status_code"))))
    return found | {
        "trace": str(span.get("traceId") or span.get("traceID") or mapping(span, "context").get("trace_id")),
        "start": start or seconds(span.get("start_time")),
        "failed": verdict.endswith(("2", "ERROR")) or "error.type" in found,
    }


def _first(span: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    return next((span[key] for key in keys if key in span), None)


def _numbered(span: Mapping[str, Any], side: str) -> Iterator[dict[str, Any]]:
    """The older `gen_ai.prompt.0.content`, in today's form."""
    messages: dict[int, dict[str | None, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    for key, value in span.items():
        if (match := _NUMBERED.fullmatch(key)) and match[1] == side:
            messages[int(match[2])][match[3]][match[4]] = value
    for _, calls in sorted(messages.items()):
        own = calls.pop(None, {})
        body = {"type": "text", "content": own.get("content")}
        if own.get("role") == "tool":
            body = {
                "type": "tool_call_response",
                "id": own.get("tool_call_id"),
                "response": own.get("content"),
            }
        parts = [body, *({**call, "type": "tool_call"} for call in calls.values())]
        yield {"role": own.get("role", "assistant"), "parts": parts}


class OpenTelemetry(LogReader):
    """A span of a model's turn repeats the conversation so far, and a tool's span repeats its call."""

    format = "opentelemetry"
    _run = 0
    _has_calls_in_turns = False

    @staticmethod
    def recognises(piece: Piece) -> bool:
        listed = piece.value.get("attributes") or piece.value.get("tags") or []
        return any(key.startswith("gen_ai.") for key in _attributes(listed))

    def arranged(self, in_file: Iterator[Piece]) -> Iterator[Piece]:
        with closing(sqlite3.connect("")) as spool:
            spool.execute("CREATE TABLE spans (trace, conversation, start, span)")
            for piece in in_file:
                try:
                    if not piece.closes and self.recognises(piece):
                        span = _flat(piece.value)
                        row = (
                            span["trace"],
                            span.get("gen_ai.conversation.id"),
                            span["start"],
                            json.dumps(span),
                        )
                        spool.execute("INSERT INTO spans VALUES (?, ?, ?, ?)", row)
                except (
                    AttributeError,
                    LookupError,
                    TypeError,
                    ValueError,
                    OverflowError,
                    sqlite3.ProgrammingError,
                ):
                    self.log.run.skipped["malformed entry"] += 1
            for run, rows in groupby(spool.execute(_IN_ORDER), key=lambda row: row[0]):
                yield from (Piece("spans", json.loads(span), {}) for _, span in rows)
                yield Piece("", {"name": run}, {}, closes=True)

    def take(self, piece: Piece) -> None:
        span = piece.value
        if piece.closes:
            self.log.describe(name=span["name"])
            self.log.end_run()
            self._run += 1
            return
        self.log.time, operation = span["start"], span.get("gen_ai.operation.name")
        if operation == "execute_tool" or "gen_ai.tool.name" in span:
            self._take_tool(span)
        elif operation not in ("invoke_agent", "create_agent", "invoke_workflow"):  # These sum up the others.
            self._take_turn(span)

    def _is_first(self, kind: str, id: Any) -> bool:
        return self.is_new(self._run, kind, str(id))

    def _take_tool(self, span: Mapping[str, Any]) -> None:
        name, id, result = (
            span.get("gen_ai.tool.name"),
            span.get("gen_ai.tool.call.id"),
            _first(span, _RESULT),
        )
        if name == "(merged tools)":  # Google's ADK sums up parallel calls so.
            return
        # Without an id, the model's own spans give the call, if they give any.
        if self._is_first("call", id) if id else not self._has_calls_in_turns:
            self.log.ran(name, _first(span, _ARGUMENTS), id)
        elif not id:
            return
        if (result is not None or span["failed"]) and (not id or self._is_first("result", id)):
            output = mapping(decoded(result)).get("content") or result or span.get("error.type")
            self.log.saw(output, id, failed=span["failed"] or None)

    def _take_turn(self, span: Mapping[str, Any]) -> None:
        self.log.describe(model=span.get("gen_ai.request.model"))
        used = [
            _first(span, (f"gen_ai.usage.{new}_tokens", f"gen_ai.usage.{old}_tokens"))
            for new, old in (("input", "prompt"), ("output", "completion"))
        ]
        # Two instrumentations may each report the same request.
        with suppress(TypeError):
            self.log.spend(tokens=sum(map(int, used)) if self._is_first("usage", used) else 0)
        if self._is_first("system", system := text_of(span.get("gen_ai.system_instructions"))):
            self.log.instructed(system)
        before = decoded(span.get("gen_ai.input.messages")) or _numbered(span, "prompt")
        after = decoded(span.get("gen_ai.output.messages")) or _numbered(span, "completion")
        times = Counter[str]()
        for message in (*before, *after):
            for part in message.get("parts") or [{"type": "text", "content": message.get("content")}]:
                key = str(part.get("id") or (message.get("role"), part))
                times[key] += not part.get("id")
                self._take_part(message.get("role"), part, f"{key} {times[key]}" if times[key] else key)

    def _take_part(self, role: Any, part: Mapping[str, Any], key: str) -> None:
        kind, text = part.get("type"), text_of(part.get("content"))
        if kind == "tool_call":
            self._has_calls_in_turns = True
            if self._is_first("call", key):
                self.log.ran(part.get("name"), part.get("arguments"), part.get("id"))
        elif kind == "tool_call_response":
            if self._is_first("result", key):
                self.log.saw(part.get("response", part.get("result")), part.get("id"))
        elif not self._is_first("words", key):
            return
        elif role in ("user", "system"):
            (self.log.told if role == "user" else self.log.instructed)(text)
        else:
            self.log.said(text, thought=kind in ("reasoning", "thinking"))
