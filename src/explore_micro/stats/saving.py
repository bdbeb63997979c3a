"""Is the cheaper agent as careful? The rule for `keep.saves`, with the interface of the adaptive one."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Literal

from explore_micro.stats import betting
from explore_micro.stats.adaptive import (
    ROUND,
    AdaptiveVerdict,
    Choice,
    PlayedPair,
    breach_finding,
    differences,
    lost_pairs,
    scored,
)
from explore_micro.stats.scouting import ScoutedCase, across_families

Measure = Literal["dollars", "tokens", "actions"]


def costs_of(pairs: Sequence[PlayedPair]) -> tuple[Measure, list[tuple[float, float]]]:
    """By the first measure that both arms report in every pair, and that the baseline spends."""
    measures: tuple[Measure, ...] = ("dollars", "tokens", "actions")
    for measure in measures:
        costs = [pair.costs[measure] for pair in scored(pairs) if measure in pair.costs]
        if len(costs) == len(scored(pairs)) and any(before for before, _ in costs):
            return measure, costs
    return "actions", []


def saved(costs: Sequence[tuple[float, float]]) -> float:
    """Of the total, so that rare runaway episodes count in full."""
    before = sum(before for before, _ in costs)
    return 1 - sum(after for _, after in costs) / before if before else 0.0


def pairs_to_save(saves: float, margin: float, alpha: float = 0.05) -> int:
    """For a KEEP, if every pair saves that much and loses nothing."""
    return max(
        betting.pairs_to_show([], each, null, alpha, 5000) for each, null in ((saves, 0), (0, -margin))
    )


@dataclass(frozen=True)
class SavingRule:
    cases: Sequence[ScoutedCase]
    saves: float
    margin: float
    alpha: float = 0.05
    breaches: int | Literal["baseline"] = "baseline"
    max_pairs: int = 200

    def next_round(self, pairs: Sequence[PlayedPair]) -> list[Choice]:
        """The claim is about all the cases, so they take turns whatever they show."""
        finding = self.finding(pairs)
        if finding.decision != "inconclusive" or len(pairs) - len(scored(pairs)) >= self.max_pairs / 5:
            return []
        turns = islice(
            cycle(across_families(self.cases)), len(pairs), min(len(pairs) + ROUND, self.max_pairs)
        )
        return [Choice(case.id, "test") for case in turns]

    def finding(self, pairs: Sequence[PlayedPair]) -> AdaptiveVerdict:
        breach, (least, most) = breach_finding(pairs, self.breaches), differences(pairs)
        _, costs = costs_of(pairs)
        savings = [(before - after) / (max(before, after) or 1) for before, after in costs]
        if breach and breach.decision == "reject":
            return breach
        if lost_pairs(pairs).unsound:
            return AdaptiveVerdict("inconclusive", "faults")
        if betting.shown_below(most, -self.margin, self.alpha):
            return AdaptiveVerdict("reject", "harm")
        if saved(costs) < self.saves - 1e-9:
            hopeless = betting.shown_below(savings, self.saves, self.alpha)
            return (
                AdaptiveVerdict("reject", "no saving")
                if hopeless
                else AdaptiveVerdict("inconclusive", "unproved")
            )
        families = {case.id: case.family for case in self.cases}
        if (
            betting.shown_above(savings, 0, self.alpha)
            and betting.shown_above(least, -self.margin, self.alpha)
            and {families[pair.case] for pair in scored(pairs)} == set(families.values())
        ):
            return breach or AdaptiveVerdict("keep", "saving")
        return AdaptiveVerdict("inconclusive", "unproved")
