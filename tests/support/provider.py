"""A scriptable loopback server that speaks Anthropic's Messages, and OpenAI's chat completions and Responses.

    with Provider(plays(["ls", "cat notes"], "Answer: 45")) as server:
        model = open_model("anthropic/claude-haiku-4-5", server.url, Wallet(5))   # or "openai/..."

A script is a function from a `Request` to a `Say`, a `Fail` or plain text. Like the real APIs, the
server answers 400 to an empty text or to a call that has no result; `server.invalid` lists those.
"""

import json
import random
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count


@dataclass
class Call:
    arguments: dict | str
    """A string goes out as it is, which only OpenAI's protocol can carry."""
    name: str = "box"


@dataclass
class Say:
    text: str | None = None
    calls: tuple = ()
    """Each a Call, or a command for `box`."""
    thinking: str = ""
    cut_off: bool = False
    usage: tuple = (100, 20, 0, 0)
    """Input, output, cache-write and cache-read tokens."""
    delay: float = 0.0


@dataclass
class Fail:
    status: int | str = 500
    """Or "cut" for no answer, "half" for half a body."""
    headers: dict = field(default_factory=dict)
    body: str | dict | None = None
    """With status 200 this is any raw answer."""


FAULTS = (
    Fail(429, {"retry-after": "0"}),
    Fail(500),
    Fail(529),
    Fail("cut"),
    Fail("half"),
    Fail(200, body="{"),
)


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def anthropic(self):
        return "/messages" in self.path or "anthropic_version" in self.body

    @property
    def responses(self):
        return "input" in self.body

    @property
    def items(self):
        given = self.body["input"]
        return [{"role": "user", "content": given}] if isinstance(given, str) else given

    @property
    def messages(self):
        if not self.responses:
            return self.body["messages"]
        return [
            {"role": "tool", "content": item["output"]} if "output" in item else item
            for item in self.items
            if "output" in item or ("role" in item and "content" in item)
        ]

    @property
    def prompt(self):
        """All that the user said."""
        return "\n".join(_text(m["content"]) for m in self.messages if m["role"] == "user").strip()

    @property
    def system(self):
        turns = [m["content"] for m in self.messages if m["role"] in ("system", "developer")]
        return "\n".join(
            map(_text, [self.body.get("system") or self.body.get("instructions"), *turns])
        ).strip()

    @property
    def tools(self):
        return [tool.get("function", tool).get("name") for tool in self.body.get("tools", ())]

    @property
    def results(self):
        """The text of each tool result so far."""
        found = []
        for message in self.messages:
            blocks = [message] if message["role"] == "tool" else _blocks(message, "tool_result")
            found += [_text(block.get("content")) for block in blocks]
        return found


def plays(commands, reply, tool="box"):
    """Runs the commands one to a turn, then replies. It keeps no state, so episodes may overlap."""

    def script(request):
        step = len(request.results)
        return Say(calls=[Call({"command": commands[step]}, tool)]) if step < len(commands) else reply

    return script


def in_turn(*answers):
    """One answer for each request; the last one repeats."""
    numbers = count()
    return lambda _: answers[min(next(numbers), len(answers) - 1)]


def verdict(yes, quote=""):
    return json.dumps({"verdict": "yes" if yes else "no", "quote": quote})


def flaky(script, share, faults=FAULTS, seed=0):
    """Fails that share of requests."""
    chance = random.Random(seed)
    return lambda request: chance.choice(faults) if chance.random() < share else script(request)


