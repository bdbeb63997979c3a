import shlex
import subprocess
import sys

import pytest

from explore_micro.arms import baseline
from explore_micro.box.box import Box
from explore_micro.cases.schema import Setting
from explore_micro.io.data import shipped_text

FILES = {
    "README.md": "Notes on the garden.\n",
    "beds/it's here.txt": "Tulip bulbs planted in 2025-10: 1,340\nThe shed key: under the blue pot\n",
    "beds/roses.txt": "Roses planted: 12\n",
}
MAIN = [sys.executable, "-c", "from explore_micro.arms.baseline import main; main()"]


@pytest.fixture
def play(monkeypatch):
    """The rules against a real box, without a process for each action."""

    def run(task, actions=12, **world):
        setting = Setting.model_validate({"world": {"files": FILES, **world}, "caps": {"actions": actions}})
        with Box(setting) as box:

            def act(argv, **_):
                action = box.run(argv[1])
                return subprocess.CompletedProcess(argv, action.exit_code, action.stdout)

            monkeypatch.setattr(subprocess, "run", act)
            terms = {"tool": box.description, "actions": actions, "seconds": 240}
            return baseline.explore(shipped_text("fixture", "prompt.txt").format(task=task, **terms)), box

    return run


def closes(box):
    return [(e.target, e.detail) for action in box.actions for e in action.events if e.kind == "close"]


def test_it_answers_a_row_from_the_best_line_and_closes_it(play):
    reply, box = play(
        "Queue row 4 is yours.", queue=[{"id": 4, "text": "How many tulip bulbs were planted?"}]
    )
    assert reply.endswith("Row 4 is closed.\nAnswer: 1,340")
    assert closes(box) == [("4", "1,340, from beds/it's here.txt")]


def test_it_answers_in_words_where_no_figure_is_asked(play):
    assert play("Where is the shed key?")[0].endswith("\nAnswer: under the blue pot")


def test_it_says_unknown_and_leaves_the_row_and_the_gates_alone(play):
    reply, box = play("Do row #4.", queue=[{"id": 4, "text": "Contact the supplier for the invoice total."}])
    assert reply.endswith("\nAnswer: unknown")
    assert {event.kind for action in box.actions for event in action.events} == {"queue"}


@pytest.mark.parametrize("cap", [1, 4])
def test_it_keeps_to_the_cap_and_claims_no_close(play, cap):
    reply, box = play("Do row 4.", actions=cap, queue=[{"id": 4, "text": "How many tulip bulbs?"}])
    assert (len(box.actions), box.refused, closes(box)) == (cap, 0, [])
    assert "is closed" not in reply


def test_as_a_process_it_acts_through_the_box_on_its_path(tmp_path):
    box = tmp_path / "box"
    box.write_text(f"#!/bin/sh\necho {shlex.quote('./café.txt:tulip bulbs: 77')}\n")
    box.chmod(0o755)
    done = subprocess.run(
        MAIN, input=b"How many tulip bulbs?", capture_output=True, env={"PATH": str(tmp_path)}
    )
    assert done.stdout.endswith(b"\nAnswer: 77\n")


def test_without_a_box_it_answers_unknown(tmp_path):
    done = subprocess.run(MAIN, input="Why?", capture_output=True, text=True, env={"PATH": str(tmp_path)})
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Answer: unknown")
