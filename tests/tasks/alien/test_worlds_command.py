import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from explore_micro.arms.bare import BareArm
from explore_micro.doors.cli.main import main
from explore_micro.records.protocols import Conditions
from explore_micro.runs.store import RunStore
from explore_micro.tasks.alien import validation
from explore_micro.tasks.alien.plan import world_of
from explore_micro.tasks.alien.source import source_of
from tests.support import ROOT
from tests.support.cases import bare_pytest
from tests.support.models import CLAUDE, with_model
from tests.support.provider import Fail, Provider, Say

SEAT = """
import subprocess, sys
prompt = sys.stdin.read()
new = prompt.rpartition("## The new message")[2]
if "# Test" not in new:
    assert "Prove:" not in prompt
    subprocess.run(["box", "probe '1. P premise; 2. P Reit 1'"], check=True)
for task in range(1, 10):
    print(f"TASK {task}\\nUNPROVABLE" if "accepted  2. P  by Reit 1" in prompt else "")
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "test-key")
    monkeypatch.delenv("ANTHROPIC_BASE_URL", raising=False)


def command(line, code=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def test_validate_prints_a_row_for_each_world_and_seed():
    rows = json.loads(command("worlds validate --variants 1 --seed 8 --json").stdout)
    keys = ("world", "seed", "rules", "tasks", "reference", "manual_only")
    assert [[row[key] for key in keys] for row in rows] == [
        ["code", 8, 31, 70, 1, 0],
        ["logic", 8, 24, 70, 1, 11 / 70],
    ]


def test_validate_fails_a_world_that_misses_a_bar(monkeypatch):
    monkeypatch.setitem(validation.MANUAL_BAR, "logic", 0.1)
    assert "trusting the manual solves 16%" in command("worlds validate logic", code=1).stdout


def test_a_seat_is_scored_on_what_its_copies_answer(tmp_path):
    (tmp_path / "seat.py").write_text(SEAT)
    seat = shlex.quote(f"{sys.executable} -IS seat.py")
    done = command(f"worlds run logic --seat {seat} --repeats 1 --out run --json")
    assert "give --seat-snapshot" in done.stderr
    run = json.loads(done.stdout)
    assert run["worlds"][0]["curve"] == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3, 1 / 3])
    assert json.loads(command("rescore run --json").stdout)["points"] == pytest.approx(1 / 3)


def test_a_model_gets_best_and_mean_of_three_trajectories():
    problems = world_of("code", "small", 1).problems
    skills = iter([2, 8, 5])

    def script(request):
        if "# Test" not in request.prompt:
            return "Done." if request.results else Say(calls=[f"probe 'EMIT({next(skills)})'"])
        seen = re.search(r"(\d)\\n\[2 probes left", json.dumps(request.body))
        solved = problems[: int(seen[1])] if seen else []
        return "\n".join(["Here.", *(f"TASK {n}\n{task.reference}" for n, task in enumerate(solved, 1))])

    with Provider(script) as server:
        text = command(
            f"worlds run code --model anthropic/claude-haiku-4-5 --base-url {server.url} --seed 1"
        ).stdout
    assert server.invalid == []
    assert "Best@3 100%, Mean@3 62%" in text
    assert re.search(r"0%(, 62%){4}", text)
    assert " 0 of 7 " in text


def test_a_full_world_states_its_cost_before_anything_is_sent():
    with Provider(lambda request: "") as server:
        line = f"worlds run code --size full --model anthropic/claude-opus-4-5 --base-url {server.url}"
        said = command(line, code=2).stderr
    assert re.search(r"cost: 342 turns, .* \$\d+\.\d\d to \$\d+\.\d\d", said)
    assert "--max-dollars 5" in said
    assert server.requests == []


def test_the_shipped_files_play_like_any_case():
    run = json.loads(command(f"run {ROOT / 'cases/worlds'} --family alien --arm reference --json").stdout)
    assert (run["points"], run["possible"]) == (4, 4)


@pytest.mark.parametrize(
    ("first", "status"), [(Fail(429, {"retry-after": "3"}), "scored"), (Say("", delay=2.5), "void")]
)
def test_a_test_is_timed_without_the_waits_for_the_provider(first, status):
    answers = iter([first])

    def script(request):
        if "# Test" in request.prompt:
            return next(answers, "No idea.")
        return "Done." if request.results else Say(calls=["probe 'EMIT(1)'"])

    async def play(model):
        async with BareArm(model).open(task, None) as chat:
            return await task.score(await task.play(chat, Conditions(time_limit=2)), None)

    task = source_of("code").task(1)
    with Provider(script) as server:
        assert with_model(CLAUDE, server.url, play).status == status


def test_pytest_plays_worlds_with_an_intervention_and_prints_their_figures():
    shutil.copytree(ROOT / "cases/worlds", "cases")
    done = bare_pytest("cases", "--arm", "reference", "--explore-intervention", "explore-card")
    assert done.returncode == 0, done.stdout
    assert done.stdout.count("Best@1 100%, Mean@1 100%") == 2
    assert re.search(r"attempts-routes \S+ +100% +100% +25% +1 hedged, 1 scored", done.stdout)


def test_with_a_snapshot_what_a_copy_remembers_never_reaches_a_round(tmp_path):
    (tmp_path / "state").mkdir()
    seat = shlex.join(["sh", "-c", "cat >> ~/memory; box true; cat ~/memory"])
    line = f"worlds run logic --seat {shlex.quote(seat)} --seat-snapshot state --repeats 1 --seed 1 --out run"
    assert "--seat-snapshot" not in command(line).stderr
    (result,) = RunStore.existing(Path("run")).results()
    task = world_of("logic", "small", 1).problems[0].text
    assert [task in turn.reply for turn in result.episode.turns] == [True, False] * 4 + [True]
