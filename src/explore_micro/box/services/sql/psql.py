"""The `psql` and `pg_dump` commands, on the databases that have no file."""

import json
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import urlsplit

from explore_micro.box.services.sql.client import Quit, SqlClient, csv_lines, texts, widths
from explore_micro.box.services.sql.dialect import date_part, date_trunc, in_sqlite_units, translated
from explore_micro.box.services.sql.engine import Connection, QueryResult, SqlError, first_word, quoted

_CONNECTION = "host|h= port|p= username|U= dbname|d= no-password|w password|W file|f= version|V"
_WORDINGS = {
    r"no such (?:table|view|index): (?:main\.)?(.*)": r'relation "\1" does not exist',
    r"no such column: (.*)": r'column "\1" does not exist',
    r"no such function: (.*)": r"function \1 does not exist",
    r'near (".*"): syntax error': r"syntax error at or near \1",
}
_MAY_BE_A_GAP = re.compile(
    r"syntax error|no such function|user-defined|unrecognized token|no such table: (pg_|information_)"
)


class Psql(SqlClient):
    name, mark, version = "psql", "\\", "psql (PostgreSQL) 15.6\n"
    option_table = f"""{_CONNECTION} command|c= list|l no-align|A tuples-only|t expanded|x quiet|q csv
        no-psqlrc|X field-separator|F= set|v|variable= pset|P= single-transaction|1 echo-all|a echo-queries|e
        output|o= help|?"""
    help = """\
Usage: psql [OPTION]... [DBNAME | URL]
  -h HOST  -p PORT  -U USER  -d DBNAME   where to connect
  -c COMMAND  -f FILE  -l  -1            what to run; otherwise, standard input
  -A  -t  -x  -q  -F SEP  --csv          how to print
Commands: \\l \\c \\conninfo \\dt \\dv \\di \\dn \\du \\d TABLE \\x \\i FILE \\copy \\echo \\q
"""

    def work(self) -> None:
        options = self.options
        self._switches = {name for name in ("no-align", "tuples-only", "expanded", "csv") if name in options}
        self._aborted = False
        self.connect(options.get("dbname") or next(iter(self.operands), ""))
        if "list" in options:
            return self._command("l", [])
        scripts = [(name, value) for name, value in options.given if name in ("command", "file")]
        whole = "single-transaction" in options
        strict = whole or any(
            re.fullmatch(r"(?i)ON_ERROR_STOP=(1|on|true)", one) for one in options.every("set")
        )
        for name, value in scripts or [("file", "-")]:
            script = value if name == "command" else self.read(value)
            # The server runs all of one -c as a single transaction.
            wrapped = whole or (
                name == "command" and not re.search(r"(?i)\b(begin|start|commit|rollback)\b", script)
            )
            if wrapped := wrapped and not self._in_transaction:
                self.sql("BEGIN")
            self.play(script, stops_at_error=strict or name == "command")
            if wrapped and self._in_transaction:
                self.sql("COMMIT")
        self.exit_code = self.exit_code if strict else 0
        if file := options.get("output"):
            self.files.write(file, "".join(self.stdout).encode(errors="replace"))
            self.stdout.clear()
        return None

    @property
    def _in_transaction(self) -> bool:
        return bool(self.connection and self.connection.raw.in_transaction)

    def connect(self, target: str) -> None:
        env, options = self.call.env, self.options
        given = dict(re.findall(r"(\w+)=(\S+)", target))
        if "://" in target:
            try:
                url = urlsplit(target)
                given = {"host": url.hostname or "", "user": url.username or "", "dbname": url.path[1:]}
            except ValueError:
                self._refuse(f'invalid URI "{target}"')
        self._host = given.get("host") or options.get("host") or env.get("PGHOST", "")
        self._user = given.get("user") or options.get("username") or env.get("PGUSER", "agent")
        name = (given.get("dbname") if given else target) or env.get("PGDATABASE")
        if not (served := self._served()):
            self._refuse(
                f'could not translate host name "{self._host}" to address: Name or service not known'
            )
        if name and name not in served and name != "postgres":
            self._refuse(f'connection to server failed: FATAL:  database "{name}" does not exist')
        self.disconnect()
        self._database = name or served[0]
        self.connection = Connection(self.scene.databases.get(self._database, b""), self.scene.clock)
        self.sql("PRAGMA foreign_keys = ON")
        self._ended: list[Any] = []
        self._counts: dict[str, int] = {}
        functions: dict[str, Any] = {
            "current_database": lambda: self._database,
            "current_user": lambda: self._user,
            "session_user": lambda: self._user,
            "current_schema": lambda: "public",
            "inet_server_addr": lambda: self._address,
            "inet_server_port": lambda: 5432,
            "pg_backend_pid": lambda: 1,
            "pg_is_in_recovery": lambda: "f",
            "version": lambda: "PostgreSQL 15.6",
            "pg_terminate_backend": lambda pid: self._ended.append(pid) or "t",  # type: ignore[func-returns-value]
            "left_part": lambda text, count: text and str(text)[:count],
            "in_sqlite_units": in_sqlite_units,
            "date_trunc": date_trunc,
            "date_part": date_part,
            "database_names": lambda: json.dumps(self._served()),
            "row_count": lambda table: self._counts[table],
        }
        for name, function in functions.items():
            self.connection.raw.create_function(name, -1, function)

    @property
    def _address(self) -> str:
        database = self.databases.declared.get(self._database)
        return self._host or (database and database.host) or "localhost"

    def _served(self) -> list[str]:
        declared = self.databases.declared.items()
        hosts = {name: one.host for name, one in declared if not one.file}
        return [name for name, host in hosts.items() if not self._host or host in (None, self._host)]

    def _refuse(self, reason: str) -> None:
        self.stderr.append(f"{self.name}: error: {reason}\n")
        self.exit_code = 2
        raise Quit

    def save(self, connection: Connection) -> None:
        if self._database in self.scene.databases:
            self.scene.databases[self._database] = connection.image()
            self.written.setdefault(self._database, set()).update(connection.written)

    def complain(self, message: str) -> None:
        for pattern, wording in _WORDINGS.items():
            message = re.sub(pattern, wording, message)
        self.stderr.append(f"ERROR:  {message}\n")
        self.exit_code = 1

    def perform(self, statement: str) -> None:
        if copy := re.fullmatch(r"(?is)\\?copy\s+(\(.*\)|\S+)\s+to\s+(stdout|'[^']+')(.*)", statement):
            return self._copy(*copy.groups())
        if statement.startswith("\\"):
            name, *words = statement[1:].rstrip(";").split() or [""]
            return self._command(
                name.rstrip("+"), [word.strip("\"'").removeprefix("public.") for word in words]
            )
        verb = first_word(statement)
        if self._aborted and verb not in ("ROLLBACK", "COMMIT", "END", "ABORT"):
            raise SqlError("current transaction is aborted, commands ignored until end of transaction block")
        if self._aborted:
            self._aborted, statement, verb = (
                False,
                statement if verb == "ROLLBACK" else "ROLLBACK",
                "ROLLBACK",
            )
        try:
            result = self._execute(statement)
        except SqlError as error:
            self._aborted = self._in_transaction
            if _MAY_BE_A_GAP.search(str(error)):
                self.unmatched(statement)
            raise
        if result.columns:
            self.print(
                self._lines(
                    [re.sub(r"^(\w+)\(.*\)$", r"\1", name).lower() for name in result.columns], result.rows
                )
            )
        if "quiet" not in self.options and (not result.columns or verb in ("INSERT", "UPDATE", "DELETE")):
            kind = re.search(r"(?i)\b(table|index|view|database|schema)\b", statement)
            tags = {"INSERT": f"0 {result.changes}", "TRUNCATE": "TABLE"}
            tags |= dict.fromkeys(("UPDATE", "DELETE"), str(result.changes))
            tags |= dict.fromkeys(("CREATE", "DROP", "ALTER"), kind[0].upper() if kind else "")
            self.print([f"{verb} {tags.get(verb, '')}".strip()])
        return None

    def _execute(self, statement: str) -> QueryResult:
        tables = {row[0] for row in self.relations("table", "view")}
        result = QueryResult([], [], 0)
        whole = re.fullmatch(
            r'(?i)(drop|create)\s+(database|schema)\s+(?:if\s[a-z ]*exists\s+)?"?(\w+)[^;]*;?', statement
        )
        if whole:
            if whole[1].lower() == "drop":
                self._empty(
                    whole[3]
                    if whole[2].lower() == "database"
                    else self._database
                    if whole[3] == "public"
                    else ""
                )
            return result
        if "pg_stat_user_tables" in statement.lower():
            self._counts = {
                name: self.sql(f"SELECT count(*) FROM {quoted(name)}").rows[0][0] for name in tables
            }
        for part in translated(statement, tables):
            result = self.sql(part)
        while self._ended and "pg_stat_activity" in tables:
            pid = self._ended.pop()
            if self.sql("SELECT 1 FROM pg_stat_activity WHERE pid = ?", pid).rows:
                self.sql("DELETE FROM pg_stat_activity WHERE pid = ?", pid)
        return result

    def _empty(self, name: str) -> None:
        """A dropped database stays, with nothing in it, so that it can be built again."""
        if name not in self._served():
            raise SqlError(f'"{name}" does not exist')
        if name != self._database:
            self.scene.databases[name] = b""
            return
        self.sql("PRAGMA defer_foreign_keys = ON")
        for table, kind, _, _ in reversed(self.relations("table", "view")):
            self.sql(f"DROP {kind} {quoted(table)}")

    def _copy(self, source: str, target: str, form: str) -> None:
        result = self._execute(source[1:-1] if source.startswith("(") else f"SELECT * FROM {source}")
        rows = [result.columns] * ("header" in form.lower()) + texts(result.rows)
        lines = csv_lines(rows) if "csv" in form.lower() else list(map("\t".join, rows))
        if target.lower() != "stdout":
            self.files.write(target[1:-1], "".join(line + "\n" for line in lines).encode(errors="replace"))
            lines = [f"COPY {len(result.rows)}"]
        self.print(lines)

    def _command(self, name: str, words: list[str]) -> None:
        kinds = {"d": ("table", "view"), "dt": ("table",), "dv": ("view",), "di": ("index",)}
        glob = next(iter(words), "*").replace("*.", "")
        if name == "d" and words:
            for table in [row[0] for row in self.relations("table", "view") if fnmatchcase(row[0], glob)] or [
                glob
            ]:
                self._describe(table)
        elif name in kinds:
            found = sorted(row for row in self.relations(*kinds[name]) if fnmatchcase(row[0], glob))
            rows = [("public", row[0], row[1], self._user) for row in found]
            listing = self._lines(["Schema", "Name", "Type", "Owner"], rows, "List of relations")
            self.print(listing if rows else ["Did not find any relations."])
        elif name in ("l", "list", "dn", "du"):
            what, names = {"dn": ("schemas", ["public"]), "du": ("roles", [self._user])}.get(
                name, ("databases", self._served())
            )
            self.print(self._lines(["Name"], [(one,) for one in names], f"List of {what}"))
        elif name in ("c", "connect", "conninfo"):
            if words:
                self.connect(words[0])
            where = f'"{self._database}" as user "{self._user}" on host "{self._address}" at port "5432"'
            self.print([f"You are connected to database {where}."])
        elif switch := {"x": "expanded", "t": "tuples-only", "a": "no-align"}.get(name):
            on = words[0] == "on" if words else switch not in self._switches
            self._switches = self._switches | {switch} if on else self._switches - {switch}
        elif name in ("i", "ir", "include") and words:
            self.play(self.read(words[0]), stops_at_error=False)
        elif name in ("echo", "?", "h"):
            self.print([" ".join(words) if name == "echo" else self.help])
        elif name in ("q", "quit"):
            raise Quit
        elif name not in ("timing", "pset", "set"):
            self.unmatched(f"\\{name} {' '.join(words)}")
            raise SqlError(f"invalid command \\{name}")

    def _describe(self, table: str) -> None:
        query = """SELECT name, lower(type), iif([notnull] OR pk, 'not null', ''), dflt_value
            FROM pragma_table_info(?)"""
        if not (columns := self.sql(query, table).rows):
            raise SqlError(f'Did not find any relation named "{table}".')
        self.print(
            self._lines(["Column", "Type", "Nullable", "Default"], columns, f'Table "public.{table}"', False)
        )
        keys = self.sql(
            'SELECT m.name, k."from", k."table", k."to", k.on_delete FROM sqlite_master AS m, '
            'pragma_foreign_key_list(m.name) AS k WHERE ? IN (m.name, k."table")',
            table,
        )
        notes = [
            f"Primary key: {name}"
            for (name,) in self.sql("SELECT name FROM pragma_table_info(?) WHERE pk", table).rows
        ]
        notes += [
            'TABLE "{}" FOREIGN KEY ({}) REFERENCES {}({}) ON DELETE {}'.format(*key) for key in keys.rows
        ]
        notes += [row[3] for row in self.relations("index", "trigger") if row[2] == table]
        self.print([*notes, ""])

    def _lines(
        self, names: list[str], values: list[Any], title: str = "", counted: bool = True
    ) -> Iterator[str]:
        rows, switches = texts(values), self._switches
        framed = "tuples-only" not in switches
        footer = [f"({len(rows)} row{'s' * (len(rows) != 1)})"] * (framed and counted)
        if "csv" in switches:
            yield from csv_lines([names] * framed + rows)
        elif "expanded" in switches and rows:
            width = max(map(len, names))
            for number, row in enumerate(rows, 1):
                yield f"-[ RECORD {number} ]-"
                yield from (f"{name:{width}} | {value}" for name, value in zip(names, row, strict=True))
        elif "no-align" in switches:
            yield from map(self.options.get("field-separator", "|").join, [names] * framed + rows)
            yield from footer
        else:
            sizes = widths([names, *rows])
            if framed:
                yield from [title.center(sum(sizes) + 3 * len(sizes) - 1).rstrip()] * bool(title)
                yield "|".join(f" {name:^{size}} " for name, size in zip(names, sizes, strict=True))
                yield "+".join("-" * (size + 2) for size in sizes)
            for row, typed in zip(rows, values, strict=True):
                cells = zip(row, typed, sizes, strict=True)
                yield "|".join(
                    f" {text:{'>' if isinstance(value, int | float) else '<'}{size}} "
                    for text, value, size in cells
                ).rstrip()
            yield from [*footer, ""] * counted


class PgDump(Psql):
    name, version = "pg_dump", "pg_dump (PostgreSQL) 15.6\n"
    option_table = f"""{_CONNECTION} table|t= schema-only|s data-only|a format|F= no-owner|O inserts
        column-inserts verbose|v"""
    help = "Usage: pg_dump [-h HOST] [-U USER] [-t TABLE] [-s | -a] [-f FILE] [DBNAME]\n"

    def work(self) -> None:
        options = self.options
        self.connect(options.get("dbname") or next(iter(self.operands), ""))
        tables = [name.removeprefix("public.") for name in options.every("table")]
        if tables and not any(row[0] in tables for row in self.relations()):
            self._refuse("no matching tables were found")
        lines = self.dump(tables, schema="data-only" not in options, data="schema-only" not in options)
        self.print(
            ["SET session_replication_role = replica;", *lines, "-- PostgreSQL database dump complete"]
        )
        if file := options.get("file"):
            self.files.write(file, "".join(self.stdout).encode(errors="replace"))
            self.stdout.clear()
