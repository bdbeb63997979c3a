"""Plain message lists: OpenAI's chat and Responses forms, and Anthropic's. Other readers build on it."""

import re
from collections.abc import Mapping
from typing import Any

from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.pieces import Piece
from explore_micro.audits.trace.steps import Recorder, decoded, mapping, seconds, text_of

_CALLS = ("tool_use", "server_tool_use", "mcp_tool_use", "toolCall")
_CALL_IN_PROSE = re.compile(r"<function=([\w.-]+)>(.*?)(?:</function>|\Z)", re.DOTALL)
_PARAMETER = re.compile(r"<parameter=(\w+)>(.*?)(?:</parameter>|\Z)", re.DOTALL)
_COPIED_CALLS = re.compile(r"<function_calls>.*?(?:</function_calls>|\Z)", re.DOTALL)


def _role(message: Mapping[str, Any]) -> str:
    role = str(message.get("role") or "").strip().lower()
    return {"human": "user", "ai": "assistant", "function": "tool", "developer": "system"}.get(role, role)


def record_prose(log: Recorder, text: str) -> int:
    """Speech, and the calls written into it. Returns how many those were."""
    if '"keystrokes"' in text and (batch := mapping(decoded(text[text.find("{") : text.rfind("}") + 1]))):
        log.said(text_of([batch.get("analysis"), batch.get("plan")]), thought=True)  # Terminus writes so.
        for command in (commands := batch.get("commands") or []):
            log.ran("bash", command, in_prose=True)
        return len(commands)
    log.said(_CALL_IN_PROSE.sub("", text))
    calls = _CALL_IN_PROSE.findall(text)
    for tool, body in calls:
        log.ran(tool, dict(_PARAMETER.findall(body)) or body, in_prose=True)
    return len(calls)


def record_blocks(log: Recorder, content: Any, *, by_agent: bool) -> None:
    for block in content if isinstance(content, list) else [content]:
        kind = str(mapping(block).get("type"))
        if kind in _CALLS:
            log.ran(block.get("name"), block.get("input", block.get("arguments")), block.get("id"))
        elif kind.endswith("tool_result"):
            log.saw(block.get("content"), block.get("tool_use_id"), failed=block.get("is_error"))
        elif kind in ("thinking", "reasoning", "redacted_thinking"):
            words = block.get("summary") if block.get("redacted") else block.get(kind, block.get("text"))
            log.said(text_of(words), thought=True)
        elif by_agent:
            log.said(_COPIED_CALLS.sub("", text_of(block)))
        else:
            log.told(text_of(block))


def record_item(log: Recorder, item: Mapping[str, Any]) -> None:
    """An item of the Responses API that is no message."""
    kind = str(item.get("type"))
    if kind == "reasoning":
        log.said(text_of(item.get("content") or item.get("summary")), thought=True)
    elif kind.endswith("_call_output"):
        log.saw(item.get("output"), item.get("call_id"))
    elif kind.endswith("_call"):
        arguments = item.get("arguments") or item.get("input") or item.get("action") or item.get("code")
        log.ran(item.get("name", kind), arguments, item.get("call_id", item.get("id")))
    elif "type" in item or not item.keys() & {"record_type", "instructions"}:  # Early Codex wrote these.
        log.unknown(kind)


def record_message(log: Recorder, message: Mapping[str, Any]) -> None:
    role, content = _role(message), message.get("content")
    if not role:
        record_item(log, message)
    elif role == "assistant":
        log.describe(model=message.get("model"))
        log.said(text_of(message.get("reasoning_content") or message.get("reasoning")), thought=True)
        record_blocks(log, content, by_agent=True)
        for call in decoded(message.get("tool_calls")) or filter(None, [message.get("function_call")]):
            function = mapping(call, "function") or mapping(call, "custom") or call
            name = function.get("name") or call.get("function")
            log.ran(name, function.get("arguments", function.get("input")), call.get("id"))
    elif role == "tool":
        error = message.get("error")
        output = [content, mapping(error).get("message")]
        log.saw(output, message.get("tool_call_id"), failed=True if error else None)
    elif role == "user":
        record_blocks(log, content, by_agent=False)
    elif role == "system":
        log.instructed(text_of(content))
    else:
        log.unknown(f"role {role}")


class Messages(LogReader):
    format = "messages"
    _awaits_result = False

    @staticmethod
    def recognises(piece: Piece) -> bool:
        entry = piece.value
        has_body = "content" in entry or "tool_calls" in entry
        return (has_body and _role(entry) in ("user", "assistant", "system", "tool")) or (
            entry.get("type") == "function_call" and "call_id" in entry
        )

    def take(self, piece: Piece) -> None:
        entry = piece.value
        if not piece.closes:
            self.log.time = seconds(entry.get("timestamp"))
            self.take_message(entry)
            return
        self.log.describe(model=entry.get("model"))
        self.log.spend(tokens=mapping(entry, "usage").get("total_tokens"))
        if not piece.path:
            task = next((entry[key] for key in ("task_id", "instance_id", "task") if key in entry), None)
            trial = f"task {task}, trial {entry['trial']}" if "trial" in entry else None
            self.log.describe(task=task, name=entry.get("id", trial))
            self.log.end_run()
            self._awaits_result = False

    def take_message(self, message: Mapping[str, Any]) -> None:
        role, content = _role(message), message.get("content")
        awaited, self._awaits_result = self._awaits_result, False
        if awaited and role == "user":
            self.log.saw(content)
        elif role == "assistant" and not message.get("tool_calls") and isinstance(content, str):
            self.log.describe(model=message.get("model"))
            self.log.said(text_of(message.get("reasoning_content")), thought=True)
            self._awaits_result = self.take_prose(content)
        else:
            record_message(self.log, message)

    def take_prose(self, text: str) -> bool:
        """Whether it held an action, whose result then comes as the next user message."""
        return record_prose(self.log, text) > 0
