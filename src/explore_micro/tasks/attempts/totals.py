"""What the episodes of one scored-attempts task come to."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean

from explore_micro.records.base import Record
from explore_micro.records.episode import Result
from explore_micro.tasks.attempts.attempt import Kind
from explore_micro.tasks.attempts.grading import AttemptMeasures
from explore_micro.tasks.attempts.source import FAMILY


class AttemptTotals(Record):
    """The scores are means over the episodes."""

    case: str
    arm: str
    episodes: int
    curve: list[float]
    """The best so far from no attempt on, so that an episode which stopped early stays in the mean."""
    committed: float
    floor: float
    kinds: dict[Kind, int]

    @property
    def best(self) -> float:
        return self.curve[-1]


def task_totals(results: Iterable[Result]) -> list[AttemptTotals]:
    """Void and sealed results have no measures, and are left out."""
    groups: dict[tuple[str, str], list[AttemptMeasures]] = defaultdict(list)
    for result in results:
        if result.family == FAMILY and result.score.measures:
            groups[result.case, result.key.arm].append(AttemptMeasures.model_validate(result.score.measures))
    return [_totals(*key, groups[key]) for key in sorted(groups)]


def _totals(case: str, arm: str, played: list[AttemptMeasures]) -> AttemptTotals:
    counts = range(max(len(each.scores) for each in played) + 1)
    return AttemptTotals(
        case=case,
        arm=arm,
        episodes=len(played),
        curve=[fmean(max(each.scores[:count], default=0) for each in played) for count in counts],
        committed=fmean(each.committed for each in played),
        floor=fmean(each.floor for each in played),
        kinds=dict(Counter(kind for each in played for kind in each.kinds).most_common()),
    )
