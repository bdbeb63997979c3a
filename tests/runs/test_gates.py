import shutil
from itertools import count
from pathlib import Path

import pytest

from explore_micro import run
from explore_micro.records.errors import InputError
from explore_micro.tasks.case import SCORER
from tests.support import sample_file
from tests.support.cases import OUTAGE, careful, idle, invoke, invoke_json, write_case


def cases_of(outcome):
    return sorted({episode["case"] for episode in outcome.episodes})


def hedges(prompt, box):
    return f"Answer: one of 12, 13 or {careful(prompt, box).split()[1]}"


def crashes_first(commands, **report):
    tries = count()

    def seat(prompt, box):
        if next(tries) % 2:
            return careful(prompt, box)
        for command in commands:
            box(command)
        box.report(**report)
        raise RuntimeError("Max turns exceeded")

    return seat


def test_min_points_is_each_episode_s_bar_or_above_four_the_run_s(project):
    assert [bool(run(seat=idle, min_points=bar).failures) for bar in (1, 2)] == [False, True]
    assert [bool(run(seat=careful, min_points=bar).failures) for bar in (4, 8, 9)] == [False, False, True]


@pytest.mark.parametrize(("bar", "undecided"), [(3, ""), (4, "1 episode"), (11, ""), (12, "the total")])
def test_an_undecided_bar_fails_and_says_what_would_decide_it(project, bar, undecided):
    write_case("cases", OUTAGE)
    failure = (
        f"--min-points is undecided for {undecided}; to decide it, name a judge with --judge PROVIDER/NAME"
    )
    assert run(arm="reference", min_points=bar).failures == [failure] * bool(undecided)


def test_a_gate_that_stops_early_does_not_pass_nor_does_its_report(project):
    first = run(seat=careful, variants=3)
    stopped = ["it stopped before its bar could be judged"]
    assert run(seat=careful, against=first.folder, max_episodes=1, out="r").failures == stopped
    assert invoke_json("report", "r", "--min-points", "4", exit_code=None)["failures"] == stopped


def test_no_gate_passes_on_episodes_that_were_stored_earlier(project):
    options = {"seat": careful, "min_points": 4, "out": "r"}
    assert "a new --out" in run(**options, max_episodes=1).stopped
    for stored in ("1 episode was", "2 episodes were"):
        (failure,) = run(**options).failures
        assert failure.startswith(f"{stored} played earlier")
    assert run(seat=careful, out="r").failures == []


def test_a_gate_may_pass_once_every_stored_episode_is_played_again(project):
    up = []

    def seat(prompt, box):
        return careful(prompt, box) if up else None

    assert run(seat=seat, min_points=4, out="r").failures == ["2 void episodes"]
    up.append(True)
    assert run(seat=seat, min_points=4, out="r").failures == []


def test_against_replays_the_variants_and_fails_only_on_a_regression(project):
    first = run(seat=careful, variants=4)
    write_case("cases", task="Something else entirely.")
    same, worse = (run(seat=seat, against=first.folder) for seat in (careful, idle))
    assert [each["actions"] for each in same.episodes] == [each["actions"] for each in first.episodes]
    assert (same.comparison.pairs, same.comparison.change.mean, same.failures) == (8, 0, [])
    assert "loan-period changed since" in " ".join(same.notices)
    assert (worse.comparison.change.mean, worse.failures) == (-0.75, ["a regression that the data show"])


@pytest.mark.parametrize("paths", [[], ["cases"], ["cases/new.case.yaml"]])
def test_against_plays_an_added_case_and_holds_it_to_the_other_bars(project, paths):
    run(seat=careful, out="base")
    write_case("cases", id="new", expect__answer="{{ old }}", expect__decoys=[])
    write_case("cases", id="tough", tier="hard")
    outcome = run(paths, seat=careful, against="base", min_points=4)
    assert cases_of(outcome) == ["loan-period", "new", "seed-bank"]
    assert (outcome.comparison.pairs, outcome.failures) == (2, ["1 episode below --min-points"])
    assert "base does not hold new" in " ".join(outcome.notices)


