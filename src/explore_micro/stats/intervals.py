"""95% intervals for a run's score, and for its change since another run."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

Interval = tuple[float, float]

_TAIL = 0.025
_Z = 1.959963984540054

# A regression's 5% of false alarms, split so that five losses and no gain (1 in 32) are enough.
_OVERALL_ALARMS = 0.035
_SINGLE_CASE_ALARMS = 0.015
_MOST_FLIPS_COUNTED = 60


def wilson(points: float, possible: float) -> Interval:
    """Takes every point for an independent trial, which the points of one case are not."""
    if possible <= 0:
        return 0.0, 1.0
    centre = (points + _Z**2 / 2) / (possible + _Z**2)
    reach = _Z * math.sqrt(points * (possible - points) / possible + _Z**2 / 4) / (possible + _Z**2)
    return (0.0 if points == 0 else centre - reach), (1.0 if points == possible else centre + reach)


def clustered_interval(clusters: Sequence[tuple[float, float]]) -> Interval:
    """For the share of points on cases like these, given the (points, possible) of each case.

    Each end is a quantile of the Bayesian bootstrap over the cases and one more, which scored nothing or
    everything (Gaffke's bound), taken from the beta law with the same mean and variance. Where cases
    only pass or fail, that is the Clopper-Pearson interval.
    """
    played = [(points / possible, possible) for points, possible in clusters if possible > 0]
    if not played:
        return 0.0, 1.0
    return _lower_bound(played), 1 - _lower_bound([(1 - share, size) for share, size in played])


@dataclass(frozen=True, slots=True)
class PairedChange:
    """In shares of an episode's points; below zero is a loss."""

    mean: float
    interval: Interval
    """For cases like these, so it can hold zero although these very cases regressed."""
    regressed: bool
    regressed_cases: tuple[str, ...] = ()
    """Those whose own pairs show a loss."""
    improved: bool = False
    """By the same test with the signs turned, so the order of two runs does not matter."""
    improved_cases: tuple[str, ...] = ()


def paired_change(differences: Mapping[str, Sequence[float]]) -> PairedChange:
    """`differences` holds, by case, the new share less the old one for each episode that both runs scored."""
    by_case = {case: pairs for case, pairs in differences.items() if pairs}
    if not by_case:
        return PairedChange(0.0, (-1.0, 1.0), regressed=False)
    every = [difference for pairs in by_case.values() for difference in pairs]
    risen = {case: [-difference for difference in pairs] for case, pairs in by_case.items()}
    mean = math.fsum(every) / len(every)
    return PairedChange(mean, change_interval(by_case.values()), *_shown_loss(by_case), *_shown_loss(risen))


def _shown_loss(by_case: Mapping[str, Sequence[float]]) -> tuple[bool, tuple[str, ...]]:
    """Whether the pairs show a loss, overall or in one case, and the cases that show one alone."""
    each = _SINGLE_CASE_ALARMS / len(by_case)
    fallen = tuple(case for case, pairs in by_case.items() if _chance_of_loss(pairs) <= each)
    every = [difference for pairs in by_case.values() for difference in pairs]
    return bool(fallen) or _chance_of_loss(every) <= _OVERALL_ALARMS, fallen


def change_interval(by_case: Iterable[Sequence[float]]) -> Interval:
    """Changes run from -1 to 1, and `clustered_interval` is for shares from 0 to 1."""
    low, high = clustered_interval([((math.fsum(pairs) + len(pairs)) / 2, len(pairs)) for pairs in by_case])
    return 2 * low - 1, 2 * high - 1


def _chance_of_loss(differences: Sequence[float]) -> float:
    """The sign-flip test: how often an unchanged agent, as likely to gain as to lose, does this badly."""
    steps = [step for difference in differences if (step := round(difference * 120))]
    if len(steps) > _MOST_FLIPS_COUNTED:
        total = sum(steps) + math.gcd(*steps)  # half the gap between two possible totals
        return math.erfc(-total / math.sqrt(2 * sum(step**2 for step in steps))) / 2
    gained = sum(step for step in steps if step > 0)
    chances = {0: 1.0}
    for step in steps:
        after: dict[int, float] = defaultdict(float)
        for total, chance in chances.items():
            after[total] += chance / 2
            if total + abs(step) <= gained:
                after[total + abs(step)] += chance / 2
        chances = after
    return sum(chances.values())


def _lower_bound(shares_and_sizes: Sequence[tuple[float, float]]) -> float:
    from scipy.special import betaincinv  # Slow to import, and many commands need no interval.

    # Kish's count: cases of unequal size are worth fewer than their number.
    scale = sum(size for _, size in shares_and_sizes) / sum(size**2 for _, size in shares_and_sizes)
    weighted = [(0.0, 1.0), *((share, size * scale) for share, size in shares_and_sizes)]
    total = sum(weight for _, weight in weighted)
    mean = sum(share * weight for share, weight in weighted) / total
    if mean < 1e-9:
        return 0.0
    variance = sum(weight * (share - mean) ** 2 for share, weight in weighted) / total / (total + 1)
    trials = mean * (1 - mean) / variance - 1
    return float(betaincinv(mean * trials, (1 - mean) * trials, _TAIL))
