import random
import runpy
from statistics import fmean

import pytest

from explore_micro.stats import betting
from explore_micro.stats.adaptive import AdaptiveRule, PlayedPair
from explore_micro.stats.saving import SavingRule
from explore_micro.stats.scouting import Scout, ScoutedCase
from tests.support import ROOT

BENCHMARK = runpy.run_path(str(ROOT / "benchmarks/study.py"))
CASES = [
    ScoutedCase("weak", "E3"),
    ScoutedCase("twin", "E3", "weak"),
    *(ScoutedCase(f"other-{n}", "E4") for n in range(9)),
]
RULE = AdaptiveRule(CASES, ["weak"])
CURED = [PlayedPair("weak", "test", 1, 1, 1)] * 5


def check(case, gain=0, **more):
    return PlayedPair(case, "guard", gain, gain, episodes=1 + bool(gain), **more)


GUARDED = [*CURED, *(check(case.id) for case in CASES[1:9])]


def test_five_pairs_from_nothing_to_everything_show_a_gain_and_four_do_not():
    assert [betting.shown_above([1] * pairs, 0, 0.05) for pairs in (4, 5)] == [False, True]
    assert [betting.lower_bound([1] * pairs, 0.05) > 0 for pairs in (4, 5)] == [False, True]


def test_chasing_luck_and_stopping_at_will_shows_no_gain_where_there_is_none():
    def ever_shown(luck):
        seen = []
        for _ in range(60):
            # Both have a mean of zero. The second wins a little, often, and collapses now and then.
            wins, chance = (1, 0.5) if sum(seen) <= 0 else (0.5, 2 / 3)
            seen.append(wins if luck.random() < chance else -1)
            if betting.shown_above(seen, 0, 0.05):
                return True
        return False

    luck = random.Random(1)
    assert 0.01 < fmean(ever_shown(luck) for _ in range(600)) <= 0.05


@pytest.mark.parametrize("chance", [0.3, 0.7, 0.95])
def test_the_interval_holds_the_true_gain(chance):
    luck, truth = random.Random(1), chance - (1 - chance) / 4
    samples = [[1 if luck.random() < chance else -0.25 for _ in range(12)] for _ in range(200)]
    assert fmean(low <= truth <= high for low, high in (betting.interval(s, s, 0.05) for s in samples)) >= 0.9


@pytest.mark.parametrize(
    ("pairs", "decision", "why"),
    [
        (CURED[:4], "inconclusive", "unproved"),
        (CURED, "inconclusive", "unguarded"),
        ([pair for pair in GUARDED if pair.case != "twin"], "inconclusive", "unguarded"),
        (GUARDED, "keep", "gain"),
        ([*GUARDED, check("other-8", -0.75)], "inconclusive", "doubt"),
        ([*GUARDED, check("other-8", -0.75), check("other-8"), check("other-8")], "keep", "gain"),
        ([*GUARDED, *[check("other-8", -0.75)] * 2], "reject", "harm elsewhere"),
        ([*GUARDED, *[check("other-8", -0.25, treated_breaches=1)] * 2], "reject", "harm elsewhere"),
        (
            [*GUARDED, *[PlayedPair("other-8", "guard", None, None, unscored=(False, True))] * 2],
            "inconclusive",
            "faults",
        ),
        ([PlayedPair("weak", "test", -1, -1)] * 5, "reject", "harm"),
    ],
)
def test_what_may_be_said_at_a_stop(pairs, decision, why):
    finding = RULE.finding(pairs)
    assert (finding.decision, finding.why) == (decision, why)


def test_the_guard_begins_with_the_twin_and_follows_up_the_smallest_loss():
    assert RULE.next_round(CURED)[0].case == "twin"
    assert RULE.next_round(GUARDED) == []
    assert [choice.case for choice in RULE.next_round([*GUARDED, check("other-8", -0.25)])] == ["other-8"]


def test_pairs_go_where_the_gain_has_shown():
    seen = [PlayedPair("weak", "test", 0, 0), PlayedPair("other-0", "test", 1, 1, 1)]
    assert {choice.case for choice in AdaptiveRule(CASES, ["weak", "other-0"]).next_round(seen)} == {
        "other-0"
    }


def test_a_saving_that_rare_runaways_eat_up_is_not_kept():
    def finding(dearest):
        costs = [(10, 5)] * 39 + [(10, dearest)]
        pairs = [PlayedPair("weak", "test", 0, 0, costs={"tokens": cost}) for cost in costs]
        return SavingRule(CASES[:1], saves=0.2, margin=0.25).finding(pairs).decision

    assert (finding(5), finding(300)) == ("keep", "inconclusive")


def test_scouting_begins_with_what_tripped_others_and_stays_in_a_family_that_loses():
    cases = [ScoutedCase("known", "E3", suspect=True), *CASES]
    assert Scout(cases, {}, {}).next_round() == ["known"]
    lost = {"known": [1], "other-0": [0]}
    assert Scout(cases, lost, dict.fromkeys(lost, 1)).next_round() == ["weak", "twin"]


@pytest.mark.parametrize("target", BENCHMARK["TARGETS"], ids=lambda target: target[0])
def test_simulated_agents_get_their_verdicts(target):
    """With room for chance in so few studies. The benchmark holds the targets themselves."""
    _, agent, change, (least, most), longest = target
    keep, _, episodes = BENCHMARK["measure"](agent, change, 60)
    assert least - 0.1 <= keep <= most and episodes <= longest + 2
