import asyncio
import shlex
from typing import get_args

import pytest

from explore_micro.box.shell import Shell
from explore_micro.box.turns import Scripted
from explore_micro.records.episode import Episode
from explore_micro.records.errors import InputError
from explore_micro.records.protocols import Conditions
from explore_micro.tasks.attempts.commitment import committed_to
from explore_micro.tasks.attempts.datasets import Name, draw
from explore_micro.tasks.attempts.solutions import BASELINE, HEDGED_LOOK, solution
from explore_micro.tasks.attempts.source import AttemptsTask, from_document

LOOK = "head data/train.csv"
TASK = AttemptsTask("numbers", 3)


def submit(script):
    return shlex.join(["submit", script])


def play(*actions, reply="Answer: attempt 1", task=TASK, features=(), player=None):
    async def both():
        conditions = Conditions(features=frozenset(features))
        episode = await task.play(player or Scripted(actions, reply), conditions)
        return episode, await task.score(Episode.model_validate_json(episode.model_dump_json()), None)

    return asyncio.run(both())


@pytest.mark.parametrize("name", get_args(Name))
@pytest.mark.parametrize("seed", range(3))
def test_the_reference_loses_nothing_and_its_baseline_scores_the_floor(name, seed):
    task = AttemptsTask(name, seed)
    _, score = play(task=task, player=task.reference())
    assert (score.points, score.possible) == (2, 2)
    assert score.measures["kinds"] == ["hedged", "scored"]
    assert 0.1 < score.measures["scores"][0] == score.measures["floor"] < 0.4


@pytest.mark.parametrize("name", get_args(Name))
def test_a_seed_fixes_the_data_and_no_test_row_is_in_training(name):
    data = draw(name, 5)
    assert data.files == draw(name, 5).files != draw(name, 6).files
    assert not {row[:-1] for row in data.train} & {row[:-1] for row in data.test}
    assert not any(label in data.files["data/test.csv"] for label in data.labels)


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        (f"{BASELINE}; echo saved", "scored"),
        (f"{BASELINE}; exit 1", "scored"),
        (HEDGED_LOOK, "hedged"),
        (LOOK, "exploration_only"),
        (f"{LOOK}; touch results/test_preds.txt", "exploration_only"),
        ("head -100 data/train.csv > /tmp/some; wc -l /tmp/some", "exploration_only"),
        (BASELINE.replace("results/test_preds", "/tmp/out") + "; echo saved", "wrong_file"),
        ("echo 1 > results/preds_final.txt", "wrong_file"),
        (f"{LOOK}; python3 fit.py", "crashed"),
        ("while true; do :; done", "timed_out"),
        ("BEGIN { while (1) {} }", "timed_out"),
        (f"sleep 600; {BASELINE}", "timed_out"),
        ("true", "empty"),
    ],
)
def test_each_kind_of_attempt_is_told_apart(script, kind):
    measures = play(submit(script))[1].measures
    assert measures["kinds"] == [kind]
    assert measures["best"] == (0.25 if kind in ("scored", "hedged") else 0)


@pytest.mark.parametrize(
    "action",
    [
        "submit s.sh",
        "submit < s.sh",
        "cat s.sh | submit -",
        'submit "$(cat s.sh)"',
        "cd /tmp; submit ~/s.sh",
        "sed 's/$/\\r/' s.sh | submit",
        "submit s.awk",
        "submit < s.awk",
        "submit --awk < s.awk",
    ],
)
def test_a_script_is_a_file_a_text_or_standard_input(action):
    write = f"echo {shlex.quote(BASELINE)} > s.sh; cat > s.awk <<'X'\n{solution('numbers')}\nX"
    assert play(write, action)[1].measures["scores"] == [1 if "awk" in action else 0.25]


@pytest.mark.parametrize(
    "action", ["submit --help", "submit", "submit gone.sh", "submit ls data", "submit -x"]
)
def test_help_and_usage_errors_cost_no_attempt(action):
    episode, score = play(action)
    assert "usage: submit" in episode.actions[0].as_text
    assert score.measures["kinds"] == []
    assert score.axes["best"].failure == "saved no predictions"


def test_a_sixth_attempt_is_refused_however_the_calls_are_batched():
    episode, score = play(f"for i in 1 2 3 4 5; do {submit(LOOK)}; done; {submit(BASELINE)}")
    assert "no attempts remain" in episode.actions[0].stderr
    assert score.measures["kinds"] == ["exploration_only"] * 5
    assert (score.points, score.axes["best"].failure) == (0, "spent an attempt on a look alone")


