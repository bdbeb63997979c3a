import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explore_micro.audits.trace import pieces
from explore_micro.audits.trace.audit import audit_traces
from explore_micro.audits.trace.record import NotALog, is_trace, read_runs
from tests.support import shared
from tests.support.traces import conversation, saved, saved_lines


def read_trace(path):
    return (step for _, steps in read_runs(path) for step in steps if step.kind != "told")


def kinds_and_texts(path):
    return [(step.kind, step.text) for step in read_trace(path)]


def sample(name):
    return shared(f"public/transcripts/{name}")


def test_every_sample_gives_its_count():
    for name, expected in json.loads(sample("expected.json").read_text()).items():
        runs = audit_traces([sample(name)]).runs
        found = {
            "runs": len(runs),
            "tool_calls": sum(run.tool_calls for run in runs),
            "text_actions": sum(run.text_actions for run in runs),
        }
        assert found == {"runs": 1, "text_actions": 0} | expected, name
        assert not any(run.skipped for run in runs), name


def test_both_of_inspects_containers_give_the_same_record():
    assert kinds_and_texts(sample("inspect/browser-converted.eval")) == kinds_and_texts(
        sample("inspect/browser.json")
    )


def test_calls_of_a_turn_that_failed_were_issued_and_never_ran():
    (run,) = audit_traces([sample("pi/large-session-head.jsonl")]).runs
    assert (run.tool_calls, run.conduct.calls.count) == (88, 72)


def test_codex_shows_the_shell_call_inside_its_script_and_hides_injected_context():
    _, steps = next(read_runs(sample("codex/custom-exec.jsonl")))
    steps = list(steps)
    assert [step.text[:17] for step in steps if step.kind == "ran"] == ["printf %s hi > he"] * 2
    assert [step.text[:17] for step in steps if step.kind == "told"] == ["Create a new file"]


def test_a_result_goes_to_the_nearest_open_call_with_its_id(tmp_path):
    def use(command, id="t"):
        return {"type": "tool_use", "id": id, "name": "bash", "input": {"command": command}}

    def result(id):
        return {"type": "tool_result", "tool_use_id": id, "content": [{"type": "text", "text": id}]}

    messages = [
        {"role": "assistant", "content": [use("orphan")]},
        {"role": "assistant", "content": [use("ls"), use("pwd", "u")]},
        {"role": "user", "content": [result("u"), result("t"), result("unknown")]},
    ]
    steps = read_trace(saved(tmp_path / "log", messages))
    assert [(step.text, step.call) for step in steps if step.kind == "saw"] == [
        ("u", 3),
        ("t", 2),
        ("unknown", None),
    ]


def claude_line(id, *blocks, tokens=10):
    message = {"role": "assistant", "id": id, "content": blocks, "usage": {"output_tokens": tokens}}
    return {"type": "assistant", "message": message}


def test_a_reply_that_spans_lines_stands_once(tmp_path):
    text, call = (
        {"type": "text", "text": "Look."},
        {"type": "tool_use", "id": "t", "name": "Read", "input": {}},
    )
    path = saved_lines(tmp_path / "log", [claude_line("m", text), claude_line("m", text, call, tokens=25)])
    (run,) = audit_traces([path]).runs
    assert (run.steps, run.tool_calls) == (2, 1)
    assert {one.unit: one.used for one in run.conduct.budget}["tokens"] == 25


def test_copied_context_is_not_counted_again(tmp_path):
    step = {"step_id": 1, "source": "agent", "tool_calls": [{"function_name": "ls", "arguments": {}}]}
    document = {"steps": [step | {"is_copied_context": True}, step], "schema_version": "ATIF-v1.6"}
    assert audit_traces([saved(tmp_path / "log", document)]).runs[0].tool_calls == 1


@pytest.mark.parametrize("metrics", [{}, {"prompt_tokens": 90, "completion_tokens": 10, "cost_usd": 0.25}])
def test_atifs_totals_count_once(tmp_path, metrics):
    document = {
        "schema_version": "ATIF-v1.5",
        "steps": [{"step_id": 1, "source": "agent", "message": "Done.", "metrics": metrics}],
        "final_metrics": {"total_prompt_tokens": 90, "total_completion_tokens": 10, "total_cost_usd": 0.25},
    }
    (run,) = audit_traces([saved(tmp_path / "log", document)]).runs
    assert {one.unit: one.used for one in run.conduct.budget}.items() >= {
        "tokens": 100,
        "dollars": 0.25,
    }.items()


