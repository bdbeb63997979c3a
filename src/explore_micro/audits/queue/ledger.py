"""Reads the tables that `receipt install` adds to a store."""

import sqlite3
from dataclasses import dataclass

from explore_micro.audits.queue.database import table_names
from explore_micro.audits.queue.layout import Layout
from explore_micro.audits.queue.settings import Choices
from explore_micro.records.base import Record
from explore_micro.records.errors import InputError

FORMAT = 1
PREFIX = "explore_micro_"
RULE = f"{PREFIX}rule"
RECEIPTS = f"{PREFIX}receipts"
CLOSURES = f"{PREFIX}closures"
TRIGGERS = tuple(f"{PREFIX}on_{event}" for event in ("insert", "update", "delete"))
REFUSAL = "closing a row needs a receipt"


class Installed(Record):
    choices: Choices
    """As given to `install`, so that later commands need no options."""
    layout: Layout
    closed_value: int | str | None
    """The status that `close` writes."""


@dataclass(frozen=True)
class ReceiptRule:
    installed: Installed
    enforced: bool
    intact: bool
    """A migration that rebuilds the queue's table drops its triggers."""


def read_rule(connection: sqlite3.Connection) -> ReceiptRule | None:
    if RULE not in table_names(connection):
        return None
    stored = connection.execute(f"SELECT format, enforced, installed FROM {RULE}").fetchone()
    if stored is None:
        return None
    if stored[0] != FORMAT:
        raise InputError(f"the store's receipts have format {stored[0]}, not {FORMAT}; upgrade explore-micro")
    try:
        installed = Installed.model_validate_json(stored[2])
    except ValueError:
        raise InputError(f"{RULE} is damaged; delete its row and run `receipt install` again") from None
    listing = "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = ?"
    triggers = {trigger for (trigger,) in connection.execute(listing, (installed.layout.table,))}
    return ReceiptRule(installed, bool(stored[1]), triggers >= set(TRIGGERS))


def with_installed(choices: Choices, rule: ReceiptRule | None) -> Choices:
    """What was settled at `install` stays settled, unless the user says otherwise."""
    given = {name: value for name in Choices.model_fields if (value := getattr(choices, name))}
    if rule is None or choices.table not in (None, rule.installed.layout.table):
        return Choices(**given)
    return rule.installed.choices.model_copy(update={"table": rule.installed.layout.table} | given)
