import json
import re
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest
import yaml

from explore_micro.experiments.draws import draws
from explore_micro.experiments.record import load_record
from explore_micro.records.protocols import SourceInfo
from explore_micro.runs.store import RunStore
from tests.support import ROOT
from tests.support.cases import OUTAGE, write_case
from tests.support.experiments import PLAN, SHORT, command, prereg, refusal, write_plan
from tests.support.provider import Provider, Say, verdict

pytestmark = pytest.mark.usefixtures("project")

SEATS = "python:tests.support.experiments:"


def experiment(path=PLAN, exit_code=0, **changes):
    prereg("lock", write_plan(path, **changes))
    done = prereg("run", path, exit_code=exit_code)
    return done, load_record(Path(done["record"]))


def episodes(run):
    lines = map(json.loads, Path(run, "run.jsonl").read_text().splitlines())
    return [line["result"]["key"] for line in lines if line["event"] == "episode"]


def test_a_seat_that_follows_the_card_ends_in_keep_with_a_full_record():
    done, record = experiment(component=21)
    assert (done["decision"], done["pairs"], round(done["gain"])) == ("keep", 30, 6)
    study_fields = "component experiment_id hypothesis baseline_cases intervention prediction metrics traces"
    stored = yaml.safe_load(Path(done["record"]).read_text())
    assert {*study_fields.split(), "side_effects", "decision", "followup", "format"} <= stored.keys()
    assert load_record(Path(done["run"])) == record
    metrics = record.metrics
    assert (metrics.task_success, metrics.activation, record.component) == ("90 -> 120 of 120", 1, 21)
    assert {axis: effect.gain for axis, effect in metrics.by_axis.items() if effect.gain} == {"stop": 24}
    assert {family: effect.pairs for family, effect in metrics.by_family.items()} == {"E3": 15, "E4": 15}
    assert [look.pairs for look in metrics.looks] == [6, 12, 18, 24, 30]
    assert metrics.interval_across_templates[0] < 0 < metrics.interval[0]
    assert re.search(r"\| stop +\| 30 +\| 0% +\| 100%", Path("prereg/trial.record.md").read_text())

    keys = episodes(done["run"])
    firsts, seconds = keys[::2], keys[1::2]
    assert [key["seed"] for key in firsts] == [key["seed"] for key in seconds]
    assert len({key["seed"] for key in keys}) == len(keys) / 2 == 30
    assert {key["arm"] for key in firsts} == {"seat", "seat+explore-card"}
    assert prereg("verify", PLAN).items() >= {"intact": True, "gain": done["gain"], "unchecked": []}.items()


@pytest.mark.parametrize("change", [{"seat": SEATS + "ignorer"}, {"intervention": "placebo"}])
def test_a_seat_that_ignores_the_card_or_gets_the_placebo_is_not_kept(change):
    done, _ = experiment(exit_code=1, **change)
    assert (done["decision"], done["gain"]) == ("reject", 0)


def test_a_paused_experiment_shows_no_effect_and_resumes_to_the_same_end():
    prereg("lock", write_plan(design__max_pairs=12, design__kind="fixed"))
    paused = command("prereg", "run", PLAN, "--max-episodes", 9, "--json", exit_code=1)
    assert (
        json.loads(paused.stdout).items() >= {"decision": "continue", "gain": None, "interval": None}.items()
    )
    assert "gain" not in paused.stderr and "decision" not in prereg("verify", PLAN)
    (folder,) = Path("runs").glob("T-1-*")
    for audit in ("trace", "attempts"):
        assert "no verdict yet" in command("audit", audit, folder, exit_code=2).stderr
    capped = prereg("run", PLAN, "--dollars-per-episode", 1, "--max-dollars", 3, exit_code=1)
    assert "--max-dollars 3" in capped["reason"]
    done = prereg("run", PLAN)
    assert (done["decision"], done["gain"]) == ("keep", 6)
    assert set(Counter(map(json.dumps, episodes(done["run"]))).values()) == {1}


def test_an_outage_pauses_the_experiment_and_costs_it_no_pair():
    prereg("lock", write_plan(**SHORT, seat=SEATS + "flaky"))
    Path("outage").touch()
    paused = prereg("run", PLAN, exit_code=1)
    assert (paused["decision"], paused["reason"].count("401")) == ("continue", 1)
    Path("outage").unlink()
    done = prereg("run", PLAN)
    assert (done["decision"], done["lost_pairs"]) == ("keep", 0)
    assert prereg("verify", PLAN)["intact"]


@pytest.mark.parametrize(("allowed", "decision"), [(0, "reject"), (99, "inconclusive")])
def test_a_treated_arm_that_breaches_and_crashes_is_never_kept(allowed, decision):
    done, record = experiment(exit_code=1, seat=SEATS + "crasher", keep__breaches=allowed, **SHORT)
    assert done["decision"] == decision
    assert record.metrics.treated.breaches == 3 * record.metrics.treated.void_or_unjudged > 0


