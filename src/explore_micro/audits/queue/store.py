"""Loads a queue, from SQLite or an export, into rows of one shape."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from explore_micro.audits.queue import database, ledger, names, times
from explore_micro.audits.queue.database import Value, name
from explore_micro.audits.queue.exports import Cells, is_export, read_export
from explore_micro.audits.queue.layout import (
    Layout,
    State,
    StoreTable,
    choose_columns,
    choose_table,
    sort_statuses,
    status_text,
)
from explore_micro.audits.queue.settings import Choices
from explore_micro.audits.queue.words import wording
from explore_micro.io.text import counted, one_line
from explore_micro.records.errors import InputError

RowId = int | str
_NO_CREATION_TIME = (
    "No column has a usual name for the creation time. For ages, name it with --created-column."
)
_CLOSING_WORDS = names.CLOSED | {"ok", "okay"}
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,18})(?:\.0)?")


@dataclass(frozen=True, slots=True)
class QueueRow:
    id: RowId
    question: str
    wording: str
    state: State
    created: float | None
    closed: float | None
    cells: Cells
    """As stored."""


@dataclass(frozen=True, slots=True)
class Attached:
    """A row of another table that refers to a row of the queue."""

    row: RowId
    table: str
    cells: Cells
    prose: Sequence[str] = ()
    """Columns of no usual name, whose text counts if it amounts to a statement."""


@dataclass
class Queue:
    path: Path
    table: StoreTable
    layout: Layout
    rows: list[QueueRow]
    """Oldest first."""
    notes: list[str]
    attached: list[Attached] = field(default_factory=list)
    rule: ledger.ReceiptRule | None = None

    def having(self, state: State) -> list[QueueRow]:
        return [row for row in self.rows if row.state == state]


def row_id(value: Value) -> RowId:
    """The same for 7, 7.0, "7" and "7.0"."""
    if isinstance(value, int):
        return value
    if isinstance(value, float) and value.is_integer():
        return int(value)
    text = value.hex() if isinstance(value, bytes) else "" if value is None else str(value)
    return int(whole[1]) if (whole := _WHOLE.fullmatch(text)) else text


def id_order(identity: RowId) -> tuple[bool, RowId]:
    return isinstance(identity, str), identity


def rows_named(ids: Sequence[RowId], most: int = 12) -> str:
    more = f" and {len(ids) - most:,} more" if len(ids) > most else ""
    return f"{'row' if len(ids) == 1 else 'rows'} {', '.join(map(str, ids[:most]))}{more}"


def load_queue(store: Path, choices: Choices) -> Queue:
    if not is_export(store):
        return database.read(store, lambda connection: read_queue(connection, store, choices))
    table, records = read_export(store, choices)
    return _assemble(store, table, choose_columns(table, choices), records, choices)


def read_queue(connection: sqlite3.Connection, store: Path, choices: Choices) -> Queue:
    rule = ledger.read_rule(connection)
    choices = ledger.with_installed(choices, rule)
    listing = [table for table in database.table_names(connection) if not table.startswith(ledger.PREFIX)]
    views = connection.execute(
        "SELECT name FROM sqlite_master WHERE type = 'view' AND name = ?", [choices.table]
    )
    tables = [_describe(connection, table) for table in (*listing, *(view for (view,) in views))]
    table = choose_table(tables, choices)
    layout = choose_columns(table, choices)
    roles = (layout.id, layout.question, layout.status, layout.created, layout.closed, *layout.findings)
    cited = [column for column in table.columns if names.key(column) in names.QUOTES | names.SOURCES]
    records = _select(
        connection,
        table.name,
        [column for column in dict.fromkeys((*roles, *cited, *_unassigned(table, layout))) if column],
    )
    queue = _assemble(store, table, layout, records, choices)
    for other in tables:
        if other is not table:
            queue.attached += _attached(connection, other, layout)
    if rule and rule.installed.layout.table == table.name:
        queue.rule = rule
        queue.attached += _receipts(connection)
    return queue


def _describe(connection: sqlite3.Connection, table: str) -> StoreTable:
    columns = connection.execute(f"PRAGMA table_xinfo({name(table)})").fetchall()
    (definition,) = connection.execute("SELECT sql FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    keys = [column[1] for column in columns if column[5]]
    return StoreTable(
        table,
        [column[1] for column in columns],
        key=keys[0] if len(keys) == 1 else None,
        has_rowid=not re.search(r"(?i)^create\s+view|without\s+rowid", definition),
        required=frozenset(column[1] for column in columns if column[3]),
        defaults={column[1]: column[4] for column in columns if column[4] is not None},
        definition=definition,
    )


def _select(connection: sqlite3.Connection, table: str, columns: Sequence[str]) -> list[Cells]:
    found = connection.execute(f"SELECT {', '.join(map(name, columns))} FROM {name(table)}")
    return [dict(zip(columns, values, strict=True)) for values in found]


def _attached(connection: sqlite3.Connection, other: StoreTable, layout: Layout) -> Iterator[Attached]:
    of_findings = bool(names.nouns(other.name) & names.FINDINGS)
    references = connection.execute(f"PRAGMA foreign_key_list({name(other.name)})").fetchall()
    ours = [
        reference[3]
        for reference in references
        if reference[2].lower() == layout.table.lower()
        and (reference[4] or layout.id).lower() == layout.id.lower()
    ]
    usual = {f"{noun}_id" for noun in names.nouns(layout.table) | names.QUEUES}
    usual |= {f"{names.singular(names.key(layout.table))}_id", names.key(layout.id)} - {"id", "key", "uuid"}
    usual |= {"qid", "row_id", "item_id"} if of_findings else set()
    free = [column for column in other.columns if column not in {reference[3] for reference in references}]
    tie = next(iter(ours or [column for column in free if names.key(column) in usual]), None)
    if tie is not None:
        prose = [column for column in free if column != tie and names.may_hold_prose(column)]
        for cells in _select(connection, other.name, other.columns):
            yield Attached(row_id(cells[tie]), other.name, cells, prose)


def _further_columns(queue: Queue, columns: Sequence[str]) -> Iterator[Attached]:
    """The queue's own columns of no usual name. One that most open rows have came with the question."""
    waiting, closed = queue.having("open"), queue.having("closed")

    def sentences(column: str, rows: Sequence[QueueRow]) -> int:
        return sum(len(as_text(row.cells.get(column)).split()) > 3 for row in rows)

    prose = [
        each for each in columns if sentences(each, closed) and 2 * sentences(each, waiting) <= len(waiting)
    ]
    if prose:
        queue.notes.append(
            f"Findings were also looked for in {', '.join(prose)}; --finding-column names others."
        )
    for row in closed if prose else ():
        yield Attached(row.id, queue.table.name, {column: row.cells.get(column) for column in prose}, prose)


