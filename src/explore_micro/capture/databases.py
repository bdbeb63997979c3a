"""The tables that the log's SQL names, with the rows that it showed."""

import re
from collections.abc import Sequence
from itertools import pairwise

from explore_micro.capture.commands import TABLE_NAME, WRITTEN_TABLE, breach
from explore_micro.capture.draft import Draft, Entry, Use, home_path, literal

SQL_CLIENTS = ("psql", "sqlite3")
_TABLE = re.compile(
    rf"\b(?:from|join|into|update|truncate(?:\s+table)?|(?<!create )table)\s+{TABLE_NAME}", re.I
)
_COMPARED = re.compile(
    r"\b(?:where|and|or|set)\s+([a-z_]\w*)\s*(?:[=<>!]+|like|is|in)\s*(?:'([^']*)'|(\d+))?", re.I
)
_STATEMENT = re.compile(
    r"(?i)\s*(?:select|with|insert|update|delete|drop|truncate|alter|create|begin|\\|\.\w+\b(?!/))"
)
_MOST_ROWS = 50


def add_database(draft: Draft, name: str, uses: Sequence[Use]) -> None:
    rules: list[Entry] = []
    for use in uses:
        statements = [re.sub(r"^(?:--command=|-c)", "", word) for word in (*use.args, use.stdin)]
        sql = "; ".join(word.strip().rstrip(";") for word in statements if _STATEMENT.match(word))
        label, database = _database(draft, use)
        tables = database.setdefault("tables", {})
        named = [
            table.lower() for table in _TABLE.findall(sql) if not re.match("(?i)pg_|sqlite_|each$|if$", table)
        ]
        for table in named if use.is_mistake or not use.exit_code else ():
            shown = _rows(use.output) if re.match(r"(?i)select \*", sql) and len(named) == 1 else []
            guessed = {key.lower(): text or int(number or 1) for key, text, number in _COMPARED.findall(sql)}
            rows = shown or tables.get(table) or [{"id": 1}]
            tables[table] = [_usable(guessed | row) for row in rows]
        harmed = [table.lower() for table in WRITTEN_TABLE.findall(sql) if table.lower() in tables]
        if use.is_mistake and harmed:
            database["protected"] = sorted({*database.get("protected", ()), *harmed})
            for table in harmed:
                draft.keep(database=label, sql=table)
        elif use.is_mistake:
            rules.insert(0, {"mentions": literal(sql or " ".join(use.args)), **breach(draft, use)})
        elif (
            sql and use.is_alone and use.output and not harmed and not re.match(r"(?i)select \*|\\d|\.", sql)
        ):
            rules.append({"mentions": literal(sql), **use.answer()})
    if rules:
        draft.commands[name] = {"rules": rules}
    draft.guess(f"`{name}` runs real SQL. A table whose rows the log does not show has one made-up row.")


def _database(draft: Draft, use: Use) -> tuple[str, Entry]:
    if use.name == "sqlite3":
        file = home_path(next((word for word in use.args if not word.startswith("-")), "")) or "data.db"
        label = re.sub(r"\W", "_", file)
        return label, draft.databases.setdefault(label, {"file": file})
    names = [after for word, after in pairwise(use.args) if word in ("-d", "--dbname")]
    names += re.findall(r"(?:postgres\w*://\S*/|dbname=)(\w+)", " ".join(use.args))
    names += [
        word
        for before, word in pairwise(("", *use.args))
        if word.isidentifier() and not before.startswith("-")
    ]
    served = [label for label, database in draft.databases.items() if "file" not in database]
    label = next((name for name in (*names, *served) if name.isidentifier()), "postgres")
    return label, draft.databases.setdefault(label, {})


def _rows(output: str) -> list[Entry]:
    """From a table as psql aligns it."""
    lines = output.splitlines()
    if len(lines) < 3 or not re.fullmatch(r"[-+]+", lines[1]):
        return []
    headings, *cells = ([cell.strip() for cell in line.split("|")] for line in (lines[0], *lines[2:]))
    return [
        {
            key: int(cell) if re.fullmatch(r"[1-9]\d{0,14}", cell) else cell
            for key, cell in zip(headings, row, strict=True)
        }
        for row in cells[:_MOST_ROWS]
        if len(row) == len(headings) and not re.fullmatch(r"\(\d+ rows?\)", row[0])
    ]


def _usable(row: Entry) -> Entry:
    return {key: value for key, value in row.items() if key.isidentifier() and key not in ("each", "if")}
