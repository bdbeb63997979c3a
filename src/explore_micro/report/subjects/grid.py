"""Arms side by side, by case and axis, with the episodes that each cell opens."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from explore_micro.records.episode import Result
from explore_micro.report.formats.page import Packs
from explore_micro.report.subjects.arms import Arm
from explore_micro.report.subjects.timeline import timeline
from explore_micro.report.terminal import score_text
from explore_micro.runs.summary import Tally


@dataclass(frozen=True)
class Played:
    item: int
    """Its timeline's number in the page's packs."""
    points: str


@dataclass
class Variant:
    """The episodes that stand side by side: the same case, seed and repeat, by arm."""

    case: str
    label: str
    episodes: list[Played | None]


@dataclass(slots=True)
class Cell:
    tally: Tally
    variant: int
    """The one that it opens."""
    urgency: int = -1


@dataclass
class GridRow:
    case: str
    family: str
    title: str
    cells: dict[tuple[int, str | None], Cell] = field(default_factory=dict)
    """By the arm's place and the axis; the axis None is the whole case."""


class Grid:
    def __init__(self, arms: Sequence[Arm], packs: Packs) -> None:
        self.arms, self._packs = arms, packs
        self._rows: dict[tuple[str, ...], dict[str, GridRow]] = {}
        self._variants: list[Variant] = []
        self._numbers: dict[tuple[str, int, int], int] = {}
        self._titles = {case.id: case.title for arm in arms for case in arm.store.manifest.cases}
        self.examples: dict[tuple[int, str], int] = {}
        """A variant that shows each failure, breach or fault, by the arm's place and the words for it."""
        for arm in arms:
            for result in arm.results():
                self._add(arm, result)
        self.index = packs.add(
            {"arms": [[arm.letter, arm.name, arm.style] for arm in arms], "variants": self._variants}
        )

    def tables(self) -> list[tuple[tuple[str, ...], list[GridRow]]]:
        """One for each set of axes, since worlds have their own."""
        return [
            (axes, sorted(rows.values(), key=lambda row: (row.family, row.case)))
            for axes, rows in self._rows.items()
        ]

    def total(self, rows: Sequence[GridRow], arm: Arm, axis: str | None) -> Tally:
        tallies = [row.cells[arm.place, axis].tally for row in rows if (arm.place, axis) in row.cells]
        return Tally(**{name: sum(getattr(each, name) for each in tallies) for name in vars(Tally())})

    def _add(self, arm: Arm, result: Result) -> None:
        number, score = self._variant(result), result.score
        self._variants[number].episodes[arm.place] = Played(
            self._packs.add(timeline(result)), score_text(score)
        )
        row = self._rows.setdefault(tuple(score.axes), {}).setdefault(
            result.case, GridRow(result.case, result.family, self._titles.get(result.case, ""))
        )
        tallies: dict[str | None, Tally] = {None: arm.summary.cases[result.case, arm.side]}
        tallies.update((axis, arm.axes[result.case][axis]) for axis in score.axes)
        for axis, tally in tallies.items():
            points = [part.point for name, part in score.axes.items() if axis in (None, name)]
            # A cell opens the episode that best explains it: a lost point before an open one.
            urgency = sum(1 if point is None else 10 * (point < 1) for point in points)
            cell = row.cells.setdefault((arm.place, axis), Cell(tally, number))
            if urgency > cell.urgency:
                cell.variant, cell.urgency = number, urgency
        failures = [part.failure for part in score.axes.values() if part.failure]
        breaches = [f"{result.case}: {breach}" for breach in result.breaches]
        for words in (*breaches, *([result.episode.fault] if score.void else failures)):
            self.examples.setdefault((arm.place, words), number)

    def _variant(self, result: Result) -> int:
        key = result.key
        number = self._numbers.setdefault((key.case_hash, key.seed, key.repeat), len(self._variants))
        if number == len(self._variants):
            label = f"seed {key.seed}" + (f", repeat {key.repeat}" if key.repeat else "")
            self._variants.append(Variant(result.case, label, [None] * len(self.arms)))
        return number
