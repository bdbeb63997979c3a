"""Compares models and tasks across runs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from explore_micro.audits.trace.habits import HABITS
from explore_micro.audits.trace.result import Explained, Group, RunAudit, TraceComparison

Members = dict[str, list[int]]


def _members(names: Sequence[str]) -> Members:
    members = defaultdict(list)
    for place, name in enumerate(names):
        if name:
            members[name].append(place)
    return dict(sorted(members.items()))


def _groups(members: Members, figures: Sequence[Mapping[str, float]]) -> tuple[Group, ...]:
    groups = []
    for name, places in members.items():
        values = defaultdict(list)
        for place in places:
            for figure, value in figures[place].items():
                values[figure].append(value)
        groups.append(
            Group(name=name, runs=tuple(places), means={key: fmean(of) for key, of in values.items()})
        )
    return tuple(groups)


def variance_explained(groups: Sequence[Sequence[float]]) -> float | None:
    """Epsilon squared: unlike the plain share, it does not grow by chance with the number of groups."""
    values = [value for group in groups for value in group]
    if len(groups) < 2 or len(values) == len(groups) or len(set(values)) == 1:
        return None
    within = sum(map(_squares, groups)) / (len(values) - len(groups))
    return max(0.0, 1 - within / (_squares(values) / (len(values) - 1)))


def _squares(values: Sequence[float]) -> float:
    mean = fmean(values)
    return sum((value - mean) ** 2 for value in values)


def _explained(habit: str, values: Mapping[int, float], models: Members, tasks: Members) -> Explained:
    by_model, by_task = (
        [known for places in members.values() if (known := [place for place in places if place in values])]
        for members in (models, tasks)
    )
    shares = [
        variance_explained([[values[at] for at in group] for group in by]) for by in (by_model, by_task)
    ]
    task_of = {place: number for number, group in enumerate(by_task) for place in group}
    tasks_done = [task for group in by_model for task in {task_of.get(place) for place in group} - {None}]
    tangled = None not in shares and len(tasks_done) == len(set(tasks_done))
    note = "no task was done by two models, so the two shares overlap" if tangled else ""
    return Explained(habit=habit, runs=len(values), by_model=shares[0], by_task=shares[1], note=note)


def compare(runs: Sequence[RunAudit]) -> TraceComparison | None:
    """A run whose log names no model, or no task, stays out of that side."""
    if len(runs) < 2:
        return None
    figures = [run.figures() for run in runs]
    models, tasks = _members([run.model for run in runs]), _members([run.task for run in runs])
    by_habit = {habit: {at: of[habit] for at, of in enumerate(figures) if habit in of} for habit in HABITS}
    return TraceComparison(
        models=_groups(models, figures),
        tasks=_groups(tasks, figures),
        explained=tuple(
            _explained(habit, values, models, tasks) for habit, values in by_habit.items() if values
        ),
    )
