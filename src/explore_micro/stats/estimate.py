"""The gain and its interval, allowing for the way in which the experiment stopped.

An experiment stops when its mean looks best or worst, so the plain mean overstates. Outcomes are
instead ranked by stage (Tsiatis, Rosner and Mehta): an earlier KEEP is higher, an earlier reject lower.
The estimate is the gain that puts this outcome at the median, and the interval holds the gains that put
it in the middle 95%. The families' distances from the mean and the spread are taken as given.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, stdtrit

from explore_micro.stats.boundaries import crossing
from explore_micro.stats.intervals import Interval
from explore_micro.stats.looks import Looks
from explore_micro.stats.paths import Paths, density


@dataclass(frozen=True)
class GainEstimate:
    gain: float
    interval: Interval


def estimate(looks: Looks, row: int, last: int) -> GainEstimate:
    """For the experiment in that row, which ended at that look."""
    pairs = looks.pairs[: last + 1]
    mean, error = float(looks.mean[row, last]), float(looks.error[row, last])
    # The earlier looks knew the spread less well than the last.
    reach = float(stdtrit(looks.freedom[: last + 1].mean(), 0.975))
    if last == 0:
        return GainEstimate(mean, (max(mean - reach * error, -1.0), min(mean + reach * error, 1.0)))

    sd = error * math.sqrt(pairs[-1])
    lows = looks.reject_up_to[row, : last + 1] * pairs / sd
    highs = np.maximum(np.append(looks.keep_from[row, :last], mean) * pairs / sd, [*lows[:-1], -np.inf])
    # The gains that could have led here lie near some mean of the path's second half.
    recent = looks.mean[row, last // 2 : last + 1]
    margin = (reach + 2) * error
    least, most = max(recent.min() - margin, -1.0), min(recent.max() + margin, 1.0)
    before = [Paths(drifts=(least / sd, most / sd))]
    for look in range(last):
        before.append(before[-1].between(lows[look], highs[look], pairs[look], pairs[look + 1]))

    # All looks but the first in one array, since the search below reads them some thirty times.
    sizes = [len(paths.sums) for paths in before[1:]]
    sums = np.concatenate([paths.sums for paths in before[1:]])
    weights = np.concatenate([paths.weights for paths in before[1:]])
    so_far = np.repeat(pairs[:-1], sizes).astype(float)
    added = np.repeat(np.diff(pairs), sizes)
    levels = np.repeat(highs[1:], sizes)

    def chance_of_higher(gain: float) -> float:
        drift = gain / sd
        later = (weights * density(sums - drift * so_far, so_far)) @ ndtr(
            (sums + drift * added - levels) / np.sqrt(added)
        )
        return before[0].above(highs[0], pairs[0], drift) + float(later)

    def gain_at(chance: float) -> float:
        return crossing(lambda gain: chance - chance_of_higher(gain), least, most, tolerance=1e-6)

    tail = float(ndtr(-reach))
    # Pairs that all gained the same are not corrected to a gain that none of them had.
    gain = float(np.clip(gain_at(0.5), looks.lowest[row, last], looks.highest[row, last]))
    return GainEstimate(gain, (gain_at(tail), gain_at(1 - tail)))
