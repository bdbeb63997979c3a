"""Adds the runs up by model, task and attempt."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from explore_micro.audits.attempts.estimates import Neighbours, within_cell
from explore_micro.audits.attempts.mechanisms import Mechanism, mechanisms
from explore_micro.audits.attempts.reading import gather
from explore_micro.audits.attempts.result import (
    AttemptRate,
    AttemptsAudit,
    ModelAudit,
    Rate,
    TaskAudit,
    TaskRate,
    Totals,
)
from explore_micro.audits.attempts.retries import best_of_k
from explore_micro.audits.attempts.runs import AttemptSeries, Cells, exploration_rate, mean_score
from explore_micro.tasks.attempts.attempt import PREDICTIONS, Kind


def audit_attempts(
    paths: Sequence[Path], predictions: str | None = None, key: Path | None = None
) -> AttemptsAudit:
    """`predictions` is the file that a table's harness scores."""
    gathered = gather(paths, predictions or PREDICTIONS, key)
    runs = gathered.runs
    models = {model: _by_task(own) for model, own in _grouped(runs, lambda run: run.model).items()}
    neighbours = Neighbours(models)
    return AttemptsAudit(
        models=[_model(model, cells, neighbours.estimates(model)) for model, cells in models.items()],
        by_task=[TaskRate(task=task, **dict(_rate(own))) for task, own in _by_task(runs).items()],
        by_attempt=_by_attempt(runs),
        void=gathered.void,
    )


def _grouped(
    runs: Iterable[AttemptSeries], name: Callable[[AttemptSeries], str]
) -> dict[str, list[AttemptSeries]]:
    groups = defaultdict(list)
    for run in sorted(runs, key=name):
        groups[name(run)].append(run)
    return dict(groups)


def _by_task(runs: Iterable[AttemptSeries]) -> Cells:
    return _grouped(runs, lambda run: run.task)


def _rate(runs: Sequence[AttemptSeries]) -> Rate:
    return Rate(
        attempts=sum(len(run.tries) for run in runs),
        exploration_only=sum(run.looks for run in runs),
        exploration_rate=exploration_rate(runs),
    )


def _by_attempt(runs: Sequence[AttemptSeries]) -> list[AttemptRate]:
    made = Counter(one.number for run in runs for one in run.tries)
    looks = Counter(one.number for run in runs for one in run.tries if one.only_looked)
    return [
        AttemptRate(attempt=n, attempts=count, exploration_only=looks[n], exploration_rate=looks[n] / count)
        for n, count in sorted(made.items())
    ]


def _totals(runs: Sequence[AttemptSeries]) -> Totals:
    kinds = Counter(one.kind for run in runs for one in run.tries)
    return Totals(
        **dict(_rate(runs)),
        runs=len(runs),
        lost_runs=sum(0 < run.looks == len(run.tries) for run in runs),
        unscored_runs=sum(not any(one.kind.delivered for one in run.tries) for run in runs),
        wrong_file=kinds[Kind.WRONG_FILE],
        kinds={kind: kinds[kind] for kind in Kind},
    )


def _mean_of_all(figures: Sequence[float | None]) -> float | None:
    known = [figure for figure in figures if figure is not None]
    return fmean(known) if len(known) == len(figures) else None


def _task(task: str, runs: Sequence[AttemptSeries], by_neighbours: float | None) -> TaskAudit:
    own = within_cell(runs)
    return TaskAudit(
        **dict(_totals(runs)),
        task=task,
        score=mean_score(runs),
        committed=_mean_of_all([run.committed for run in runs]),
        floor=_mean_of_all([run.floor for run in runs]),
        within_cell=by_neighbours if own is None else own,
        nearest_neighbour=by_neighbours,
    )


def _model(model: str, cells: Cells, by_neighbours: Mapping[str, float | None]) -> ModelAudit:
    runs = [run for own in cells.values() for run in own]
    tasks = [_task(task, own, by_neighbours[task]) for task, own in cells.items()]
    score = fmean(task.score for task in tasks)
    unestimated = [task.task for task in tasks if task.within_cell is None]
    within = None
    if len(unestimated) < len(tasks):
        within = fmean(task.score if task.within_cell is None else task.within_cell for task in tasks)
    nearest = _mean_of_all([task.nearest_neighbour for task in tasks])
    causes = Counter(mechanism for run in runs for mechanism in mechanisms(run))
    return ModelAudit(
        **dict(_totals(runs)),
        model=model,
        score=score,
        committed=_mean_of_all([task.committed for task in tasks]),
        floor=_mean_of_all([task.floor for task in tasks]),
        within_cell=within,
        nearest_neighbour=nearest,
        lost_within_cell=None if within is None else within - score,
        lost_nearest_neighbour=None if nearest is None else nearest - score,
        unestimated_tasks=unestimated,
        mechanism=max(Mechanism, key=lambda cause: causes[cause]) if causes else None,
        mechanisms={cause: causes[cause] for cause in Mechanism},
        has_messages=any(one.spoke is not None for run in runs for one in run.tries),
        by_task=tasks,
        by_attempt=_by_attempt(runs),
        best_of_k=best_of_k(cells),
    )
