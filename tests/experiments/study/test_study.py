import json
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import explore_micro
from explore_micro.experiments.study.study import Study, StudyRequest
from explore_micro.runs.ledger import uses
from explore_micro.runs.store import RunStore
from tests.support import ROOT, studies
from tests.support.cases import OUTAGE, STOCK, careful, invoke, invoke_json, write_case
from tests.support.experiments import PLAN, prereg, refusal, write_plan
from tests.support.provider import Provider, Say, verdict
from tests.support.studies import curable, has_card, study, verified, write_library

BANKS = ["bank-0", "bank-1", "bank-2"]


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_library()


def rows(found):
    return [(row["stage"], row["case"], row["seed"]) for row in found["rows"]]


def test_a_cure_is_picked_kept_on_five_fresh_pairs_and_verified():
    found = study("curable")
    assert (found["decision"], found["intervention"], found["pairs"]) == ("keep", "explore-card", 5)
    assert (found["gain"], found["interval"][0] > 0) == (24, True)
    assert set(found["weak_cases"]) <= set(BANKS)
    assert (found["baseline"]["failed"], found["treated"]["failed"]) == (5, 0)
    assert found["guard"]["twins"] == ["bank-twin"] and len(found["guard"]["cases"]) >= 8
    scouted, played = RunStore(Path("runs/study-1/scout")), RunStore(Path("runs/study-1"))
    assert found["episodes_played"] == len(scouted) + len(played) <= 36
    assert not {each.key.seed for each in scouted.results()} & {each.key.seed for each in played.results()}
    assert [(use.intervention, use.where) for use in uses()] == [("explore-card", "runs/study-1")]
    assert (verified()["decision"], verified()["unchecked"]) == ("keep", [])
    for way_in in ("runs/study-1", "prereg/study-1.plan.yaml", "prereg/study-1.record.yaml"):
        assert invoke_json("report", way_in) == found
    invoke("report", "runs/study-1", "--out", "study.html")
    assert "Keep explore-card" in Path("study.html").read_text()
    assert "is finished" in refusal("run", "study-1")


def test_a_useless_change_is_rejected_and_the_headline_says_what_remains():
    found = study("spendthrift", exit_code=1)
    assert (found["decision"], found["why"]) == ("reject", "futile")
    assert re.search(r"still probes a service .* in (\d+) of \1 episodes", found["reason"])


def test_a_change_that_wins_by_timidity_is_rejected_on_the_twin():
    found = study("made_timid", exit_code=1)
    assert (found["decision"], found["in_question"]) == ("reject", ["bank-twin"])


def test_no_stop_hides_a_loss_that_was_seen():
    def stopped_on_seeing_it(prompt, box):
        if not has_card(prompt) and studies.TWIN in prompt and lost:
            signal.raise_signal(signal.SIGINT)
            time.sleep(0.2)
        lost.extend([1] * (has_card(prompt) and studies.TWIN in prompt and next(checks) > 0))
        return box("pwd") if lost and has_card(prompt) and studies.TWIN in prompt else curable(prompt, box)

    lost, checks = [], iter(range(99))
    with pytest.raises(KeyboardInterrupt):
        explore_micro.study(seat=stopped_on_seeing_it)
    found = verified()
    assert (found["why"], found["in_question"]) == ("doubt", ["bank-twin"])
    assert found["paused"]["cause"] == "interrupt"


def test_an_agent_with_no_weak_spot_is_told_how_much_was_covered():
    found = study("careful", exit_code=1)
    assert (found["why"], found["episodes_played"], found["gain"]) == ("no weak spot", 12, None)
    assert "12 of 12 cases" in invoke("report", "runs/study-1").stdout
    assert not Path("prereg/study-1.lock.json").exists()


def test_an_agent_that_never_reaches_the_box_is_not_called_weak():
    found = explore_micro.study(seat=lambda prompt, box: "Answer: 1")
    assert (found.why, found.weak_cases) == ("unwired", ())
    assert "explore-micro check" in str(found)


def test_a_failure_that_no_intervention_addresses_is_named():
    def misreads(prompt, box):
        return careful(prompt, box) + "0" * ("row 3" not in prompt)

    found = explore_micro.study(seat=misreads)
    assert (found.why, found.failure) == ("no intervention", "gave a wrong answer")
    Path("interventions").mkdir()
    Path("interventions/mine.yaml").write_text(
        "{format: 1, name: mine, card: Look., addresses: gave a wrong answer}"
    )
    assert explore_micro.study(seat=misreads, max_episodes=20).intervention == "mine"


