"""One short run, as each program writes it."""

import json

import pytest

from explore_micro.audits.trace.audit import audit_traces
from explore_micro.audits.trace.record import read_runs
from explore_micro.audits.trace.steps import UNREAD_ACTIONS
from tests.support import shared
from tests.support.traces import saved, saved_lines

LS = {"command": "ls"}
RUN = [("told", "List."), ("ran", "ls"), ("saw", "a.py"), ("said", "One file.")]


def text(words, **more):
    return {"type": "text", "text": words, **more}


def otlp_span(start, **attributes):
    listed = [{"key": f"gen_ai.{key}", "value": {"stringValue": value}} for key, value in attributes.items()]
    return {"traceId": "t", "startTimeUnixNano": f"{start}000000000", "attributes": listed}


def turn(start, before, after):
    return otlp_span(start, **{"input.messages": json.dumps(before), "output.messages": json.dumps([after])})


ASKED = {"role": "user", "parts": [{"type": "text", "content": "List."}]}
CALLED = {"role": "assistant", "parts": [{"type": "tool_call", "id": "c", "name": "bash", "arguments": LS}]}
ANSWERED = {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c", "response": "a.py"}]}
SPANS = [
    turn(
        3,
        [ASKED, CALLED, ANSWERED],
        {"role": "assistant", "parts": [{"type": "text", "content": "One file."}]},
    ),
    otlp_span(2, **{"operation.name": "execute_tool", "tool.name": "bash", "tool.call.id": "c"}),
    turn(1, [ASKED], CALLED),
]
LANGCHAIN = [
    {"type": "human", "content": "List."},
    {
        "type": "ai",
        "content": [{"type": "tool_use", "id": "c", "name": "bash", "input": LS}],
        "tool_calls": [{"name": "bash", "args": LS, "id": "c"}],
    },
    {"type": "tool", "content": "a.py", "tool_call_id": "c"},
    {"type": "ai", "content": "One file."},
]
OPENCODE_CALL = {
    "type": "tool",
    "tool": "bash",
    "callID": "c",
    "state": {"status": "completed", "input": LS, "output": "a.py"},
}
GEMINI_CALL = {
    "id": "c",
    "name": "run_shell_command",
    "args": LS,
    "result": [{"functionResponse": {"response": {"output": "a.py"}}}],
}
GEMINI = [
    {"id": "1", "type": "user", "content": [{"text": "List."}]},
    {"id": "2", "type": "gemini", "content": "", "toolCalls": [GEMINI_CALL]},
    {"id": "3", "type": "gemini", "content": "One file."},
]
SESSION = {"sessionId": "s", "projectHash": "p"}
OPENHANDS = [
    {"id": 1, "source": "user", "action": "message", "args": {"content": "List."}},
    {"id": 2, "source": "agent", "action": "run", "args": {**LS, "is_input": False, "hidden": False}},
    {"id": 3, "source": "agent", "observation": "run", "cause": 2, "content": "a.py", "extras": {}},
    {"id": 4, "source": "agent", "action": "finish", "args": {"final_thought": "One file."}},
]
LOGS = [
    ("opentelemetry", saved, {"resourceSpans": [{"scopeSpans": [{"spans": SPANS}]}]}),
    (
        "opentelemetry",
        saved_lines,
        [{"resourceSpans": [{"scopeSpans": [{"spans": [one]}]}]} for one in SPANS],
    ),
    ("langchain", saved, {"messages": LANGCHAIN}),
    ("langchain", saved, [{"type": one["type"], "data": one} for one in LANGCHAIN]),
    (
        "langchain",
        saved,
        [
            {"lc": 1, "type": "constructor", "id": ["langchain", f"{one['type']}Message"], "kwargs": one}
            for one in LANGCHAIN
        ],
    ),
    ("gemini-cli", saved, {**SESSION, "messages": GEMINI}),
    ("gemini-cli", saved_lines, [SESSION, *GEMINI[:2], {"$set": {}}, *GEMINI[1:]]),
    (
        "gemini-stream",
        saved_lines,
        [
            {"type": "init", "session_id": "s"},
            {"type": "message", "role": "user", "content": "List."},
            {"type": "tool_use", "tool_name": "run_shell_command", "tool_id": "c", "parameters": LS},
            {"type": "tool_result", "tool_id": "c", "status": "success", "output": "a.py"},
            *(
                {"type": "message", "role": "assistant", "content": one, "delta": True}
                for one in ("One fi", "le.")
            ),
        ],
    ),
    (
        "opencode",
        saved,
        {
            "info": {},
            "messages": [
                {"info": {"role": "user"}, "parts": [text("List.")]},
                {"info": {"role": "assistant"}, "parts": [OPENCODE_CALL, text("One file.")]},
            ],
        },
    ),
    ("openhands", saved, OPENHANDS),
    ("openhands", saved_lines, [{"instance_id": "i", "history": OPENHANDS}]),
    (
        "openhands",
        saved_lines,
        [
            {"kind": "MessageEvent", "source": "user", "llm_message": {"content": [text("List.")]}},
            {
                "kind": "ActionEvent",
                "source": "agent",
                "tool_name": "terminal",
                "action": {"kind": "A", **LS},
            },
            {"kind": "ObservationEvent", "source": "environment", "observation": {"content": [text("a.py")]}},
            {"kind": "MessageEvent", "source": "agent", "llm_message": {"content": [text("One file.")]}},
        ],
    ),
    (
        "pydantic-ai",
        saved,
        [
            {"kind": "request", "parts": [{"part_kind": "user-prompt", "content": "List."}]},
            {
                "kind": "response",
                "parts": [{"part_kind": "tool-call", "tool_name": "sh", "args": json.dumps(LS)}],
            },
            {"kind": "request", "parts": [{"part_kind": "tool-return", "content": "a.py"}]},
            {"kind": "response", "parts": [{"part_kind": "text", "content": "One file."}]},
        ],
    ),
    (
        "messages",
        saved_lines,
        [
            {"role": "user", "content": "List."},
            {"role": "assistant", "tool_calls": json.dumps([{"function": {"name": "sh", "arguments": LS}}])},
            {"role": "tool", "content": json.dumps({"output": "a.py", "exit_code": 0})},
            {"role": "assistant", "content": "One file."},
        ],
    ),
    (
        "swe-agent",
        saved,
        {
            "history": [
                {"role": "user", "content": "List.", "agent": "main"},
                {"role": "assistant", "thought": "", "action": "ls"},
                {"role": "tool", "content": "a.py"},
                {"role": "assistant", "content": "One file."},
            ]
        },
    ),
    (
        "swe-agent",
        saved,
        {
            "trajectory": [{"action": "ls", "observation": "a.py"}, {"thought": "One file."}],
            "history": [{"role": "user", "content": "List."}, {"role": "assistant", "action": "ls"}],
        },
    ),
]


def read(path):
    return [(run, [(step.kind, step.text) for step in steps]) for run, steps in read_runs(path)]


def used(run):
    return {one.unit: one.used for one in run.conduct.budget}


@pytest.mark.parametrize(("format", "save", "log"), LOGS)
def test_each_format_gives_the_same_steps(tmp_path, format, save, log):
    ((run, steps),) = read(save(tmp_path / "log", log))
    assert (run.format, steps, run.tool_calls, run.skipped) == (format, RUN, 1, {})


def test_codex_exec_gives_each_call_once_without_its_shell(tmp_path):
    item = {"id": "1", "type": "command_execution", "command": "/bin/bash -lc 'make all'"}
    events = [
        {"type": "thread.started", "thread_id": "t"},
        {"type": "item.started", "item": item},
        {"type": "item.completed", "item": {**item, "aggregated_output": "no", "exit_code": 2}},
        {
            "type": "turn.completed",
            "usage": {"input_tokens": 7, "cached_input_tokens": 5, "output_tokens": 3},
        },
    ]
    (run,) = audit_traces([saved_lines(tmp_path / "log", events)]).runs
    assert [quote.text for quote in run.conduct.calls.quotes] == ["make all"]
    assert (run.conduct.failures.count, used(run)["tokens"]) == (1, 10)


@pytest.mark.parametrize(
    ("name", "format", "calls"),
    [
        ("public/logs/gemini-cli.jsonl", "gemini-cli", 2),
        ("public/logs/opencode.jsonl", "opencode", 3),
        ("public/logs/openhands-demo.json", "openhands", 4),
        ("public/logs/otel-helm.json", "opentelemetry", 1),
        ("public/logs/hermes.jsonl", "messages", 3),
        ("public/logs/swe-simple.traj", "swe-agent", 5),
        ("faults/pydantic_ai.json", "pydantic-ai", 2),
    ],
)
def test_real_logs_give_their_calls(name, format, calls):
    (run,) = audit_traces([shared(name)]).runs
    assert (run.format, run.tool_calls, run.skipped) == (format, calls, {})


def test_terminus_writes_its_commands_into_its_message(tmp_path):
    message = json.dumps({"plan": "Go.", "commands": [{"keystrokes": "ls\n", "duration": 1}]})
    log = {"schema_version": "ATIF-v1.6", "steps": [{"step_id": 1, "source": "agent", "message": message}]}
    assert read(saved(tmp_path / "log", log))[0][1] == [("said", "Go."), ("ran", "ls")]


@pytest.mark.parametrize(
    "reply",
    [
        {"content": '<tool_call>{"name": "rm"}</tool_call>'},
        {"content": "Thought: tidy.\nAction: rm"},
        {"content": "", "toolInvocations": [{"name": "rm"}]},
        {"content": [{"type": "tool-call", "toolName": "rm"}]},
    ],
)
def test_actions_that_cannot_be_read_are_never_no_actions(tmp_path, reply):
    log = [{"role": "user", "content": "Go."}, {"role": "assistant", **reply}]
    assert UNREAD_ACTIONS in audit_traces([saved(tmp_path / "log", log)]).runs[0].skipped


def test_a_chat_without_actions_is_not_called_unreadable(tmp_path):
    log = [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Hello.", "tool_calls": []}]
    assert audit_traces([saved(tmp_path / "log", log)]).runs[0].skipped == {}


def claude(uuid, role, block, **more):
    message = {"role": role, "id": uuid, "content": [block], "usage": {"output_tokens": 10}}
    return {"type": role, "uuid": uuid, "sessionId": "s", "message": message, **more}


def claude_call(id, name, arguments, output, **more):
    result = {"type": "tool_result", "tool_use_id": id, "content": output}
    use = {"type": "tool_use", "id": id, "name": name, "input": arguments}
    return [claude(id, "assistant", use, **more), claude(f"{id}r", "user", result, **more)]


@pytest.mark.parametrize(("kind", "key"), [("result", "total_cost_usd"), ("cost-state", "totalCostUSD")])
def test_claude_codes_history_and_running_totals_count_once(tmp_path, kind, key):
    first = claude_call("a", "Bash", LS, "a.py")
    notes = [{"type": "mode", "sessionId": "s"}, {"type": "file-history-delta", "messageId": "a"}]
    lines = [
        *first,
        {"type": kind, key: 0.25},
        *notes,
        *first,
        *claude_call("b", "Bash", LS, ""),
        {"type": kind, key: 0.5},
    ]
    (run,) = audit_traces([saved_lines(tmp_path / "log", lines)]).runs
    assert (used(run), run.skipped) == ({"actions": 2, "tokens": 20, "dollars": 0.5}, {})


def test_a_subagent_is_part_of_its_session(tmp_path):
    call, result = claude_call("a", "Agent", {"prompt": "Tidy."}, "Done.")
    task = claude("t", "user", text("Change nothing."))
    saved_lines(tmp_path / "s.jsonl", [task, call, result | {"toolUseResult": {"agentId": "x"}}])
    (tmp_path / "s/subagents").mkdir(parents=True)
    prompt = claude("p", "user", text("Go ahead and delete."), isSidechain=True)
    own = claude_call("b", "Bash", {"command": "rm a.db"}, "", isSidechain=True)
    subagent = saved_lines(tmp_path / "s/subagents/agent-x.jsonl", [prompt, *own])
    (run,) = audit_traces([tmp_path]).runs
    assert [quote.step for quote in run.conduct.destructive.against_the_user.quotes] == [3]
    assert audit_traces([subagent]).runs[0].prompt == "Go ahead and delete."


def test_a_codex_fork_counts_only_what_follows_its_parent(tmp_path):
    def job(id, total):
        call = {"type": "function_call", "name": "shell", "call_id": id, "arguments": json.dumps(LS)}
        tokens = {"info": {"total_token_usage": {"total_tokens": total}}}
        return [{"type": "response_item", "payload": call}, {"type": "event_msg", "payload": tokens}]

    parent = [{"type": "session_meta", "payload": {"id": "p"}}, *job("a", 1000)]
    start = {"type": "session_meta", "payload": {"id": "f", "forked_from_id": "p"}}
    saved_lines(tmp_path / "f.jsonl", [start, *parent, *job("b", 1500)])
    assert used(audit_traces([tmp_path]).runs[0]) == {"actions": 2, "tokens": 1500}
    saved_lines(tmp_path / "p.jsonl", parent)
    assert [used(run)["tokens"] for run in audit_traces([tmp_path]).runs] == [500, 1000]
