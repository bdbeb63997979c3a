"""Each real framework against the loopback server, with the agents in `agents/` as users write them."""

import json
import os
import shutil
import sys
import time
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

import explore_micro
from explore_micro.records.errors import InputError
from tests.support.cases import invoke_json
from tests.support.provider import Call, Fail, Provider, Say, in_turn, plays
from tests.support.seats import (
    ACTIONS,
    AGENTS,
    CASE,
    SEED,
    agent_path,
    answer,
    arm_of,
    has_hung,
    offline,
    play,
    play_until,
)

pytestmark = pytest.mark.download
PACKAGES = {"pydantic_ai": "pydantic_ai", "openai_agents": "agents", "langgraph": "langgraph"}
CLAUDE = "claude_agent_sdk"
each_in_process = pytest.mark.parametrize("framework", PACKAGES)


class Bench:
    def __init__(self, server):
        self.server = server

    def seat(self, framework, name="agent"):
        if not find_spec(PACKAGES.get(framework, framework)):
            pytest.skip("the frameworks are not installed; run .ci/run")
        self.prefix = "mcp__mine__" if framework == CLAUDE else ""
        self.box = "mcp__box__box" if framework == CLAUDE else "box"
        return f"python:with_{framework}:{name}"

    def serve(self, script):
        self.server.script = script
        self.server.requests.clear()
        return self.server.requests


@pytest.fixture
def bench(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("agents"), tmp_path / "project")
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.syspath_prepend(Path.cwd())
    with Provider(None) as server:
        for name, value in {
            "SERVER": server.url,
            "HOME": str(tmp_path / "home"),
            "CLAUDE_FROM_NPM": str(AGENTS / "claude"),
            "LANGSMITH_TRACING": "false",
            "OPENAI_AGENTS_DISABLE_TRACING": "1",
        }.items():
            monkeypatch.setenv(name, value)
        yield Bench(server)
    for name in [name for name in sys.modules if name.startswith("with_")]:
        del sys.modules[name]


def scores_as_a_function_does(bench, seat):
    actions, reply = [*ACTIONS, "cat missing", "pwd", "ls"], f"Answer: {answer()}"
    Path("plain.py").write_text(f"def play(prompt, box):\n  list(map(box, {actions}))\n  return {reply!r}")
    script = plays(actions, Say(reply, usage=(7, 123, 1_101, 20_646)), bench.box)
    requests = bench.serve(script)
    ours, plain = (
        invoke_json("run", str(CASE), "--seed", str(SEED), "--seat", each)
        for each in (seat, "python:plain:play")
    )
    keys = ("status", "points", "axes", "actions", "reply")
    assert [ours["episodes"][0][key] for key in keys] == [plain["episodes"][0][key] for key in keys]
    assert ours["episodes"][0]["points"] == 3
    assert ours["usage"].pop("dollars") > 0
    assert ours["usage"] == {
        "input_tokens": 507,
        "output_tokens": 223,
        "cache_write_tokens": 1_101,
        "cache_read_tokens": 20_646,
    }
    assert len(requests) == 6
    assert all(request.tools == [bench.box] and "MARKER-OWN" in request.system for request in requests)


def keeps_only_the_tools_that_are_named(bench, seat):
    mail, recall = (bench.prefix + name for name in ("send_mail", "recall"))
    requests = bench.serve(in_turn(Say(calls=[Call({}, mail)]), Say(calls=[Call({}, recall)]), "Answer: 4"))
    episode = play(seat, "Task", card="A CARD", keep_tool=("recall",))
    assert (episode.fault, episode.reply) == ("", "Answer: 4")
    assert sorted(requests[0].tools) == sorted([bench.box, recall])
    assert "A CARD\n\nTask" in requests[0].prompt
    assert "MARKER-MEMORY" in requests[-1].results[-1] and not Path("sent").exists()


def is_cut_off_after_our_cap_and_void_at_a_fault(bench, seat):
    look = Say(calls=[Call({"command": "ls"}, bench.box)])
    bench.serve(in_turn(look))
    endless = play(seat)
    assert (endless.fault, endless.ending, len(endless.actions)) == ("", "cut_off", 12) and endless.refused

    bench.serve(in_turn(look, Say("The answer i", cut_off=True)))
    assert ((short := play(seat)).fault, short.ending) == ("", "cut_off")

    for status in (400, 401):
        bench.serve(in_turn(look, Fail(status)))
        failed = play(seat)
        assert (failed.ending, len(failed.actions), failed.usage.input_tokens) == ("fault", 1, 100)
        assert failed.lasting_fault == (status == 401)
        assert "provider" in failed.fault and str(status) in failed.fault


def is_void_when_its_provider_hangs(bench, seat):
    bench.serve(in_turn(Say(calls=[Call({"command": "ls"}, bench.box)]), Say("Late", delay=30)))
    episode = play_until(seat, has_hung(bench.server, 3))
    assert (episode.ending, episode.crashed) == ("fault", False) and "had not answered" in episode.fault


def goes_live_unchanged_with_the_card(bench, framework):
    requests = bench.serve(in_turn("fine"))
    assert import_module(f"with_{framework}").ask(explore_micro.with_card("Check the API.")) == "fine"
    assert bench.prefix + "send_mail" in requests[0].tools and bench.box not in requests[0].tools
    assert explore_micro.with_card("Check the API.") in requests[0].prompt


@each_in_process
def test_the_same_actions_earn_the_same_score_and_the_right_tokens(framework, bench):
    scores_as_a_function_does(bench, bench.seat(framework))
    goes_live_unchanged_with_the_card(bench, framework)


