"""OpenAI's Responses API. Nothing is stored at OpenAI, so each request carries the reasoning so far."""

import re
from collections.abc import Sequence
from typing import Any

from explore_micro.models.dialect import CUT_OFF, NOTHING_SAID, Dialect, ModelReply
from explore_micro.models.effort import level
from explore_micro.models.openai_chat import arguments_text, read_call, read_tokens
from explore_micro.records.messages import Message, Tool

Item = dict[str, Any]

_NEVER_REASONS = re.compile(r"gpt-[34]|-chat")
"""These refuse a request that asks for their reasoning."""


def _request(model: str, messages: Sequence[Message], tools: Sequence[Tool]) -> dict[str, Any]:
    items = [item for message in messages for item in _items(message)]
    body: dict[str, Any] = {"model": model, "input": items, "store": False}
    if not _NEVER_REASONS.search(model):
        body["include"] = ["reasoning.encrypted_content"]
    if tools:
        # Left to its default, `strict` rewrites the schema.
        body["tools"] = [
            {
                "type": "function",
                "name": tool.name,
                "description": tool.description,
                "parameters": dict(tool.parameters),
                "strict": False,
            }
            for tool in tools
        ]
    return body


def _items(message: Message) -> list[Item]:
    if isinstance(message.native, list) and message.native:
        return message.native
    text = message.text if message.text.strip() else NOTHING_SAID
    if message.role == "tool":
        return [{"type": "function_call_output", "call_id": message.call_id, "output": text}]
    calls = [
        {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments_text(call)}
        for call in message.calls
    ]
    return calls if calls and not message.text.strip() else [{"role": message.role, "content": text}, *calls]


def _answer(body: Any, _request: dict[str, Any]) -> ModelReply:
    why = (body.get("error") or {}).get("code") or (body.get("incomplete_details") or {}).get("reason")
    ending = why or body.get("status") or ""
    items: list[Item] = body["output"]
    calls = []
    for item in items:
        if item["type"] == "function_call":
            broke_off = item.get("status") == "incomplete" or (ending in CUT_OFF and item is items[-1])
            calls.append(read_call(item["call_id"], item, whole=not broke_off))
            item["arguments"] = arguments_text(calls[-1])
    said = [item for item in items if item["type"] == "message"]
    final = [item for item in said if item.get("phase") != "commentary"] or said
    text = "\n".join(
        "".join(part["refusal" if part["type"] == "refusal" else "text"] for part in item["content"])
        for item in final
    )
    message = Message(
        "assistant", text, tuple(calls), native=_carried(items) if calls or text.strip() else []
    )
    thought = any(item["type"] == "reasoning" for item in items)
    return ModelReply(
        message, read_tokens(body.get("usage"), "input_tokens", "output_tokens"), ending, thought
    )


def _carried(items: list[Item]) -> list[Item]:
    """The API refuses reasoning that nothing follows, and an id whose reasoning it cannot find."""
    while items[-1]["type"] == "reasoning":
        items.pop()
    if all(item.get("encrypted_content") for item in items if item["type"] == "reasoning"):
        return items
    return [{key: item[key] for key in item if key != "id"} for item in items if item["type"] != "reasoning"]


RESPONSES = Dialect(
    "openai", "/responses", _request, _answer, lambda effort: {"reasoning": {"effort": level(effort)}}
)
