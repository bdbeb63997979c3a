"""Installs the receipt rule in a store, and switches it on and off."""

import os
import sqlite3
import stat
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from explore_micro.audits.queue import database, ledger
from explore_micro.audits.queue.exports import is_export
from explore_micro.audits.queue.layout import Layout
from explore_micro.audits.queue.ledger import Installed, ReceiptRule
from explore_micro.audits.queue.settings import Choices
from explore_micro.audits.queue.statuses import closed_value
from explore_micro.audits.queue.store import read_queue
from explore_micro.audits.receipts import schema
from explore_micro.records.base import Record
from explore_micro.records.errors import InputError


class RuleStatus(Record):
    store: str
    layout: Layout
    enforced: bool
    changed: bool
    backup: str | None = None
    receipts: int
    closures: int
    """Logged since the first `install`."""
    without_receipt: int


def install(store: Path, choices: Choices, *, back_up: bool = True) -> RuleStatus:
    """Closures are logged from now on. A rule that is on stays on."""
    with database.writing(sqlite_only(store)) as connection:
        rule = ledger.read_rule(connection)
        queue = read_queue(connection, store, choices)
        if rule and rule.installed.layout.table != queue.layout.table:
            raise InputError(
                f"{store} has receipts for {rule.installed.layout.table}; a store takes one queue"
            )
        value = closed_value(queue)
        installed = Installed(
            choices=ledger.with_installed(choices, rule),
            layout=queue.layout,
            closed_value=value if isinstance(value, int | str) else None,
        )
        triggers = schema.triggers(installed)
        present = dict(connection.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'"))
        if (
            rule
            and triggers.items() <= present.items()
            and _same_columns(rule.installed.layout, queue.layout)
        ):
            return _status(connection, store, changed=False)
        # The write lock is held, so the backup is exactly the store that is changed.
        backup = _back_up(store) if back_up else None
        for statement in (*schema.TABLES, f"DELETE FROM {ledger.RULE}", *schema.catching_up(installed)):
            connection.execute(statement)
        for trigger, definition in triggers.items():
            connection.execute(f"DROP TRIGGER IF EXISTS {trigger}")
            connection.execute(definition)
        stored = (ledger.FORMAT, bool(rule and rule.enforced), installed.model_dump_json())
        connection.execute(f"INSERT INTO {ledger.RULE} VALUES (?, ?, ?)", stored)
        return _status(connection, store, changed=True, backup=backup)


def switch(store: Path, *, on: bool) -> RuleStatus:
    with database.writing(sqlite_only(store)) as connection:
        changed = installed_rule(connection, store, intact=on).enforced != on
        connection.execute(f"UPDATE {ledger.RULE} SET enforced = ?", (on,))
        return _status(connection, store, changed=changed)


def installed_rule(connection: sqlite3.Connection, store: Path, *, intact: bool = True) -> ReceiptRule:
    rule = ledger.read_rule(connection)
    if rule is None or (intact and not rule.intact):
        fault = "has lost its receipt triggers" if rule else "has no receipts yet"
        raise InputError(f"{store} {fault}; run `explore-micro receipt install {store}`")
    return rule


def sqlite_only(store: Path) -> Path:
    if is_export(store):
        raise InputError(f"{store} is an export, which can enforce nothing; name the SQLite store")
    return store


def _same_columns(one: Layout, other: Layout) -> bool:
    return (one.created, one.closed, one.closer) == (other.created, other.closed, other.closer)


def _status(
    connection: sqlite3.Connection, store: Path, *, changed: bool, backup: Path | None = None
) -> RuleStatus:
    rule = installed_rule(connection, store, intact=False)
    logged = f"SELECT count(*), count(receipt_id) FROM {ledger.CLOSURES} WHERE closed_at IS NOT NULL"
    closures, with_receipt = connection.execute(logged).fetchone()
    return RuleStatus(
        store=str(store),
        layout=rule.installed.layout,
        enforced=rule.enforced,
        changed=changed,
        backup=str(backup) if backup else None,
        receipts=connection.execute(f"SELECT count(*) FROM {ledger.RECEIPTS}").fetchone()[0],
        closures=closures,
        without_receipt=closures - with_receipt,
    )


def _back_up(store: Path) -> Path:
    """A file with a backup's name is always whole, and no more readable than the store."""
    draft = database.side_file(store, ".unfinished-backup")
    for suffix in ("", *database.SIDE_FILES):
        database.side_file(draft, suffix).unlink(missing_ok=True)
    draft.touch(stat.S_IMODE(store.stat().st_mode) | stat.S_IWUSR)
    database.copy(store, draft)
    stamp = datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ")
    names = (database.side_file(store, f".{stamp}{f'-{n}' if n else ''}.bak") for n in count())
    backup = draft.rename(next(name for name in names if not name.exists()))
    folder = os.open(backup.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
    return backup