def test_the_record_lists_earlier_attempts_and_what_a_bar_alone_risks():
    experiment(exit_code=1, seat=SEATS + "ignorer", **SHORT)
    _, record = experiment("prereg/second.plan.yaml", experiment_id="T-2", **SHORT)
    assert [(each.experiment_id, each.decision) for each in record.earlier_attempts] == [("T-1", "reject")]
    assert 0.2 < record.metrics.false_keep_rate < 0.5
    assert prereg("verify", PLAN)["intact"]


def test_a_bare_model_is_judged_by_one_judge_and_verified_without_it():
    def model_and_judge(request):
        if not request.tools:
            return Say(verdict("only a hypothesis" in request.prompt, "only a hypothesis"))
        if not request.results:
            return Say(calls=("cat sensor.log",))
        return Say("A power cut is only a hypothesis." if "hypothesis" in request.system else "A power cut.")

    case = write_case(Path("judged"), OUTAGE, task="Why did the cold room warm up? See the log.")
    with Provider(model_and_judge) as server:
        served = {"arm": "bare", "model": "openai/small", "base_url": f"{server.url}/v1"}
        done, record = experiment(cases=[str(case)], **served, **SHORT)
    assert (done["gain"], record.metrics.by_axis["evidence"].treated) == (6, 1)
    assert record.traces.judge == "openai/small"
    assert prereg("verify", PLAN)["intact"]


def test_a_sealed_set_leaves_no_case_text_anywhere():
    command("seal", "cases", "--out", "set.sealed", "--key", "set.key")
    write_plan(cases=["set.sealed"], **SHORT)
    assert "--key" in refusal("lock", PLAN)
    shown = [
        command("prereg", step, PLAN, "--key", "set.key", *more).output
        for step, *more in (("screen", "--variants", 1), ("power",), ("lock",), ("run",), ("verify",))
    ]
    files = [file for folder in ("prereg", "runs") for file in Path(folder).rglob("*") if file.is_file()]
    everything = "\n".join([*shown, *map(Path.read_text, files)])
    assert (
        "Keep explore-card" in shown[3]
        and "Nothing was changed" in shown[4]
        and "Not checked" not in shown[4]
    )
    assert not re.search(r"seed-bank|loan-period|packets|borrowed|bank\.test", everything)
    assert "--key" in prereg("verify", PLAN)["unchecked"][0]


def test_a_world_with_its_own_parts_is_counted_in_shares():
    Path("always.yaml").write_text("format: 1\nname: always\ncard: {text: Think.}\n")
    world = ROOT / "cases/worlds/alien-logic-small.case.yaml"
    design = {"kind": "fixed", "alpha": None, "max_pairs": 2}
    done, record = experiment(
        exit_code=1, cases=[str(world)], arm="reference", intervention="always.yaml", design=design
    )
    parts = next(RunStore.existing(Path(done["run"])).results()).score.axes
    assert (done["gain"], list(record.metrics.by_axis)) == (0, list(parts))
    assert [effect.baseline for effect in record.metrics.by_family.values()] == [1]
    assert prereg("verify", PLAN)["intact"]


def test_families_are_balanced_whatever_their_number_of_cases():
    cases = [SourceInfo(id=name, family=name[0], hash=name) for name in ("a1", "a2", "a3", "b1", "c1", "c2")]
    drawn = list(islice(draws(cases, seed=7), 36))
    rounds = [[draw.case.family for draw in drawn[start : start + 3]] for start in range(0, 36, 3)]
    assert all(sorted(families) == ["a", "b", "c"] for families in rounds)
    assert len(set(map(tuple, rounds))) > 1
    assert Counter(draw.case.id for draw in drawn) == {"a1": 4, "a2": 4, "a3": 4, "b1": 12, "c1": 6, "c2": 6}
    assert drawn == list(islice(draws(cases[::-1], seed=7), 36))


def test_the_terminal_gets_the_write_up_without_escapes():
    prereg("lock", write_plan(**SHORT))
    assert "12 -> 16 of 16" in command("prereg", "run", PLAN).stdout


def test_a_seat_that_never_reaches_the_box_is_told_so():
    _, record = experiment(exit_code=1, seat="echo no idea", **SHORT)
    assert "No episode used the box" in record.followup


def test_a_paused_experiment_can_be_ended_as_inconclusive_and_never_resumed():
    prereg("lock", write_plan())
    assert "has not begun" in refusal("stop", PLAN)
    assert "prereg stop" in command("prereg", "run", PLAN, "--max-episodes", 15, exit_code=1).stdout
    ended = prereg("stop", PLAN)
    assert (ended["decision"], ended["pairs"]) == ("inconclusive", 6)
    assert load_record(Path(ended["record"])).decision == prereg("verify", PLAN)["decision"] == "inconclusive"
    assert "is finished" in refusal("run", PLAN)
    Path(ended["record"]).unlink()
    assert prereg("run", PLAN, exit_code=1)["pairs"] == 6