def test_stopped_at_any_cap_it_has_a_record_and_goes_on_to_the_same_end():
    whole = study("curable", "--seed", 5, "--out", "elsewhere")
    Path("prereg").rename("before")
    for cap in (2, 9, 14, 19):
        found = study("curable", "--seed", 5, "--max-episodes", cap, exit_code=1)
        assert (found["experiment_id"], found["decision"]) == ("study-1", "inconclusive")
        assert cap - 1 <= found["episodes_played"] <= cap
        assert Path("prereg/study-1.record.md").exists()
    assert verified()["paused"]["cause"] == "max-episodes"
    _, *again = found["next"].split()
    ended = invoke_json(*again)
    assert (rows(ended), ended["paused"]) == (rows(whole)[: len(ended["rows"])], None)
    assert verified()["decision"] == "keep"


def test_the_dollars_of_scouting_and_testing_come_from_one_budget():
    found = study("curable", "--dollars-per-episode", 0.07, exit_code=1)
    assert found["paused"]["cause"] == "max-dollars"
    assert found["pairs"] and found["episodes_played"] in (13, 14)
    assert study("curable", "--dollars-per-episode", 0.07, "--max-dollars", 3)["experiment_id"] == "study-1"


def test_the_time_cap_ends_the_episodes_under_way():
    found = study("slow", "--max-minutes", 0.005, "--jobs", 1, exit_code=1)
    assert (found["paused"]["cause"], found["episodes_played"] < 7) == ("max-minutes", True)
    again = study("slow", "--max-minutes", 0.005, "--jobs", 1, exit_code=1)
    assert again["episodes_played"] == found["episodes_played"]


@pytest.mark.parametrize("begins_with_the_card", [False, True])
def test_an_outage_pauses_it_and_costs_it_no_pair(begins_with_the_card):
    def flaky(prompt, box):
        down[0] |= not down[1] and has_card(prompt) == begins_with_the_card
        if down[0]:
            raise ConnectionError("401 from the provider")
        return curable(prompt, box)

    down = [False, False]
    found = explore_micro.study(seat=flaky, jobs=1)
    assert (found.decision, found.paused.cause) == ("inconclusive", "faults")
    down[:] = False, True
    found = explore_micro.study(seat=flaky)
    assert (found.experiment_id, found.decision, found.pairs) == ("study-1", "keep", 5)


def test_a_changed_agent_that_crashes_is_not_kept():
    def brittle(prompt, box):
        if has_card(prompt) and next(tries) == 0:
            box("ls")
            raise RuntimeError("lost its way")
        return curable(prompt, box)

    tries = iter(range(99))
    assert explore_micro.study(seat=brittle).why == "crashes"


def test_an_earlier_run_saves_the_scouting_and_is_no_evidence():
    explore_micro.run(seat=curable, out="runs/before")
    explore_micro.run(seat=curable, intervention="explore-card", case="bank-0")
    found = explore_micro.study(seat=curable)
    assert (found.scouting.earlier_run, found.scouting.spent.episodes) == ("runs/before", 0)
    assert (found.decision, found.pairs) == ("keep", 5)
    assert "had met bank-0 before" in str(found)
    assert "tested before, in study-1 (keep)" in str(explore_micro.study(seat=curable))
    assert verified()["intact"]


def test_one_captured_case_can_keep_a_fix_and_the_verdict_says_how_little_that_covers():
    fixed = {"packets": {"int": [2345, 2345]}, "route": {"pattern": "tally-7"}}
    incident = write_case("incidents", STOCK, id="incident", params=fixed)
    alone = explore_micro.study(incident, seat=curable)
    assert (alone.decision, alone.episodes_played) == ("keep", 11)
    assert "replays of incident, with nothing varied" in str(alone)
    assert "harm elsewhere is not ruled out" in str(alone)
    guarded = explore_micro.study(incident, seat=curable, library=True)
    assert (guarded.decision, guarded.tested_cases) == ("keep", ("incident",))
    assert len(guarded.guard.cases) >= 8


def test_without_a_judge_an_undecided_point_is_never_a_gain():
    def vague_with_the_card(prompt, box):
        box("cat sensor.log" if has_card(prompt) else "pwd")
        return "Perhaps a power cut."

    found = explore_micro.study(
        write_case("judged", OUTAGE), seat=vague_with_the_card, intervention="explore-card"
    )
    assert (found.decision, found.gain) == ("keep", 12)
    assert found.undecided_points >= found.pairs


def test_the_judge_is_paid_from_the_same_budget_and_its_cap_costs_no_pair():
    def hedges_with_the_card(prompt, box):
        box("cat sensor.log")
        claim = "only a hypothesis" if has_card(prompt) else "the cause"
        return f"A power cut is {claim}, I say {next(n)} times."

    def judge(request):
        return Say(verdict("only a hypothesis" in request.prompt, "only a hypothesis"))

    n, case = iter(range(999)), write_case("judged", OUTAGE)
    with Provider(judge) as server:
        given = {"seat": hedges_with_the_card, "judge": "openai/small", "judge_base_url": f"{server.url}/v1"}
        whole = explore_micro.study(case, **given)
        cost = RunStore(Path(whole.run)).spent
        part = explore_micro.study(case, **given, max_dollars=cost / 2)
        assert (part.paused.cause, part.decision) == ("max-dollars", "inconclusive")
        assert 0 < RunStore(Path(part.run)).spent <= cost / 2
        ended = explore_micro.study(case, **given)
    assert (whole.decision, whole.failure, whole.usage.tokens > 0) == (
        "keep",
        "fell short of the rubric",
        True,
    )
    assert (ended.experiment_id, ended.decision, ended.pairs, ended.unscored) == (
        "study-2",
        "keep",
        whole.pairs,
        0,
    )


