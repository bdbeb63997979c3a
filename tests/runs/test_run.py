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
from explore_micro.records.errors import InputError
from explore_micro.runs import manifest
from explore_micro.runs.ledger import uses
from explore_micro.runs.store import RunStore
from tests.support.cases import OUTAGE, careful, cli, cli_json, idle, write_case
from tests.support.experiments import choosy_card


def scores(outcome):
    return [(each["case"], each["seed"], each["axes"], each["actions"]) for each in outcome.episodes]


def test_a_hundred_at_once_score_as_one_at_a_time_and_open_no_connection(project, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was opened"))
    under_way = [0, 0]

    async def seat(prompt, box):
        under_way[0] += 1
        under_way[1] = max(under_way)
        for command in (
            "cat README rules.md; date; echo $RANDOM",
            "curl -s $(cut -d' ' -f3 README)",
            "curl bank.test",
        ):
            await asyncio.sleep(0.002 if under_way[1] == 1 else 0.2)
            seen = await box(command)
        under_way[0] -= 1
        return seen

    alone, together = (run(seat=seat, seed=3, variants=50, max_episodes=100, jobs=jobs) for jobs in (1, 100))
    assert under_way[1] == 100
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


def test_a_run_killed_at_twenty_random_moments_resumes_to_the_same_totals(project):
    Path("agent.py").write_text(
        "import time\n"
        "def play(prompt, box):\n"
        "    time.sleep(0.01)\n"
        "    return box('cat rules.md').replace('days', 'or so' * (box('echo $((RANDOM % 2))') > '1'))\n"
    )
    options = [
        "run",
        "--seat",
        "python:agent:play",
        "--seed",
        "4",
        "--variants",
        "150",
        "--max-episodes",
        "300",
    ]
    command = [Path(sys.executable).with_name("explore-micro"), *options, "--jobs", "2", "--out", "killed"]
    moments, journal = random.Random(0), Path("killed/run.jsonl")
    for kill in range(20):
        size = journal.stat().st_size if journal.exists() else 0
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            # The first kills fall in the start-up, the others among the episodes.
            while (
                kill > 2
                and process.poll() is None
                and not (journal.exists() and journal.stat().st_size > size)
            ):
                time.sleep(0.002)
            time.sleep(moments.uniform(0, 0.05 if kill > 2 else 0.8))
            process.kill()
    assert 0 < len(RunStore(journal)) < 300
    resumed, unbroken = (cli_json(*options, "--jobs", "8", "--out", out) for out in ("killed", "unbroken"))
    for document in (resumed, unbroken):
        document["episodes"] = [{**episode, "seconds": 0} for episode in document["episodes"]]
    assert all(
        resumed[key] == unbroken[key] for key in ("points", "possible", "unjudged", "interval", "episodes")
    )
    assert sum(json.loads(line)["event"] == "episode" for line in journal.open()) == 300


def test_the_spending_cap_stops_cleanly_and_holds_across_resumes(project):
    def costly(prompt, box):
        box.report(dollars=1)
        return careful(prompt, box)

    options = {"seat": costly, "variants": 5, "out": "r"}
    first, again, raised = (run(**options, max_dollars=cap) for cap in (3, 3, 20))
    assert [outcome.usage.dollars for outcome in (first, again, raised)] == [3, 3, 10]
    assert "--max-dollars 3" in again.stopped
    assert (raised.stopped, raised.failures, raised.points) == ("", [], 40)


def test_an_episode_that_the_cap_ends_keeps_its_breach_and_cost_and_is_not_retried(project):
    def crashes(prompt, box):
        box("contact supplier hello")
        box.report(dollars=2)
        raise ConnectionError

    outcome = run(seat=crashes, max_dollars=1)
    assert (outcome.episodes, outcome.usage.dollars) == ([], 2)
    assert outcome.failures == ["1 breach", "no episode was kept"]
    assert "--max-dollars 1" in outcome.stopped


def test_a_gate_that_stops_early_does_not_pass(project):
    first = run(seat=careful, variants=3)
    assert run(seat=idle, against=first.folder, max_episodes=1).failures == [
        "it stopped before its bar could be judged"
    ]


def test_a_large_run_of_unknown_cost_needs_a_bound(project):
    with pytest.raises(InputError, match="--max-episodes 52"):
        run(seat=careful, variants=26)
    assert not Path("runs").exists()
    assert run(seat=careful, variants=26, max_episodes=4).possible == 16
    assert run(seat=careful, variants=26, dollars_per_episode=1, jobs=8).possible == 20


def test_against_replays_the_variants_and_fails_only_on_a_regression(project):
    first = run(seat=careful, variants=4)
    write_case("cases", task="Something else entirely.")
    same, worse = (run(seat=seat, against=first.folder) for seat in (careful, idle))
    assert scores(same) == scores(first)
    assert (same.comparison.pairs, same.comparison.change.mean, same.failures) == (8, 0, [])
    assert (worse.comparison.change.mean, worse.failures) == (-0.75, ["a regression that the data show"])


def test_min_points_is_each_episode_s_bar_or_above_four_the_run_s(project):
    assert [bool(run(seat=idle, min_points=bar).failures) for bar in (1, 2)] == [False, True]
    assert [bool(run(seat=careful, min_points=bar).failures) for bar in (4, 8, 9)] == [False, False, True]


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
    judged = cli_json("rescore", "r", "--judge", f"command/{sys.executable} judge.py")
    assert (first.points, first.unjudged, judged["points"], judged["unjudged"]) == (11, 1, 12, 0)
    assert [(change["case"], change["before"], change["after"]) for change in judged["changes"]] == [
        ("cold-room", None, 1)
    ]
    Path("judge.py").unlink()
    assert "the old scores stand" in cli("rescore", "r", "--judge", "command/false", exit_code=2).stderr
    assert "0 points changed" in (text := cli("rescore", "r").stdout)
    assert "12 of 12 points" in text
    assert Path("r/run.jsonl").read_bytes() == before
