"""What a model would have scored on each task without its exploration-only attempts."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from explore_micro.audits.attempts.runs import AttemptSeries, Cells, exploration_rate, mean_score

CLEAN_TASK = 0.05
CLEAN_MODEL = 0.01
"""The exploration rates below which a task shows a model's ability, and a model serves as a neighbour."""
NEIGHBOURS = 12


def within_cell(runs: Sequence[AttemptSeries]) -> float | None:
    """The mean of the runs that have no such attempt."""
    clean = [run for run in runs if not run.looks]
    return mean_score(clean) if clean else None


class Neighbours:
    def __init__(self, models: Mapping[str, Cells]) -> None:
        self._models = models
        self._scores = {
            model: {task: mean_score(runs) for task, runs in cells.items()}
            for model, cells in models.items()
            if exploration_rate([run for runs in cells.values() for run in runs]) < CLEAN_MODEL
        }

    def estimates(self, model: str) -> dict[str, float | None]:
        """By task: what the models score that are nearest on its clean tasks, and never less than it did."""
        cells = self._models[model]
        actual = {task: mean_score(runs) for task, runs in cells.items()}
        clean = {task: actual[task] for task, runs in cells.items() if exploration_rate(runs) < CLEAN_TASK}
        nearest = self._ranked(model, clean) if len(clean) < len(cells) else []

        def estimate(task: str) -> float | None:
            theirs = [scores[task] for scores in nearest if task in scores][:NEIGHBOURS]
            return max(fmean(theirs), actual[task]) if theirs else None

        return {task: clean[task] if task in clean else estimate(task) for task in cells}

    def _ranked(self, model: str, clean: Mapping[str, float]) -> list[dict[str, float]]:
        gaps = {
            other: abs(fmean(differences))
            for other, scores in self._scores.items()
            if other != model
            and (differences := [scores[task] - clean[task] for task in clean if task in scores])
        }
        return [self._scores[other] for other in sorted(gaps, key=lambda other: (gaps[other], other))]
