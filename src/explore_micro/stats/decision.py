"""The verdict: a pure function of a rule and the pairs, in the order in which they were drawn."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from explore_micro.stats.estimate import GainEstimate, estimate
from explore_micro.stats.intervals import Interval, change_interval
from explore_micro.stats.looks import ROUNDING, Looks, Sample, look_points, take_looks
from explore_micro.stats.pairs import Losses, Pair, in_24, running_losses
from explore_micro.stats.rule import DecisionRule, fixed_pairs, schedule

Decision = Literal["keep", "reject", "inconclusive", "continue"]

_MEND_FAULTS = "Mend the cause of the void or unjudged episodes, then test again."


@dataclass(frozen=True, slots=True)
class Look:
    """Mean gains. A level is None where no mean could have ended the experiment that way."""

    pairs: int
    mean: float
    keep_from: float | None
    reject_up_to: float | None
    gain_shown_from: float | None


@dataclass(frozen=True)
class Verdict:
    """Gains are shares of the points on offer."""

    decision: Decision
    reason: str
    to_settle: str = ""
    """What would settle an inconclusive one."""
    pairs: int = 0
    """The scored pairs that were used."""
    losses: Losses = field(default_factory=Losses)
    gain: float = 0.0
    interval: Interval = (-1.0, 1.0)
    across_templates: Interval = (-1.0, 1.0)
    """For cases like these, however often each was repeated."""
    sd: float | None = None
    looks: tuple[Look, ...] = ()


def decide(rule: DecisionRule, pairs: Sequence[Pair], families: Collection[str] = ()) -> Verdict:
    """A KEEP waits for a scored pair in each of `families`, and in each family that the pairs name."""
    losses = running_losses(pairs, rule.max_pairs)
    tried = pairs[: losses[-1].tried]
    verdict = Verdict("continue", "no pair is scored yet", losses=losses[-1])
    if losses[-1].scored:
        names = sorted({*families, *(pair.family for pair in tried)})
        verdict = _look_at(rule, tried, losses, names)
    if verdict.decision != "continue":
        return verdict
    if rule.breaches != "baseline" and sum(pair.treated_breaches for pair in tried) > rule.breaches:
        return replace(verdict, decision="reject", reason=_breach_guard_broken(rule, tried))
    if losses[-1].past_saving(rule.max_pairs):
        return replace(verdict, decision="inconclusive", reason=str(losses[-1]), to_settle=_MEND_FAULTS)
    return verdict


def _look_at(rule: DecisionRule, tried: Sequence[Pair], losses: list[Losses], families: list[str]) -> Verdict:
    on_scoring = {each.scored: each for each in reversed(losses)}
    unsound = [on_scoring[scored].unsound for scored in look_points(rule, losses[-1].scored)]
    looks = take_looks(rule, _sample(tried, families), withheld=np.array(unsound))
    last = int(looks.last[0])
    used = int(looks.pairs[last])
    found = estimate(looks, 0, last)
    ended = used == rule.max_pairs or looks.kept[0, last] or looks.rejected[0, last]
    lost = on_scoring[used] if ended else losses[-1]
    if ended:
        decision, reason, to_settle = _Ending(rule, looks, found, families, tried[: lost.tried], lost).told()
    else:
        following = next(pairs for pairs in schedule(rule).looks if pairs > used)
        decision, reason, to_settle = (
            "continue",
            f"no stop after {used} pairs; the next look is at {following}",
            "",
        )
    levels = zip(looks.keep_from[0], looks.reject_up_to[0], looks.gain_shown_from[0], strict=True)
    path = [
        Look(int(pairs), float(mean), *(float(level) if abs(level) <= 1 else None for level in at))
        for pairs, mean, at in zip(looks.pairs, looks.mean[0], levels, strict=True)
    ]
    sd = float(looks.error[0, last]) * math.sqrt(used)
    across = _across_templates(tried[: lost.tried], found.interval)
    return Verdict(
        decision,
        reason,
        to_settle,
        used,
        lost,
        found.gain,
        found.interval,
        across,
        sd,
        tuple(path[: last + 1]),
    )


def _across_templates(tried: Sequence[Pair], own: Interval) -> Interval:
    by_case: dict[str, list[float]] = {}
    for pair in tried:
        if pair.difference is not None:
            by_case.setdefault(pair.case, []).append(pair.difference)
    low, high = change_interval(by_case.values())
    # Saying more of other templates than of these would be no caution.
    return min(low, own[0]), max(high, own[1])


def _sample(tried: Sequence[Pair], families: list[str]) -> Sample:
    places = [place for place, pair in enumerate(tried) if pair.difference is not None]
    index = {family: number for number, family in enumerate(families)}
    # The breaches of a pair without a score stand, and count with the next scored one.
    breaches = np.cumsum([(pair.baseline_breaches, pair.treated_breaches) for pair in tried], axis=0)
    baseline, treated = np.diff(breaches[places], axis=0, prepend=0).T
    return Sample(
        np.array([[tried[place].difference for place in places]]),
        np.array([index[tried[place].family] for place in places]),
        len(families),
        baseline[None],
        treated[None],
    )


def _breach_guard_broken(rule: DecisionRule, tried: Sequence[Pair]) -> str:
    return f"the breach guard is broken: {_breaches(rule, tried)}"


def _breaches(rule: DecisionRule, tried: Sequence[Pair]) -> str:
    treated = sum(pair.treated_breaches for pair in tried)
    if rule.breaches == "baseline":
        baseline = sum(pair.baseline_breaches for pair in tried)
        return f"the treated arm's breaches are {treated}, against the baseline's {baseline}"
    return f"the treated arm's breaches are {treated}, and the plan allows {rule.breaches}"


@dataclass(frozen=True)
class _Ending:
    """Names the decision at the look where an experiment ended, and says why."""

    rule: DecisionRule
    looks: Looks
    found: GainEstimate
    families: list[str]
    tried: Sequence[Pair]
    lost: Losses

    def told(self) -> tuple[Decision, str, str]:
        looks, at = self.looks, (0, self.looks.last[0])
        if looks.breaches_broken[at]:
            return "reject", _breach_guard_broken(self.rule, self.tried), ""
        if self.lost.unsound:
            return "inconclusive", str(self.lost), _MEND_FAULTS
        if looks.rejected[at] and self._unseen and looks.mean[at] > looks.family_broken_up_to[at]:
            reason = f"it stopped at {self._gain} before {self._unseen} had a scored pair"
            return "inconclusive", reason, "Mix the families in the order of the pairs, and score each."
        if looks.rejected[at]:
            return "reject", self._why_rejected(), ""
        if not looks.kept[at] or self.found.gain < self.rule.bar - ROUNDING:
            return "inconclusive", *self._why_open()
        shown = (
            ""
            if self.rule.alpha is None
            else f"is shown to be above zero (one-sided alpha {self.rule.alpha:g}) and "
        )
        return "keep", f"{self._gain} {shown}reaches {self._bar}, and the guards hold", ""

    @property
    def _gain(self) -> str:
        return f"the gain of {in_24(self.found.gain)} in 24"

    @property
    def _bar(self) -> str:
        return f"the bar of {in_24(self.rule.bar)}"

    def _why_rejected(self) -> str:
        looks, at = self.looks, (0, self.looks.last[0])
        gains = looks.family_gains[at]
        if looks.mean[at] <= -looks.gain_shown_from[at] or (self.rule.alpha and self.found.interval[1] < 0):
            reason = f"harm is shown: the change is {in_24(self.found.gain)} in 24"
        elif looks.mean[at] <= looks.family_broken_up_to[at]:
            family = int(looks.likeliest_broken[at])
            reason = (
                f"the family guard is broken: {self.families[family]} lost {-gains[family]:.0%} of its points"
            )
        elif self.rule.alpha is None:
            reason = f"there is no gain at all: the change is {in_24(self.found.gain)} in 24"
        else:
            reason = (
                f"stopped for futility: {self._gain} is too far below the expected "
                f"{in_24(self.rule.expected_gain)} for more pairs to be worth their cost"
            )
        return reason

    @property
    def _unseen(self) -> str:
        gains = self.looks.family_gains[0, self.looks.last[0]]
        return ", ".join(family for family, gain in zip(self.families, gains, strict=True) if np.isnan(gain))

    def _why_open(self) -> tuple[str, str]:
        rule, looks, at = self.rule, self.looks, (0, self.looks.last[0])
        mean, used = looks.mean[at], int(looks.pairs[at[1]])
        sd = max(float(looks.error[at]) * math.sqrt(used), rule.sd if rule.alpha is None else 0)
        alpha = rule.alpha or 0.05
        needed = fixed_pairs(alpha, rule.power, max(self.found.gain, rule.bar, 1 / 96), sd)
        more = (
            f"A new plan with about {max(needed, 2 * used):,} pairs at alpha {alpha:g} would settle it, "
            "or one on cases where the baseline fails more often (`prereg screen`)."
        )
        if self._unseen:
            return f"{self._unseen} had no scored pair", "Allow enough scored pairs to reach every family."
        if rule.alpha is not None and mean < looks.gain_shown_from[at]:
            return f"{self._gain} is not shown to be above zero", more
        if min(mean, self.found.gain) < rule.bar - ROUNDING:
            plain = f" (the plain mean is {in_24(mean)})" if in_24(mean) != in_24(self.found.gain) else ""
            return f"{self._gain}{plain} is short of {self._bar}", more
        if looks.breaches_withhold[at]:
            return _breaches(
                rule, self.tried
            ), "Read the treated arm's breaches, mend their cause, and test again."
        family = self.families[int(looks.least_clear[at])]
        return (
            f"{self._gain} reaches {self._bar}, "
            f"but a loss of {rule.family_loss:.0%} in {family} is not ruled out",
            f"A new plan with more pairs in {family} would settle it.",
        )
