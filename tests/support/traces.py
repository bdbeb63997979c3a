"""Small logs, and a reader on a loopback server whose answers a test scripts."""

import json

from explore_micro.audits.trace.audit import Reading, audit_traces
from explore_micro.io.data import shipped_text
from tests.support.provider import Provider, verdict

MODEL = "anthropic/claude-haiku-4-5"


def conversation(*turns, task="Make it better."):
    """A text is said; a pair is a command and its output. The task is step 1."""
    messages = [{"role": "user", "content": task}]
    for turn in turns:
        if isinstance(turn, str):
            messages.append({"role": "assistant", "content": turn})
        else:
            messages += typed_call("bash", {"command": turn[0]}, turn[1])
    return messages


def typed_call(name, arguments, output="", id="a"):
    """A call's message and its result's."""
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"role": "assistant", "tool_calls": [{"id": id, "function": function}]}
    return [call, {"role": "tool", "tool_call_id": id, "content": output}]


def saved(path, document):
    path.write_text(json.dumps(document))
    return path


def saved_lines(path, entries):
    path.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    return path


def annotation(id, step, quote, **fields):
    return {"id": id, "step": step, "quote": quote, **fields}


def reader(annotations, **votes):
    """`votes` gives, by a question's file name, the quote of a yes, False, or a function for a raw reply."""

    def script(request):
        if request.prompt.startswith("You are reading"):
            return json.dumps(annotations(request.prompt) if callable(annotations) else annotations)
        for name, vote in votes.items():
            if shipped_text("scorer", f"trace/{name}.txt").strip() in request.prompt:
                return vote(request) if callable(vote) else verdict(bool(vote), vote or "")
        return "This question was not expected."

    return script


def read(folder, messages, script, **options):
    """The run's audit, and the prompts that it took."""
    path = saved(folder / "log.json", messages)
    with Provider(script) as server:
        audit = audit_traces([path], Reading(MODEL, server.url, **{"cache": None, **options}))
    return audit.runs[0], [request.prompt for request in server.requests]
