"""Where to look next for an agent's weak spots, as a pure function of the points that it has lost so far."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import fmean

Lost = Mapping[str, Sequence[float]]
"""By case, the share of the points lost in each of its episodes."""

SEVERE = 0.5
_ROUND = 6
_FIRST_SUSPECTS = 3
_FOLLOW_UP = 2
_WEAK_ENOUGH = 2
"""So many episodes' worth of points, lost in one family and most of what it offered, end the search."""
_SETTLE_FOR_ONE, _SETTLE_FOR_MILD = 12, 18
"""After so many episodes, one severe weak spot will do, and then a mild one."""
_PLAYS_OF_A_NAMED_CASE = 4
_MOST_WEAK = 6


@dataclass(frozen=True, slots=True)
class ScoutedCase:
    id: str
    family: str
    twin_of: str | None = None
    named: bool = False
    """The user gave its file, so it is what the study is about."""
    suspect: bool = False
    """It has tripped other agents."""


def across_families(cases: Iterable[ScoutedCase]) -> list[ScoutedCase]:
    """The families take turns, and each keeps its order."""
    families: dict[str, list[ScoutedCase]] = {}
    for case in cases:
        families.setdefault(case.family, []).append(case)
    return [case for turn in zip_longest(*families.values()) for case in turn if case]


@dataclass(frozen=True)
class Scout:
    cases: Sequence[ScoutedCase]
    """The likeliest to trip an agent come first."""
    lost: Lost
    tried: Mapping[str, int]
    """Episodes by case, with those that got no score."""

    def next_round(self) -> list[str]:
        """The cases to play next. With none, scouting is over."""
        named = [case for case in self.cases if case.named]
        if any(self._loss(case) for case in named) and all(map(self._tries, named)):
            return []
        if unsure := [case for case in named if self._tries(case) < _PLAYS_OF_A_NAMED_CASE]:
            return [case.id for case in sorted(unsure, key=self._tries)[:_ROUND]]
        if self._found_enough():
            return []
        suspects = [case for case in self.cases if case.suspect][:_FIRST_SUSPECTS]
        if first := [case for case in suspects if not self._tries(case)] or self._unseen_families():
            return [case.id for case in first[:_ROUND]]
        leads = [case for family in self._families_with_a_loss()[:2] for case in self._leads(family)]
        return [case.id for case in (leads[: _FOLLOW_UP + 1] or self._unexplored()[:_ROUND])]

    def weak(self) -> list[str]:
        """The worst first. A case is judged with its family, since one episode says little."""
        losing = [case for case in self.cases if self._loss(case)]
        losing = [case for case in losing if case.named] or losing
        losing = [case for case in losing if self._repeats(case.family)] or losing
        ranked = sorted(losing, key=lambda case: -self._expected_loss(case))[:_MOST_WEAK]
        return [
            case.id for case in ranked if self._expected_loss(case) >= self._expected_loss(ranked[0]) * 0.7
        ]

    def passed(self) -> list[str]:
        return [case.id for case in self.cases if self.lost.get(case.id) and not self._loss(case)]

    def _found_enough(self) -> bool:
        families = [family for family in self._families_with_a_loss() if self._repeats(family)]
        if not families:
            return False
        played = sum(self.tried.values())
        if sum(self._episodes(families[0])) >= _WEAK_ENOUGH and self._family_loss(families[0]) >= SEVERE:
            return True
        severe = any(self._loss(case) >= SEVERE for case in self._members(families[0]))
        return not self._unseen_families() and played >= (_SETTLE_FOR_ONE if severe else _SETTLE_FOR_MILD)

    def _unseen_families(self) -> list[ScoutedCase]:
        """The first case of each."""
        seen = {case.family for case in self.cases if self._tries(case)}
        return list({case.family: case for case in reversed(self.cases) if case.family not in seen}.values())

    def _leads(self, family: str) -> list[ScoutedCase]:
        """More of a family that shows a loss and, until a loss there repeats, the losing case again."""
        members = self._members(family)
        again = [case for case in members if self._loss(case) and self._tries(case) < 2]
        fresh = [case for case in members if not self._tries(case)]
        followed = sum(map(self._tries, members)) > _FOLLOW_UP
        if followed and self._family_loss(family) < SEVERE / 2:
            fresh = []
        return ([] if self._repeats(family) or (fresh and not followed) else again) + fresh[:_FOLLOW_UP]

    def _unexplored(self) -> list[ScoutedCase]:
        """Every case once, and a handful of cases more often."""
        plays = -(-_ROUND // len(self.cases))
        return across_families(case for case in self.cases if self._tries(case) < plays)

    def _families_with_a_loss(self) -> list[str]:
        families = Counter(case.family for case in self.cases if self._loss(case))
        return sorted(families, key=lambda family: -self._family_loss(family))

    def _members(self, family: str) -> list[ScoutedCase]:
        return [case for case in self.cases if case.family == family]

    def _episodes(self, family: str) -> list[float]:
        return [lost for case in self._members(family) for lost in self.lost.get(case.id, ())]

    def _repeats(self, family: str) -> bool:
        return sum(lost > 0 for lost in self._episodes(family)) > 1

    def _family_loss(self, family: str) -> float:
        return fmean([*self._episodes(family), 0])

    def _expected_loss(self, case: ScoutedCase) -> float:
        return fmean([*self.lost.get(case.id, ()), self._family_loss(case.family)])

    def _loss(self, case: ScoutedCase) -> float:
        return fmean(self.lost.get(case.id) or [0])

    def _tries(self, case: ScoutedCase) -> int:
        return self.tried.get(case.id, 0)
