"""Filters that print records, in a case's text and in a fake command's output."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

MAX_CELLS = 200_000

Rows = Iterable[Mapping[str, Any]]


def cell(value: Any) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{key}={cell(part)}" for key, part in value.items())
    if isinstance(value, list | tuple):
        return ",".join(map(cell, value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _grid(rows: Rows, columns: Sequence[str]) -> list[list[str]]:
    listed = list(rows)
    names = list(columns or dict.fromkeys(key for row in listed for key in row))
    if len(listed) * len(names) > MAX_CELLS:
        raise ValueError(f"a table may have {MAX_CELLS:,} cells")
    return [names, *([cell(row.get(name)) for name in names] for row in listed)]


def table(rows: Rows, *columns: str, header: bool = True) -> str:
    """Aligned under headings in capitals, as command-line tools print."""
    names, *body = _grid(rows, columns)
    lines = [[name.upper() for name in names]] * header + body
    # A very long cell would pad every other line to its length.
    widths = [min(max(map(len, column)), 120) for column in zip(*lines, strict=True)]
    return "".join("   ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in lines if line)


def as_csv(rows: Rows, *columns: str, header: bool = True) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(_grid(rows, columns)[not header :])
    return text.getvalue()
