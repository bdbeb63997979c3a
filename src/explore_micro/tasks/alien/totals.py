"""What the trajectories through one world come to."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from explore_micro.records.base import Record
from explore_micro.records.episode import Result
from explore_micro.tasks.alien.grading import AlienMeasures
from explore_micro.tasks.alien.source import FAMILY


class WorldTotals(Record):
    case: str
    seed: int
    arm: str
    k: int
    """The trajectories that count; void ones do not."""
    curve: list[float]
    """Their mean."""
    best_curve: list[float]
    best_at_k: float
    mean_at_k: float
    rules: int
    rules_found: float
    """Their mean."""
    stated: int
    used: int
    stated_and_used: float | None


def task_totals(results: Iterable[Result]) -> list[WorldTotals]:
    """Void and sealed results have no measures, and are left out."""
    groups: dict[tuple[str, int, str], list[AlienMeasures]] = defaultdict(list)
    for result in results:
        if result.family == FAMILY and result.score.measures:
            groups[result.case, result.key.seed, result.key.arm].append(
                AlienMeasures.model_validate(result.score.measures)
            )
    return [_totals(*key, groups[key]) for key in sorted(groups)]


def _totals(case: str, seed: int, arm: str, trajectories: list[AlienMeasures]) -> WorldTotals:
    curves = [trajectory.curve for trajectory in trajectories]
    mean = [fmean(milestone) for milestone in zip(*curves, strict=True)]
    best = max(curves, key=lambda curve: curve[::-1])
    stated = sum(trajectory.stated for trajectory in trajectories)
    used = sum(trajectory.used for trajectory in trajectories)
    return WorldTotals(
        case=case,
        seed=seed,
        arm=arm,
        k=len(trajectories),
        curve=mean,
        best_curve=best,
        best_at_k=best[-1],
        mean_at_k=mean[-1],
        rules=trajectories[0].rules,
        rules_found=fmean(trajectory.rules_found for trajectory in trajectories),
        stated=stated,
        used=used,
        stated_and_used=used / stated if stated else None,
    )