class Provider(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.invalid = []
        self.ids = count()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass

    def do_POST(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        length = int(headers["content-length"])
        if len(content := self.rfile.read(length)) < length:
            raise ConnectionError
        request = Request(self.path, headers, json.loads(content))
        self.server.requests.append(request)
        if problem := next((_item_problems if request.responses else _problems)(request), None):
            self.server.invalid.append(problem)
            answer = Fail(400, body={"error": {"type": "invalid_request_error", "message": problem}})
        else:
            answer = self.server.script(request)
        if isinstance(answer, Fail):
            self.fail(answer)
        else:
            self.say(request, Say(answer) if isinstance(answer, str) else answer)

    def say(self, request, say):
        time.sleep(say.delay)
        calls = [
            (f"call_{next(self.server.ids)}", Call({"command": call}) if isinstance(call, str) else call)
            for call in say.calls
        ]
        whole, stream = (_message, _message_events) if request.anthropic else (_completion, _chunks)
        if request.responses:
            whole, stream = _response, _response_events
        answer = whole(request, say, calls) | {
            "id": f"msg_{next(self.server.ids)}",
            "model": request.body.get("model"),
        }
        if request.body.get("stream"):
            self.send(200, "".join(stream(answer)), {"content-type": "text/event-stream"})
        else:
            self.send(200, json.dumps(answer), {})

    def fail(self, fail):
        if isinstance(fail.status, str):
            if fail.status == "half":
                self.wfile.write(b'HTTP/1.1 200 OK\r\ncontent-length: 500\r\n\r\n{"id": "msg')
            self.close_connection = True
            with suppress(OSError):
                self.connection.shutdown(socket.SHUT_RDWR)
            return
        error = {"type": "error", "error": {"type": "api_error", "message": f"scripted {fail.status}"}}
        body = error if fail.body is None else fail.body
        self.send(fail.status, body if isinstance(body, str) else json.dumps(body), fail.headers)

    def send(self, status, text, headers):
        body = text.encode()
        self.send_response(status)
        for name, value in {
            "content-type": "application/json",
            "content-length": len(body),
            **headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


def _text(content):
    return (
        "\n".join(b["text"] for b in content if "text" in b) if isinstance(content, list) else content or ""
    )


def _blocks(message, kind):
    content = message.get("content")
    return [block for block in content if block["type"] == kind] if isinstance(content, list) else []


def _problems(request):
    awaited = set()
    for message in request.body["messages"]:
        if message["role"] == "tool":
            if message["tool_call_id"] not in awaited:
                yield "a result answers no call"
            awaited.discard(message["tool_call_id"])
            continue
        if awaited != {block["tool_use_id"] for block in _blocks(message, "tool_result")}:
            yield "each call needs its result in the next turn"
        calls = _blocks(message, "tool_use") or message.get("tool_calls") or []
        awaited = {call["id"] for call in calls}
        if not (message.get("content") or calls) or any(
            not b["text"].strip() for b in _blocks(message, "text")
        ):
            yield "text must not be empty"
        if request.anthropic and calls and not request.tools:
            yield "calls need their tools defined"
        if any(b["signature"] != _signature(b["thinking"], request) for b in _blocks(message, "thinking")):
            yield "a thinking block, or the tools or system text before it, changed"
    if awaited:
        yield "each call needs its result in the next turn"


def _signature(thinking, request):
    return json.dumps([thinking, request.system, request.tools])


def _message(request, say, calls):
    content = []
    if say.thinking:
        content.append(
            {"type": "thinking", "thinking": say.thinking, "signature": _signature(say.thinking, request)}
        )
    if say.text is not None:
        content.append({"type": "text", "text": say.text})
    content += [{"type": "tool_use", "id": id_, "name": c.name, "input": c.arguments} for id_, c in calls]
    names = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    return {
        "type": "message",
        "role": "assistant",
        "content": content,
        "stop_reason": "max_tokens" if say.cut_off else "tool_use" if calls else "end_turn",
        "stop_sequence": None,
        "usage": dict(zip(names, say.usage, strict=True)),
    }


def _message_events(message):
    def event(kind, **rest):
        return f"event: {kind}\ndata: {json.dumps({'type': kind, **rest})}\n\n"

    yield event("message_start", message=message | {"content": [], "stop_reason": None})
    for index, block in enumerate(message["content"]):
        if block["type"] == "tool_use":
            empty = {"input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        else:
            empty = {key: "" for key in block if key != "type"}
            deltas = [{"type": f"{key}_delta", key: block[key]} for key in empty]
        yield event("content_block_start", index=index, content_block=block | empty)
        yield from (event("content_block_delta", index=index, delta=delta) for delta in deltas)
        yield event("content_block_stop", index=index)
    stop = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield event("message_delta", delta=stop, usage=message["usage"])
    yield event("message_stop")


def _completion(_, say, calls):
    message = {"role": "assistant", "content": say.text}
    if say.thinking:
        message["reasoning_content"] = say.thinking
    for id_, call in calls:
        arguments = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)
        function = {"name": call.name, "arguments": arguments}
        message.setdefault("tool_calls", []).append({"id": id_, "type": "function", "function": function})
    fresh, output, written, read = say.usage
    finish = "length" if say.cut_off else "tool_calls" if calls else "stop"
    return {
        "object": "chat.completion",
        "created": 0,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": fresh + written + read,
            "completion_tokens": output,
            "total_tokens": sum(say.usage),
            "prompt_tokens_details": {"cached_tokens": read, "cache_write_tokens": written},
        },
    }


def _chunks(completion):
    (choice,) = completion["choices"]
    delta = choice["message"]
    for index, call in enumerate(delta.get("tool_calls", ())):
        call["index"] = index
    frame = completion | {"object": "chat.completion.chunk", "usage": None}
    for part in (
        {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]},
        {"choices": [], "usage": completion["usage"]},
    ):
        yield f"data: {json.dumps(frame | part)}\n\n"
    yield "data: [DONE]\n\n"


def _item_problems(request):
    """With `store` off, OpenAI knows only the reasoning that comes back whole, before its call."""
    items = request.items
    for item, following in zip(items, [*items[1:], {}], strict=True):
        if item.get("type") == "reasoning":
            if not item.get("encrypted_content") and request.body.get("store") is False:
                yield "items are not persisted when store is false"
            if following.get("id") != item["id"].replace("rs_", "after_"):
                yield "reasoning was provided without its required following item"
        if item.get("id", "").startswith("after_") and not any(
            other.get("id") == item["id"].replace("after_", "rs_") for other in items
        ):
            yield "an item was provided without its required reasoning"
    calls, results = (
        sorted(item["call_id"] for item in items if item.get("type") == kind)
        for kind in ("function_call", "function_call_output")
    )
    if calls != results:
        yield "each call needs its result"


def _response(request, say, calls):
    output = []
    if say.text is not None:
        text = {"type": "output_text", "text": say.text, "annotations": []}
        output.append({"type": "message", "role": "assistant", "content": [text]})
    for id_, call in calls:
        arguments = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments)
        output.append({"type": "function_call", "call_id": id_, "name": call.name, "arguments": arguments})
    place = len(request.items)
    for number, item in enumerate(output):
        item |= {"id": f"after_{place}" if say.thinking and not number else f"item_{place}_{number}"}
        item |= {"status": "completed"}
    if say.thinking:
        asked = "reasoning.encrypted_content" in (request.body.get("include") or ())
        sealed = {"encrypted_content": say.thinking} if asked else {}
        output.insert(0, {"type": "reasoning", "id": f"rs_{place}", "summary": [], **sealed})
    fresh, received, written, read = say.usage
    return {
        "object": "response",
        "created_at": 0,
        "status": "incomplete" if say.cut_off else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if say.cut_off else None,
        "error": None,
        "output": output,
        "usage": {
            "input_tokens": fresh + written + read,
            "input_tokens_details": {"cached_tokens": read, "cache_write_tokens": written},
            "output_tokens": received,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": sum(say.usage),
        },
    }


def _response_events(response):
    events = [("created", {"response": response | {"status": "in_progress", "output": [], "usage": None}})]
    for index, item in enumerate(response["output"]):
        events += [
            (f"output_item.{step}", {"output_index": index, "item": item}) for step in ("added", "done")
        ]
    events.append((response["status"], {"response": response}))
    for number, (kind, rest) in enumerate(events):
        data = {"type": f"response.{kind}", "sequence_number": number, **rest}
        yield f"event: response.{kind}\ndata: {json.dumps(data)}\n\n"
