"""What a plan is likely to find and to cost, by simulating its own rule before anything is spent."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from explore_micro.experiments.assumptions import Assumptions
from explore_micro.experiments.lock import LEAST_ACTIVATION
from explore_micro.experiments.plan import MAX_PAIRS, POINTS
from explore_micro.records.errors import InputError
from explore_micro.stats.looks import ROUNDING
from explore_micro.stats.pairs import in_24, points_of_24
from explore_micro.stats.rule import DecisionRule, fixed_pairs, schedule
from explore_micro.stats.simulation import Population, prospects

USUAL_ALPHA = 0.05
_SLIGHTLY = 0.1
_SIMULATION_NOISE = 0.03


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
    warnings: list[str]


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
        warnings=list(_warnings(rule, known, useless, expected)),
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


def _warnings(rule: DecisionRule, known: Assumptions, useless: Scenario, expected: Scenario) -> Iterator[str]:
    room = known.population.headroom
    if known.activation is not None and known.activation < LEAST_ACTIVATION - ROUNDING:
        yield f"The trigger fires on {known.activation:.0%} of the cases; `prereg lock` will refuse that."
    if rule.bar > known.headroom + ROUNDING:
        yield f"The bar of {in_24(rule.bar)} exceeds the headroom, so no change could reach it here."
    elif rule.expected_gain > room / 2 - ROUNDING:
        yield (
            f"A gain of {in_24(rule.expected_gain)} takes half or more of the {room * 24:.1f} points that "
            "the change can win back. `prereg screen` finds cases with more room."
        )
    if rule.alpha is None and useless.keep > USUAL_ALPHA:
        yield f"The bar alone keeps a useless change {useless.keep:.0%} of the time; set design.alpha."
    if expected.keep < rule.power - _SIMULATION_NOISE:
        needed = fixed_pairs(rule.alpha or USUAL_ALPHA, rule.power, rule.expected_gain, known.population.sd)
        remedy = (
            f"A sequential design with an alpha needs max_pairs of about {math.ceil(1.5 * needed)}."
            if rule.max_pairs < 1.4 * needed
            else "More pairs will not mend that; lower keep.gain, loosen keep.family_loss or find headroom."
        )
        heading = (
            "Expect no sound answer" if expected.keep < rule.power - _SLIGHTLY else "A little under-powered"
        )
        yield (
            f"{heading}: a true gain of {expected.gain:+.1f} is kept only {expected.keep:.0%} "
            f"of the time, not {rule.power:.0%}, and {expected.inconclusive:.0%} end inconclusive. " + remedy
        )


def forecast_text(found: Forecast) -> str:
    def figure(value: float | None, form: str) -> str:
        return "?" if value is None else format(value, form)

    def cost(each: Cost) -> str:
        return f"{each.episodes:>10,}{figure(each.minutes, ',.1f'):>9}{figure(each.dollars, ',.2f'):>9}"

    fires = "unknown" if found.activation is None else f"{found.activation:.0%} of the cases"
    why = f" ({found.sources['activation']})" if "activation" in found.sources else ""
    lines = [
        f"Headroom     {found.headroom:.1f} in 24 ({found.sources['headroom']})",
        f"Activation   {fires}{why}",
        f"Spread       {found.sd:.2f} points a pair ({found.sources['sd']})",
        f"False KEEP   {found.false_keep:.1%}",
        f"Power        {found.power:.0%} at a true gain of {found.expected.gain:+.1f} in 24",
        "",
        f"True gain   KEEP  reject  inconclusive  episodes  minutes  dollars   (--jobs {found.jobs})",
        *(
            f"{each.gain:>+9.1f}{each.keep:>7.0%}{each.reject:>8.0%}{each.inconclusive:>14.0%}{cost(each.cost)}"
            for each in found.scenarios
        ),
        f"{'at most':>9}{'':29}{cost(found.greatest)}",
    ]
    if budget := found.budget:
        seen = (
            f"The smallest gain that they can show is {budget.smallest_gain:+.1f} in 24."
            if budget.smallest_gain
            else "They cannot show any gain within the headroom."
        )
        lines += ["", f"The budget buys {budget.pairs:,} pairs. {seen}"]
        lines += [f"One limit is left out: {budget.left_out}."] if budget.left_out else []
    return "\n".join([*lines, *(f"\nWarning: {warning}" for warning in found.warnings)])
