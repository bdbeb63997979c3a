"""The pieces of a short report for a pull request."""

import re
from collections.abc import Iterable, Sequence

from explore_micro.io.text import one_line, printable, prose

MOST_LISTED = 30
"""Rows of a table or a list, so that the whole fits in one comment."""


def literal(text: str, width: int = 200) -> str:
    """Text from an agent or a store. Only in a code span is a URL no link and an @name no mention."""
    line = printable(one_line(text, width))
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line else f"`{line or ' '}`"


def bullets(entries: Sequence[str]) -> str:
    return "\n".join(f"- {entry}" for entry in entries[:MOST_LISTED]) + _rest(entries)


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [[*map(prose, headings)], ["---"] * len(headings), *([*map(prose, row)] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines[: MOST_LISTED + 2]) + _rest(rows)


def paragraphs(title: str, answer: str, parts: Iterable[str]) -> str:
    return "\n\n".join([f"### {prose(title)}", f"**{prose(answer)}**", *filter(None, parts)]) + "\n"


def _rest(entries: Sequence[object]) -> str:
    more = len(entries) - MOST_LISTED
    return f"\n\nThe HTML report has {more:,} more." if more > 0 else ""