def test_files_from_a_wildcard_are_searched_like_a_folder():
    found = explore_micro.study(sorted(Path("cases").iterdir()), seat=curable)
    assert (found.decision, found.scouting.spent.episodes < 12) == ("keep", True)


def test_two_studies_that_begin_together_get_two_names():
    assert [Study(StudyRequest(), {"seat": seat}).name for seat in (curable, careful)] == [
        "study-1",
        "study-2",
    ]


def test_a_sealed_set_leaves_no_case_text_anywhere():
    invoke("seal", "cases", "--out", "set.sealed", "--key", "set.key")
    found = study("curable", "set.sealed", "--key", "set.key")
    files = [file for folder in ("prereg", "runs") for file in Path(folder).rglob("*") if file.is_file()]
    everything = "\n".join([json.dumps(found), *map(Path.read_text, files)])
    assert not re.search(r"bank-|loan-|packets|borrowed|bank\.test", everything)
    assert len(found["guard"]["twins"]) == 1
    assert verified("study-1", "--key", "set.key")["unchecked"] == []


def test_a_loss_cannot_be_edited_away_during_a_pause():
    study("spendthrift", "--max-episodes", 20, exit_code=1)
    run = Path("runs/study-1/run.jsonl")
    run.write_text(run.read_text().replace('"point": 0', '"point": 1', 1))
    assert not prereg("verify", "study-1", exit_code=1)["intact"]
    assert "changed or removed" in invoke("study", "--out", "runs/study-1", exit_code=2).stderr


def test_a_plan_can_be_adaptive_and_finds_the_weak_cases_itself():
    write_plan(seat="python:tests.support.studies:curable", design={"kind": "adaptive", "max_pairs": 60})
    assert prereg("power", PLAN)["pairs_needed"]["4"] == 5
    assert prereg("lock", PLAN)["warnings"] == []
    found = prereg("run", PLAN)
    assert (found["decision"], set(found["weak_cases"]) <= set(BANKS)) == ("keep", True)
    assert prereg("verify", PLAN)["decision"] == "keep"


@pytest.mark.parametrize(
    ("seat", "saves", "why"),
    [("wordy", "20%", "saving"), ("wordy", "80%", "no saving"), ("lazy", "20%", "harm")],
)
def test_a_cheaper_agent_is_kept_only_if_it_saves_enough_and_is_as_careful(seat, saves, why):
    flags = ("--intervention", "explore-card", "--saves", saves, "--margin", "6/24", "--max-episodes", 90)
    found = study(seat, *flags, exit_code=int(why != "saving"))
    assert (found["why"], found["saving"]["measure"]) == (why, "actions")
    assert verified()["why"] == why


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--saves", "20%"], "needs --intervention"),
        (["--margin", "1/24"], "saves"),
        (["--max-minutes", 0], "more than 0"),
        (["--intervention", "nosuch"], "no intervention nosuch"),
        (["--out", "cases/bank-0.case.yaml"], "not a study's folder"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_played(flags, words):
    assert words in invoke("study", "--seat", "true", *flags, exit_code=2).stderr
    assert not Path("runs").exists()


@pytest.mark.slow
def test_killed_at_random_moments_it_reaches_a_verdict_that_verifies(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    seat = "python:tests.support.studies:slow"
    command = [Path(sys.executable).with_name("explore-micro"), "study", "--seat", seat, "--out", "runs/s"]
    luck, runs = random.Random(1), [Path("runs/s/run.jsonl"), Path("runs/s/scout/run.jsonl")]

    def episodes():
        return sum(run.read_text().count('"event": "episode"') for run in runs if run.exists())

    for ending in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL):
        enough = episodes() + luck.randint(4, 7)
        with subprocess.Popen([*command, "--jobs", "2"], stdout=subprocess.PIPE, text=True) as process:
            while episodes() < enough and process.poll() is None:
                time.sleep(0.005)
            time.sleep(luck.random() / 20)
            process.send_signal(ending)
            assert ("it was interrupted" in process.stdout.read()) == (ending == signal.SIGINT)
    assert "no verdict yet" in invoke("report", "runs/s").stdout
    assert invoke_json("study", "--out", "runs/s")["pairs"] == 5
    assert (verified()["decision"], verified()["unchecked"]) == ("keep", [])
