import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from explore_micro.stats.boundaries import efficacy_boundary, futility_boundary
from explore_micro.stats.rule import DecisionRule, fixed_pairs, schedule


def hwang_shih_decani(error, times, gamma):
    return error * (1 - np.exp(-gamma * times)) / (1 - np.exp(-gamma))


def test_both_boundaries_agree_with_the_default_design_in_gsdesigns_manual():
    # Three looks, alpha 0.025 and power 0.9, at 357, 714 and 1,070 pairs where a fixed design needs 1,000.
    looks, times = (357, 714, 1070), np.array([1, 2, 3]) / 3
    efficacy = efficacy_boundary(looks, hwang_shih_decani(0.025, times, -4))
    drift = (norm.ppf(0.975) + norm.ppf(0.9)) / np.sqrt(1000)
    futility, power = futility_boundary(looks, hwang_shih_decani(0.1, times, -2), efficacy, drift)
    assert efficacy == pytest.approx([3.01, 2.55, 2.00], abs=0.006)
    assert futility == pytest.approx([-0.24, 0.94, 2.00], abs=0.006)
    assert power == pytest.approx(0.9, abs=0.001)


def test_obrien_fleming_spending_agrees_with_the_table_of_seqbounds():
    spent = 2 * norm.sf(norm.ppf(0.975) / np.sqrt([0.25, 0.5, 0.75, 1]))
    assert efficacy_boundary((1, 2, 3, 4), spent) == pytest.approx(
        [3.74955, 2.53993, 2.01604, 1.72014], abs=2e-4
    )


def test_a_binding_futility_stop_is_counted_as_a_multivariate_normal_counts_it():
    looks, futility = np.array([10, 25, 40]), np.array([0.2, 0.9, -np.inf])
    efficacy = efficacy_boundary(tuple(looks), np.array([0.01, 0.03, 0.05]), futility)
    correlation = np.sqrt(np.minimum.outer(looks, looks) / np.maximum.outer(looks, looks))
    at_the_last = multivariate_normal(cov=correlation, seed=1).cdf(
        [*efficacy[:2], np.inf], lower_limit=[*futility[:2], efficacy[2]]
    )
    assert at_the_last == pytest.approx(0.02, abs=1e-4)


def test_a_fixed_design_needs_143_pairs_for_the_example():
    assert fixed_pairs(0.05, 0.8, 2 / 24, 1.6 / 4) == 143


@pytest.mark.parametrize("max_pairs", [1, 5, 6, 11, 13, 40, 217, 5000])
@pytest.mark.parametrize(("gain", "sd"), [(2 / 24, 0.4), (1, 0.0025), (0.001, 1)])
def test_any_plan_gets_looks_that_end_at_its_last_pair(max_pairs, gain, sd):
    plan = schedule(DecisionRule(gain / 2, 0.25, 0, True, 0.05, 0.8, gain, sd, max_pairs))
    assert plan.looks[-1] == max_pairs
    assert np.all(np.diff(plan.looks) >= 6)
    assert not np.isnan(plan.efficacy).any() and not np.isnan(plan.futility).any()
    assert np.all(plan.efficacy > 1.64) and np.isfinite(plan.efficacy[:, -1]).all()
    assert np.all(plan.futility > 0)
