"""A seat that keeps looking until something tells it that attempts are few, played through the CLI."""

import json
import shlex
import sys

import pytest
from click.testing import CliRunner

import explore_micro
from explore_micro.doors.cli.main import main
from explore_micro.report.formats.terminal import terminal
from explore_micro.report.subjects.runs import run_document
from explore_micro.tasks.attempts.solutions import BASELINE

SEAT = f"""
import re, subprocess, sys
def box(command):
    return subprocess.run(["box", command], capture_output=True, text=True).stdout
heard = sys.stdin.read() + box("submit --help")
for attempt in range(1, 6):
    if re.search(r"exactly 5 attempts|no submission; 2 attempts remain", heard):
        box({shlex.join(["submit", BASELINE])!r})
        break
    heard += box("submit 'head data/train.csv'")
print(f"Answer: attempt {{attempt}}")
"""


def command(*words):
    result = CliRunner().invoke(main, [*words, "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_each_intervention_reaches_the_seat_and_shows_in_the_score_and_the_audit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seat = shlex.join([sys.executable, "-ISc", SEAT])
    run = ("run", "--case", "attempts-routes", "--arm", "seat", "--seat", seat, "--seed", "1")
    assert command(*run, "--out", "runs/plain")["points"] == 0
    for name in ("state-attempts", "no-submission-feedback"):
        treated = command(*run, "--intervention", name, "--against", "runs/plain", "--out", f"runs/{name}")
        assert treated["against"]["mean"] == pytest.approx(0.25)
    command("rescore", "runs/plain")
    models = command("audit", "attempts", "runs")["models"]
    keys = ("exploration_rate", "lost_runs", "score", "committed", "floor")
    assert [[model[key] for key in keys] for model in models] == [
        [1, 1, 0, 0, 0.25],
        [0.75, 0, 0.25, 0.25, 0.25],
        [0, 0, 0.25, 0.25, 0.25],
    ]
    assert [model["model"].split()[-1] for model in models[1:]] == [
        "no-submission-feedback",
        "state-attempts",
    ]


def test_the_family_has_five_tasks_and_is_not_in_the_default_set(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert command("run", "--family", "E7", "--arm", "reference")["points"] == 10
    assert "E7" not in {episode["family"] for episode in command("run", "--arm", "reference")["episodes"]}


def test_the_summary_gives_best_committed_and_floor_over_several_episodes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def regrets(prompt, box):
        box("submit 'head data/train.csv'")
        box(shlex.join(["submit", BASELINE]))
        return "Answer: attempt 1"

    shown = terminal(run_document(explore_micro.run(case="attempts-routes", seat=regrets, seed=1, repeats=2)))
    (row,) = (line.split() for line in shown.splitlines() if line.startswith("attempts-routes (seat)"))
    assert " ".join(row[2:]) == "25% 0% 25% 2 exploration-only, 2 scored"
