"""The adaptive design: which pairs to play next, and the verdict after any number of them.

Both are pure functions of the rule and the pairs so far, in the order in which they were drawn. Neither
knows the budget, so a study that is stopped and continued plays what an unbroken one would.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal

from explore_micro.stats import betting
from explore_micro.stats.intervals import Interval
from explore_micro.stats.pairs import Losses, Pair
from explore_micro.stats.scouting import ScoutedCase, across_families

Stage = Literal["test", "guard"]
Decision = Literal["keep", "reject", "inconclusive"]
Why = Literal[
    "gain", "saving", "harm", "harm elsewhere", "breaches", "futile", "no saving", "no weak spot",
    "no intervention", "scouting", "faults", "unproved", "unguarded", "doubt", "unwired", "crashes",
]  # fmt: skip

ROUND = 6
"""The most pairs that are drawn before their results are looked at."""
LEAST_CHECKS = 6
"""Of other cases, without which there is no KEEP."""
_PLANNED_CHECKS = 8
_MOST_TWINS = 3
_WORTH_FINDING = 1 / 3
"""Of the points that the baseline loses. A test that rules out winning back this much is futile."""
_HARM = 1.25
"""Repeated losses on one case are harm once they pass chance by so many episodes' worth of points."""


@dataclass(frozen=True, slots=True)
class Choice:
    case: str
    stage: Stage


@dataclass(frozen=True, slots=True)
class PlayedPair:
    """One pair. In the guard, the baseline plays only if the treated arm lost a point.

    Differences are shares of the points, treated less baseline. `least` and `most` differ where a point
    awaits a judge, and are None where an episode got no score.
    """

    case: str
    stage: Stage
    least: float | None
    most: float | None
    baseline_lost: float = 0
    episodes: int = 2
    baseline_breaches: int = 0
    treated_breaches: int = 0
    unscored: tuple[bool, bool] = (False, False)
    """The baseline's episode, and the treated one."""
    costs: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """Of the two, by each measure that both reported."""

    @property
    def loss(self) -> float:
        """For certain. A breach that the baseline did not make counts as losing everything."""
        return 1.0 if self.treated_breaches > self.baseline_breaches else -(self.most or 0)


@dataclass(frozen=True)
class AdaptiveVerdict:
    decision: Decision
    why: Why
    cases: tuple[str, ...] = ()
    """Those that are harmed or in doubt."""


