"""Made-up experiments with whole points and ceilings, to learn what a rule will do before it is paid for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import comb
from typing import Any

import numpy as np

from explore_micro.stats.boundaries import crossing
from explore_micro.stats.estimate import estimate
from explore_micro.stats.looks import ROUNDING, Counts, Looks, Sample, take_looks
from explore_micro.stats.paths import Floats
from explore_micro.stats.rule import DecisionRule, schedule

_POINTS = 4
_SHARES = np.arange(_POINTS + 1) / _POINTS
_MOST_PAIRS_AT_ONCE = 500_000
_FIRST_STAGE = 60
_ONE_ESTIMATED_IN = 40
_BY_EXPERIMENT = ("differences", "baseline_breaches", "treated_breaches")


@dataclass(frozen=True)
class SimulatedCase:
    family: int
    baseline: float
    """Its mean share without the change."""
    reach: float = 1.0
    """How strongly the change acts on it, next to the others."""


@dataclass(frozen=True)
class Population:
    templates: Sequence[SimulatedCase]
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
        return self.sampler(gain, rng)(experiments, range(pairs))

    def sampler(self, gain: float, rng: np.random.Generator) -> Callable[[int, range], Sample]:
        """It draws the pairs in these places, for so many experiments."""
        baseline, treated = np.array([template.baseline for template in self.templates]), self.treated(gain)
        wildness = crossing(lambda wildness: self.sd**2 - _variance(baseline, treated, wildness), -1, 1)
        families = np.array([template.family for template in self.templates])

        def draw(experiments: int, places: range) -> Sample:
            turn, shape = np.array(places, dtype=int) % len(self.templates), (experiments, len(places))
            luck, other_luck, shared = rng.random((3, *shape))
            other_luck = np.where(shared < -wildness, luck, other_luck)
            before = _score(_law(baseline, wildness)[turn], luck)
            after = _score(_law(treated, wildness)[turn], other_luck)
            breaches = rng.binomial(1, self.breach_rate, (2, *shape))
            return Sample(after - before, families[turn], families.max() + 1, breaches[0], breaches[1])

        return draw


@dataclass(frozen=True)
class Prospects:
    keep: float
    reject: float
    pairs: float
    """The mean number used."""


def prospects(rule: DecisionRule, population: Population, gain: float, experiments: int = 2000) -> Prospects:
    """How experiments end when the true gain is `gain`. The same input gives the same figures."""
    draw = population.sampler(gain, np.random.default_rng(0))
    kept = rejected = pairs = 0
    reached = list[bool]()
    for looks, rows in _endings(rule, draw, draw(experiments, range(0))):
        ending = rows, looks.last[rows]
        kept += int(looks.kept[ending].sum())
        rejected += int(looks.rejected[ending].sum())
        pairs += int(looks.pairs[looks.last[rows]].sum())
        # The corrected estimate must reach the bar too. It is slow to find, so a few stand for all.
        for row in rows[looks.kept[ending] & (rows % _ONE_ESTIMATED_IN == 0)]:
            reached.append(estimate(looks, row, looks.last[row]).gain >= rule.bar - ROUNDING)
    return Prospects(
        kept * float(np.mean(reached or [True])) / experiments, rejected / experiments, pairs / experiments
    )


def _endings(
    rule: DecisionRule, draw: Callable[[int, range], Sample], going: Sample
) -> Iterator[tuple[Looks, Counts]]:
    """The experiments that end, stage by stage. Most end early, so only the others draw more pairs."""
    count, played = going.differences.shape
    until = next(
        (look for look in schedule(rule).looks if look >= max(2 * played, _FIRST_STAGE)), rule.max_pairs
    )
    for rows in np.array_split(np.arange(count), -(-count * until // _MOST_PAIRS_AT_ONCE)):
        sample = _joined(_rows(going, rows), draw(len(rows), range(played, until)))
        looks = take_looks(rule, sample)
        ended = (looks.kept | looks.rejected).any(axis=1) | (until == rule.max_pairs)
        yield looks, np.flatnonzero(ended)
        if not ended.all():
            yield from _endings(rule, draw, _rows(sample, np.flatnonzero(~ended)))


def _rows(sample: Sample, rows: Counts) -> Sample:
    return replace(sample, **{name: getattr(sample, name)[rows] for name in _BY_EXPERIMENT})


def _joined(first: Sample, then: Sample) -> Sample:
    names = (*_BY_EXPERIMENT, "families")
    joined: dict[str, Any] = {name: np.hstack([getattr(first, name), getattr(then, name)]) for name in names}
    return replace(first, **joined)


def _law(means: Floats, wildness: float) -> Floats:
    """Each template's chances of 0 to 4 points: binomial, and all or nothing with chance `wildness`."""
    mean, points = means[:, None], np.arange(_POINTS + 1)
    binomial = [comb(_POINTS, won) for won in points] * mean**points * (1 - mean) ** (_POINTS - points)
    extreme = (points == 0) * (1 - mean) + (points == _POINTS) * mean
    return np.asarray(binomial + max(wildness, 0) * (extreme - binomial))


def _score(laws: Floats, luck: Floats) -> Floats:
    steps = laws.cumsum(axis=-1).T[:-1]
    return np.asarray(sum((luck > step).view(np.int8) for step in steps) / _POINTS)


def _variance(baseline: Floats, treated: Floats, wildness: float) -> float:
    """Of a pair's difference. Below zero, `wildness` is the chance that both arms have the same luck."""
    before, after = _law(baseline, wildness), _law(treated, wildness)
    apart = np.einsum("ti,tj,ij->", before, after, (_SHARES[:, None] - _SHARES) ** 2) / len(baseline)
    luck = (np.arange(200)[:, None] + 0.5) / 200
    together = ((_score(after, luck) - _score(before, luck)) ** 2).mean()
    return float(apart + min(wildness, 0) * (apart - together) - (treated - baseline).mean() ** 2)
