"""What scouting saw. None of it is evidence of a gain; it only says where to look."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from explore_micro.experiments.study.budget import Spent
from explore_micro.records.base import Record
from explore_micro.records.episode import Result, Score, Usage
from explore_micro.scoring.failures import root_failure


def share_lost(score: Score) -> float:
    """For certain: a point that awaits a judge is not lost."""
    return (score.possible - score.points - score.undecided) / (score.possible or 1)


class Sighting(Record):
    """One episode of the agent as it is."""

    case: str
    lost: float
    failure: str | None = None
    """The root of its lost points."""
    reason: str = ""
    seed: int
    run: str

    @classmethod
    def of(cls, result: Result, run: Path) -> "Sighting":
        failure = root_failure(result.score)
        reasons = (part.reason for part in result.score.axes.values() if part.failure == failure)
        return cls(
            case=result.case,
            lost=share_lost(result.score),
            failure=failure,
            reason=next(reasons, ""),
            seed=result.key.seed,
            run=str(run),
        )


def failure_costs(sightings: Iterable[Sighting]) -> Counter[str]:
    """The episodes' worth of points that each root failure cost."""
    costs: Counter[str] = Counter()
    for sighting in sightings:
        if sighting.failure:
            costs[sighting.failure] += sighting.lost  # type: ignore[assignment]
    return costs


class Scouting(Record):
    sightings: tuple[Sighting, ...] = ()
    earlier_run: str | None = None
    """Whose episodes are among the sightings, and cost nothing."""
    spent: Spent = Spent()
    usage: Usage = Usage()
    undecided_points: int = 0