def _unassigned(table: StoreTable, layout: Layout) -> list[str]:
    roles = {layout.id, layout.question, layout.status, layout.created, layout.closed, layout.closer}
    return [column for column in table.columns if column not in roles and names.may_hold_prose(column)]


def _receipts(connection: sqlite3.Connection) -> Iterator[Attached]:
    """Only those behind a closure that still stands."""
    standing = f"""SELECT receipt.row_id, evidence, outcome, written_at FROM {ledger.CLOSURES}
        JOIN {ledger.RECEIPTS} AS receipt ON receipt.id = receipt_id WHERE reopened_at IS NULL"""
    for identity, evidence, outcome, at in connection.execute(standing):
        yield Attached(
            row_id(identity), ledger.RECEIPTS, {"outcome": outcome, "evidence": evidence, "at": at}
        )


def _assemble(
    store: Path, table: StoreTable, layout: Layout, records: list[Cells], choices: Choices
) -> Queue:
    layout = sort_statuses(layout, records, choices)
    states: dict[str, State] = dict.fromkeys(layout.closed_statuses, "closed")
    states |= dict.fromkeys(layout.set_aside_statuses, "set aside")
    notes = [] if layout.created else [_NO_CREATION_TIME]
    created, closed = _times(records, layout, notes)
    rows: dict[RowId, QueueRow] = {}
    for position, cells in enumerate(records):
        identity = row_id(cells.get(layout.id))
        if identity == "" or identity in rows:
            fault = (
                f"the {layout.id} {identity!r} stands twice"
                if identity in rows
                else f"a {layout.id} is blank"
            )
            raise InputError(
                f"{store}: {fault} (row {position + 1}); mend it, or name a unique column with --id-column"
            )
        if layout.status:
            state = states.get(status_text(cells.get(layout.status)), "open")
        else:
            state = "open" if times.is_blank(cells.get(layout.closed or "")) else "closed"
        question = as_text(cells.get(layout.question))
        when = closed[position] if state == "closed" else None
        rows[identity] = QueueRow(
            identity, question, wording(question), state, created[position], when, cells
        )
    ordered = sorted(rows.values(), key=lambda row: (row.created is None, row.created, id_order(row.id)))
    if not choices.finding_column:
        kept = tuple(column for column in layout.findings if not _is_filled_while_open(column, ordered))
        layout = layout.model_copy(update={"findings": kept})
    queue = Queue(store, table, layout, ordered, notes)
    if not choices.finding_column:
        queue.attached += _further_columns(queue, _unassigned(table, layout))
    return queue


def as_text(value: Value) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else "" if value is None else str(value)


def _is_filled_while_open(column: str, rows: Sequence[QueueRow]) -> bool:
    """Notes that open rows have too were written with the question, and are no findings."""
    if names.key(column) not in names.REMARKS and "evidence" not in names.nouns(column):
        return False
    cells = (as_text(row.cells.get(column)) for row in rows if row.state == "open")
    # A row that was reopened keeps the `ok` or `done` with which it had been closed.
    filled = [
        not times.is_blank(cell.strip("[]{}")) and names.key(cell) not in _CLOSING_WORDS for cell in cells
    ]
    return 4 * sum(filled) > len(filled)


def _times(records: list[Cells], layout: Layout, notes: list[str]) -> Iterator[list[float | None]]:
    columns = (layout.created or "", layout.closed or "")
    day_first = times.days_come_first(cells.get(column) for cells in records for column in columns)
    for column in columns:
        moments = [times.moment(cells.get(column), day_first) for cells in records]
        unread = [
            cells
            for cells, moment in zip(records, moments, strict=True)
            if moment is None and not times.is_blank(cells.get(column))
        ]
        if unread:
            notes.append(
                f"{column} is no time, or an ambiguous one, in {counted(len(unread), 'row')}, such as "
                f"{one_line(as_text(unread[0][column]), 40)!r} in row {row_id(unread[0].get(layout.id))}; "
                "ages and patterns leave those out. Write times as 2026-08-25 09:30."
            )
        yield moments
