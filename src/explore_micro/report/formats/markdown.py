"""A document as Markdown, short enough for one comment on a pull request."""

import re
from collections.abc import Iterator, Sequence

from tabulate import tabulate

from explore_micro.io.text import one_line, printable, prose
from explore_micro.report.document import (
    Cell,
    Code,
    Document,
    Facts,
    Listing,
    Section,
    Sentences,
    Table,
    Tiles,
    pieces,
)

MOST_LISTED = 30
"""Rows of a table or a list."""
# Only in a code span is a URL no link, an @name no mention and a #number no reference.
_LIVE_WORD = re.compile(r"((?<!\S)\S*?(?:@\w|://|www\.|#\d)\S*)")


def markdown(document: Document, level: int = 3) -> str:
    blocks = [
        f"{'#' * level} {_sentence(document.title)}",
        f"**{_sentence(document.answer)}**",
        " ".join(map(_sentence, document.lead)),
        _bullets([f"**Failed:** {_sentence(failure)}" for failure in document.failures]),
        _bullets([_sentence(notice) for notice in document.notices]),
    ]
    for step in document.next_steps:
        blocks += [_sentence(step.advice), step.command and _fenced(step.command)]
    for section in document.sections:
        blocks += () if section.page_only else _blocks(section, level + 1)
    blocks += [markdown(chapter, level + 1).rstrip() for chapter in document.chapters]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _blocks(section: Section, level: int) -> Iterator[str]:
    yield section.title and f"{'#' * level} {_sentence(section.title)}"
    match section:
        case Table():
            rows = [[_cell(cell) for cell in row] for row in section.rows[:MOST_LISTED]]
            headings = [_cell(heading) for heading in section.headings]
            table = tabulate(rows, headings, "github", disable_numparse=True)
            yield re.sub(r"-{4,}(?=\|)", "---", re.sub(r" {2,}\|", " |", table)) + _rest(section.rows)
        case Tiles():
            yield _bullets([_sentence(f"{tile.text} {tile.note}") for tile in section.figures])
        case Facts():
            yield _bullets(
                [f"**{_sentence(name)}:** {_sentence(text)}" for name, text in section.pairs if text]
            )
        case Sentences():
            yield _bullets([_sentence(line) for line in section.lines])
        case Code():
            lines = section.text.splitlines()
            yield _fenced("\n".join(lines[:MOST_LISTED])) + _rest(lines)
        case Listing():
            listed = [
                " ".join(filter(None, [each.value and f"**{_sentence(each.value)}**", _literal(each.label)]))
                + (f": {_sentence(one_line(each.note, 300))}" if each.note else "")
                for each in section.entries[:MOST_LISTED]
            ]
            yield _bullets(listed) + _rest(section.entries)
    yield _sentence(section.note)


def _sentence(text: str) -> str:
    shown = []
    for piece, is_code in pieces(" ".join(text.split())):
        words = [piece] if is_code else _LIVE_WORD.split(piece)
        shown += [
            _literal(word, 10_000) if is_code or at % 2 else _plain(word) for at, word in enumerate(words)
        ]
    # Two spans that touch would read as one longer fence.
    return "".join(
        f" {each}" if before.endswith("`") and each.startswith("`") else each
        for before, each in zip(["", *filter(None, shown)], filter(None, shown), strict=False)
    )


def _plain(text: str) -> str:
    """`prose`, with the spaces at its ends kept."""
    return " " * text.startswith(" ") + prose(text) + " " * (text.endswith(" ") and text != " ")


def _literal(text: str, width: int = 200) -> str:
    line = printable(one_line(text, width))
    fence = _fence(line, 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line or ' '}`"


def _fenced(text: str) -> str:
    return f"{_fence(text, 3)}\n{printable(text)}\n{_fence(text, 3)}"


def _fence(text: str, least: int) -> str:
    return "`" * max(least, 1 + max(map(len, re.findall("`+", text)), default=0))


def _cell(cell: str | Cell) -> str:
    # A bar ends a cell even inside a code span.
    return re.sub(r"(?<!\\)\|", r"\\|", _sentence(str(cell).replace("\n", "; ")))


def _bullets(entries: Sequence[str]) -> str:
    return "\n".join(f"- {entry}" for entry in entries[:MOST_LISTED]) + _rest(entries)


def _rest(entries: Sequence[object]) -> str:
    more = len(entries) - MOST_LISTED
    return f"\n\nThe HTML report has {more:,} more." if more > 0 else ""
