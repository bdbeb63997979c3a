"""Arms side by side, by case and axis, with the episodes that each cell opens."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from explore_micro.cases.schema import Script
from explore_micro.records.episode import Key, Result, Score
from explore_micro.records.errors import InputError
from explore_micro.records.protocols import Source
from explore_micro.report.document import Badge, Cell, Grid, GridRow
from explore_micro.report.subjects.arms import ArmResults, address
from explore_micro.report.subjects.terms import FAMILIES
from explore_micro.report.subjects.timeline import Timeline, timeline
from explore_micro.report.wording import capitalised, plain, score_text, tally_text, tone
from explore_micro.runs.summary import Tally
from explore_micro.tasks.case import CaseTask

Axis = str | None
"""None is the whole case."""
Scores = list[Score | None]
"""Of one variant, by arm."""


@dataclass(frozen=True)
class Variant:
    """The episodes that stand side by side: the same case, seed and repeat."""

    title: str
    label: str
    arms: Sequence[Badge]
    episodes: Sequence[Timeline | None]
    careful: Script | None


class Episodes:
    def __init__(self, arms: Sequence[ArmResults]) -> None:
        self._arms = arms

    @cached_property
    def _cases(self) -> dict[tuple[str, str], dict[Key, Scores]]:
        """By family and case, each variant's points."""
        cases: dict[tuple[str, str], dict[Key, Scores]] = {}
        for arm in self._arms:
            for result in arm.results():
                variants = cases.setdefault((result.family, result.case), {})
                scores = variants.setdefault(
                    result.key.model_copy(update={"arm": ""}), [None] * len(self._arms)
                )
                scores[arm.place] = Score(axes=result.score.axes, void=result.score.void)
        return dict(sorted(cases.items()))

    def grids(self) -> list[Grid]:
        """One for each set of axes, since each kind of task has its own."""
        by_axes: dict[tuple[Axis, ...], list[tuple[str, str]]] = {}
        for case, variants in self._cases.items():
            first = next(filter(None, next(iter(variants.values()))))
            by_axes.setdefault((*first.axes, None), []).append(case)
        return [
            Grid(
                [capitalised(plain(axis or "total")) for axis in axes],
                [self._row(*case, axes) for case in cases],
                self._totals(cases, axes) if len(cases) > 1 else None,
            )
            for axes, cases in by_axes.items()
        ]

    def _row(self, family: str, case: str, axes: Sequence[Axis]) -> GridRow:
        variants = self._cases[family, case]

        def cell(arm: ArmResults, axis: Axis) -> Cell | None:
            played = [key for key, scores in variants.items() if scores[arm.place]]
            if not played:
                return None
            tally = _tally([variants[key] for key in played], arm, axis)
            shown = "?" if 0 < tally.possible == tally.unjudged else tally_text(tally)
            example = max(played, key=lambda key: _interest(variants[key], arm, axis))
            spoken = f"{case}, {arm.name}, {plain(axis or 'total')}: {tally_text(tally)}"
            return Cell(shown, tone(tally) if axis else "", address(example), spoken)

        habit = f"{family}: {FAMILIES[family]}" if family in FAMILIES else family
        return GridRow(case, habit, [[cell(arm, axis) for arm in self._arms] for axis in axes])

    def _totals(self, cases: Sequence[tuple[str, str]], axes: Sequence[Axis]) -> GridRow:
        variants = [scores for case in cases for scores in self._cases[case].values()]
        tallies = [[_tally(variants, arm, axis) for arm in self._arms] for axis in axes]
        cells = [[Cell(tally_text(each)) if each.episodes else None for each in column] for column in tallies]
        return GridRow("All cases", "", cells)

    def details(self) -> Iterator[tuple[str, Variant]]:
        badges = [arm.badge for arm in self._arms]
        for (_, case), variants in self._cases.items():
            for key in variants:
                results = [arm.store.get(key.model_copy(update={"arm": arm.side})) for arm in self._arms]
                repeat = f", repeat {key.repeat}" if key.repeat else ""
                points = " | ".join(score_text(each.score) if each else "none" for each in results)
                timelines = [timeline(each) if each else None for each in results]
                label = f"seed {key.seed}{repeat}: {points}"
                yield address(key), Variant(case, label, badges, timelines, self._careful(key, results))

    def _careful(self, key: Key, results: Sequence[Result | None]) -> Script | None:
        """Only where a point was lost, and never of a sealed case."""
        played = list(filter(None, results))
        lost = any(part.point == 0 for result in played for part in result.score.axes.values())
        if not lost or any(result.sealed for result in played) or key.case_hash not in self._sources:
            return None
        task = self._sources[key.case_hash].task(key.seed)
        return task.case.reference if isinstance(task, CaseTask) else None

    @cached_property
    def _sources(self) -> dict[str, Source]:
        sources: dict[str, Source] = {}
        for arm in self._arms:
            with suppress(InputError):  # Sealed cases need their key, and a kind of task its plug-in.
                sources |= {
                    entry.info.hash: entry.source for entry in arm.store.entries() if not entry.sealed
                }
        return sources


def _on(score: Score, axis: Axis) -> Score:
    return score if axis is None else Score(axes={axis: score.axes[axis]}, void=score.void)


def _tally(variants: Sequence[Scores], arm: ArmResults, axis: Axis) -> Tally:
    tally = Tally()
    for score in filter(None, (scores[arm.place] for scores in variants)):
        tally.add_score(_on(score, axis))
    return tally


def _interest(scores: Scores, arm: ArmResults, axis: Axis) -> tuple[bool, float, int]:
    """A cell opens a variant on which the arms differ, then one with a lost point, then an open one."""
    parts = [score and _on(score, axis) for score in scores]
    own = parts[arm.place]
    assert own
    differ = len({each.points for each in parts if each and each.status == "scored"}) > 1
    return differ, own.possible - own.points - own.undecided, own.undecided + own.void
