"""Two runs of the same variants, pair by pair."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from explore_micro.runs.store import RunStore
from explore_micro.stats.intervals import PairedChange, paired_change


@dataclass(frozen=True)
class Comparison:
    run: Path
    """The earlier one."""
    change: PairedChange
    cases: int
    better: int
    worse: int
    equal: int
    before: float
    """The earlier run's share of the points, on the pairs."""
    same_rules: bool
    """Whether one scorer gave both runs their points."""

    @property
    def pairs(self) -> int:
        return self.better + self.worse + self.equal

    @property
    def answer(self) -> Literal["better", "worse", "unknown"]:
        change = self.change
        if change.improved == change.regressed or not self.same_rules:
            return "unknown"
        return "better" if change.improved else "worse"

    def as_json(self) -> dict[str, Any]:
        counts = {name: getattr(self, name) for name in ("answer", "pairs", "better", "worse", "equal")}
        return counts | asdict(self.change)


def compare(store: RunStore, earlier: RunStore, *, at_worst: bool = False) -> Comparison:
    """Pairs each episode with the same variant and repeat, on the points that both have decided.

    `at_worst`, a point that only one of them has decided goes against `store`.
    """
    arm = next(iter(earlier.manifest.sides))
    differences, signs, earned = defaultdict(list), Counter[int](), 0.0
    for result in store.results():
        before = earlier.get(result.key.model_copy(update={"arm": arm}))
        if before is None or before.score.void or result.score.void:
            continue
        points = [(part.point, before.score.axes[name].point) for name, part in result.score.axes.items()]
        if at_worst:
            points = [
                (new or 0, 1 if old is None else old) for new, old in points if (new, old) != (None, None)
            ]
        decided = [(new, old) for new, old in points if new is not None and old is not None]
        change = sum(new - old for new, old in decided)
        differences[result.case].append(change / len(result.score.axes))
        signs[(change > 0) - (change < 0)] += 1
        earned += sum(old for _, old in decided) / len(result.score.axes)
    return Comparison(
        run=earlier.folder,
        change=paired_change(differences),
        cases=len(differences),
        better=signs[1],
        worse=signs[-1],
        equal=signs[0],
        before=earned / (signs.total() or 1),
        same_rules=store.manifest.scorer == earlier.manifest.scorer,
    )
