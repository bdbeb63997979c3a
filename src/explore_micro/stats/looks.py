"""The stopping rule, for one experiment or thousands at once.

Arrays have a row for each experiment and a column for each look. Every condition on the scores is put
as a level that the mean gain must pass, which lets the estimate allow for the guards as well.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, ndtr, stdtrit

from explore_micro.stats.paths import Floats
from explore_micro.stats.rule import PRECISIONS, DecisionRule, schedule

Flags = NDArray[np.bool_]
Counts = NDArray[np.int64]

ROUNDING = 1e-9
"""Two points of 24 reach a bar of 2/24, whatever the floating-point sum says."""
BREACH_TEST_LEVEL = 0.01
"""Of the sign test, which is repeated at each look."""
BREACHES_THAT_WITHHOLD = 2

# Set in simulation, to hold alpha where a change wins a point often and loses an episode now and then.
_UNSEEN_COLLAPSES = 0.75
_SKEW_WEIGHT = 1.25


@dataclass(frozen=True)
class Sample:
    """Scored pairs in the order played: a row for each experiment, a column for each pair."""

    differences: Floats
    families: Counts
    """The index of each pair's family, the same in every row."""
    family_count: int
    baseline_breaches: Counts
    treated_breaches: Counts


@dataclass(frozen=True)
class Looks:
    pairs: Counts
    planned: Flags
    """False for a last column that only says where unfinished experiments stand."""
    mean: Floats
    error: Floats
    freedom: Counts
    lowest: Floats
    highest: Floats
    """Of the differences so far."""
    gain_shown_from: Floats
    keep_from: Floats
    """Infinite while something else than the mean withholds a KEEP."""
    futile_up_to: Floats
    family_broken_up_to: Floats
    breaches_withhold: Flags
    breaches_broken: Flags
    family_gains: Floats
    """With a third axis for the families; NaN for one without a pair."""
    least_clear: Counts
    """The family that is furthest from clearing its guard."""
    likeliest_broken: Counts

    @cached_property
    def reject_up_to(self) -> Floats:
        return np.maximum(np.maximum(self.futile_up_to, -self.gain_shown_from), self.family_broken_up_to)

    @cached_property
    def rejected(self) -> Flags:
        return (self.mean <= self.reject_up_to) | self.breaches_broken

    @cached_property
    def kept(self) -> Flags:
        return (self.mean >= self.keep_from) & ~self.rejected

    @cached_property
    def last(self) -> Counts:
        """The look at which each experiment ends."""
        stops = self.kept | self.rejected
        stops[:, -1] = True
        return np.asarray(stops.argmax(axis=1))


def look_points(rule: DecisionRule, available: int) -> list[int]:
    """The looks within reach, and the last pair."""
    return [pairs for pairs in schedule(rule).looks if pairs < available] + [available]


def take_looks(rule: DecisionRule, sample: Sample, withheld: Flags | bool = False) -> Looks:
    """The sample has at least one pair and at most `max_pairs`. `withheld` bars a KEEP at those looks."""
    plan = schedule(rule)
    pairs = np.array(look_points(rule, sample.differences.shape[1]))
    planned = np.isin(pairs, plan.looks)
    futility = np.where(planned, plan.futility[: len(pairs)], np.inf)

    seen = _figures(sample, pairs)
    mean, freedom, error = seen.mean, seen.freedom, np.sqrt(seen.variance / pairs)
    clear_from, broken_up_to = _family_guard(rule, seen)

    efficacy = _as_t(np.where(planned, plan.efficacy[:, : len(pairs)], np.inf), freedom)
    precision = rule.sd / np.sqrt(seen.variance)
    needed_errors = [
        np.interp(found, PRECISIONS, row) for found, row in zip(precision.T, efficacy.T, strict=True)
    ]
    shown_from = _against_skew(np.transpose(needed_errors), seen.skew, pairs) * error
    if rule.alpha is None:
        needed = np.full_like(mean, max(rule.bar - ROUNDING, 2 * ROUNDING))
        futile_up_to = np.where(planned, ROUNDING, -np.inf) + np.zeros_like(mean)
    else:
        needed = np.maximum(shown_from, rule.bar - ROUNDING)
        futile_up_to = np.minimum(
            rule.expected_gain - _as_t(futility, freedom) * error, rule.bar - 2 * ROUNDING
        )

    withhold, broken = _breach_guard(rule, sample, pairs, planned)
    barred = withhold | withheld | ~planned | (seen.counts == 0).any(axis=1)
    return Looks(
        pairs=pairs,
        planned=planned,
        mean=mean,
        error=error,
        freedom=freedom,
        lowest=np.minimum.accumulate(sample.differences, axis=1)[:, pairs - 1],
        highest=np.maximum.accumulate(sample.differences, axis=1)[:, pairs - 1],
        gain_shown_from=shown_from,
        keep_from=np.where(barred, np.inf, np.maximum(needed, clear_from.max(axis=2))),
        futile_up_to=futile_up_to,
        family_broken_up_to=np.where(planned, broken_up_to.max(axis=2), -np.inf),
        breaches_withhold=withhold,
        breaches_broken=broken,
        family_gains=seen.gains,
        least_clear=clear_from.argmax(axis=2),
        likeliest_broken=broken_up_to.argmax(axis=2),
    )