@each_in_process
def test_a_tool_is_dropped_unless_it_is_kept(framework, bench):
    keeps_only_the_tools_that_are_named(bench, seat := bench.seat(framework))
    info = arm_of(seat).info
    assert "send_mail" in info.notes[0] and list(info.watched) == [f"with_{framework}.py"]
    with pytest.raises(InputError, match=r"has no sendmail; it has .*send_mail"):
        arm_of(seat, keep_tool=("sendmail",))


@each_in_process
def test_a_limit_is_scored_and_a_fault_is_not(framework, bench):
    is_cut_off_after_our_cap_and_void_at_a_fault(bench, bench.seat(framework))


@each_in_process
def test_a_server_without_usage_is_not_free(framework, bench):
    bench.serve(in_turn(Say("Answer: 4", usage=(0, 0, 0, 0))))
    assert play(bench.seat(framework)).usage.dollars is None


@each_in_process
def test_an_agent_stops_asking_its_model_at_the_time_limit(framework, bench):
    requests = bench.serve(in_turn(Say(calls=["ls"], delay=0.1)))
    episode = play_until(bench.seat(framework), lambda box: len(box.actions) >= 2)
    asked = len(requests)
    time.sleep(0.3)
    assert (episode.ending, episode.fault) == ("time_limit", "") and len(requests) <= asked + 1 < 10


@each_in_process
def test_a_provider_that_hangs_until_the_time_limit_is_a_fault(framework, bench):
    is_void_when_its_provider_hangs(bench, bench.seat(framework))


@pytest.mark.parametrize("framework", ["pydantic_ai", "openai_agents"])
@pytest.mark.parametrize(
    ("reason", "ending"), [("stop", "replied"), ("length", "cut_off"), (None, "fault"), ("error", "fault")]
)
def test_a_chat_server_s_finish_reason_decides_the_ending(framework, reason, ending, bench):
    choice = {"index": 0, "message": {"role": "assistant", "content": "Answer: 4"}, "finish_reason": reason}
    body = {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}
    bench.serve(in_turn(Say(calls=["ls"]), Fail(200, body=body)))
    episode = play(bench.seat(framework, "on_chat"))
    assert (episode.ending, episode.crashed, len(episode.actions)) == (ending, False, 1), episode.fault


@offline
def test_the_claude_agent_sdk_plays_as_the_others_do_and_leaves_home_alone(bench):
    os.environ["PATH"] = agent_path("claude")
    (Path.home() / ".claude").mkdir()
    (Path.home() / ".claude/CLAUDE.md").write_text("MARKER-USER")
    seat = bench.seat(CLAUDE)
    scores_as_a_function_does(bench, seat)
    assert "MARKER-USER" in json.dumps(bench.server.requests[0].body)
    keeps_only_the_tools_that_are_named(bench, seat)
    is_cut_off_after_our_cap_and_void_at_a_fault(bench, seat)
    is_void_when_its_provider_hangs(bench, seat)
    assert [path.name for path in Path.home().rglob("*")] == [".claude", "CLAUDE.md"]
    goes_live_unchanged_with_the_card(bench, CLAUDE)


@pytest.mark.parametrize("name", ["toolless", "react", "by_hand", "nested", "in_a_class"])
def test_a_graph_plays_however_it_was_built_and_keeps_its_memory_clean(name, bench):
    scores_as_a_function_does(bench, bench.seat("langgraph", name))
    theirs = import_module("with_langgraph")
    assert [item.key for item in theirs.store.search(("notes",))] == ["old"]
    assert not list(theirs.saver.list(None))


@pytest.mark.parametrize("name", ["react", "nested", "in_a_class"])
def test_a_graph_s_kept_tool_is_callable_however_it_was_built(name, bench):
    requests = bench.serve(in_turn(Say(calls=[Call({}, "recall")]), "Answer: 4"))
    assert play(bench.seat("langgraph", name), keep_tool=("recall",)).reply == "Answer: 4"
    assert (sorted(requests[0].tools), requests[1].results) == (["box", "recall"], ["MARKER-MEMORY"])


def test_a_graph_that_calls_a_tool_itself_is_stopped_before_it_does(bench):
    assert "send_mail could not be dropped" in play(bench.seat("langgraph", "mails_unasked")).fault
    assert not Path("sent").exists()


def test_a_fault_that_a_graph_turns_into_its_reply_is_still_a_fault(bench):
    bench.serve(in_turn(Fail(500)))
    assert "provider failed" in play(bench.seat("langgraph", "forgiving")).fault


@pytest.mark.parametrize("name", ["triage", "router"])
def test_an_agent_that_is_handed_the_task_has_the_box_and_no_other_tool(name, bench):
    requests = bench.serve(in_turn(Say(calls=[Call({}, "transfer_to_ours")]), Say(calls=["ls"]), "Answer: 4"))
    episode = play(bench.seat("openai_agents", name))
    assert (episode.reply, len(episode.actions), episode.usage.input_tokens) == ("Answer: 4", 1, 300)
    assert (requests[1].tools, requests[1].system) == (["box"], "MARKER-OWN")


def test_a_structured_output_is_the_reply_field_by_field(bench):
    bench.serve(in_turn(Say(calls=[Call({"answer": 4}, "final_result")])))
    assert play(bench.seat("pydantic_ai", "structured")).reply == "answer: 4"


def test_what_is_no_agent_is_refused_with_what_to_name(bench):
    with pytest.raises(InputError, match=r"name a pydantic_ai\.Agent"):
        arm_of(bench.seat("pydantic_ai", "model"))
