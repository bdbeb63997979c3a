from pathlib import Path

import pytest

from explore_micro.experiments.plan import load_plan
from explore_micro.records.errors import InputError
from explore_micro.stats.rule import DecisionRule
from tests.support import sample_file
from tests.support.experiments import PLAN, prereg, refusal, write_plan

pytestmark = pytest.mark.usefixtures("project")


def test_the_outside_plans_load_unchanged():
    card, study = (load_plan(sample_file(f"examples/{name}.plan.yaml")) for name in ("card", "study"))
    assert card.terms.rule == DecisionRule(1 / 24, 2 / 8, "baseline", True, 0.05, 0.8, 2 / 24, 0.4, 216)
    assert study.terms.rule == DecisionRule(2 / 24, 2 / 8, 0, False, None, 0.8, 2 / 24, 0.4, 6)
    assert card.given == {"arm": "seat", "intervention": "explore-card"}


@pytest.mark.parametrize("typed", ["3/24", "3 / 24", "1.5/12", 0.125, "0,125", "12.5%"])
def test_a_share_is_read_as_people_write_it(typed):
    assert load_plan(write_plan(keep__gain=typed, design__expected_gain="1/4")).terms.keep.gain == 0.125


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"keep__gain": 2}, "keep.gain: 2 is not a share of the points; write it as 2/24"),
        ({"keep__gain": "1/0"}, "keep.gain"),
        ({"keep__gain": "3/24"}, "expected_gain is below keep.gain"),
        ({"keep__breaches": "none"}, "write `baseline` or a count"),
        ({"design__alpha": 0.95}, "design.alpha"),
        ({"design__max_pairs": 10**9}, "5000"),
        ({"time_limt": 5}, "did you mean `time_limit`"),
        ({"time_limit": "soon"}, "time_limit"),
        ({"experiment_id": "../up"}, "experiment_id"),
        ({"format": 2}, "upgrade explore-micro"),
    ],
)
def test_a_faulty_plan_is_refused_by_its_key(change, words):
    with pytest.raises(InputError, match=words):
        load_plan(write_plan(**change))


def test_the_command_line_goes_over_the_plan_and_the_plan_over_the_project():
    Path("pyproject.toml").write_text('[tool.explore-micro]\nseat = "other"\njobs = 3\ntime_limit = 9\n')
    options = load_plan(write_plan(**{"time-limit": 30, "max_dollars": 1})).options({"max_dollars": "2"})
    assert (options.jobs, options.time_limit, options.max_dollars) == (3, 30, 2)
    assert options.seat.endswith("follower")


def test_new_plans_are_numbered_and_never_overwritten():
    assert [prereg("new")["plan"] for _ in range(2)] == ["prereg/EX-001.plan.yaml", "prereg/EX-002.plan.yaml"]
    assert "exists" in refusal("new", "EX-001")
    assert "no intervention" in refusal("new", "--intervention", "absent")


def test_a_new_plan_holds_what_was_typed():
    prereg("new", PLAN, "--seat", "agent {card}", "--family", "E3,E4", "--hypothesis", "It: helps # a lot")
    plan = load_plan(PLAN)
    assert (plan.terms.experiment_id, plan.terms.hypothesis) == ("trial", "It: helps # a lot")
    assert (plan.given["seat"], plan.given["family"]) == ("agent {card}", ("E3", "E4"))