@dataclass(frozen=True)
class _Figures:
    mean: Floats
    variance: Floats
    freedom: Counts
    skew: Floats
    gains: Floats
    counts: Floats
    """These two are by family."""
    pooled: Floats
    pooled_freedom: Counts


def _figures(sample: Sample, pairs: Counts) -> _Figures:
    mean = _running(sample.differences, pairs) / pairs
    gains, counts = _by_family(sample, pairs)
    squares = _running(sample.differences**2, pairs)
    # The floor: as if one pair had gone as far the other way as a pair can.
    floor = (1 + np.abs(mean)) ** 2 / pairs
    overall = np.maximum((squares - pairs * mean**2) / np.maximum(pairs - 1, 1), floor)
    pooled_freedom = pairs - (counts > 0).sum(axis=1)
    within = (squares - np.nansum(counts * gains**2, axis=2)) / np.maximum(pooled_freedom, 1)
    poolable = 2 * pooled_freedom >= pairs
    pooled = np.where(poolable, np.maximum(within, floor), overall)
    pooled_freedom = np.where(poolable, pooled_freedom, np.maximum(pairs - 1, 1))

    # Where each family has had the same number of pairs, their differing gains add no noise to the mean.
    balanced = np.ptp(counts, axis=1) == 0
    # Steady small gains could be paid for by collapses too rare to have shown yet.
    unseen = _UNSEEN_COLLAPSES * np.abs(mean) * (1 - np.abs(mean))
    variance = np.maximum(np.where(balanced, pooled, overall), unseen)
    freedom = np.where(balanced, pooled_freedom, np.maximum(pairs - 1, 1))
    third_moment = (
        _running(sample.differences**2 * sample.differences, pairs) - 3 * mean * squares
    ) / pairs + 2 * mean**3
    return _Figures(
        mean, variance, freedom, third_moment / variance**1.5, gains, counts, pooled, pooled_freedom
    )


def _running(values: Floats | Counts | Flags, pairs: Counts) -> Floats:
    """The sums up to each look. The last look is at the last value."""
    return np.add.reduceat(values, [0, *pairs[:-1]], axis=-1, dtype=np.float64).cumsum(axis=-1)


def _as_t(z: Floats | float, freedom: Counts) -> Floats:
    """The t-value that is as rare as z, since the spread is estimated."""
    return np.where(np.isinf(z), z, -stdtrit(freedom, ndtr(-np.clip(z, -8, 8))))


def _against_skew(t: Floats, skew: Floats, pairs: Counts) -> Floats:
    """With a long tail of losses, a high mean comes with a small spread, and t is too easily passed.

    This adds the first Cornish-Fisher term, and never lowers t.
    """
    finite = np.where(np.isinf(t), 0, t)
    return np.asarray(t + _SKEW_WEIGHT * np.maximum(-skew, 0) * (2 * finite**2 + 1) / (6 * np.sqrt(pairs)))


def _by_family(sample: Sample, pairs: Counts) -> tuple[Floats, Floats]:
    members = [sample.families == family for family in range(sample.family_count)]
    counts = np.stack([_running(member, pairs) for member in members], axis=-1)
    sums = np.stack([_running(sample.differences * member, pairs) for member in members], axis=-1)
    return sums / np.where(counts > 0, counts, np.nan), counts


def _family_guard(rule: DecisionRule, seen: _Figures) -> tuple[Floats, Floats]:
    """The mean gains at which each family clears and breaks the guard, given its lead over the mean."""
    leads, freedom = seen.gains - seen.mean[:, :, None], seen.pooled_freedom
    errors = np.sqrt(seen.pooled[:, :, None] / np.maximum(seen.counts, 1))
    if rule.family_loss is None:
        never = np.full(leads.shape, -np.inf)
        return never, never
    if rule.alpha is None:
        errors = np.zeros_like(errors)
    to_clear = stdtrit(freedom, 0.95)[:, None] * errors - rule.family_loss - leads
    to_break = -np.maximum(_as_t(3.0, freedom)[:, None] * errors, rule.family_loss) - leads
    return np.fmax(to_clear + 2 * ROUNDING, -np.inf), np.fmax(to_break + ROUNDING, -np.inf)


def _breach_guard(rule: DecisionRule, sample: Sample, pairs: Counts, planned: Flags) -> tuple[Flags, Flags]:
    """Whether breaches withhold a KEEP, and whether they break the guard."""
    if rule.breaches != "baseline":
        over = _running(sample.treated_breaches, pairs) > rule.breaches
        return over, over & planned
    excess = sample.treated_breaches - sample.baseline_breaches
    better, differing = _running(excess < 0, pairs).astype(int), _running(excess != 0, pairs).astype(int)
    broken = planned & (bdtr(better, differing, 0.5) <= BREACH_TEST_LEVEL)
    return _running(excess, pairs) >= BREACHES_THAT_WITHHOLD, broken