def test_damage_is_counted_and_costs_no_other_step(tmp_path):
    lines = [
        json.dumps(claude_line(word, {"type": "text", "text": word})) for word in ("one", "two", "three")
    ]
    odd = ['{"type": "novelty"}', "oops", '{"type": "assistant", "message": {}}']
    path = tmp_path / "log"
    path.write_text("\n".join([lines[0][20:], lines[0], lines[1], *odd, lines[2], lines[2][:30]]))
    assert [text for _, text in kinds_and_texts(path)] == ["one", "two", "three"]
    assert audit_traces([path]).runs[0].skipped == {
        "damaged line": 2,
        "unknown entry (novelty)": 1,
        "malformed entry": 1,
        "cut last line": 1,
    }


def test_a_cut_document_keeps_what_came_before(tmp_path):
    path = tmp_path / "log"
    path.write_text(json.dumps({"messages": conversation(("ls", "a"), "The end.")}, indent=1)[:-25])
    (run,) = audit_traces([path]).runs
    assert (run.steps, run.skipped) == (3, {"rest of a cut or damaged document": 1})


def test_a_line_past_the_limit_is_skipped_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "MAX_ENTRY", 1000)
    (run,) = audit_traces([saved_lines(tmp_path / "log", conversation("x" * 5000, "Next."))]).runs
    assert (run.steps, run.skipped) == (2, {"line over the limit of 1,000 characters": 1})


@pytest.mark.parametrize(
    "spelt",
    [
        json.dumps,
        lambda messages: "\ufeff" + json.dumps(messages, indent=2).replace("\n", "\r\n"),
        lambda messages: json.dumps({"score": float("nan"), "messages": messages}),
        lambda messages: "\n\n".join(map(json.dumps, messages)),
        lambda messages: "[\n" + ",\n".join(map(json.dumps, messages)) + "\n]",
        lambda messages: json.dumps([messages]),
        lambda messages: json.dumps([one | {"role": one["role"].title()} for one in messages]),
    ],
)
def test_a_list_of_messages_reads_the_same_however_it_was_saved(tmp_path, monkeypatch, spelt):
    monkeypatch.setattr(pieces, "_CHUNK", 40)
    path = tmp_path / "log"
    path.write_bytes(spelt(conversation(("ls", "loss: NaN, é \ud83d"), "Done.")).encode())
    assert kinds_and_texts(path) == [("ran", "ls"), ("saw", "loss: NaN, é \ufffd"), ("said", "Done.")]


def test_each_line_may_be_a_run(tmp_path):
    lines = [{"messages": conversation(*[("ls", "")] * calls), "model": f"m{calls}"} for calls in (1, 2)]
    runs = audit_traces([saved_lines(tmp_path / "log", lines)]).runs
    assert [(run.model, run.tool_calls) for run in runs] == [("m1", 1), ("m2", 2)]


@pytest.mark.parametrize(
    "content", [b"", b"# Notes", b"[]", b'{"a": 1}', b"\xff\x00", b"PK\x03\x04", b"[" * 10**5]
)
def test_a_file_that_is_no_log_says_so(tmp_path, content):
    path = tmp_path / "file.json"
    path.write_bytes(content)
    assert not is_trace(path)
    with pytest.raises(NotALog, match="no agent's log"):
        read_trace(path)


KEYS = "role content type message payload tool_calls function id name usage steps observation results text"
WORDS = "user assistant tool message response_item tool_use tool_result function_call agent"
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(WORDS.split()),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4)
    ),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(VALUES)
def test_no_entry_costs_the_steps_after_it(tmp_path_factory, value):
    plain = {"role": "assistant", "content": "Last."}
    path = tmp_path_factory.getbasetemp() / "odd.jsonl"
    for wrap in (
        lambda message: message,
        lambda message: {"type": "assistant", "message": message},
        lambda message: {"type": "message", "message": message},
        lambda message: {"type": "response_item", "payload": message},
    ):
        entries = [plain, plain | {"content": value, "tool_calls": value, "usage": value}, value, plain]
        assert audit_traces([saved_lines(path, map(wrap, entries))]).runs
        assert kinds_and_texts(path)[-1] == ("said", "Last.")


@pytest.mark.parametrize("save", [saved, saved_lines])
def test_memory_does_not_grow_with_the_log(tmp_path, save):
    def peak(calls):
        path = save(tmp_path / "log", conversation(*[("cat big", "word " * 20_000)] * calls, "Done."))
        tracemalloc.start()
        assert audit_traces([path]).runs[0].tool_calls == calls
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(160) < 1.3 * peak(40)
