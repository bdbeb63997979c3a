"""What a plan says about its decision, and the looks and boundaries that follow from that alone."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from scipy.special import ndtri

from explore_micro.stats.boundaries import crossing, efficacy_boundary, futility_boundary
from explore_micro.stats.paths import Floats

PAIRS_PER_LOOK = 6
PRECISIONS = np.array([0, 0.5, 0.7, 0.85, 1])
"""The planned spread over the observed one. A wider spread makes futility stops rarer, so a gain needs
a higher z to leave the chance of a false KEEP the same."""

# These shapes gave the fewest pairs in simulation; benchmarks/sequential.py measures the outcome.
_HORIZON = 1.5
"""The errors are spent over this many times the pairs of a fixed design."""
_ALPHA_FROM = 1 / 12
"""Of the horizon. Earlier than this, the family guard would hold back nearly every KEEP."""
_BETA_FROM = 1 / 13
_BETA_SHAPE = 0.5
_HELD_BACK = 0.1
"""The most of each error that is kept for pairs beyond the horizon, where the plan allows any."""
_MISSES_LEFT_TO_GUARDS = 0.06


@dataclass(frozen=True)
class DecisionRule:
    """Gains, losses and the spread are shares of an episode's points."""

    bar: float
    family_loss: float | None
    breaches: int | Literal["baseline"]
    sequential: bool
    alpha: float | None
    power: float
    expected_gain: float
    sd: float
    max_pairs: int


@dataclass(frozen=True)
class Schedule:
    looks: tuple[int, ...]
    efficacy: Floats
    """Standard errors above zero from which a gain is shown: a row for each of `PRECISIONS`."""
    futility: Floats
    """Standard errors below the expected gain from which it is ruled out."""


def fixed_pairs(alpha: float, power: float, gain: float, sd: float) -> int:
    """What a paired test with one look needs, were the spread known."""
    return math.ceil(((ndtri(1 - alpha) + ndtri(power)) * sd / gain) ** 2)


@lru_cache(maxsize=64)
def schedule(rule: DecisionRule) -> Schedule:
    if rule.alpha is None or not rule.sequential:
        needed = math.inf if rule.alpha is None else ndtri(1 - rule.alpha)
        return Schedule((rule.max_pairs,), np.full((len(PRECISIONS), 1), needed), np.array([math.inf]))

    looks = _looks(rule.max_pairs)
    pairs = np.array(looks)
    planned = _HORIZON * fixed_pairs(rule.alpha, rule.power, rule.expected_gain, rule.sd)
    horizon = min(PAIRS_PER_LOOK * max(4, math.ceil(planned / PAIRS_PER_LOOK)), rule.max_pairs)
    within = np.minimum(pairs / horizon, 1)
    spare = rule.max_pairs - horizon
    held_back = _HELD_BACK * min(spare / horizon, 1)
    scale = 1 - held_back * np.minimum((rule.max_pairs - pairs) / max(spare, 1), 1)

    alpha_spent = rule.alpha * scale * np.maximum(within - _ALPHA_FROM, 0) / (1 - _ALPHA_FROM)
    beta_shape = scale * within**_BETA_SHAPE * (within >= _BETA_FROM)

    def efficacy(futility: Floats, precision: float) -> Floats:
        in_errors = precision * np.sqrt(pairs) / rule.sd
        lows = np.minimum(rule.expected_gain * in_errors - futility, rule.bar * in_errors)
        return efficacy_boundary(looks, alpha_spent, lows)

    # Each boundary depends on the other. Efficacy is set last, so alpha holds however near they have come.
    futility = np.full(len(looks), np.inf)
    for _ in range(3):
        futility = _futility(rule, looks, beta_shape, efficacy(futility, 1))
    return Schedule(looks, np.array([efficacy(futility, precision) for precision in PRECISIONS]), futility)


def _futility(rule: DecisionRule, looks: tuple[int, ...], shape: Floats, efficacy: Floats) -> Floats:
    """As bold as the power allows. A plan with too few pairs for that still stops when it is hopeless."""
    beta, drift = 1 - rule.power, rule.expected_gain / rule.sd
    wanted = rule.power + _MISSES_LEFT_TO_GUARDS * beta

    def spare_power(spent: float) -> float:
        return futility_boundary(looks, spent * shape, efficacy, drift)[1] - wanted

    spent = crossing(spare_power, beta / 2, beta, tolerance=1e-4)
    return drift * np.sqrt(looks) - futility_boundary(looks, spent * shape, efficacy, drift)[0]


def _looks(max_pairs: int) -> tuple[int, ...]:
    """Every six pairs, further apart in a long experiment, and at its end."""
    looks = []
    pairs = PAIRS_PER_LOOK
    while pairs + PAIRS_PER_LOOK <= max_pairs:
        looks.append(pairs)
        pairs += PAIRS_PER_LOOK * (1 + pairs // 240)
    return (*looks, max_pairs)
