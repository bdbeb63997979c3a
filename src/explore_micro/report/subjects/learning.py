"""The figures and curves of the tasks that have several rounds: alien worlds and scored attempts."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean

from explore_micro.report.document import Curve, CurveChart, Section, Table
from explore_micro.report.subjects.arms import ArmResults
from explore_micro.report.wording import figure, percent

_MOST_CHARTS = 8


def learning_sections(arms: Sequence[ArmResults]) -> list[Section]:
    """A run in which no task describes itself by measures is not read again."""
    measured = [arm for arm in arms if arm.summary.measured]
    return [*_worlds(measured), *_attempts(measured)] if measured else []


def _worlds(arms: Sequence[ArmResults]) -> Iterator[Section]:
    """One chart for a case, however many worlds were drawn: an experiment draws one for each pair."""
    from explore_micro.tasks.alien.totals import task_totals

    rows, curves = [], dict[str, list[Curve]]()
    for arm in arms:
        for case, group in groupby(task_totals(arm.results()), lambda each: each.case):
            drawn = list(group)
            mean, best = _mean([each.curve for each in drawn]), _mean([each.best_curve for each in drawn])
            k, stated = max(each.k for each in drawn), sum(each.stated for each in drawn)
            label = f"{arm.name}, mean of {sum(each.k for each in drawn)}"
            curves.setdefault(case, []).append(_curve(label, mean, arm.badge.style))
            curves[case] += [_curve(f"{arm.name}, best", best, f"{arm.badge.style} dashed")] * (k > 1)
            rows.append(
                [
                    f"{case} ({arm.name}{f', {len(drawn)} worlds' * (len(drawn) > 1)})",
                    ", ".join(map(percent, mean)),
                    f"Best@{k} {percent(best[-1])}, Mean@{k} {percent(mean[-1])}",
                    f"{figure(fmean(each.rules_found for each in drawn))} of {drawn[0].rules}",
                    f"{sum(each.used for each in drawn)} of {stated} answers" if stated else "none stated",
                ]
            )
    if rows:
        headings = ["World", "Accuracy by round", "At the end", "Rules found", "Stated rules used in"]
        note = (
            "Accuracy is on held-out tasks. Best@k is the best of k plays of a world, and Mean@k their mean."
        )
        yield Table(title="Alien worlds", note=note, headings=headings, rows=rows)
    yield from _charts(curves, "Accuracy on held-out tasks", "rounds of probing")


def _attempts(arms: Sequence[ArmResults]) -> Iterator[Section]:
    from explore_micro.tasks.attempts.attempt import ATTEMPTS
    from explore_micro.tasks.attempts.totals import task_totals

    rows, curves = [], dict[str, list[Curve]]()
    for arm in arms:
        for each in task_totals(arm.results()):
            label = f"{arm.name}, mean of {each.episodes}"
            curves.setdefault(each.case, []).append(_curve(label, each.curve, arm.badge.style))
            kinds = ", ".join(f"{count} {kind.words}" for kind, count in each.kinds.items()) or "none"
            shares = map(percent, (each.best, each.committed, each.floor))
            rows.append([f"{each.case} ({arm.name})", *shares, kinds])
    if rows:
        headings = ["Task", f"Best of {ATTEMPTS}", "Committed", "Floor", "Attempts"]
        note = "The figures are mean accuracies. The floor is what can be scored without finding the rule."
        yield Table(title="Scored attempts", note=note, headings=headings, rows=rows)
    yield from _charts(curves, "The best score so far", "attempts")


def _curve(label: str, shares: Sequence[float], style: str) -> Curve:
    return Curve(label, [(at, 100 * share) for at, share in enumerate(shares)], style)


def _mean(curves: list[list[float]]) -> list[float]:
    return [fmean(shares) for shares in zip(*curves, strict=True)]


def _charts(curves: dict[str, list[Curve]], measure: str, across: str) -> Iterator[CurveChart]:
    for case, lines in list(curves.items())[:_MOST_CHARTS]:
        yield CurveChart(title=f"{case}: {measure}", curves=lines, across=across, percent=True)
