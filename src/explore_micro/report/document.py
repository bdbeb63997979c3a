"""What there is to say of a subject, once. Each format only renders it.

In sentences and notes, `backticks` mark code. Text from an agent, a case or a store goes in through
`quoted`. No format reads anything else in any text as markup.
"""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from explore_micro.io.text import one_line
from explore_micro.records.episode import Vote

Tone = Literal["", "good", "bad", "mixed", "open"]
"""`open` is for what is void or undecided."""


def quoted(text: str, width: int = 200) -> str:
    """Someone else's words, as code within a sentence."""
    return "`" + (one_line(text, width).replace("`", "'") or " ") + "`"


def pieces(sentence: str) -> list[tuple[str, bool]]:
    """Its parts in order, and whether each is code."""
    return [(piece, at % 2 == 1) for at, piece in enumerate(re.split("`([^`]+)`", sentence)) if piece]


def command_line(*words: object) -> str:
    return shlex.join(["explore-micro", *map(str, words)])


@dataclass(frozen=True)
class NextStep:
    advice: str
    command: str = ""
    """Ready to copy: build it with `command_line`."""


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    tone: Tone = ""
    link: str = ""
    """The address of one of the document's details."""
    note: str = ""

    def __str__(self) -> str:
        return f"{self.text} ({self.note})" if self.note else self.text


@dataclass(frozen=True, kw_only=True)
class Section:
    title: str = ""
    note: str = ""
    """What a newcomer needs to know to read it."""
    page_only: bool = False
    """For what is too long for a terminal or a comment. It never holds the only word of a failure."""


@dataclass(frozen=True, kw_only=True)
class Table(Section):
    headings: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]


@dataclass(frozen=True)
class GridRow:
    label: str
    note: str
    cells: Sequence[Sequence[Cell | None]]
    """By column, then by arm. A cell's note is what a screen reader says of it."""


@dataclass(frozen=True)
class Grid:
    columns: Sequence[str]
    rows: Sequence[GridRow]
    totals: GridRow | None


@dataclass(frozen=True, kw_only=True)
class CaseTable(Table):
    """The points by case. A page draws it as grids, with a column for each axis as well."""

    arms: Sequence["Badge"]
    grids: Callable[[], Sequence[Grid]]


@dataclass(frozen=True)
class Badge:
    letter: str
    name: str
    style: str


@dataclass(frozen=True, kw_only=True)
class Tiles(Section):
    """A few large figures, each with its label as its note."""

    figures: Sequence[Cell]


@dataclass(frozen=True, kw_only=True)
class Facts(Section):
    pairs: Sequence[tuple[str, str]]
    """Names and sentences. A pair with an empty sentence is left out."""


@dataclass(frozen=True, kw_only=True)
class Sentences(Section):
    lines: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Code(Section):
    text: str


@dataclass(frozen=True, slots=True)
class PlottedInterval:
    label: str
    value: float
    interval: tuple[float, float]
    style: str = "ink"


@dataclass(frozen=True, slots=True)
class Curve:
    label: str
    points: Sequence[tuple[float, float | None]]
    """A point without a value leaves a gap."""
    style: str = "ink"


@dataclass(frozen=True, kw_only=True)
class IntervalChart(Section):
    """Gains around zero and the `bar` or, without a bar, percentages. Only a page draws charts."""

    rows: Sequence[PlottedInterval]
    unit: str
    bar: float | None = None
    page_only: bool = True


@dataclass(frozen=True, kw_only=True)
class CurveChart(Section):
    curves: Sequence[Curve]
    across: str
    percent: bool = False
    page_only: bool = True


@dataclass(frozen=True)
class Quotation:
    source: str
    text: str


@dataclass(frozen=True)
class Entry:
    """A line that unfolds, on a page, to its quotes, votes and entries. Its text is never markup."""

    label: str
    value: str = ""
    tone: Tone = ""
    note: str = ""
    quotes: Sequence[Quotation] = ()
    votes: Sequence[Vote] = ()
    entries: Sequence["Entry"] = ()
    key: str = ""
    """By which a link finds it in its sheet."""
    link: str = ""
    """`ADDRESS` or `ADDRESS/KEY`: the sheet, and the entry in it, that this leads to."""


@dataclass(frozen=True, kw_only=True)
class Listing(Section):
    """A page filters and pages it. The other formats give its first entries, and say how many follow."""

    entries: Sequence[Entry]


@dataclass(frozen=True)
class Sheet:
    """A detail that holds entries, under headings."""

    title: str
    note: str
    sections: Sequence[tuple[str, Sequence[Entry]]]


@dataclass(frozen=True)
class Check:
    """One test, as a CI system lists it. `message` says why it has an `ending`."""

    group: str
    name: str
    ending: Literal["failure", "error", "skipped"] | None = None
    message: str = ""
    details: str = ""
    properties: Mapping[str, object] = field(default_factory=dict)
    seconds: float = 0


@dataclass(frozen=True)
class Suite:
    name: str
    checks: Iterable[Check]
    properties: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Document:
    title: str
    answer: str
    """The one or two plain sentences with which every format opens."""
    lead: Sequence[str] = ()
    """A few more sentences that belong to the answer."""
    next_steps: Sequence[NextStep] = ()
    failures: Sequence[str] = ()
    """Why it does not pass. With any, a command exits with 1 and JUnit fails."""
    notices: Sequence[str] = ()
    """What a reader must know before trusting the answer."""
    sections: Sequence[Section] = ()
    suites: Callable[[], Iterable[Suite]] = tuple
    """Checks of single episodes or rows, made only when JUnit asks."""
    details: Callable[[], Iterable[tuple[str, object]]] = tuple
    """What links open, made only when a page asks: an address, and a Sheet or a variant's episodes."""
    chapters: Sequence["Document"] = ()
    """Whole documents that follow this one's sections."""

    def with_chapters(self) -> list["Document"]:
        return [self, *self.chapters]
