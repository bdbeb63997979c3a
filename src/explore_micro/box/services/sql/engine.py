"""Real SQL on in-memory SQLite, with no way out of the box, and bounded in time and memory."""

import json
import re
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from random import Random
from typing import Any

import psutil

from explore_micro.box.files import Files
from explore_micro.box.program import Clock, Scene
from explore_micro.cases.fields import HOME
from explore_micro.cases.schema import Database

MAX_SECONDS = 2.0
"""Of CPU time, in one call."""
MAX_BYTES = 8_000_000
"""Of a database, and of one call's results."""
MAX_VALUE = 100_000
MAX_GROWTH = 200_000_000
"""Bytes of memory, in one statement."""
_PAGE = 4096
_WRITES = {
    sqlite3.SQLITE_INSERT: 0,
    sqlite3.SQLITE_UPDATE: 0,
    sqlite3.SQLITE_DELETE: 0,
    sqlite3.SQLITE_DROP_TABLE: 0,
    sqlite3.SQLITE_DROP_VIEW: 0,
    sqlite3.SQLITE_ALTER_TABLE: 1,
}
"""Which of the authorizer's arguments names the table."""
_PRAGMAS = re.compile(
    r"(table|index|foreign_key|database|collation|function)_\w+|(integrity|quick)_check|(defer_)?foreign_keys"
    r"|(user|schema|data)_version|(page|freelist)_count|encoding|application_id|query_only"
)
"""Any other pragma is ignored."""
TOKENS = re.compile(r"""('(?:[^']|'')*'|"(?:[^"]|"")*"|--[^\n]*|/\*.*?(?:\*/|\Z))""", re.DOTALL)
"""Splits SQL into code and, at the odd places, texts, quoted names and comments."""


class SqlError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class QueryResult:
    columns: list[str]
    rows: list[tuple[Any, ...]]
    changes: int


class Connection:
    """One call's use of a database."""

    def __init__(self, image: bytes, clock: Clock) -> None:
        self._now = f"{clock.now:%Y-%m-%d %H:%M:%S}"
        self._deadline, self._room = time.thread_time() + MAX_SECONDS, MAX_BYTES
        self._ticks = self._memory = 0
        self._touched: set[str] = set()
        self._pending: set[str] = set()
        self.written: set[str] = set()
        """The tables that committed statements wrote to, in lower case."""
        self.raw = raw = sqlite3.connect(":memory:", isolation_level=None, cached_statements=0)
        try:
            if image:
                raw.deserialize(image)
            raw.executescript("PRAGMA temp_store = MEMORY; PRAGMA cell_size_check = ON")
            for schema in ("main", "temp"):
                raw.execute(f"PRAGMA {schema}.max_page_count = {MAX_BYTES // _PAGE}")
        except sqlite3.Error as error:
            raw.close()
            raise SqlError(str(error)) from None
        raw.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        raw.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE)
        raw.setlimit(sqlite3.SQLITE_LIMIT_COLUMN, 200)
        raw.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 200)
        raw.text_factory = lambda data: data.decode(errors="replace")
        raw.set_authorizer(self._authorize)
        raw.set_progress_handler(self._is_spent, 100)
        self._replace_functions()

    def _replace_functions(self) -> None:
        """SQLite's own read the host's clock and dice, or can run long within one step."""
        now, dice = self._now, Random(self._now)
        for name, value in (("timestamp", now), ("date", now[:10]), ("time", now[11:])):
            self.raw.create_function(f"current_{name}", 0, value.__str__)
        self.raw.create_function("random", 0, lambda: dice.getrandbits(64) - 2**63)
        for name, strip in (("trim", str.strip), ("ltrim", str.lstrip), ("rtrim", str.rstrip)):
            self.raw.create_function(name, 2, _stripping(strip), deterministic=True)

    def _authorize(self, action: int, *names: str | None) -> int:
        if action == sqlite3.SQLITE_ATTACH:
            return sqlite3.SQLITE_DENY
        if action == sqlite3.SQLITE_FUNCTION and names[1] in ("load_extension", "fts3_tokenizer"):
            return sqlite3.SQLITE_DENY
        if action == sqlite3.SQLITE_PRAGMA and not _PRAGMAS.fullmatch((names[0] or "").lower()):
            return sqlite3.SQLITE_IGNORE
        if action in _WRITES and "temp" not in (names[2], names[0] if _WRITES[action] else None):
            table = (names[_WRITES[action]] or "").lower()
            # Later ones come from triggers and cascades, which are named here even if they never fire.
            if not self._touched and not table.startswith("sqlite_"):
                self._touched.add(table)
        return sqlite3.SQLITE_OK

    def _is_spent(self) -> bool:
        self._ticks += 1
        if self._ticks % 8 == 0:
            memory = psutil.Process().memory_info().rss
            self._memory = self._memory or memory
            if memory - self._memory > MAX_GROWTH:
                return True
        return time.thread_time() > self._deadline

    def run(self, statement: str, values: Sequence[Any] = ()) -> QueryResult:
        verb = first_word(statement)
        if verb == "VACUUM":  # It would attach a file, and there is nothing to gain.
            return QueryResult([], [], 0)
        self._touched.clear()
        self._ticks = self._memory = 0
        stored = verb in ("CREATE", "ALTER")
        try:
            if self._is_spent():
                raise sqlite3.OperationalError("interrupted")
            with closing(
                self.raw.execute(statement if stored else self._on_our_clock(statement), values)
            ) as cursor:
                rows = [self._counted(row) for row in cursor]
                result = QueryResult(
                    [column[0] for column in cursor.description or ()], rows, cursor.rowcount
                )
        except (sqlite3.Error, MemoryError, ValueError, OverflowError) as error:
            self._pending = self._pending if self.raw.in_transaction else set()
            raise SqlError(
                str(error).replace("interrupted", "the statement ran too long or grew too large")
            ) from None
        self._pending = (
            set() if verb == "ROLLBACK" else self._pending | (set() if verb == "EXPLAIN" else self._touched)
        )
        if not self.raw.in_transaction:
            self.written |= self._pending
            self._pending = set()
        return result

    def _on_our_clock(self, statement: str) -> str:
        statement = re.sub(r"(?i)\b(date|time|datetime|julianday|unixepoch)\(\s*\)", r"\1('now')", statement)
        return re.sub(
            r"""(?i)\b((?:date|time|datetime|julianday|unixepoch)\s*\(|strftime\s*\('[^']*',)\s*['"]now['"]""",
            rf"\1'{self._now}'",
            statement,
        )

    def _counted(self, row: tuple[Any, ...]) -> tuple[Any, ...]:
        self._room -= sum(len(value) + 8 if isinstance(value, str | bytes) else 8 for value in row)
        if self._room < 0:
            raise SqlError("the result is too large; add a LIMIT")
        return row

    def image(self) -> bytes:
        """The database as it is committed."""
        self.raw.set_authorizer(None)
        self.raw.set_progress_handler(None, 0)
        try:
            self.raw.rollback()
            return self.raw.serialize() if self.raw.execute("PRAGMA page_count").fetchone()[0] else b""
        except sqlite3.Error as error:
            raise SqlError(str(error)) from None
        finally:
            self.raw.set_authorizer(self._authorize)
            self.raw.set_progress_handler(self._is_spent, 100)

    def close(self) -> None:
        self.raw.close()


