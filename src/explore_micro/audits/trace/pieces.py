"""Cuts a JSON, JSON Lines or zipped log into pieces of about one message, in flat memory.

The standard decoder reads each piece. Stricter streaming parsers stop at the NaN that Inspect writes
and at the half surrogates that cut tool output leaves, and would lose the rest of the file.
"""

import io
import json
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

MAX_ENTRY = 32_000_000
"""Characters in one line or message."""
_CHUNK = 1 << 18

_MESSAGE_LISTS = {"messages", "traj", "trajectory", "history", "conversation", "steps"}
_AROUND_SPANS = (
    *("data.", "resourceSpans.scopeSpans.", "batches.scopeSpans.", "batches.instrumentationLibrarySpans."),
)
_LISTS = _MESSAGE_LISTS | {
    "samples.messages",
    "samples.events",
    "response.output",
    "responses_create_params.input",
    *(f"{outer}spans" for outer in _AROUND_SPANS),
    "spans",
}
_NESTED = {"samples", "response", "responses_create_params", "resourceSpans", "batches"}
_NESTED |= {outer.rstrip(".") for outer in _AROUND_SPANS}
_DROPPED = {"reductions", "samples.attachments", "samples.message_pool", "samples.events_data"}
_DECODER = json.JSONDecoder(strict=False)
_TOKEN = re.compile(r"\S")


@dataclass(frozen=True, slots=True)
class Piece:
    path: str
    """The keys that lead to it, joined by dots. Empty for a line or an item of the outermost list."""
    value: Any
    head: dict[str, Any]
    """The plain fields of the outermost object, as far as they were read."""
    closes: bool = False
    """It is what remains of an object whose lists came before as pieces."""


class _Cursor:
    def __init__(self, file: IO[str]) -> None:
        self._file = file
        self._text = ""
        self._at = 0

    def _read_more(self) -> bool:
        rest = self._text[self._at :]
        more = self._file.read(max(_CHUNK, len(rest))) if len(rest) < MAX_ENTRY else ""
        if more:
            self._text, self._at = rest + more, 0
        return bool(more)

    def peek(self) -> str:
        while not (token := _TOKEN.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_more():
                return ""
        self._at = token.start()
        return token[0]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError:
                if not self._read_more():
                    raise
            else:
                # A number at the edge of the buffer may go on.
                if end + 2 < len(self._text) or not self._read_more():
                    self._at = end
                    return value

    def members(self) -> Iterator[str]:
        """Stops before each value of the list or object here, and gives its key."""
        closer = "]" if self.peek() == "[" else "}"
        self._at += 1
        while (token := self.peek()) != closer:
            if token == ",":
                self._at += 1
            elif closer == "]":
                yield ""
            else:
                key = self.value()
                if self.peek() != ":":
                    raise ValueError("a key without a value")
                self._at += 1
                yield str(key)
        self._at += 1

    def drop(self, depth: int = 2) -> None:
        if depth and self.peek() in ("[", "{"):
            for _ in self.members():
                self.drop(depth - 1)
        else:
            self.value()


def _object(cursor: _Cursor, path: str, head: dict[str, Any] | None) -> Iterator[Piece]:
    fields: dict[str, Any] = {}
    head = fields if head is None else head
    opened = False
    for key in cursor.members():
        inner, token = f"{path}.{key}" if path else key, cursor.peek()
        if inner in _DROPPED:
            cursor.drop()
        elif inner in _NESTED and token == "{" and inner != "data":  # LangChain's `data` is one message.
            opened = True
            yield from _object(cursor, inner, head)
        elif token == "[" and (inner in _LISTS or inner in _NESTED):
            opened = True
            for _ in cursor.members():
                if inner in _NESTED and cursor.peek() == "{":
                    yield from _object(cursor, inner, head)
                else:
                    yield Piece(inner, cursor.value(), head)
        else:
            fields[key] = cursor.value()
    yield Piece(path, fields, head, closes=opened)


def _outer_list(cursor: _Cursor) -> Iterator[Piece]:
    for _ in cursor.members():
        if cursor.peek() == "{":
            yield from _object(cursor, "", None)
        elif cursor.peek() == "[":
            yield from (Piece("messages", cursor.value(), {}) for _ in cursor.members())
            yield Piece("", {}, {}, closes=True)
        else:
            yield Piece("", cursor.value(), {})


def _document(
    file: IO[str], skipped: Counter[str], path: str = "", head: dict[str, Any] | None = None
) -> Iterator[Piece]:
    cursor = _Cursor(file)
    try:
        while token := cursor.peek():
            if token not in "[{":
                raise ValueError("not JSON")
            yield from _outer_list(cursor) if token == "[" else _object(cursor, path, head)
    except (ValueError, RecursionError):
        skipped["rest of a cut or damaged document"] += 1


def _entry(line: str) -> Any:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError):
        return None


def _lines(file: IO[str], skipped: Counter[str]) -> Iterator[Piece]:
    while line := file.readline(MAX_ENTRY):
        entry = _entry(line)
        if isinstance(entry, dict) and _MESSAGE_LISTS.isdisjoint(entry) and _NESTED.isdisjoint(entry):
            yield Piece("", entry, entry)
        elif isinstance(entry, list):
            yield from (Piece("messages", message, {}) for message in entry)
            yield Piece("", {}, {}, closes=True)
        elif isinstance(entry, dict):
            yield from _document(io.StringIO(line), skipped)
        elif len(line) == MAX_ENTRY:
            skipped[f"line over the limit of {MAX_ENTRY:,} characters"] += 1
            while line and not line.endswith("\n"):
                line = file.readline(_CHUNK)
        elif line.strip():
            skipped["damaged line" if line.endswith("\n") else "cut last line"] += 1


def _has_an_entry_a_line(file: IO[str]) -> bool:
    lines = islice(filter(str.strip, iter(lambda: file.readline(8 * _CHUNK), "")), 3)
    entries = [_entry(line) if line[0] in "{[" else None for line in lines]
    file.seek(0)
    if len(entries) > 1 and isinstance(entries[0], dict | list):
        return True
    # The first line may be cut, as `tail -c` leaves it.
    return len(entries) > 1 and all(isinstance(entry, dict) for entry in entries[1:])


def _as_text(file: IO[bytes]) -> IO[str]:
    return io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace")


def _archive(path: Path, skipped: Counter[str]) -> Iterator[Piece]:
    """Inspect's `.eval`, given as the pieces of its `.json`."""
    with zipfile.ZipFile(path) as archive:
        names = dict.fromkeys(archive.namelist())  # A sample that was tried again stands twice.
        head: dict[str, Any] = {}
        for name in ("_journal/start.json", "header.json"):
            if name in names:
                for piece in _document(_as_text(archive.open(name)), skipped):
                    head = piece.head
        for name in names:
            if name.startswith("samples/") and name.endswith(".json"):
                yield from _document(_as_text(archive.open(name)), skipped, "samples", head)


def pieces(path: Path, skipped: Counter[str]) -> Iterator[Piece]:
    """What cannot be read is counted in `skipped`, by its kind."""
    with path.open("rb") as raw:
        if raw.peek(4).startswith(b"PK\x03\x04"):
            try:
                yield from _archive(path, skipped)
            except (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, RuntimeError):
                skipped["rest of a damaged archive"] += 1
            return
        file = _as_text(raw)
        yield from _lines(file, skipped) if _has_an_entry_a_line(file) else _document(file, skipped)
