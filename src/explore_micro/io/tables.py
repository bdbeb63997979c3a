"""Reads tables as people and spreadsheets save them."""

import csv
import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from explore_micro.io.text import one_line
from explore_micro.records.errors import InputError

MAX_FIELD_CHARS = 64_000_000
MAX_TITLE_LINES = 50

Wanted = Sequence[str | Collection[str]]
"""Columns that the header must hold: each a name, or names of which one is enough."""

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{groups} '’])\d{{3}}(\1\d{{3}})*(\{mark}\d+)?")  # noqa: RUF001
    for mark, groups in ((".", ","), (",", "."))
}


@dataclass(frozen=True, slots=True)
class TableRow:
    path: Path
    line: int
    cells: Mapping[str, str]
    """Every column of the header, by its `column_key`, without padding."""
    delimiter: str = ","

    @property
    def place(self) -> str:
        return f"{self.path}, line {self.line}"

    def number(self, column: str) -> float | None:
        """None for a blank cell or an absent column."""
        text = self.cells.get(column, "")
        if not text:
            return None
        return parse_number(text, f"{self.place}, {column}", point_may_group=self.delimiter == ";")


def column_key(name: str) -> str:
    """` Exit Code `, `exit-code` and `exitCode` all give `exit_code`."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def read_table(path: Path, wanted_columns: Wanted) -> Iterator[TableRow]:
    """Streams the rows below the first line that holds the wanted columns, and skips blank ones."""
    csv.field_size_limit(MAX_FIELD_CHARS)
    line = 0
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            head = list(islice(file, MAX_TITLE_LINES))
            line, delimiter, header = _find_header(path, head, wanted_columns)
            first = line + 1
            # Strict, since a quote that is never closed would swallow the rows after it.
            rest = chain(head[line:], file)
            reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
            for fields in reader:
                start, line = line + 1, first + reader.line_num - 1
                values = [field.strip() for field in fields]
                if any(values[len(header) :]):
                    raise InputError(
                        f"{path}, line {start} has {len(values)} cells under {len(header)} columns; "
                        f"put double quotes around a value that holds {delimiter!r}"
                    )
                if any(values) and values != ["```"] and not _repeats(header, values):
                    values += [""] * (len(header) - len(values))
                    cells = {key: value for key, value in zip(header, values, strict=False) if key}
                    yield TableRow(path, start, cells, delimiter)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from None
    except csv.Error as error:
        raise InputError(f"{path}, line {line + 1}: {error}; check the double quotes in that row") from None


def _repeats(header: list[str], values: list[str]) -> bool:
    """Files that were joined hold their header again."""
    same = (column_key(value) == key for key, value in zip(header, values, strict=False))
    return len(values) == len(header) and all(same)


def _find_header(path: Path, head: list[str], wanted: Wanted) -> tuple[int, str, list[str]]:
    choices = [[names] if isinstance(names, str) else list(names) for names in wanted]
    nearest: tuple[int, int, list[str], list[list[str]]] | None = None
    for line, text in enumerate(head, 1):
        for delimiter in sorted(",;\t|", key=text.count, reverse=True):
            keys = [column_key(name) for name in next(csv.reader([text], delimiter=delimiter), [])]
            missing = [names for names in choices if not any(column_key(name) in keys for name in names)]
            if any(keys) and not missing:
                if twice := [key for key, count in Counter(keys).items() if key and count > 1]:
                    raise InputError(f"{path}, line {line}: the column {twice[0]} stands twice; rename one")
                return line, delimiter, keys
            if any(keys) and (nearest is None or (len(missing), -len(keys)) < nearest[:2]):
                nearest = (len(missing), -len(keys), keys, missing)
    if nearest is None:
        raise InputError(f"{path} is empty; it needs a header and rows")
    lacking = "; ".join(" or ".join(names[:4]) for names in nearest[3])
    found = one_line(", ".join(nearest[2]), 200)
    raise InputError(f"{path} has no column named {lacking} (it has: {found}); add or rename it")


def parse_number(text: str, place: str, *, point_may_group: bool = False) -> float:
    """Takes `0.5`, `0,5`, `50%`, `1,234.5` and `1.234,5`; refuses `1,234`, which is read in two ways.

    `point_may_group` is for files from places where `1.234` can be a thousand and more.
    """
    typed = " ".join(text.split()).replace("\u2212", "-")
    digits = typed.removesuffix("%").rstrip()
    readings = set()
    for mark, grouped in _GROUPED.items():
        if ("," if mark == "." else ".") not in digits and _PLAIN.fullmatch(digits.replace(mark, ".")):
            readings.add(float(digits.replace(mark, ".")))
        elif grouped.fullmatch(digits) and (point_may_group or not _PLAIN.fullmatch(digits)):
            readings.add(float(re.sub(rf"[^\d{mark}+-]", "", digits).replace(mark, ".")))
    if len(readings) > 1:
        low, high = sorted(readings, key=abs)
        raise InputError(f"{place}: {text!r} could be {low:g} or {high:g}; write {low:.4f} or {high:.0f}")
    if not readings or not math.isfinite(number := readings.pop()):
        raise InputError(f"{place}: {one_line(text, 40)!r} is not a number; write one such as 0.75")
    return number / 100 if typed.endswith("%") else number
