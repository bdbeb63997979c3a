"""Runs the named read-only counts, and checks claimed figures against them."""

import math
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from explore_micro.audits.queue import database
from explore_micro.audits.queue.exports import is_export, read_export
from explore_micro.audits.queue.result import CheckedCount
from explore_micro.audits.queue.settings import NamedCount, Settings
from explore_micro.records.errors import InputError

QUERY_SECONDS = 10.0
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)


def run_counts(store: Path, settings: Settings) -> tuple[CheckedCount, ...]:
    return tuple(
        _reading(count.store or store, settings, partial(_count, label, count))
        for label, count in settings.counts.items()
    )


def figure(number: float) -> str:
    return f"{number:,.0f}" if number == int(number) else f"{number:,.6g}"


def _reading(
    store: Path, settings: Settings, work: Callable[[sqlite3.Connection], CheckedCount]
) -> CheckedCount:
    if not is_export(store):
        return database.read(store, work)
    table, rows = read_export(store, settings)
    columns = ", ".join(f"{database.name(column)} NUMERIC" for column in table.columns)
    values = ", ".join("nullif(?, '')" for _ in table.columns)
    with database.explained(store), closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f"CREATE TABLE {database.name(table.name)} ({columns})")
        connection.executemany(
            f"INSERT INTO {database.name(table.name)} VALUES ({values})",
            ([row.get(column) for column in table.columns] for row in rows),
        )
        return work(connection)


def _count(label: str, count: NamedCount, connection: sqlite3.Connection) -> CheckedCount:
    value = _number(connection, label, count.sql)
    whole = _number(connection, label, count.of) if count.of else None
    claims = [
        (said, real) for said, real in ((count.claimed, value), (count.claimed_of, whole)) if said is not None
    ]
    agrees = all(_agrees(said, real or 0) for said, real in claims) if claims else None
    statement = f"{label}: {figure(value)} {count.unit}".rstrip()
    statement += "" if whole is None else f" of {figure(whole)}"
    if claims:
        said = " of ".join(figure(said) for said, _ in claims)
        statement += f", as {count.claimed_by} says" if agrees else f"; {count.claimed_by} says {said}"
    return CheckedCount(
        name=label,
        value=value,
        of=whole,
        claimed=count.claimed,
        claimed_of=count.claimed_of,
        agrees=agrees,
        statement=statement,
    )


def _agrees(said: float, real: float) -> bool:
    """A fraction is held to as many places as it was claimed in."""
    return said == (real if said == int(said) else round(real, len(repr(said).partition(".")[2])))


def _allow(action: int, target: str | None, *_: str | None) -> int:
    # The first use of json_each and its like is announced as an update of the schema.
    declaring = action == sqlite3.SQLITE_UPDATE and target == "sqlite_master"
    return sqlite3.SQLITE_OK if action in _READING or declaring else sqlite3.SQLITE_DENY


def _number(connection: sqlite3.Connection, label: str, sql: str) -> int | float:
    deadline = time.monotonic() + QUERY_SECONDS
    connection.set_authorizer(_allow)
    connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    try:
        found = connection.execute(sql).fetchmany(2)
    except sqlite3.Error as error:
        cause = f"it took over {QUERY_SECONDS:g} s" if time.monotonic() > deadline else error
        raise InputError(f"the count {label!r} failed: {cause}; write one SELECT that only reads") from None
    # The sum of no rows is NULL.
    number = 0 if found == [(None,)] else found[0][0] if len(found) == 1 and len(found[0]) == 1 else None
    if not isinstance(number, int | float) or not math.isfinite(number):
        raise InputError(f"the count {label!r} does not give one number; write SELECT count(*) FROM ...")
    return number
