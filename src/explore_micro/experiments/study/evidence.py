"""A study's stored episodes, read back as the pairs that its rule drew."""

from collections.abc import Iterator
from dataclasses import dataclass

from explore_micro.experiments.draws import first_variant
from explore_micro.experiments.plan import Terms
from explore_micro.experiments.study.sightings import share_lost
from explore_micro.records.base import digest
from explore_micro.records.episode import Key, Result, Score
from explore_micro.runs.manifest import Manifest
from explore_micro.runs.store import RunStore
from explore_micro.stats.adaptive import AdaptiveRule, AdaptiveVerdict, Choice, PlayedPair
from explore_micro.stats.saving import SavingRule
from explore_micro.stats.scouting import ScoutedCase


def rule_of(terms: Terms, manifest: Manifest) -> AdaptiveRule | SavingRule:
    keep, design = terms.keep, terms.design
    infos = sorted(
        manifest.cases, key=lambda case: (case.id not in design.passed, digest(manifest.seed, case.hash))
    )
    cases = [ScoutedCase(case.id, case.family, case.twin_of) for case in infos]
    assert design.alpha
    if keep.saves is not None:
        return SavingRule(cases, keep.saves, keep.margin, design.alpha, keep.breaches, design.max_pairs)
    weak = design.weak or [case.id for case in cases if not case.twin_of] or [case.id for case in cases]
    return AdaptiveRule(
        cases,
        weak,
        design.alpha,
        keep.bar,
        keep.family_loss,
        keep.breaches,
        design.max_pairs,
        design.guard_until,
    )


@dataclass(frozen=True, slots=True)
class StudyDraw:
    choice: Choice
    baseline: Key
    treated: Key


@dataclass(frozen=True, slots=True)
class Counted:
    pair: PlayedPair
    baseline: Result | None
    treated: Result


class StudyEvidence:
    """Pairs count in the order drawn, so neither speed nor a stop decides which of them are seen."""

    def __init__(self, store: RunStore, terms: Terms) -> None:
        self.store, self.rule = store, rule_of(terms, store.manifest)
        self.counted: list[Counted] = []
        self.digest = ""
        """Of every episode counted so far, and its score."""
        self._hashes = {case.id: case.hash for case in store.manifest.cases}
        self._round: list[StudyDraw] = []

    @property
    def pairs(self) -> list[PlayedPair]:
        return [each.pair for each in self.counted]

    def upcoming(self) -> list[StudyDraw]:
        """What is left of the round. With nothing, the study is over."""
        if not self._round:
            manifest = self.store.manifest
            choices = enumerate(
                self.rule.next_round(self.pairs), first_variant(manifest.seed) + len(self.counted)
            )
            self._round = [
                StudyDraw(
                    choice,
                    *(Key(case_hash=self._hashes[choice.case], seed=seed, arm=arm) for arm in manifest.sides),
                )
                for seed, choice in choices
            ]
        return list(self._round)

    def needs_baseline(self, draw: StudyDraw) -> bool:
        """In the guard, a treated episode that lost nothing cannot be worse than the baseline's."""
        if draw.choice.stage == "test":
            return True
        treated = self.store.get(draw.treated)
        return bool(
            treated and (treated.breaches or (self._has_score(treated) and share_lost(treated.score)))
        )

    def read(self, count: int | None = None) -> None:
        """Counts that many more pairs or, without a count, those that are stored and have their scores."""
        target = None if count is None else len(self.counted) + count
        while len(self.counted) != target and (draws := self.upcoming()):
            treated, baseline = self.store.get(draws[0].treated), self.store.get(draws[0].baseline)
            if treated is None or (baseline is None and self.needs_baseline(draws[0])):
                return
            both = [result for result in (baseline, treated) if result]
            if count is None and not all(map(self._has_score, both)):
                return
            self.digest = digest(self.digest, [result.model_dump(exclude_defaults=True) for result in both])
            self.counted.append(
                Counted(self._pair(self._round.pop(0).choice, baseline, treated), baseline, treated)
            )

    def finding(self) -> AdaptiveVerdict:
        """A stop must not hide a loss that was seen, and whose pair was not yet counted."""
        finding = self.rule.finding(self.pairs)
        doubts = tuple(
            result.case for result in self._uncounted() if result.breaches or share_lost(result.score) > 0.25
        )
        if finding.decision == "keep" and (doubts or self.crashes):
            return AdaptiveVerdict("inconclusive", "crashes" if self.crashes else "doubt", doubts)
        return finding

    @property
    def crashes(self) -> int:
        treated = [*(each.treated for each in self.counted), *self._uncounted()]
        return sum(len(result.crashes) for result in treated)

    def _uncounted(self) -> Iterator[Result]:
        return filter(None, (self.store.get(draw.treated) for draw in self.upcoming()))

    def _has_score(self, result: Result) -> bool:
        """Without a judge, the points that a script decides are the score. With one, it must have ruled."""
        status = result.score.status
        return status == "scored" or (status == "unjudged" and self.store.manifest.judge is None)

    def _pair(self, choice: Choice, baseline: Result | None, treated: Result) -> PlayedPair:
        unscored = (baseline is not None and not self._has_score(baseline), not self._has_score(treated))
        least, most = (
            (None, None)
            if any(unscored)
            else _difference(baseline.score, treated.score)
            if baseline
            else (0, 0)
        )
        before, after = _costs(baseline) if baseline else {}, _costs(treated)
        return PlayedPair(
            choice.case,
            choice.stage,
            least,
            most,
            baseline_lost=share_lost(baseline.score) if baseline else 0,
            episodes=2 if baseline else 1,
            baseline_breaches=len(baseline.breaches) if baseline else 0,
            treated_breaches=len(treated.breaches),
            unscored=unscored,
            costs={measure: (cost, after[measure]) for measure, cost in before.items() if measure in after},
        )


def _difference(baseline: Score, treated: Score) -> tuple[float, float]:
    """At the least and at the most. A point that is undecided in both arms is left out."""
    least = most = 0.0
    for axis, part in treated.axes.items():
        before, after = baseline.axes[axis].point, part.point
        if before is not None or after is not None:
            least += (after or 0) - (1 if before is None else before)
            most += (1 if after is None else after) - (before or 0)
    return least / treated.possible, most / treated.possible


def _costs(result: Result) -> dict[str, float]:
    usage = result.arm_usage
    actions = sum(len(episode.actions) + episode.refused for episode in (*result.voided, result.episode))
    costs = {"dollars": usage.dollars, "tokens": usage.tokens or None, "actions": actions}
    return {measure: cost for measure, cost in costs.items() if cost is not None}
