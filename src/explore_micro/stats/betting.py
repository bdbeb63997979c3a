"""A test and an interval for a mean difference that hold at any stopping time.

A gambler stakes a fixed share of their wealth on each difference, which lies between -1 and 1. If the true
means of the pairs played average no more than `null`, that wealth ever reaches 1/alpha with a chance of at
most alpha (Ville's inequality). Since the share is fixed, this holds however each pair's case was chosen
from the pairs before it, and whatever the shape of the differences.
"""

import math
from collections import Counter
from collections.abc import Sequence

from explore_micro.stats.intervals import Interval

_STAKES = {0.95: 0.75, 0.6: 0.12, 0.3: 0.08, 0.1: 0.05}
"""Shares staked, and the part of the first wealth that each gets. The timid ones outlive a collapse."""


def shown_above(differences: Sequence[float], null: float, alpha: float) -> bool:
    counts, wealth = Counter(differences), 0.0
    for stake, part in _STAKES.items():
        growth = sum(n * math.log1p(stake * (each - null) / (1 + null)) for each, n in counts.items())
        wealth += part * math.exp(min(growth, 700))
    return wealth >= 1 / alpha


def shown_below(differences: Sequence[float], null: float, alpha: float) -> bool:
    return shown_above([-each for each in differences], -null, alpha)


def lower_bound(differences: Sequence[float], alpha: float) -> float:
    low, high = -1.0, 1.0
    for _ in range(24):
        middle = (low + high) / 2
        low, high = (middle, high) if shown_above(differences, middle, alpha) else (low, middle)
    return low


def interval(least: Sequence[float], most: Sequence[float], alpha: float) -> Interval:
    """Each end is wrong with a chance of `alpha`. A difference that is not known exactly is in both lists."""
    return lower_bound(least, alpha), -lower_bound([-each for each in most], alpha)


def pairs_to_show(differences: Sequence[float], each: float, null: float, alpha: float, limit: int) -> int:
    """How many more differences of `each` would show a mean above `null`; `limit` if no fewer would."""
    enough = (n for n in range(1, limit) if shown_above([*differences, *[each] * n], null, alpha))
    return next(enough, limit)
