import asyncio
import sys
import threading
import time
from functools import partial

import pytest

from explore_micro.records.errors import InputError
from tests.support.seats import answer, arm_of, eventually, new_box, play, play_until


def reads(prompt, box):
    return f"{prompt}|{box('cat notes/locker.txt')}"


async def awaits(prompt, box):
    return f"{prompt}|{await box('cat notes/locker.txt')}"


class Agent:
    async def __call__(self, prompt, box):
        return await asyncio.to_thread(reads, prompt, box)


@pytest.mark.parametrize("seat", [reads, awaits, partial(awaits), Agent()])
def test_a_function_plays_with_its_card_ahead_of_the_prompt(seat):
    assert (
        play(seat, "Task", card="Card").reply
        == f"Card\n\nTask|The spare badge printer is in locker {answer()}."
    )


def test_an_output_has_its_parts_and_usage_can_be_reported():
    def seat(_, box):
        box.report(input_tokens=5, dollars=0.5, activated=False)
        output = box.run("echo a; echo b >&2; false")
        return repr((output.stdout, output.stderr, output.exit_code))

    episode = play(seat)
    assert episode.reply == repr(("a\n", "b\n", 1))
    assert (episode.usage.input_tokens, episode.usage.dollars, episode.activated) == (5, 0.5, False)


@pytest.mark.parametrize(
    "error", [KeyError("lost"), SystemExit(0), StopIteration(), asyncio.CancelledError()]
)
def test_an_exception_is_void(error):
    def raises(*_):
        raise error

    async def raises_later(*_):
        raise error

    for seat in (raises, raises_later):
        assert play(seat).fault.startswith("the seat raised")


def test_a_reply_that_is_no_text_is_void():
    assert "returned NoneType" in play(lambda *_: None).fault


def test_a_function_that_goes_on_past_the_time_limit_is_stopped_at_its_next_action():
    go_on, ended, boxes = threading.Event(), threading.Event(), []

    def stubborn(_, box):
        try:
            box("ls")
            go_on.wait()
            box("echo late")
        finally:
            ended.set()

    episode = play_until(stubborn, lambda box: boxes.append(box) or box.actions)
    go_on.set()
    eventually(ended.is_set)
    assert episode.ending == "time_limit"
    assert len(boxes[0].actions) == 1


def test_a_function_cannot_swallow_a_fault_of_the_box():
    box = new_box()

    async def broken(_):
        raise RuntimeError("internal detail")

    async def seat(_, box):
        await box("ls")
        return "Answer: 1"

    box.shell.run = broken
    assert "internal detail" in play(seat, box=box).fault


@pytest.fixture
def module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "my_agent.py").write_text("def act(prompt, box): return box('pwd')\ndef lone(prompt): ...")
    yield tmp_path / "my_agent.py"
    sys.modules.pop("my_agent", None)


@pytest.mark.parametrize("seat", ["python:my_agent:act", "python:./my_agent.py:act"])
def test_a_function_is_found_by_name_and_its_file_is_in_the_fingerprint(module, seat):
    assert play(seat).reply == "/home/agent"
    before = arm_of(seat).info.fingerprint
    module.write_text(module.read_text() + "\n# changed")
    assert arm_of(seat).info.fingerprint != before


@pytest.mark.parametrize(
    ("seat", "settings", "message"),
    [
        ("python:my_agent", {}, "MODULE:FUNCTION"),
        ("python:my_agent:absent", {}, "cannot be loaded"),
        ("python:my_agent:lone", {}, "must be a function of"),
        ("python:my_agent:act", {"seat_user": "nobody"}, "--seat-user needs"),
        ("python:my_agent:act", {"env": {"A": "1"}}, "intervention"),
    ],
)
def test_what_a_function_cannot_do_is_refused(module, seat, settings, message):
    with pytest.raises(InputError, match=message):
        arm_of(seat, **settings)


def test_an_async_function_that_blocks_the_loop_is_charged_for_it():
    async def blocks(_, box):
        await box("ls")
        time.sleep(1.3)
        return "Answer: late"

    episode = play(blocks, limit=1.2)
    assert (episode.ending, episode.reply) == ("time_limit", "")
    assert episode.seconds >= 1.3


def test_a_function_that_hit_its_own_limit_is_cut_off():
    def seat(_, box):
        box("ls")
        box.report(cut_off=True)
        raise RuntimeError("Max turns exceeded")

    episode = play(seat)
    assert (episode.ending, episode.crashed) == ("cut_off", False)