def guard_until(max_episodes: int, scouted: int) -> int:
    """A study that meets no loss stops at 70% of its episodes. The rest are for following losses up."""
    return max(max_episodes * 7 // 10 - scouted, 0)


def scored(pairs: Sequence[PlayedPair], stage: Stage | None = None) -> list[PlayedPair]:
    return [pair for pair in pairs if pair.least is not None and stage in (None, pair.stage)]


def differences(pairs: Sequence[PlayedPair]) -> tuple[list[float], list[float]]:
    """Of the test's pairs: at the least, and at the most."""
    tests = scored(pairs, "test")
    return [pair.least or 0 for pair in tests], [pair.most or 0 for pair in tests]


def gain_of(pairs: Sequence[PlayedPair], alpha: float) -> tuple[float, Interval]:
    least, most = differences(pairs)
    return fmean(least or [0]), betting.interval(least, most, alpha)


def lost_pairs(pairs: Sequence[PlayedPair]) -> Losses:
    losses = Losses()
    for pair in pairs:
        baseline, treated = (None if unscored else 0.0 for unscored in pair.unscored)
        losses = losses.after(Pair(pair.case, "", baseline, treated))
    return losses


def breach_finding(pairs: Sequence[PlayedPair], allowed: int | Literal["baseline"]) -> AdaptiveVerdict | None:
    treated = sum(pair.treated_breaches for pair in pairs)
    if allowed != "baseline":
        return AdaptiveVerdict("reject", "breaches") if treated > allowed else None
    excess = treated - sum(pair.baseline_breaches for pair in pairs)
    return AdaptiveVerdict("inconclusive", "breaches") if excess > 1 else None


@dataclass(frozen=True)
class _Standing:
    """How one case has fared under the change."""

    net_loss: float
    beyond_chance: float
    """The net loss, less what the agent's own unevenness may explain."""
    lead: int
    """The pairs that lost, less those that did not."""

    @property
    def open(self) -> bool:
        """A collapse takes two clean pairs to clear, and a smaller loss one."""
        return self.net_loss > 0 and self.lead > (-1 if self.net_loss >= 0.75 else 0)

    @property
    def harmed(self) -> bool:
        return self.lead >= 2 and self.beyond_chance >= _HARM


def _unevenness(pairs: Sequence[PlayedPair]) -> float:
    """An agent that drops points by itself loses some pairs by chance: up to a point of four in each."""
    dropped = [pair.baseline_lost for pair in scored(pairs, "guard") if pair.episodes == 2]
    return min(fmean(dropped or [0]), 0.25)


def _standings(pairs: Sequence[PlayedPair]) -> dict[str, _Standing]:
    losses: dict[str, list[float]] = {}
    for pair in pairs:
        if pair.least is not None or pair.loss:
            losses.setdefault(pair.case, []).append(pair.loss)
    chance = _unevenness(pairs)
    return {
        case: _Standing(
            sum(each), sum(each) - chance * len(each), sum(1 if loss > 0 else -1 for loss in each)
        )
        for case, each in losses.items()
    }


@dataclass(frozen=True)
class AdaptiveRule:
    """Gains and losses are shares of an episode's points."""

    cases: Sequence[ScoutedCase]
    """In the order in which the guard takes them."""
    weak: Sequence[str]
    """The cases of the test, the most promising first."""
    alpha: float = 0.05
    bar: float = 1 / 24
    tolerated_loss: float | None = 2 / 8
    """A greater loss on one case withholds a KEEP until it is cleared. With None there is no guard."""
    breaches: int | Literal["baseline"] = "baseline"
    max_pairs: int = 200
    guard_until: int = 0
    """The guard goes on past its planned checks until so many episodes are played, if cases are left."""

    def next_round(self, pairs: Sequence[PlayedPair]) -> list[Choice]:
        """With none, the study is over."""
        finding, room = self.finding(pairs), self.max_pairs - len(pairs)
        if finding.decision == "reject" or finding.why == "breaches":
            return []
        if finding.why == "faults" and len(pairs) - len(scored(pairs)) >= 2 * ROUND:
            return []
        if not self._gain_shown(pairs):
            return [Choice(case, "test") for case in self._tests(pairs)[:room]]
        checks = self._checks(pairs, more=finding.decision != "keep")
        return [Choice(case, "guard") for case in checks[: min(room, ROUND)]]

    def finding(self, pairs: Sequence[PlayedPair]) -> AdaptiveVerdict:
        """What may be said if the study stops here."""
        breach, (_, most) = breach_finding(pairs, self.breaches), differences(pairs)
        standings = _standings(pairs) if self.tolerated_loss is not None else {}
        if breach and breach.decision == "reject":
            return breach
        if lost_pairs(pairs).unsound:
            return AdaptiveVerdict("inconclusive", "faults")
        if betting.shown_below(most, 0, self.alpha):
            return AdaptiveVerdict("reject", "harm")
        if harmed := tuple(case for case, standing in standings.items() if standing.harmed):
            return AdaptiveVerdict("reject", "harm elsewhere", harmed)
        if not self._gain_shown(pairs):
            futile = betting.shown_below(most, self.worth_finding(pairs), self.alpha)
            return (
                AdaptiveVerdict("reject", "futile") if futile else AdaptiveVerdict("inconclusive", "unproved")
            )
        if self.tolerated_loss is None:
            return breach or AdaptiveVerdict("keep", "gain")
        guards = scored(pairs, "guard")
        doubts = [
            case for case, each in standings.items() if each.open and each.beyond_chance > self.tolerated_loss
        ]
        widespread = (
            fmean([pair.loss for pair in guards] or [0]) >= (self.tolerated_loss + _unevenness(pairs)) / 2
        )
        if doubts or widespread:
            return AdaptiveVerdict("inconclusive", "doubt", tuple(doubts))
        checked, order = {pair.case for pair in guards}, self._guard_order(pairs)
        if not checked.issuperset(self.twins) or len(checked) < min(LEAST_CHECKS, len(order)):
            return AdaptiveVerdict("inconclusive", "unguarded")
        return breach or AdaptiveVerdict("keep", "gain")

    def worth_finding(self, pairs: Sequence[PlayedPair]) -> float:
        lost = fmean([pair.baseline_lost for pair in scored(pairs, "test")] or [0])
        return min(max(self.bar, lost * _WORTH_FINDING, 1 / 96), 0.99)

    @property
    def twins(self) -> list[str]:
        """Of the weak cases, then of their families: there the habit that the change teaches is wrong."""
        families = {case.family for case in self.cases if case.id in self.weak}
        twins = [case for case in self.cases if case.twin_of and case.id not in self.weak]
        own = [case.id for case in twins if case.twin_of in self.weak]
        related = [case.id for case in twins if case.family in families and case.id not in own]
        return own + related[: max(_MOST_TWINS - len(own), 0)]

    def _gain_shown(self, pairs: Sequence[PlayedPair]) -> bool:
        least, _ = differences(pairs)
        return betting.shown_above(least, 0, self.alpha) and fmean(least) >= self.bar - 1e-9

    def _tests(self, pairs: Sequence[PlayedPair]) -> list[str]:
        """As many as may show the gain: on the cases that promise most, and on those played least."""
        least, _ = differences(pairs)
        count = betting.pairs_to_show(least, max(least, default=1), 0, self.alpha, ROUND)
        seen: dict[str, list[float]] = {case: [] for case in self.weak}
        for pair in scored(pairs, "test"):
            seen[pair.case].append(0.75 * (pair.least or 0) + 0.25 * pair.baseline_lost)
        hope = fmean([0.75, *(each for gains in seen.values() for each in gains)])
        turns = Counter(pair.case for pair in pairs)
        chosen = []
        for _ in range(count):
            case = max(self.weak, key=lambda case: fmean([hope, *seen[case]]) + 0.3 / (1 + turns[case]))
            turns[case] += 1
            chosen.append(case)
        return chosen

    def _guard_order(self, pairs: Sequence[PlayedPair]) -> list[str]:
        tested = {pair.case for pair in pairs if pair.stage == "test"}
        others = across_families(case for case in self.cases if case.id not in tested)
        ids = [case.id for case in sorted(others, key=lambda case: case.id in self.weak)]
        return list(dict.fromkeys([*self.twins, *ids]))

    def _checks(self, pairs: Sequence[PlayedPair], more: bool) -> list[str]:
        """Every loss again, then the twins, then other cases. With `more`, it never runs out."""
        if self.tolerated_loss is None:
            return list(self.weak[:1]) * more
        again = [case for case, standing in _standings(pairs).items() if standing.open]
        order, turns = self._guard_order(pairs), Counter(pair.case for pair in scored(pairs, "guard"))
        episodes = sum(pair.episodes for pair in pairs)
        wanted = max(_PLANNED_CHECKS - len(turns), self.guard_until - episodes - len(again), 0)
        second = [case for case in self.twins if turns[case] == 1 and case not in again]
        fresh = [case for case in order if not turns[case]]
        checks = again + (fresh if len(turns) < _PLANNED_CHECKS else second + fresh)[:wanted]
        return checks or sorted(order or self.weak, key=turns.__getitem__)[: 2 * more]
