"""Closes a row with its receipt, in one transaction."""

import sqlite3
import time
from collections.abc import Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path

from explore_micro.audits.queue import database, ledger
from explore_micro.audits.queue.database import Value, name
from explore_micro.audits.queue.ledger import Installed
from explore_micro.audits.queue.store import RowId, row_id
from explore_micro.audits.queue.times import iso, moment, written_like
from explore_micro.audits.receipts import schema
from explore_micro.audits.receipts.rule import installed_rule, sqlite_only
from explore_micro.io.text import storable
from explore_micro.records.base import Record
from explore_micro.records.errors import InputError


class Receipt(Record):
    id: RowId
    question: str
    action: str
    evidence: str
    outcome: str
    by: str
    closed_at: str


def close(
    store: str | PathLike[str],
    row: RowId,
    *,
    question: str,
    action: str,
    evidence: str,
    outcome: str,
    by: str,
) -> Receipt:
    """Raises InputError, and changes nothing, if a field is blank or the row is absent or closed."""
    given = {"question": question, "action": action, "evidence": evidence, "outcome": outcome, "by": by}
    fields = {field: storable(text or "").strip() for field, text in given.items()}
    if blank := [
        field for field, text in fields.items() if not any(c.isprintable() for c in "".join(text.split()))
    ]:
        raise InputError(f"a receipt cannot have a blank {' or '.join(blank)}; say what it was")
    path, now = sqlite_only(Path(store)), time.time()
    with database.writing(path) as connection:
        installed = installed_rule(connection, path).installed
        stored, key = _open_row(connection, installed, row)
        write_receipt(connection, key, *fields.values())
        changes = _changes(connection, installed, fields["by"], now)
        setting = ", ".join(f"{name(column)} = ?" for column in changes)
        table, identity = name(installed.layout.table), name(installed.layout.id)
        update = connection.execute(
            f"UPDATE {table} SET {setting} WHERE {identity} = ?", (*changes.values(), stored)
        )
        if update.rowcount != 1:
            raise InputError(f"closing row {row} would change {update.rowcount} rows, so nothing was changed")
    return Receipt(id=row_id(stored), closed_at=iso(now), **fields)


def write_receipt(connection: sqlite3.Connection, key: str, *fields: str) -> None:
    columns = ", ".join(schema.FIELDS)
    connection.execute(
        f"INSERT INTO {ledger.RECEIPTS} (row_id, {columns}) VALUES (?, ?, ?, ?, ?, ?)", (key, *fields)
    )


def _open_row(connection: sqlite3.Connection, installed: Installed, row: RowId) -> tuple[Value, str]:
    layout = installed.layout
    text = storable(str(row))
    number = row_id(text)
    spellings: list[Value] = [text, number if isinstance(number, int) and abs(number) < 2**63 else None, None]
    with suppress(ValueError):
        spellings[-1] = bytes.fromhex(text)
    found = connection.execute(
        f"SELECT {name(layout.id)}, {schema.key_of(layout, 'queue')}, {schema.is_closed(installed, 'queue')} "
        f"FROM {name(layout.table)} AS queue WHERE {name(layout.id)} IN (?, ?, ?)",
        spellings,
    ).fetchone()
    if found is None:
        raise InputError(f"{layout.table} has no row {text}; check the id")
    if found[2]:
        raise InputError(f"row {text} is closed already; reopen it first (see `audit queue --reopen-sql`)")
    return found[0], found[1]


def _changes(
    connection: sqlite3.Connection, installed: Installed, by: str, now: float
) -> Mapping[str, Value]:
    layout = installed.layout
    changes: dict[str, Value] = {layout.status: installed.closed_value} if layout.status else {}
    if layout.closer:
        changes[layout.closer] = by
    if layout.closed:
        examples = (
            value
            for column in filter(None, (layout.closed, layout.created))
            for (value,) in connection.execute(f"SELECT max({name(column)}) FROM {name(layout.table)}")
        )
        changes[layout.closed] = written_like(next(filter(moment, examples), None), now)
    return changes