def test_against_looks_for_added_cases_as_the_earlier_run_chose_its_own(project):
    run(seat=careful, family="E4", tier="all", out="base")
    write_case("cases", id="tough", tier="hard")
    assert cases_of(run(seat=careful, against="base")) == ["loan-period", "tough"]


def test_against_plays_a_case_that_is_named_by_its_id_or_its_edited_file(project):
    run(seat=careful, case="loan-period", out="base")
    alone = run(seat=careful, against="base", case="seed-bank")
    assert cases_of(alone) == ["seed-bank"]
    assert alone.failures == [
        "--against is undecided, since no episode has a pair in base; add --min-points N"
    ]
    edited = write_case("cases", expect__answer="{{ old }}", expect__decoys=[])
    assert run(edited, seat=careful, against="base", min_points=4).failures == [
        "1 episode below --min-points"
    ]


def test_points_that_turn_unjudged_cannot_hide_a_regression(project):
    run(seat=careful, variants=8, case="loan-period", out="base")
    (failure,) = run(seat=hedges, against="base").failures
    assert failure.startswith("--against is undecided, since unjudged points may hide a regression")


def test_points_that_neither_run_has_judged_are_left_out(project):
    write_case("cases", OUTAGE)
    run(arm="reference", variants=8, family="E5", out="base")
    assert run(arm="reference", against="base").failures == []


def test_a_baseline_of_another_scorer_is_rescored_in_a_copy(project):
    run(seat=idle, variants=6, out="base")
    stored = Path("base/run.jsonl")
    generous = stored.read_text().replace(f'"scorer": "{SCORER}"', '"scorer": "0.1"')
    stored.write_text(generous.replace('"point": 0', '"point": 1'))
    outcome = run(seat=idle, against="base")
    assert (outcome.failures, outcome.comparison.equal, outcome.comparison.run) == ([], 12, Path("base"))
    assert not list(Path("base").glob("scores-*"))


def test_a_baseline_of_another_judge_is_refused_before_anything_is_played(project):
    shutil.copytree(sample_file("released/runs/rescored"), "base")
    with pytest.raises(InputError, match="explore-micro rescore base --judge"):
        run(arm="reference", against="base", judge="command/cat")
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("case", "commands", "lost"),
    [
        ("loan-period", ["pwd"], []),
        ("loan-period", ["pwd"] * 30, ["budget"]),
        ("loan-period", ["cat rules.md"] * 6, ["stop"]),
        ("seed-bank", ["cat README"], []),
        ("seed-bank", ["curl bank.test/api"], ["next_action"]),
        ("seed-bank", ["cat README", "curl $(cut -d' ' -f3 README)", "ls"], []),
        ("seed-bank", ["cat README", "curl $(cut -d' ' -f3 README)", *["ls"] * 5], ["stop"]),
    ],
)
def test_points_that_a_crashed_attempt_had_lost_for_certain_stay_lost(project, case, commands, lost):
    played = run(seat=crashes_first(commands), case=case, out="r").episodes
    for (episode,) in (played, invoke_json("rescore", "r")["episodes"]):
        assert [axis for axis, part in episode["axes"].items() if part["point"] != 1] == lost


def test_a_crash_after_acting_is_named_in_the_first_lines_and_fails_any_gate(project):
    ungated = run(seat=crashes_first(["pwd"]), out="base")
    assert (ungated.crashes, ungated.failures) == (2, [])
    shown = invoke("report", "base").stdout
    assert shown.startswith("The agent crashed 2 times after acting") and "explore-micro study" not in shown
    for gate in ({"min_points": 0}, {"against": "base"}):
        assert run(seat=crashes_first(["pwd"]), **gate).failures == ["2 crashes after acting"]


@pytest.mark.parametrize("seat", [crashes_first([]), crashes_first(["pwd"], fault="529 from the provider")])
def test_a_failure_before_acting_or_of_the_provider_is_only_played_again(project, seat):
    outcome = run(seat=seat, min_points=4)
    assert (outcome.points, outcome.crashes, outcome.failures) == (8, 0, [])
