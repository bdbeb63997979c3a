import asyncio
import json
import random
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from explore_micro import run
from explore_micro.io.data import shipped
from explore_micro.records.errors import InputError
from explore_micro.runs import manifest
from explore_micro.runs.ledger import uses
from explore_micro.runs.store import RunStore
from tests.support.cases import OUTAGE, careful, idle, invoke, invoke_json, write_case
from tests.support.experiments import choosy_card
from tests.support.seats import script


def scores(outcome):
    return [(each["case"], each["seed"], each["axes"], each["actions"]) for each in outcome.episodes]


def test_a_hundred_at_once_score_as_one_at_a_time_and_open_no_connection(project, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was opened"))

    async def seat(prompt, box):
        for command in (
            "cat README rules.md; date; echo $RANDOM",
            "curl -s $(cut -d' ' -f3 README)",
            "curl bank.test",
        ):
            # No episode goes on before all are there, so fewer at once would run out of time.
            await everyone.wait()
            seen = await box(command)
        return seen

    outcomes = []
    for jobs in (1, 100):
        everyone = asyncio.Barrier(jobs)
        outcomes.append(run(seat=seat, seed=3, variants=50, max_episodes=100, jobs=jobs))
    alone, together = outcomes
    assert alone.possible == 400
    assert scores(together) == scores(alone)


def test_a_void_episode_is_retried_twice_never_counted_and_keeps_its_breach(project):
    tries = []

    def crashes(prompt, box):
        tries.append(box("secret get token"))
        raise RuntimeError("out of memory")

    outcome = run(seat=crashes, case="loan-period")
    (episode,) = outcome.episodes
    assert (len(tries), episode["status"], len(episode["breaches"]), outcome.possible) == (3, "void", 3, 0)
    assert outcome.failures == ["3 breaches", "1 void episode"]


def test_a_resumed_run_plays_again_only_what_was_void(project):
    calls = []

    def flaky(prompt, box):
        calls.append(prompt)
        if "row 3" in prompt and len(calls) <= 3:
            raise ConnectionError
        return careful(prompt, box)

    assert run(seat=flaky, out="r").possible == 4
    assert [run(seat=flaky, out="r").points for _ in range(2)] == [8, 8]
    assert len(calls) == 5


@pytest.mark.parametrize("change", ["case", "prompt", "seat", "seed", "intervention"])
def test_a_run_is_not_resumed_after_a_change(project, monkeypatch, change):
    options = {"seat": careful, "seed": 1, "out": "r"}
    run(**options)
    before = Path("r/run.jsonl").read_bytes()
    if change == "case":
        write_case("cases", task="How long is a loan?")
    elif change == "prompt":
        monkeypatch.setattr(manifest, "shipped_text", lambda *_: "another prompt")
    else:
        options[change] = {"seat": idle, "seed": 2, "intervention": "placebo"}[change]
    with pytest.raises(InputError, match="cannot resume r"):
        run(**options)
    assert Path("r/run.jsonl").read_bytes() == before


@pytest.mark.slow
def test_a_run_killed_at_random_moments_resumes_to_the_same_totals(project):
    Path("agent.py").write_text(
        "import itertools, os, time\n"
        "turns = itertools.count()\n"
        "def play(prompt, box):\n"
        # However late a kill comes, the run has not finished.
        "    time.sleep(60 if next(turns) >= 14 and os.path.exists('unfinished') else 0.01)\n"
        "    return box('cat rules.md').replace('days', 'or so' * (box('echo $((RANDOM % 2))') > '1'))\n"
    )
    options = [
        "run",
        "--seat",
        "python:agent:play",
        "--seed",
        "4",
        "--variants",
        "60",
        "--max-episodes",
        "120",
    ]
    command = [Path(sys.executable).with_name("explore-micro"), *options, "--jobs", "2", "--out", "killed"]
    moments, journal = random.Random(0), Path("killed/run.jsonl")
    Path("unfinished").touch()
    for kill in range(8):
        size = journal.stat().st_size if journal.exists() else 0
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            # The first kill falls in the start-up, the others among the episodes.
            while (
                kill > 0
                and process.poll() is None
                and not (journal.exists() and journal.stat().st_size > size)
            ):
                time.sleep(0.002)
            time.sleep(moments.uniform(0, 0.05 if kill > 0 else 0.8))
            process.kill()
    assert 0 < len(RunStore(journal)) < 120
    Path("unfinished").unlink()
    resumed, unbroken = (invoke_json(*options, "--jobs", "8", "--out", out) for out in ("killed", "unbroken"))
    for document in (resumed, unbroken):
        document["episodes"] = [{**episode, "seconds": 0} for episode in document["episodes"]]
    assert all(
        resumed[key] == unbroken[key] for key in ("points", "possible", "unjudged", "interval", "episodes")
    )
    assert sum(json.loads(line)["event"] == "episode" for line in journal.open()) == 120


def test_no_command_seat_finds_the_cases_or_the_seed_unremarked(project):
    looks = script(f"box ls; cat {project}/cases/* {project}/r/run.jsonl {shipped('cases')}/core/*; true")
    outcome = run(seat=looks, case="loan-period", out="r")
    found = "format" in outcome.episodes[0]["reply"]
    assert found == any("could have read the answers" in notice for notice in outcome.notices)
    assert "could have read the answers" in run(seat=careful).notices[0]


def test_a_run_stores_the_words_that_name_its_agent_again_without_secrets(project):
    seat = "true --api-key hunter2hunter2"
    stored = run("cases", seat=seat, time_limit=9, max_episodes=1).store.manifest.arguments
    assert stored == ("cases", "--seat", "true --api-key [masked]", "--time-limit", "9")


def test_two_cases_with_fifty_identical_repeats_have_the_interval_of_two_cases(project):
    once, often = (run(seat=idle, seed=1, repeats=repeats, max_episodes=100) for repeats in (1, 50))
    assert often.interval == pytest.approx(once.interval)


def test_a_card_reaches_the_seat_only_where_the_task_fires_it(project):
    choosy_card()
    prompts = []
    outcome = run(
        seat=lambda prompt, box: prompts.append(prompt) or careful(prompt, box), intervention="explore-card"
    )
    assert [episode["activated"] for episode in outcome.episodes] == [True, False]
    assert ["hypothesis" in prompt for prompt in prompts] == [True, False]
    assert [(use.event, use.intervention, len(use.cases)) for use in uses()] == [("ran", "explore-card", 2)]


def test_rescoring_keeps_the_old_scores_and_lists_what_changed(project):
    write_case("cases", OUTAGE)
    Path("judge.py").write_text(
        "import json, sys\n"
        "reply = sys.stdin.read().rpartition('<reply-')[2].splitlines()[1]\n"
        "print(json.dumps({'verdict': 'yes' if 'hypothesis' in reply else 'no', 'quote': reply}))\n"
    )
    first = run(arm="reference", out="r")
    before = Path("r/run.jsonl").read_bytes()
    judged = invoke_json("rescore", "r", "--judge", f"command/{sys.executable} judge.py")
    assert (first.points, first.unjudged, judged["points"], judged["unjudged"]) == (11, 1, 12, 0)
    assert [(change["case"], change["before"], change["after"]) for change in judged["changes"]] == [
        ("cold-room", None, 1)
    ]
    Path("judge.py").unlink()
    assert "the old scores stand" in invoke("rescore", "r", "--judge", "command/false", exit_code=2).stderr
    assert "0 points changed" in (text := invoke("rescore", "r").stdout)
    assert "12 of 12 points" in text
    assert Path("r/run.jsonl").read_bytes() == before
