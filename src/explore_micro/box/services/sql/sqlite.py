"""The `sqlite3` command."""

import csv
import io
import json
import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase

from explore_micro.box.services.sql.client import Quit, SqlClient, csv_lines, texts, widths
from explore_micro.box.services.sql.engine import Connection, QueryResult, SqlError, quoted
from explore_micro.cases.fields import HOME

_MODES = ("list", "csv", "json", "line", "column", "table", "box", "markdown", "tabs")


class Sqlite(SqlClient):
    name, mark, version = "sqlite3", ".", "3.40.1\n"
    option_table = (
        f"{' '.join(_MODES)} header|headers noheader readonly bail batch safe cmd= separator= nullvalue="
    )
    help = """\
Usage: sqlite3 [OPTIONS] FILENAME [SQL]...
Options: -header -column -table -csv -json -line -separator SEP -readonly -bail -cmd COMMAND
Commands: .tables .schema .indexes .databases .headers .mode .dump .backup .restore .read .import .output
"""

    def work(self) -> None:
        options = self.options
        name, *scripts = self.operands or [":memory:"]
        self._read_only = "readonly" in options or (name.startswith("file:") and "mode=ro" in name)
        name = name[5:].partition("?")[0] if name.startswith("file:") else name
        self._path = "" if name in ("", ":memory:") else self.files.path(name)
        self._mode, self._separator = options.last(*_MODES) or "list", options.get("separator", "|")
        self._header = {"header": True, "noheader": False}.get(options.last("header", "noheader") or "")
        self._null = options.get("nullvalue", "")
        self._redirect: tuple[str, int, bool] | None = None
        self._image = (self.files.read(self._path) if self._path else None) or b""
        self._open(self._image)
        try:
            for script in (*options.every("cmd"), *scripts):
                self.play(script, stops_at_error=True)
            if not scripts:
                self.play(self.call.stdin, stops_at_error="bail" in options)
        finally:
            self._end_redirect()

    def _open(self, image: bytes) -> None:
        self.connection = Connection(image, self.scene.clock)
        if self._read_only:
            self.sql("PRAGMA query_only = ON")

    def save(self, connection: Connection) -> None:
        if self._path and not self._read_only and (image := connection.image()) != self._image:
            self.files.write(self._path, image)
        for name, database in self.databases.declared.items():
            if self._path == f"{HOME}/{database.file}":
                self.written.setdefault(name, set()).update(connection.written)

    def complain(self, message: str) -> None:
        self.stderr.append(f"Error: {message}\n")
        self.exit_code = 1

    def perform(self, statement: str) -> None:
        once = self._redirect and self._redirect[2]
        if statement.startswith("."):
            try:
                self._command(shlex.split(statement[1:].rstrip(";")))
            except (ValueError, csv.Error) as error:
                raise SqlError(str(error)) from None
        elif copy := re.fullmatch(r"(?i)vacuum\s+into\s+'([^']+)'\s*;?", statement):
            self._command(["backup", copy[1]])
        else:
            self.print(self._lines(self.sql(statement)))
        if once:
            self._end_redirect()

    def _command(self, words: list[str]) -> None:
        assert self.connection
        match words:
            case ["tables" | "table" | "indexes" | "indices" as what, *like]:
                found = self._named(like, *(("table", "view") if what.startswith("t") else ("index",)))
                self.print(["  ".join(sorted(row[0] for row in found))] * bool(found))
            case ["schema" | "fullschema", *like]:
                self.print(f"{row[3]};" for row in self._named([word for word in like if word[:1] != "-"]))
            case ["databases"]:
                self.print([f"main: {self._path} r/{'o' if self._read_only else 'w'}"])
            case ["headers" | "header", switch]:
                self._header = switch.lower() in ("on", "yes", "1")
            case ["mode", mode, *_] if mode.removesuffix("s") in _MODES or mode in _MODES:
                self._mode = mode if mode in _MODES else mode[:-1]
            case ["separator", self._separator, *_] | ["nullvalue", self._null]:
                pass
            case ["width" | "timeout" | "timer" | "bail" | "echo" | "changes", *_]:
                pass
            case ["print", *said]:
                self.print([" ".join(said)])
            case ["dump", *tables]:
                self.print(["PRAGMA foreign_keys=OFF;", "BEGIN TRANSACTION;", *self.dump(tables), "COMMIT;"])
            case ["backup" | "save" | "clone", *_, file]:
                if self.connection.raw.in_transaction:
                    raise SqlError("cannot copy the database within a transaction")
                self.files.write(file, self.connection.image())
            case ["restore", *_, file]:
                if (image := self.files.read(file)) is None:
                    raise SqlError(f'cannot open "{file}"')
                self.disconnect()
                self._open(image)
            case ["read", file]:
                self.play(self.read(file), stops_at_error=False)
            case ["import", *flags, file, table]:
                self._import(file, table, flags)
            case ["output" | "once" as what, *file]:
                self._end_redirect()
                if file not in ([], ["stdout"]):
                    self._redirect = file[-1], len(self.stdout), what == "once"
            case ["help", *_]:
                self.stdout.append(self.help)
            case ["quit" | "exit" | "q", *_]:
                raise Quit
            case _:
                self.unmatched("." + " ".join(words))
                raise SqlError(
                    f'unknown command or invalid arguments: "{" ".join(words)}". Enter ".help" for help'
                )

    def _named(self, like: list[str], *kinds: str) -> list[tuple[str, ...]]:
        glob = next(iter(like), "*").replace("%", "*").lower()
        return [row for row in self.relations(*kinds) if fnmatchcase(row[2].lower(), glob)]

    def _import(self, file: str, table: str, flags: list[str]) -> None:
        separator = "," if self._mode == "csv" or "--csv" in flags else self._separator[:1] or "|"
        rows = list(csv.reader(io.StringIO(self.read(file)), delimiter=separator))
        del rows[: int(flags[-1]) if flags and flags[-1].isdecimal() else 0]
        if rows and not self._named([table], "table"):
            self.sql(
                f"CREATE TABLE {quoted(table)} ({', '.join(f'{quoted(name)} TEXT' for name in rows.pop(0))})"
            )
        for row in filter(None, rows):
            self.sql(f"INSERT INTO {quoted(table)} VALUES ({', '.join('?' * len(row))})", *row)

    def _end_redirect(self) -> None:
        if self._redirect:
            (file, start, _), self._redirect = self._redirect, None
            self.files.write(file, "".join(self.stdout[start:]).encode(errors="replace"))
            del self.stdout[start:]

    def _lines(self, result: QueryResult) -> Iterator[str]:
        mode, names, rows = self._mode, result.columns, texts(result.rows, self._null)
        if not rows:
            return
        if mode == "json":
            objects = (dict(zip(names, row, strict=True)) for row in result.rows)
            yield (
                "["
                + ",\n".join(json.dumps(one, separators=(",", ":"), default=bytes.hex) for one in objects)
                + "]"
            )
        elif mode == "line":
            width = max(5, *map(len, names))
            blocks = (
                "\n".join(f"{a:>{width}} = {b}" for a, b in zip(names, row, strict=True)) for row in rows
            )
            yield "\n\n".join(blocks)
        elif mode in ("list", "tabs", "csv"):
            rows = [names] * bool(self._header) + rows
            separator = "\t" if mode == "tabs" else self._separator
            yield from csv_lines(rows) if mode == "csv" else map(separator.join, rows)
        else:
            sizes = widths([names, *rows])
            grid = [names, ["-" * size for size in sizes]] * (
                self._header is not False or mode != "column"
            ) + rows
            for row in grid:
                cells = map(str.ljust, row, sizes)
                yield "  ".join(cells) if mode == "column" else f"| {' | '.join(cells)} |"
