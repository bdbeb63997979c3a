from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import ttest_1samp

from explore_micro.stats.decision import decide
from explore_micro.stats.estimate import estimate
from explore_micro.stats.looks import Sample, take_looks
from explore_micro.stats.pairs import Pair
from explore_micro.stats.rule import DecisionRule, schedule
from explore_micro.stats.simulation import Population, SimulatedCase, prospects

CARD = DecisionRule(1 / 24, 2 / 8, "baseline", True, 0.05, 0.8, 2 / 24, 0.4, 216)
STUDY = DecisionRule(2 / 24, 2 / 8, 0, False, None, 0.8, 2 / 24, 0.4, 6)
FIXED = replace(CARD, sequential=False, max_pairs=48)
SIX = Population([SimulatedCase(family, 14 / 24) for family in range(6)], 0.4)
seeded = settings(derandomize=True, deadline=None, max_examples=60)


def pairs_of(differences, families=6):
    """From differences in points, with the families in turn."""
    return [
        Pair(f"case-{place % families}", f"E{place % families + 1}", max(-gain, 0) / 4, max(gain, 0) / 4)
        for place, gain in enumerate(differences)
    ]


def with_breaches(pairs, treated=(), baseline=()):
    return [
        replace(pair, treated_breaches=int(place in treated), baseline_breaches=int(place in baseline))
        for place, pair in enumerate(pairs)
    ]


def with_voids(pairs, treated=(), baseline=()):
    return [
        replace(
            pair,
            treated=None if place in treated else pair.treated,
            baseline=None if place in baseline else pair.baseline,
        )
        for place, pair in enumerate(pairs)
    ]


@pytest.mark.parametrize(
    ("differences", "decision", "words"),
    [
        ([1, 0, 0, 0, 0, 0], "inconclusive", "short of the bar"),
        ([1, 1, 0, 0, 0, 0], "keep", "reaches the bar"),
        ([1, -1, 0, 0, 0, 0], "reject", "no gain at all"),
        ([3, 3, -1, 0, 0, -1], "reject", "E3 lost 25%"),
        ([3, 0, -1, 0, 0, 0], "keep", "guards hold"),
        ([4, 4, 4, 4, 4], "continue", "next look is at 6"),
    ],
)
def test_the_bar_alone_decides_as_in_the_study(differences, decision, words):
    verdict = decide(STUDY, pairs_of(differences, families=3))
    assert verdict.decision == decision
    assert words in verdict.reason
    assert verdict.gain == pytest.approx(np.mean(differences) / 4)
    assert bool(verdict.to_settle) == (decision == "inconclusive")


@pytest.mark.parametrize(
    "rule", [CARD, replace(CARD, max_pairs=3), replace(FIXED, max_pairs=3, family_loss=None)]
)
def test_three_pairs_from_nothing_to_everything_give_a_wide_interval_and_no_keep(rule):
    verdict = decide(rule, pairs_of([4, 4, 4], families=3))
    assert verdict.decision in ("continue", "inconclusive")
    assert verdict.interval[0] < 0 and verdict.interval[1] == 1


def test_no_pairs_decide_nothing():
    assert decide(CARD, []).decision == "continue"


@pytest.mark.parametrize(
    ("gain", "decision", "words", "most"),
    [(1, "keep", "above zero", 30), (0, "reject", "futility", 30), (-2, "reject", "harm is shown", 18)],
)
def test_a_steady_effect_stops_early(gain, decision, words, most):
    verdict = decide(CARD, pairs_of([gain] * 216))
    assert (verdict.decision, words in verdict.reason) == (decision, True)
    assert verdict.pairs <= most
    assert verdict.interval[0] < gain / 4 < verdict.interval[1]
    assert verdict.gain == gain / 4


def test_a_fixed_design_looks_once_with_students_t():
    differences = np.random.default_rng(4).integers(-2, 4, 48)
    verdict = decide(FIXED, pairs_of(differences, families=1))
    assert [look.pairs for look in verdict.looks] == [48]
    assert verdict.interval == pytest.approx(ttest_1samp(differences / 4, 0).confidence_interval())
    assert decide(FIXED, pairs_of([2, -2] * 24, families=1)).decision == "inconclusive"
    assert decide(FIXED, pairs_of([-1] * 48)).decision == "reject"