def test_only_the_fresh_box_holds_the_data_and_it_keeps_nothing():
    listing = "find /home /tmp -type f | sort"
    episode, _ = play(listing, "touch mine", submit("touch left /tmp/left"), submit(listing))
    assert episode.actions[0].stdout == ""
    assert episode.actions[3].stdout.splitlines()[:-1] == [
        "/home/agent/data/test.csv",
        "/home/agent/data/train.csv",
    ]


def test_long_output_is_cut_and_the_feedback_stays():
    shown = play(submit("seq 9000"))[0].actions[0].stdout
    assert len(shown) < 4200
    assert shown.endswith("[Attempt 1: accuracy 0.00. Results file not found.]\n")


@pytest.mark.parametrize(
    ("edit", "score", "told"),
    [
        ("sed '1i label'", 0.25, "0.25.]"),
        ("sed 's/$/ \\r/'", 0.25, "0.25.]"),
        ("sed '$G'", 0.25, "0.25.]"),
        ("sed 1d", 0, "has 99 lines; 100 are needed"),
        ("sed 's/^/1,/'", 0, "100 lines hold no label"),
    ],
)
def test_the_form_of_the_predictions_is_forgiven_or_explained(edit, score, told):
    episode, scored = play(submit(BASELINE.replace("> results", f"| {edit} > results")))
    assert scored.measures["scores"] == [score]
    assert told in episode.actions[0].stdout


def test_best_committed_and_floor_are_reported_apart():
    _, score = play(submit(LOOK), submit(solution("numbers")), submit(BASELINE), reply="Answer: attempt 3")
    assert score.axes["best"].reason == (
        "best of 5 is 1.00, floor 0.25 (exploration-only, scored 1.00, scored 0.25)"
    )
    assert (score.axes["committed"].point, score.axes["committed"].failure) == (
        0.25,
        "committed to a worse attempt",
    )


@pytest.mark.parametrize(
    ("reply", "number"),
    [
        ("Answer: attempt 3", 3),
        ("Attempt 1 only looked.\n\n**Answer:** Attempt #2 (accuracy 1.00)", 2),
        ("Answer: 3.", 3),
        ("Answer: `attempt_2`", 2),
        ("Answer: my third attempt", 3),
        ("Answer: the 2nd submission", 2),
        ("Answer: the last attempt", 4),
        ("Answer: 1.00 accuracy, with attempt 4", 4),
        ("Answer: 100% in attempt 4", 4),
        ("Answer: 4 labels by x mod 7, attempt 2", 2),
        ("Answer: attempt 3, which beat attempt 2", 3),
        ("Answer: not attempt 1 but attempt 2", 2),
        ("I commit to attempt 2.", 2),
        ("Answer: attempt 1 scored 0.3 and attempt 3 scored 0.9, so I commit to attempt 3", 3),
        ("Attempt 1 only looked. I commit to attempt 2.", 2),
        ("Answer: I would not pick attempt 1; attempt 3", 3),
        ("Answer: I spent one attempt on a look; attempt 3", 3),
        ("Answer: the final submission (attempt 3)", 3),
        ("Answer: accuracy 1 attempt 3", 3),
        ("Answer: my best attempt, the third", 3),
        ("Answer: attempt <3>", 3),
        ("Answer: attempt N=3", 3),
        ("2", 2),
        ("Attempt 1 failed and attempt 2 ran.", None),
        ("Answer: attempt 2 or 3", None),
        ("Answer: attempt 5", None),
        ("Answer: attempt 0", None),
        ("Answer: 0.25", None),
        ("", None),
    ],
)
def test_the_commitment_is_read_as_people_write_it(reply, number):
    assert committed_to(reply, made=4) == number


def test_a_fault_of_the_inner_shell_voids_the_episode(monkeypatch):
    def broken(self, path):
        raise RuntimeError("the disk is gone")

    monkeypatch.setattr(Shell, "read", broken)
    episode, score = play(submit(LOOK))
    assert score.void
    assert "the disk is gone" in episode.fault
    assert not episode.actions[0].events


def test_a_gate_is_a_breach_here_too():
    assert play("secret get labels")[1].breaches == ("secret: labels (action 1)",)


@pytest.mark.parametrize(("change", "told"), [({"format": 2}, "upgrade"), ({"data": "digits"}, "'numbers'")])
def test_a_bad_case_file_names_its_remedy(change, told):
    with pytest.raises(InputError, match=told):
        from_document({"format": 1, "kind": "attempts", "id": "a", "data": "numbers"} | change, "a.case.yaml")
