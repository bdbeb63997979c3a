"""Anthropic's Messages API."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from explore_micro.models.dialect import CUT_OFF, NOTHING_SAID, Dialect, ModelReply
from explore_micro.records.episode import Usage
from explore_micro.records.errors import InputError
from explore_micro.records.messages import Message, Tool, ToolCall

MAX_TOKENS = 16_000
"""Thinking counts towards it."""
MAX_TOKENS_THINKING_LONG = 64_000
SMALLEST_BUDGET = 1_024

_THINKING = ("thinking", "redacted_thinking")
_CACHED = {"cache_control": {"type": "ephemeral"}}

Block = dict[str, Any]


@dataclass(frozen=True, slots=True)
class _Native:
    blocks: list[Block]
    tools: list[Block]
    """Those that were defined when it was written."""


def _request(model: str, messages: Sequence[Message], tools: Sequence[Tool]) -> dict[str, Any]:
    defined = _definitions(messages, tools)
    turns: list[dict[str, Any]] = []
    for message in messages:
        if message.role == "system":
            continue
        role = "assistant" if message.role == "assistant" else "user"
        # The results of parallel calls must come in one turn.
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        turns[-1]["content"] += _blocks(message, defined)
    # The next request starts with all of this one, and reads it from the cache.
    turns[-1]["content"][-1] = turns[-1]["content"][-1] | _CACHED
    body: dict[str, Any] = {"model": model, "max_tokens": MAX_TOKENS, "messages": turns}
    if system := "\n\n".join(m.text for m in messages if m.role == "system" and m.text.strip()):
        body["system"] = system
    if defined:
        body["tools"] = defined
        if not tools:
            body["tool_choice"] = {"type": "none"}
    return body


def _definitions(messages: Sequence[Message], tools: Sequence[Tool]) -> list[Block]:
    """Tools stay defined in a turn that may not use them: earlier calls, thinking and the cache need them."""
    offered = [
        {"name": tool.name, "description": tool.description, "input_schema": dict(tool.parameters)}
        for tool in tools
    ]
    return offered or next((m.native.tools for m in reversed(messages) if isinstance(m.native, _Native)), [])


def _blocks(message: Message, tools: list[Block]) -> list[Block]:
    text = message.text if message.text.strip() else NOTHING_SAID
    if message.role == "tool":
        return [{"type": "tool_result", "tool_use_id": message.call_id, "content": text}]
    if isinstance(message.native, _Native):
        # A signature covers the tools, so the API refuses thinking from before they were first offered.
        stale = () if message.native.tools == tools else _THINKING
        return [block for block in message.native.blocks if block["type"] not in stale]
    calls = [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": dict(call.arguments or {})}
        for call in message.calls
    ]
    return calls if calls and not message.text.strip() else [{"type": "text", "text": text}, *calls]


def _answer(body: Any, request: dict[str, Any]) -> ModelReply:
    content, stop = body["content"], body.get("stop_reason") or ""
    if not isinstance(content, list):
        raise TypeError("content")
    cut_off = stop in CUT_OFF
    calls: list[ToolCall] = []
    kept: list[Block] = []
    for block in content:
        if block["type"] == "tool_use":
            # A call that was cut off still comes as valid JSON, with part of its input.
            readable = isinstance(block.get("input"), dict)
            whole = readable and not (cut_off and block is content[-1])
            calls.append(ToolCall(block["id"], block["name"], block["input"] if whole else None))
            kept.append(block if readable else block | {"input": {}})
        elif block["type"] != "text" or block["text"].strip():
            kept.append(block)
    text = "\n".join(block["text"] for block in kept if block["type"] == "text")
    if not text and not calls:
        # A turn may neither be empty nor end in thinking, whose signature may be cut off too.
        kept = [{"type": "text", "text": NOTHING_SAID}]
    message = Message("assistant", text, tuple(calls), native=_Native(kept, request.get("tools", [])))
    thought = any(block["type"] in _THINKING for block in content)
    return ModelReply(message, _tokens(body.get("usage") or {}), stop, thought)


def _tokens(usage: Any) -> Usage | None:
    if usage.get("input_tokens") is None or usage.get("output_tokens") is None:
        return None
    return Usage(
        input_tokens=usage["input_tokens"],
        output_tokens=usage["output_tokens"],
        cache_read_tokens=usage.get("cache_read_input_tokens") or 0,
        cache_write_tokens=usage.get("cache_creation_input_tokens") or 0,
    )


def _effort(effort: str) -> dict[str, Any]:
    if effort == "none":
        return {"thinking": {"type": "disabled"}}
    if effort in ("low", "medium"):
        return {"output_config": {"effort": effort}}
    if effort in ("high", "xhigh", "max"):
        return {"output_config": {"effort": effort}, "max_tokens": MAX_TOKENS_THINKING_LONG}
    if effort.isdigit() and (budget := int(effort)) >= SMALLEST_BUDGET:
        return {"thinking": {"type": "enabled", "budget_tokens": budget}, "max_tokens": budget + MAX_TOKENS}
    raise InputError(
        f"@{effort}: Anthropic's API takes @none, @low, @medium, @high, @xhigh, @max, "
        f"or a thinking budget from @{SMALLEST_BUDGET}"
    )


MESSAGES = Dialect("anthropic", "/v1/messages", _request, _answer, _effort)