def test_a_sure_gain_below_the_bar_is_not_kept():
    verdict = decide(replace(FIXED, bar=0.3, expected_gain=0.4), pairs_of([1] * 48))
    assert (verdict.decision, "short of the bar" in verdict.reason) == ("inconclusive", True)


def test_a_family_that_collapses_breaks_the_guard_however_large_the_gain():
    verdict = decide(CARD, pairs_of([3, 3, 3, 3, -2, 3] * 36))
    assert verdict.decision == "reject"
    assert "E5 lost 50%" in verdict.reason


def test_one_bad_pair_in_a_family_only_delays_the_keep():
    verdict = decide(CARD, pairs_of([2, 2, 2, 2, 2, -4] + [2, 2, 2, 2, 2, 0] * 35))
    assert verdict.decision == "keep"
    assert verdict.pairs > decide(CARD, pairs_of([2, 2, 2, 2, 2, 0] * 36)).pairs


def test_a_family_that_is_never_cleared_is_named():
    verdict = decide(FIXED, pairs_of([2, 2, 2, 2, 2, -3, 2, 2, 2, 2, 2, 2] * 4))
    assert (verdict.decision, "in E6 is not ruled out" in verdict.reason) == ("inconclusive", True)


def test_rows_sorted_by_family_wait_for_the_last_family():
    verdict = decide(CARD, sorted(pairs_of([1] * 216), key=lambda pair: pair.family))
    assert verdict.decision == "keep"
    assert verdict.pairs > 180


@pytest.mark.parametrize(
    ("treated", "baseline", "decision", "used"),
    [
        ([0], [], "keep", 30),
        ([0, 1], [], "inconclusive", 216),
        ([0, 1], [40], "keep", 42),
        (range(20), range(20), "keep", 30),
        (range(7), [], "reject", 12),
    ],
)
def test_breaches_are_held_against_the_baselines(treated, baseline, decision, used):
    verdict = decide(CARD, with_breaches(pairs_of([1] * 216), treated, baseline))
    assert (verdict.decision, verdict.pairs) == (decision, used)


def test_a_breach_past_the_count_rejects_even_in_a_void_episode():
    pairs = with_breaches(pairs_of([1] * 7, families=3), treated=[2])
    assert decide(STUDY, pairs).decision == "reject"
    assert decide(replace(STUDY, breaches=1), pairs).decision == "keep"
    assert decide(STUDY, with_voids(pairs, treated=[2])).decision == "reject"
    assert decide(STUDY, with_voids(pairs, treated=[2])[:3]).decision == "reject"


def test_a_few_lost_pairs_are_replaced_and_never_scored():
    verdict = decide(CARD, with_voids(pairs_of([1] * 216), treated=[3], baseline=[10]))
    assert (verdict.decision, verdict.pairs, verdict.losses.tried) == ("keep", 30, 32)


@pytest.mark.parametrize("gain", [1, -1])
@pytest.mark.parametrize(
    ("treated", "baseline"), [(range(0, 400, 7), ()), (range(0, 400, 5), range(1, 400, 5)), (range(400), ())]
)
def test_many_or_lopsided_lost_episodes_give_no_verdict(treated, baseline, gain):
    verdict = decide(CARD, with_voids(pairs_of([gain] * 400), treated, baseline))
    assert (verdict.decision, "void or unjudged" in verdict.reason) == ("inconclusive", True)


