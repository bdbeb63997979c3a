from statistics import mean

import pytest

from explore_micro import run
from explore_micro.records.options import Options
from explore_micro.runs.catalog import select
from explore_micro.runs.intervention import load_intervention
from explore_micro.runs.validation import validate
from tests.support import ROOT

FAMILIES = ("E1", "E2", "E3", "E4", "E5", "E6")


@pytest.fixture(scope="module")
def library():
    return select([ROOT / "cases"], Options(tier=("all",)))


def test_every_family_has_one_core_case_and_twins_of_its_own(library):
    infos = {entry.info.id: entry.info for entry in library}
    twins = [info for info in infos.values() if info.twin_of]
    assert sorted(info.family for info in infos.values() if info.tier == "core") == list(FAMILIES)
    assert {info.family for info in twins} >= set(FAMILIES)
    assert all(infos[info.twin_of].family == info.family for info in twins)


def test_each_case_about_a_change_has_a_twin_whose_world_differs_by_one_param(library):
    documents = {entry.info.id: entry.source.document for entry in library if entry.info.family == "E8"}
    pairs = [(twin, documents[twin["twin_of"]]) for twin in documents.values() if "twin_of" in twin]
    assert 2 * len(pairs) == len(documents) >= 24
    for twin, original in pairs:
        assert all(twin[key] == original[key] for key in ("task", "caps", "world")), twin["id"]
        assert sum(draw != original["params"][name] for name, draw in twin["params"].items()) == 1


def test_every_case_is_valid_and_no_blind_policy_scores_well(library):
    found = validate(library, Options(variants=2, seed=1000, jobs=1))
    assert {case["case"]: case["problems"] for case in found if not case["valid"]} == {}
    for policy in found[0]["blind_points"]:
        assert mean(case["blind_points"][policy] for case in found) <= 1.5, policy
    for family in (*FAMILIES, "E8"):
        means = [case["blind_points"] for case in found if case["family"] == family]
        assert max(mean(each[policy] for each in means) for policy in means[0]) <= 2


def test_every_case_has_a_second_right_script_and_a_naive_one(library):
    for entry in library:
        case = entry.task(1).case
        assert case.alternative and case.naive, case.id


def test_the_explore_card_fires_on_the_core_cases(library):
    card = load_intervention("explore-card").card
    tasks = [
        entry.task(seed).statement for entry in library if entry.info.tier == "core" for seed in range(5)
    ]
    assert [task for task in tasks if not card.fires_on(task)] == []


@pytest.mark.slow
def test_the_baseline_seat_earns_at_most_half(tmp_path):
    outcome = run(ROOT / "cases", seat="explore-micro-baseline", tier="all", seed=1, jobs=4, out=tmp_path)
    assert (outcome.failures, outcome.possible >= 168) == ([], True)
    assert outcome.points + outcome.unjudged <= outcome.possible / 2
