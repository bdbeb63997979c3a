"""What a plan is likely to find and to cost, by simulating its own rule before anything is spent."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from explore_micro.experiments.assumptions import Assumptions
from explore_micro.experiments.baseline import latest_baseline, named_baseline
from explore_micro.experiments.plan import MAX_PAIRS, POINTS, Terms
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.runs.manifest import Manifest
from explore_micro.stats.adaptive import LEAST_CHECKS
from explore_micro.stats.betting import pairs_to_show
from explore_micro.stats.looks import ROUNDING
from explore_micro.stats.pairs import points_of_24
from explore_micro.stats.rule import DecisionRule, fixed_pairs, schedule
from explore_micro.stats.saving import pairs_to_save
from explore_micro.stats.simulation import Population, prospects

USUAL_ALPHA = 0.05


@dataclass(frozen=True)
class Cost:
    episodes: int
    minutes: float | None
    dollars: float | None


@dataclass(frozen=True)
class Scenario:
    """How experiments end if the true gain is `gain`, and what they cost on average."""

    gain: float
    keep: float
    reject: float
    inconclusive: float
    cost: Cost


@dataclass(frozen=True)
class Affordable:
    minutes: float | None
    dollars: float | None
    pairs: int
    smallest_gain: float | None
    """That one look at so many pairs would keep with the planned power; None if no possible gain would do."""
    left_out: str | None


@dataclass(frozen=True)
class Forecast:
    """Gains and the headroom are in points of 24, and `sd` in points of 4."""

    headroom: float
    activation: float | None
    sd: float
    jobs: int
    sources: dict[str, str]
    false_keep: float
    power: float
    expected: Scenario
    greatest: Cost
    scenarios: list[Scenario]
    budget: Affordable | None


def forecast(
    rule: DecisionRule, known: Assumptions, minutes: float | None, dollars: float | None
) -> Forecast:
    population = known.population
    reachable = min(rule.expected_gain, population.headroom)
    gains = {
        -rule.expected_gain,
        0.0,
        min(rule.bar, reachable),
        reachable,
        min(2 * reachable, population.headroom),
    }
    scenarios = {gain: _scenario(rule, known, gain) for gain in sorted(gains)}
    expected, useless = scenarios[reachable], scenarios[0.0]
    return Forecast(
        headroom=points_of_24(known.headroom),
        activation=known.activation,
        sd=round(population.sd * POINTS, 3),
        jobs=known.jobs,
        sources=known.sources,
        false_keep=useless.keep,
        power=expected.keep,
        expected=expected,
        greatest=_cost(rule, known, rule.max_pairs),
        scenarios=list(scenarios.values()),
        budget=None if minutes is None and dollars is None else _budget(rule, known, minutes, dollars),
    )


def _scenario(rule: DecisionRule, known: Assumptions, gain: float) -> Scenario:
    ends = prospects(rule, known.population, gain)
    chances = (round(abs(chance), 3) for chance in (ends.keep, ends.reject, 1 - ends.keep - ends.reject))
    keep, reject, inconclusive = chances
    return Scenario(points_of_24(gain), keep, reject, inconclusive, _cost(rule, known, round(ends.pairs)))


def _cost(rule: DecisionRule, known: Assumptions, pairs: int) -> Cost:
    """Episodes run side by side only up to the next look."""
    looks = [0, *(look for look in schedule(rule).looks if look < pairs), pairs]
    waves = sum(math.ceil(2 * (end - start) / known.jobs) for start, end in pairwise(looks))
    return Cost(
        episodes=2 * pairs,
        minutes=None if known.seconds is None else round(waves * known.seconds / 60, 1),
        dollars=None if known.dollars is None else round(2 * pairs * known.dollars, 2),
    )


def _budget(
    rule: DecisionRule, known: Assumptions, minutes: float | None, dollars: float | None
) -> Affordable:
    """Many seats report no cost, so a limit that cannot be applied does not hold up the other."""
    episodes, lacking = [], []
    if minutes is not None and known.seconds is None:
        lacking.append("a budget in minutes needs --seconds-per-episode, or a run given with --baseline")
    elif minutes is not None and known.seconds is not None:
        episodes.append(known.jobs * (minutes * 60 // max(known.seconds, 1e-3)))
    if dollars is not None and known.dollars is None:
        lacking.append("a budget in dollars needs --dollars-per-episode, or a baseline run that has its cost")
    elif dollars is not None:
        episodes.append(dollars / known.dollars + ROUNDING if known.dollars else math.inf)
    if not episodes:
        raise InputError("; ".join(lacking))
    pairs = int(min(2 * MAX_PAIRS, *episodes) // 2)
    gain = _smallest_gain(rule, known.population, pairs) if pairs else None
    return Affordable(minutes, dollars, pairs, gain, next(iter(lacking), None))


def _smallest_gain(rule: DecisionRule, population: Population, pairs: int) -> float | None:
    """To a tenth of a point in 24. A bar that decides alone sees nothing, so it is given the usual alpha."""
    once = replace(rule, sequential=False, alpha=rule.alpha or USUAL_ALPHA, max_pairs=pairs)
    tenths = range(1, int(population.headroom * 240 + ROUNDING) + 1)
    experiments = 2000 if pairs < 1000 else 400
    place = bisect_left(
        tenths,
        True,
        key=lambda tenth: prospects(once, population, tenth / 240, experiments).keep >= rule.power,
    )
    return tenths[place] / 10 if place < len(tenths) else None


@dataclass(frozen=True)
class Shortfall:
    cap: str
    """As an option, with its value."""
    pairs: int
    needed: int


def pairs_needed(terms: Terms, gain: float = 1) -> int:
    """For a KEEP. An adaptive plan needs so many if each pair gains `gain`, or saves as much and ties."""
    keep, design, alpha = terms.keep, terms.design, terms.design.alpha
    if alpha is None or not (terms.adaptive or design.kind == "sequential"):
        return design.max_pairs
    if not terms.adaptive:
        return min(fixed_pairs(alpha, design.power, terms.expected_gain, terms.rule.sd), design.max_pairs)
    if keep.saves is None:
        return pairs_to_show([], gain, 0, alpha, MAX_PAIRS)
    return pairs_to_save(keep.saves, keep.margin, alpha)


def shortfall(terms: Terms, options: Options, manifest: Manifest) -> Shortfall | None:
    """The cap that would stop the plan before it is likely to have a verdict."""
    each = options.dollars_per_episode
    if each is None:
        arm = next(iter(manifest.sides.values())).arm
        run = None if terms.baseline else latest_baseline(arm, manifest.cases)
        run = named_baseline(Path(terms.baseline)) if terms.baseline else run
        each = run.dollars if run else None
    episodes = {
        f"--max-episodes {options.max_episodes}": options.max_episodes or math.inf,
        f"--max-dollars {options.max_dollars:g}": options.max_dollars / each + ROUNDING if each else math.inf,
        f"design.max_pairs {terms.design.max_pairs}": 2 * terms.design.max_pairs,
    }
    cap = min(episodes, key=episodes.__getitem__)
    checks = min(LEAST_CHECKS, len(manifest.cases) - 1) if terms.adaptive and not terms.keep.saves else 0
    found = Shortfall(cap, int(episodes[cap] // 2), pairs_needed(terms) + math.ceil(checks / 2))
    return found if found.pairs < found.needed else None
