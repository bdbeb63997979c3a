"""Finds a queue's table, columns and closed statuses, and asks where that is ambiguous."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from explore_micro.audits.queue import names
from explore_micro.audits.queue.database import Value
from explore_micro.audits.queue.settings import Choices
from explore_micro.audits.queue.times import is_blank
from explore_micro.io.text import one_line
from explore_micro.records.base import Record
from explore_micro.records.errors import InputError

State = Literal["open", "closed", "set aside"]
_UPDATES = {"updated", "update", "modified", "mtime"}


@dataclass(frozen=True)
class StoreTable:
    name: str
    columns: Sequence[str]
    key: str | None = None
    """The primary key, where it is one column."""
    has_rowid: bool = False
    required: frozenset[str] = frozenset()
    defaults: Mapping[str, str] = field(default_factory=dict)
    definition: str = ""


class Layout(Record):
    """What the audit chose."""

    table: str
    id: str
    question: str
    status: str | None
    """None where a row is closed by giving it a closing time."""
    created: str | None
    closed: str | None
    closer: str | None
    findings: tuple[str, ...]
    closed_statuses: tuple[str, ...] = ()
    open_statuses: tuple[str, ...] = ()
    set_aside_statuses: tuple[str, ...] = ()

    @property
    def is_flagged(self) -> bool:
        return self.status is not None and names.key(self.status) in names.FLAGS

    @property
    def closed_is_own(self) -> bool:
        """Whether the closing time has a column of its own, and is not merely the last update."""
        return bool(self.closed) and not names.nouns(self.closed or "") & _UPDATES


def status_text(value: Value) -> str:
    return "" if value is None else str(value).strip().lower()


def choose_table(tables: Sequence[StoreTable], choices: Choices) -> StoreTable:
    listing = [table.name for table in tables]
    if choices.table is not None:
        return tables[listing.index(_named(choices.table, listing, "--table"))]
    if not tables:
        raise InputError("the store holds no tables; check the path")
    able = [table for table in tables if _could_be_a_queue(table, choices)] or tables
    likely = [table for table in able if names.nouns(table.name) & names.QUEUES] or able
    if len(likely) > 1:
        candidates = _listed(table.name for table in likely)
        raise InputError(f"the queue could be any of the tables {candidates}; choose one with --table")
    return likely[0]


def choose_columns(table: StoreTable, choices: Choices) -> Layout:
    def column(role: str, taken: str | None = None) -> str | None:
        option = f"--{role}-column"
        if given := getattr(choices, f"{role}_column"):
            return _named(given, table.columns, option)
        candidates = _candidates(role, [name for name in table.columns if name != taken])
        if role == "id" and table.key and [names.key(name) for name in candidates] != ["id"]:
            return table.key
        if len(candidates) > 1:
            raise InputError(
                f"in {table.name}, the {role} column could be any of {_listed(candidates)}; "
                f"choose one with {option}"
            )
        return next(iter(candidates), None)

    def missing(role: str) -> InputError:
        return InputError(
            f"no column of {table.name} has a usual name for the {role}; "
            f"choose one of {_listed(table.columns)} with --{role}-column"
        )

    question, status = column("question"), column("status")
    identity = column("id") or ("rowid" if table.has_rowid else None)
    if question is None or identity is None:
        raise missing("id" if question else "question")
    findings = [_named(given, table.columns, "--finding-column") for given in choices.finding_column]
    usual = [name for name in table.columns if names.is_finding(name) or names.key(name) in names.REMARKS]
    layout = Layout(
        table=table.name,
        id=identity,
        question=question,
        status=status,
        created=column("created"),
        closed=column("closed", taken=status),
        closer=next(iter(_candidates("closer", table.columns)), None),
        findings=tuple(findings or (name for name in usual if name not in (question, status))),
    )
    if status is None and not layout.closed_is_own:
        raise missing("status")
    return layout


def sort_statuses(layout: Layout, rows: Sequence[Mapping[str, Value]], choices: Choices) -> Layout:
    """Says of each status in the store whether it is open, closed or set aside."""
    if layout.status is None:
        return layout
    present = Counter(status_text(row.get(layout.status)) for row in rows)
    given = {status_text(status) for status in choices.closed_status}
    closed = given or (names.CLOSED | names.TRUE if layout.is_flagged else names.CLOSED)
    rest = [status for status in present if status not in closed]
    aside = [status for status in rest if names.key(status) in names.SET_ASIDE]
    usual_open = names.OPEN | names.FALSE if layout.is_flagged else names.OPEN
    doubtful = {status for status in rest if status not in aside and names.key(status) not in usual_open}
    doubtful |= {status for status in rest if status and not names.key(status)}
    some_closed = len(rest) < len(present)
    if some_closed and given:
        doubtful.clear()
    elif some_closed and layout.closed and layout.closed_is_own:
        # Where closed rows carry a closing time, a status that never has one is open.
        timed = {status_text(row.get(layout.status)) for row in rows if not is_blank(row.get(layout.closed))}
        doubtful &= timed if timed & closed else doubtful
    if doubtful:
        found = _listed(f"{status or '(blank)'} ({count:,})" for status, count in present.most_common())
        raise InputError(
            f"cannot tell whether the status {_listed(sorted(doubtful))} means closed; {layout.status} holds "
            f"{found}; name each closed one with --closed-status"
        )
    return layout.model_copy(
        update={
            "closed_statuses": tuple(sorted(given or present.keys() & closed)),
            "open_statuses": tuple(sorted(set(rest) - set(aside))),
            "set_aside_statuses": tuple(sorted(aside)),
        }
    )


def _could_be_a_queue(table: StoreTable, choices: Choices) -> bool:
    def has(role: str) -> bool:
        given = getattr(choices, f"{role}_column")
        if given:
            return names.key(given) in map(names.key, table.columns)
        return bool(_candidates(role, table.columns))

    timed = any(names.without_time_words(column) in names.CLOSED for column in table.columns)
    return has("question") and (has("status") or timed)


def _candidates(role: str, columns: Sequence[str]) -> list[str]:
    spelling = names.without_time_words if role in ("created", "closed") else names.key
    for rank in names.ROLES[role]:
        usual = rank.split() or [""]
        if found := [column for column in columns if names.key(column) and spelling(column) in usual]:
            return found
    if role in ("question", "status"):
        return [column for column in columns if names.key(column).endswith(f"_{role}")]
    return []


def _named(given: str, present: Sequence[str], option: str) -> str:
    alike = [name for name in present if names.key(name) == names.key(given)]
    if given not in present and len(alike) != 1:
        raise InputError(f"{option}: the store has no {given!r}; choose one of {_listed(present)}")
    return given if given in present else alike[0]


def _listed(items: Iterable[str]) -> str:
    return one_line(", ".join(items), 400)