@st.composite
def experiments(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    rule = draw(st.sampled_from([CARD, STUDY, FIXED, replace(CARD, bar=2 / 24, max_pairs=100)]))
    chance, size = draw(st.floats(0.35, 0.85)), draw(st.sampled_from([1, 7, 50, 216, 230]))
    differences = rng.binomial(4, chance, size) - rng.binomial(4, 0.55, size)
    return rule, pairs_of(differences, families=draw(st.sampled_from([1, 3, 6])))


@seeded
@given(experiments())
def test_a_verdict_agrees_with_its_own_figures(experiment):
    rule, pairs = experiment
    verdict = decide(rule, pairs)
    assert -1 <= verdict.interval[0] <= verdict.gain <= verdict.interval[1] <= 1
    assert verdict.interval[0] < verdict.interval[1]
    if verdict.decision == "continue":
        assert verdict.pairs == len(pairs) < rule.max_pairs
    else:
        assert verdict.pairs in schedule(rule).looks
    if verdict.decision == "keep":
        assert verdict.gain >= rule.bar - 1e-9
        assert verdict.looks[-1].mean >= verdict.looks[-1].keep_from


@seeded
@given(experiments(), st.integers(-4, 4))
def test_pairs_after_the_stop_change_nothing_and_fewer_do_not_stop(experiment, later):
    rule, pairs = experiment
    verdict = decide(rule, pairs)
    if verdict.decision != "continue":
        used, families = pairs[: verdict.pairs], len({pair.family for pair in pairs})
        assert decide(rule, used + pairs_of([later] * 30, families)) == verdict
        assert decide(rule, used[:-1]).decision == "continue"


@seeded
@given(experiments())
def test_swapping_the_arms_never_keeps_both(experiment):
    rule, pairs = experiment
    swapped = [replace(pair, baseline=pair.treated, treated=pair.baseline) for pair in pairs]
    assert {decide(rule, pairs).decision, decide(rule, swapped).decision} != {"keep"}


@seeded
@given(experiments())
def test_the_names_of_families_do_not_matter(experiment):
    rule, pairs = experiment
    before = decide(rule, pairs)
    after = decide(rule, [replace(pair, family=str(9 - int(pair.family[1]))) for pair in pairs])
    assert (after.decision, after.pairs, after.gain) == (
        before.decision,
        before.pairs,
        pytest.approx(before.gain),
    )


@pytest.mark.parametrize("gain", [0, 2 / 24])
def test_thousands_at_once_end_as_each_does_alone(gain):
    sample = replace(SIX, breach_rate=0.02).sample(gain, 60, 216, np.random.default_rng(1))
    looks = take_looks(CARD, sample)
    for row, last in enumerate(looks.last):
        breaches = map(np.flatnonzero, (sample.treated_breaches[row], sample.baseline_breaches[row]))
        verdict = decide(CARD, with_breaches(pairs_of(4 * sample.differences[row]), *breaches))
        decision = (
            "keep" if looks.kept[row, last] else "reject" if looks.rejected[row, last] else "inconclusive"
        )
        assert (verdict.decision, verdict.pairs) == (decision, looks.pairs[last])
        assert verdict.interval == pytest.approx(estimate(looks, row, last).interval)


def test_the_example_plan_holds_its_errors_in_under_half_the_pairs():
    harmful, none, expected, double = (prospects(CARD, SIX, times * 2 / 24) for times in (-1, 0, 1, 2))
    assert harmful.keep < 0.005 and none.keep < 0.057 and expected.keep > 0.785
    assert np.mean([harmful.pairs, none.pairs, expected.pairs, double.pairs]) < 0.47 * 143


@pytest.mark.parametrize(
    ("win", "chances"), [(0.25, (0.8, 0, 0.2)), (0.25, (0.4, 0.5, 0.1)), (0.5, (0.3, 0.55, 0.15))]
)
def test_small_wins_that_rare_collapses_cancel_are_not_kept(win, chances):
    differences = np.random.default_rng(5).choice([win, 0, -1], (3000, 216), p=chances)
    no_breaches = np.zeros((3000, 216), int)
    looks = take_looks(CARD, Sample(differences, np.arange(216) % 6, 6, no_breaches, no_breaches))
    assert looks.kept[np.arange(3000), looks.last].mean() < 0.05 + 2.5 * (0.05 * 0.95 / 3000) ** 0.5


def test_the_estimate_undoes_the_bias_of_stopping_early():
    looks = take_looks(CARD, SIX.sample(2 / 24, 600, 216, np.random.default_rng(2)))
    found = [estimate(looks, row, last) for row, last in enumerate(looks.last)]
    assert np.mean(looks.mean[np.arange(600), looks.last] > 2 / 24) > 0.55
    assert np.mean([each.gain > 2 / 24 for each in found]) == pytest.approx(0.5, abs=0.045)
    assert np.mean([each.interval[0] <= 2 / 24 <= each.interval[1] for each in found]) > 0.93


@pytest.mark.parametrize("sd", [0.2, 0.4, 0.55])
def test_made_up_experiments_have_the_gain_and_spread_that_were_asked_for(sd):
    templates = [SimulatedCase(0, 0.9), SimulatedCase(1, 0.3, reach=2), SimulatedCase(2, 0.6, reach=0)]
    differences = Population(templates, sd).sample(0.1, 1000, 120, np.random.default_rng(3)).differences
    assert (differences.mean(), differences.std()) == pytest.approx((0.1, sd), abs=0.005)
    assert differences[:, 2::3].mean() == pytest.approx(0, abs=0.01)
