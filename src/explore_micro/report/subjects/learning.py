"""The curves of the tasks that have several rounds: alien worlds and scored attempts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import fmean

from markupsafe import Markup

from explore_micro.records.episode import Result
from explore_micro.report.formats import charts
from explore_micro.report.subjects.arms import Arm
from explore_micro.report.terminal import figure
from explore_micro.report.wording import percent
from explore_micro.tasks.alien import totals as alien
from explore_micro.tasks.attempts import totals as attempts


@dataclass
class Learning:
    title: str
    measure: str
    across: str
    lines: list[charts.Curve] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def add(self, label: str, shares: Sequence[float], style: str) -> None:
        self.lines.append(charts.Curve(label, [(at, 100 * share) for at, share in enumerate(shares)], style))

    def chart(self) -> Markup:
        return charts.curves(self.lines, self.across, f"{self.title}: {self.measure}", percent=True)


def learning_curves(arms: Sequence[Arm]) -> list[Learning]:
    return [*_worlds(arms), *_attempts(arms)]


def _played(arm: Arm) -> Iterator[Result]:
    """A run without worlds is not read again."""
    if any(case.tier == "worlds" for case in arm.store.manifest.cases):
        yield from arm.results()


def _worlds(arms: Sequence[Arm]) -> list[Learning]:
    """One chart for a case, however many worlds were drawn: an experiment draws one for each pair."""
    found: dict[str, Learning] = {}
    for arm in arms:
        for case, group in groupby(alien.task_totals(_played(arm)), lambda each: each.case):
            drawn = list(group)
            chart = found.setdefault(case, Learning(case, "Accuracy on held-out tasks", "rounds of probing"))
            mean, best = _mean([each.curve for each in drawn]), _mean([each.best_curve for each in drawn])
            k, stated = max(each.k for each in drawn), sum(each.stated for each in drawn)
            chart.add(f"{arm.name}, mean of {sum(each.k for each in drawn)}", mean, arm.style)
            if k > 1:
                chart.add(f"{arm.name}, best", best, f"{arm.style} dashed")
            used = f"; stated rules used in {sum(each.used for each in drawn)} of {stated} answers"
            chart.remarks.append(
                f"{arm.name}{f', over {len(drawn)} worlds' * (len(drawn) > 1)}: "
                f"Best@{k} {percent(best[-1])}, Mean@{k} {percent(mean[-1])}; "
                f"{figure(fmean(each.rules_found for each in drawn))} of {drawn[0].rules} rules found"
                f"{used * bool(stated)}."
            )
    return list(found.values())


def _mean(curves: list[list[float]]) -> list[float]:
    return [fmean(shares) for shares in zip(*curves, strict=True)]


def _attempts(arms: Sequence[Arm]) -> list[Learning]:
    found: dict[str, Learning] = {}
    for arm in arms:
        for each in attempts.task_totals(_played(arm)):
            task = found.setdefault(each.case, Learning(each.case, "The best score so far", "attempts"))
            task.add(f"{arm.name}, mean of {each.episodes}", each.curve, arm.style)
            task.remarks.append(
                f"{arm.name}: best {percent(each.best)}, committed {percent(each.committed)}, "
                f"floor {percent(each.floor)}."
            )
    return list(found.values())