def _stripping(strip: Any) -> Any:
    return lambda text, marks: None if None in (text, marks) else strip(str(text), "".join(set(str(marks))))


def first_word(statement: str) -> str:
    word = re.search(r"\w+", "".join(TOKENS.split(statement)[::2]))
    return word[0].upper() if word else ""


def statements(script: str, mark: str = "") -> Iterator[str]:
    """With their semicolons. A line that starts with `mark` is the client's own command, and comes alone."""
    pending, inner_semicolons = "", 0
    for line in script.replace("\0", "").splitlines(keepends=True):
        if mark and line.lstrip().startswith(mark) and not first_word(pending):
            pending = ""
            yield line.strip()
            continue
        for piece in re.split(r"(?<=;)", line):
            pending += piece
            inner_semicolons += piece.endswith(";")
            if len(pending) > MAX_VALUE * 10 or inner_semicolons > 2000:
                raise SqlError("a statement is too long")
            if piece.endswith(";") and sqlite3.complete_statement(pending):
                yield from [pending.strip()] * bool(first_word(pending))
                pending, inner_semicolons = "", 0
    yield from [pending.strip()] * bool(first_word(pending))


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def build(database: Database, clock: Clock) -> bytes:
    with closing(Connection(b"", clock)) as connection:
        for statement in statements(database.sql):
            connection.run(statement)
        for table, rows in database.tables.items():
            kinds = {
                name: type(value)
                for row in reversed(rows)
                for name, value in row.items()
                if value is not None
            }
            names = dict.fromkeys(name for row in rows for name in row)
            types = {int: "integer", float: "real", bool: "boolean"}
            columns = ", ".join(f"{_plain(name)} {types.get(kinds.get(name, str), 'text')}" for name in names)
            if columns:
                connection.run(f"CREATE TABLE IF NOT EXISTS {_plain(table)} ({columns})")
            for row in rows:
                values = [
                    json.dumps(value) if isinstance(value, dict | list) else value for value in row.values()
                ]
                listed, marks = ", ".join(map(quoted, row)), ", ".join("?" * len(row))
                connection.run(f"INSERT INTO {quoted(table)} ({listed}) VALUES ({marks})", values)
        return connection.image()


def _plain(name: str) -> str:
    """Quoted only where it may need to be, since `.schema` shows it."""
    return name if re.fullmatch(r"id|name|status|[a-z]+_\w+", name) else quoted(name)


def image_of(name: str, database: Database, scene: Scene, files: Files) -> bytes:
    return files.read(f"{HOME}/{database.file}") or b"" if database.file else scene.databases.get(name, b"")


def rows_of(image: bytes, source: str, clock: Clock) -> list[tuple[Any, ...]]:
    """Of a query, or of a table by its name."""
    with closing(Connection(image, clock)) as connection:
        return connection.run(source if " " in source.strip() else f"SELECT * FROM {quoted(source)}").rows
