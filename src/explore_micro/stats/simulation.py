"""Made-up experiments with whole points and ceilings, to learn what a rule will do before it is paid for."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from explore_micro.stats.boundaries import crossing
from explore_micro.stats.estimate import estimate
from explore_micro.stats.looks import ROUNDING, Sample, take_looks
from explore_micro.stats.paths import Floats
from explore_micro.stats.rule import DecisionRule

_POINTS = 4
_SHARES = np.arange(_POINTS + 1) / _POINTS
_MOST_PAIRS_AT_ONCE = 500_000
_KEEPS_ESTIMATED = 100


@dataclass(frozen=True)
class Template:
    family: int
    baseline: float
    """Its mean share without the change."""
    reach: float = 1.0
    """How strongly the change acts on it, next to the others."""


@dataclass(frozen=True)
class Population:
    templates: Sequence[Template]
    """Pairs take these in turn, so one that stands twice is played twice as often."""
    sd: float
    """Of a pair's difference, as far as the ceilings allow it."""
    breach_rate: float = 0.0
    """The chance of a breach in an episode of either arm."""

    @property
    def headroom(self) -> float:
        return float(np.mean([(1 - each.baseline) * (each.reach > 0) for each in self.templates]))

    def treated(self, gain: float) -> Floats:
        """Each template wins back a part of what it lost, or loses a part of what it had."""
        baseline = np.array([template.baseline for template in self.templates])
        room = np.array([template.reach for template in self.templates]) * (
            1 - baseline if gain > 0 else -baseline
        )

        def moved(part: float) -> Floats:
            return np.asarray(np.clip(baseline + part * room, 0, 1))

        return moved(crossing(lambda part: abs(gain) - abs((moved(part) - baseline).mean()), 0, 100, 1e-12))

    def sample(self, gain: float, experiments: int, pairs: int, rng: np.random.Generator) -> Sample:
        baseline, treated = np.array([template.baseline for template in self.templates]), self.treated(gain)
        wildness = crossing(lambda wildness: self.sd**2 - _variance(baseline, treated, wildness), -1, 1)
        turn = np.arange(pairs) % len(self.templates)
        luck, other_luck, shared = rng.random((3, experiments, pairs))
        other_luck = np.where(shared < -wildness, luck, other_luck)
        before = _score(_law(baseline, wildness)[turn], luck)
        after = _score(_law(treated, wildness)[turn], other_luck)
        breaches = rng.binomial(1, self.breach_rate, (2, experiments, pairs))
        families = np.array([template.family for template in self.templates])
        return Sample(after - before, families[turn], families.max() + 1, breaches[0], breaches[1])


@dataclass(frozen=True)
class Prospects:
    keep: float
    reject: float
    pairs: float
    """The mean number used."""


def prospects(rule: DecisionRule, population: Population, gain: float, experiments: int = 4000) -> Prospects:
    """How experiments end when the true gain is `gain`. The same input gives the same figures."""
    rng = np.random.default_rng(0)
    batches = -(-experiments * rule.max_pairs // _MOST_PAIRS_AT_ONCE)
    ends, reached = [], list[bool]()
    for _ in range(batches):
        looks = take_looks(rule, population.sample(gain, experiments // batches, rule.max_pairs, rng))
        ending = np.arange(len(looks.last)), looks.last
        ends.append(
            (looks.kept[ending].mean(), looks.rejected[ending].mean(), looks.pairs[looks.last].mean())
        )
        # The corrected estimate must reach the bar too. It is slow to find, so a sample stands for all.
        for row in np.flatnonzero(looks.kept[ending])[: _KEEPS_ESTIMATED - len(reached)]:
            reached.append(estimate(looks, row, looks.last[row]).gain >= rule.bar - ROUNDING)
    keep, reject, pairs = np.mean(ends, axis=0)
    return Prospects(float(keep * np.mean(reached or [True])), float(reject), float(pairs))


def _law(means: Floats, wildness: float) -> Floats:
    """Each template's chances of 0 to 4 points: binomial, and all or nothing with chance `wildness`."""
    mean, points = means[:, None], np.arange(_POINTS + 1)
    binomial = [comb(_POINTS, won) for won in points] * mean**points * (1 - mean) ** (_POINTS - points)
    extreme = (points == 0) * (1 - mean) + (points == _POINTS) * mean
    return np.asarray(binomial + max(wildness, 0) * (extreme - binomial))


def _score(laws: Floats, luck: Floats) -> Floats:
    return np.asarray((luck[..., None] > laws.cumsum(axis=-1)[..., :-1]).sum(axis=-1) / _POINTS)


def _variance(baseline: Floats, treated: Floats, wildness: float) -> float:
    """Of a pair's difference. Below zero, `wildness` is the chance that both arms have the same luck."""
    before, after = _law(baseline, wildness), _law(treated, wildness)
    apart = np.einsum("ti,tj,ij->", before, after, (_SHARES[:, None] - _SHARES) ** 2) / len(baseline)
    luck = (np.arange(200)[:, None] + 0.5) / 200
    together = ((_score(after, luck) - _score(before, luck)) ** 2).mean()
    return float(apart + min(wildness, 0) * (apart - together) - (treated - baseline).mean() ** 2)
