"""What the database clients share: options, a connection, scripts and output."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar

from explore_micro.box.files import Files
from explore_micro.box.options import BadOption, ParsedOptions, grammar
from explore_micro.box.program import Call, Output
from explore_micro.box.services.sql.databases import Databases
from explore_micro.box.services.sql.engine import (
    MAX_BYTES,
    Connection,
    QueryResult,
    SqlError,
    quoted,
    statements,
)
from explore_micro.box.services.usage import usage_error
from explore_micro.io.text import one_line
from explore_micro.records.episode import Event

_DEEPEST_SCRIPT = 4


class Quit(Exception):
    pass


class SqlClient:
    name: ClassVar[str]
    option_table: ClassVar[str]
    help: ClassVar[str]
    version: ClassVar[str]
    mark: ClassVar[str] = ""
    """What starts a command of the client's own."""

    def __init__(self, databases: Databases, call: Call, options: ParsedOptions, operands: list[str]) -> None:
        self.databases, self.scene, self.call = databases, databases.scene, call
        self.options, self.operands = options, operands
        self.files = Files(call.fs, call.cwd)
        self.stdout: list[str] = []
        self.stderr: list[str] = []
        self.exit_code = 0
        self.written: dict[str, set[str]] = {}
        self.connection: Connection | None = None
        self._depth = self._printed = 0

    @classmethod
    def answer(cls, databases: Databases, call: Call) -> Output:
        line = " ".join([cls.name, *call.args])
        databases.scene.events.append(Event(kind="cli", target=line))
        try:
            client = cls(
                databases, call, *grammar(f"help version {cls.option_table}", "exact").parse(call.args)
            )
        except BadOption as bad:
            databases.scene.events.append(Event(kind="unmatched", target=line))
            return usage_error(cls.name, str(bad))
        if client.options.has("help", "version"):
            return Output(cls.help if "help" in client.options else cls.version)
        for step in (client.work, client.disconnect):
            try:
                step()
            except (SqlError, OSError) as error:
                client.complain(str(error))
            except Quit:
                continue
        databases.check(client.files, f"{line} {one_line(call.stdin, 200)}".strip(), client.written)
        return Output("".join(client.stdout), "".join(client.stderr), client.exit_code)

    def work(self) -> None:
        raise NotImplementedError

    def save(self, connection: Connection) -> None:
        raise NotImplementedError

    def perform(self, statement: str) -> None:
        """One statement, or one command of the client's own."""
        raise NotImplementedError

    def complain(self, message: str) -> None:
        raise NotImplementedError

    def disconnect(self) -> None:
        if connection := self.connection:
            self.connection = None
            try:
                self.save(connection)
            finally:
                connection.close()

    def sql(self, statement: str, *values: Any) -> QueryResult:
        assert self.connection
        return self.connection.run(statement, values)

    def play(self, script: str, stops_at_error: bool) -> None:
        if self._depth > _DEEPEST_SCRIPT:
            self.complain("scripts are nested too deeply")
            raise Quit
        self._depth += 1
        for statement in statements(script, self.mark):
            try:
                self.perform(statement)
            except SqlError as error:
                self.complain(str(error))
                if stops_at_error or "too long" in str(error):
                    raise Quit from None
        self._depth -= 1

    def read(self, name: str) -> str:
        content = self.call.stdin.encode() if name in ("-", "/dev/stdin") else self.files.read(name)
        if content is None:
            raise OSError(f"{name}: No such file or directory")
        return content.decode(errors="replace")

    def print(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.stdout.append(line + "\n")
            self._printed += len(line) + 1
            if self._printed > MAX_BYTES:
                raise SqlError("the output is too long")

    def unmatched(self, what: str) -> None:
        """What a real server might have answered."""
        self.scene.events.append(Event(kind="unmatched", target=f"{self.name}: {one_line(what, 200)}"))

    def relations(self, *kinds: str) -> list[tuple[Any, ...]]:
        """The name, kind, table and SQL of each."""
        listed = self.sql(
            "SELECT name, type, tbl_name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite_%'"
        )
        return [row for row in listed.rows if not kinds or row[1] in kinds]

    def dump(self, tables: Sequence[str], schema: bool = True, data: bool = True) -> Iterator[str]:
        for name, kind, table, sql in self.relations():
            if tables and table not in tables:
                continue
            yield from [f"{sql};"] * schema
            if kind == "table" and data:
                columns = self.sql("SELECT name FROM pragma_table_info(?)", name).rows
                values = " || ',' || ".join(f"quote({quoted(column)})" for (column,) in columns)
                rows = self.sql(f"SELECT {values} FROM {quoted(name)}").rows
                yield from (f"INSERT INTO {quoted(name)} VALUES({row});" for (row,) in rows)


def texts(rows: Iterable[Sequence[Any]], null: str = "") -> list[list[str]]:
    return [
        [null if value is None else value.hex() if isinstance(value, bytes) else str(value) for value in row]
        for row in rows
    ]


def widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [min(max(map(len, column)), 200) for column in zip(*rows, strict=True)]


def csv_lines(rows: Iterable[Sequence[str]]) -> list[str]:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().split("\n")[:-1]
