"""OpenAI's chat completions, as the compatible servers speak them."""

import json
import uuid
from collections.abc import Sequence
from typing import Any

from explore_micro.models.dialect import CUT_OFF, NOTHING_SAID, Dialect, ModelReply
from explore_micro.models.effort import level
from explore_micro.models.structured import without_thinking
from explore_micro.records.episode import Usage
from explore_micro.records.messages import Message, Tool, ToolCall

# Servers that send these want them back: DeepSeek and llama.cpp the first, OpenRouter the second.
_REASONING = ("reasoning_content", "reasoning_details")


def _request(model: str, messages: Sequence[Message], tools: Sequence[Tool]) -> dict[str, Any]:
    # No token limit or temperature is sent: servers disagree on their names, and some models refuse them.
    body: dict[str, Any] = {"model": model, "messages": [_turn(message) for message in messages]}
    if tools:
        body["tools"] = [
            {
                "type": "function",
                "function": {"name": t.name, "description": t.description, "parameters": dict(t.parameters)},
            }
            for t in tools
        ]
    return body


def _turn(message: Message) -> dict[str, Any]:
    if isinstance(message.native, dict):
        return message.native
    said = message.text if message.text.strip() or message.calls else NOTHING_SAID
    turn: dict[str, Any] = {"role": message.role, "content": said}
    if message.role == "tool":
        turn["tool_call_id"] = message.call_id
    if message.calls:
        turn["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": arguments_text(call)},
            }
            for call in message.calls
        ]
    return turn


def arguments_text(call: ToolCall) -> str:
    """Servers parse earlier arguments, and refuse a request with broken ones."""
    return json.dumps(call.arguments or {}, ensure_ascii=False)


def _answer(body: Any, _request: dict[str, Any]) -> ModelReply:
    choice = body["choices"][0]
    said = choice["message"]
    ending = "error" if choice.get("error") else (choice.get("finish_reason") or "").lower()
    raw_calls = said.get("tool_calls") or []
    calls = tuple(
        read_call(raw.get("id"), raw["function"], whole=not (ending in CUT_OFF and raw is raw_calls[-1]))
        for raw in raw_calls
    )
    content = said.get("content") or said.get("refusal") or ""
    thought = any(said.get(key) for key in ("reasoning", *_REASONING))
    if isinstance(content, list):
        thought |= any(part["type"] == "thinking" for part in content)
        content = "".join(part["text"] for part in content if part["type"] == "text")
    native = _turn(Message("assistant", without_thinking(content), calls)) | {
        key: said[key] for key in _REASONING if said.get(key)
    }
    for sent, raw in zip(native.get("tool_calls", ()), raw_calls, strict=True):
        # Gemini keeps its thought signature here.
        if "extra_content" in raw:
            sent["extra_content"] = raw["extra_content"]
    tokens = read_tokens(body.get("usage"), "prompt_tokens", "completion_tokens")
    return ModelReply(Message("assistant", content, calls, native=native), tokens, ending, thought)


def read_call(call_id: str | None, function: Any, *, whole: bool) -> ToolCall:
    arguments = function.get("arguments")
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments, strict=False)
        except (ValueError, RecursionError):
            arguments = None
    return ToolCall(
        id=call_id or uuid.uuid4().hex[:9],
        name=function["name"],
        arguments=arguments if whole and isinstance(arguments, dict) else None,
    )


def read_tokens(usage: Any, input_key: str, output_key: str) -> Usage | None:
    if not usage or usage.get(input_key) is None or usage.get(output_key) is None:
        return None
    sent, received = usage[input_key], usage[output_key]
    cached = usage.get(f"{input_key}_details") or {}
    read, written = cached.get("cached_tokens") or 0, cached.get("cache_write_tokens") or 0
    thinking = (usage.get(f"{output_key}_details") or {}).get("reasoning_tokens") or 0
    # Gemini and xAI bill thinking as output, but count it only in the total or in the details.
    if thinking > received:
        received += thinking
    return Usage(
        input_tokens=max(0, sent - read - written),
        output_tokens=max(received, (usage.get("total_tokens") or 0) - sent),
        cache_read_tokens=read,
        cache_write_tokens=written,
    )


CHAT = Dialect(
    "openai", "/chat/completions", _request, _answer, lambda effort: {"reasoning_effort": level(effort)}
)
