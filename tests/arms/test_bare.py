import asyncio
import time

import pytest

from explore_micro.arms.bare import MAX_IDLE_ROUNDS, BareArm
from explore_micro.box.box import Box
from explore_micro.box.turns import take_turn
from explore_micro.cases.template import load_case
from explore_micro.records.errors import InputError
from tests.support.models import CLAUDE, GPT, with_model, write_case
from tests.support.provider import Call, Fail, Provider, Say, in_turn, plays


@pytest.fixture(params=[CLAUDE, GPT])
def name(request):
    return request.param


@pytest.fixture
def talk(name, tmp_path):
    """Runs `work(chat, box)` against a script; gives its result, the box and the requests."""

    async def one_turn(chat, box):
        return await take_turn(chat, "go", box)

    def run(script, work=one_turn, card=None):
        async def main(model):
            with Box(load_case(write_case(tmp_path), seed=1)) as box:
                async with BareArm(model).open(None, card) as chat:
                    return await work(chat, box), box

        with Provider(script) as server:
            result, box = with_model(name, server.url, main)
        assert server.invalid == []
        return result, box, server.requests

    return run


def test_it_sees_each_output_and_exit_code_and_silence_makes_a_valid_request(talk):
    commands = ["true", "false", "echo", "printf out; echo err >&2; (exit 3)"]
    outcome, _, requests = talk(plays(commands, "done"))
    assert (outcome.reply, outcome.ending) == ("done", "replied")
    assert requests[-1].results == ["[no output]", "[exit code 1]", "[no output]", "out\nerr\n[exit code 3]"]


@pytest.mark.parametrize("silence", [Say(), Say(""), Say(" \n"), Say(thinking="hm", cut_off=True)])
def test_empty_text_still_makes_a_valid_next_request(talk, silence):
    async def work(chat, box):
        return [(await chat.send("go", box)).text.strip() for _ in range(2)]

    replies, _, _ = talk(in_turn(Say("", calls=["ls"]), silence, "done"), work)
    assert replies == ["", "done"]


def test_thinking_goes_back_unchanged(talk, name):
    _, _, requests = talk(in_turn(Say("Looking.", ["ls"], thinking=" Hm,\n é. "), "done"))
    sent = requests[1].body["messages"][1]
    assert (sent["content"][0]["thinking"] if name == CLAUDE else sent["reasoning_content"]) == " Hm,\n é. "


def test_turns_with_and_without_tools_can_follow_each_other(talk, name):
    async def work(chat, box):
        return [(await chat.send("go", given)).text for given in (None, box, None, box)]

    script = in_turn(
        *(Say(text, calls, "hm") for text, calls in (("a", []), ("", ["ls"]), ("b", []), ("c", [])))
    )
    replies, _, requests = talk(script, work)
    assert replies == ["a", "b", "c", "c"]
    may_call = [bool(r.tools) and r.body.get("tool_choice") != {"type": "none"} for r in requests]
    assert may_call == [False, True, True, False, True]
    assert str(requests[-1].body).count("'hm'") == (3 if name == CLAUDE else 4)


def test_of_three_calls_after_eleven_actions_one_runs_and_two_are_told_of_the_cap(talk):
    script = in_turn(Say(calls=["true"] * 11), Say(calls=["echo a", "echo b", "echo c"]), "done")
    outcome, box, requests = talk(script)
    ran, *refused = requests[-1].results[11:]
    assert (len(box.actions), box.refused, ran, outcome.ending) == (12, 2, "a\n", "replied")
    assert ["cap of 12 actions" in result for result in refused] == [True, True]


def test_a_call_cut_off_by_the_token_limit_does_not_run(talk):
    _, box, requests = talk(in_turn(Say(calls=["echo whole", "rm -r notes"], cut_off=True), "done"))
    assert [action.command for action in box.actions] == ["echo whole"]
    assert "cut off" in requests[-1].results[1]


def test_a_reply_cut_off_by_the_token_limit_says_so(talk):
    assert talk(in_turn(Say("Answer: 4", cut_off=True)))[0].ending == "cut_off"


def test_a_bad_call_gets_an_error_and_costs_no_action(talk):
    calls = [Call({"command": "ls"}, "bash"), Call({"cmd": "ls"}), Call({"command": ["ls"]}), Call('{"comm')]
    outcome, box, requests = talk(in_turn(Say(calls=calls), "done"))
    assert (box.actions, outcome.reply) == ([], "done")
    assert [result.startswith("error: ") for result in requests[-1].results] == [True] * 4


@pytest.mark.parametrize(("call", "actions"), [("true", 12), ("sleep 1000", 1), (Call({}), 0)])
def test_a_model_that_never_stops_calling_is_cut_off(talk, call, actions):
    outcome, box, requests = talk(in_turn(Say(calls=[call])))
    assert (outcome.ending, len(box.actions), len(requests)) == (
        "cut_off",
        actions,
        actions + MAX_IDLE_ROUNDS,
    )


def test_a_wait_for_the_provider_is_not_the_agents_time(talk):
    arrivals = []
    answers = in_turn(Say(calls=["true"], delay=0.1), Fail(429, {"retry-after": "1.5"}), "done")

    def script(request):
        arrivals.append(time.monotonic())
        return answers(request)

    async def work(chat, box):
        started, before = time.monotonic(), box.stopwatch.used
        await chat.send("go", box)
        charged = box.stopwatch.used - before
        return charged, time.monotonic() - started

    (charged, passed), _, _ = talk(script, work)
    assert arrivals[2] - arrivals[1] >= 1.5
    assert 0.1 <= charged <= passed - 1.5


def test_an_answer_past_the_time_limit_does_not_count_but_is_paid(talk):
    stopwatches = []

    def late(_):
        # Set only now, so that a slow machine cannot use the time up before the request is sent.
        stopwatches[0].limit = stopwatches[0].used + 0.2
        return Say("late", delay=0.3)

    async def work(chat, box):
        await box.act("true")
        stopwatches.append(box.stopwatch)
        return await take_turn(chat, "go", box), chat.usage

    (outcome, usage), _, _ = talk(late, work)
    assert (outcome.ending, outcome.reply, usage.output_tokens) == ("time_limit", "", 20)


def test_a_turn_cancelled_among_its_calls_leaves_a_valid_conversation(talk):
    async def work(chat, box):
        sending = asyncio.create_task(chat.send("go", box))
        while not box.actions:
            await asyncio.sleep(0)
        sending.cancel()
        await asyncio.wait([sending])
        await box.settle()
        return await chat.send("again", box)

    reply, _, requests = talk(in_turn(Say(calls=["true"] * 10), "done"), work)
    assert reply.text == "done"
    assert "turn ended" in requests[-1].results[9]


def test_a_fork_knows_the_past_and_the_card_and_leaves_only_its_cost(talk):
    async def work(chat, _):
        await chat.send("first", None)
        async with chat.fork() as copy:
            await copy.send("aside", None)
        await chat.send("second", None)
        return chat.usage

    usage, _, requests = talk(in_turn("ok"), work, card="Read first.")
    assert [request.prompt for request in requests] == ["first", "first\naside", "first\nsecond"]
    assert {request.system for request in requests} == {"Read first."}
    assert usage.output_tokens == 60


def test_a_program_cannot_be_the_bare_arm():
    async def work(model):
        BareArm(model)

    with pytest.raises(InputError, match="--seat"):
        with_model("command/cat", None, work)
