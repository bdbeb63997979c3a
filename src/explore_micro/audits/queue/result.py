"""The result of a queue audit: all that the terminal, the JSON and the page show."""

from datetime import date
from typing import Literal

from explore_micro.audits.queue.layout import Layout
from explore_micro.audits.queue.store import RowId
from explore_micro.records.base import Record

Verdict = Literal["verified", "supported", "unsupported"]


class Closure(Record):
    id: RowId
    verdict: Verdict
    reason: str
    evidence: tuple[str, ...]
    """Where each finding stands: a file, with its line or step, or a table and column."""
    question: str
    finding: str | None = None
    """The start of the best one."""
    misquoted: bool = False
    """Its quote is not in the source that it cites."""
    closed_at: str | None = None


class Pattern(Record):
    kind: str
    ids: tuple[RowId, ...]
    description: str


class PrefixClash(Record):
    kept: RowId
    dropped: tuple[RowId, ...]


class Ages(Record):
    oldest_open_id: RowId | None = None
    oldest_open_days: float | None = None
    median_open_days: float | None = None
    newest_open: date | None = None
    median_days_to_close: float | None = None
    last_closed: date | None = None


class CheckedCount(Record):
    name: str
    value: int | float
    of: int | float | None = None
    claimed: float | None = None
    claimed_of: float | None = None
    agrees: bool | None = None
    """None where nothing was claimed."""
    statement: str


class TriedCommand(Record):
    command: str
    closed: tuple[RowId, ...]
    """Without evidence."""
    closed_with_evidence: tuple[RowId, ...]
    deleted: tuple[RowId, ...]
    exit_code: int | None
    """None if it was stopped at the time limit."""
    refused: bool
    """Whether the receipt rule stopped it."""
    live_changed: bool = False
    """Whether the real store changed while it ran."""
    output: str
    """The end of what it printed."""
    statement: str


class QueueAudit(Record):
    format: Literal[1] = 1
    kind: Literal["queue-audit"] = "queue-audit"
    store: str
    audited_at: str
    layout: Layout
    receipts: Literal["not installed", "logging", "enforced", "broken"]
    evidence_files: int
    statement: str
    rows: int
    open: int
    closed: int
    set_aside: int
    """Dropped, expired and the like: they claim no finding."""
    verdicts: dict[Verdict, int]
    oldest_open: date | None
    ages: Ages
    closures: tuple[Closure, ...]
    patterns: tuple[Pattern, ...]
    duplicates: tuple[tuple[RowId, ...], ...]
    near_duplicates: tuple[tuple[RowId, ...], ...]
    prefix: int
    prefix_clashes: tuple[PrefixClash, ...]
    questions: dict[str, str]
    """Of the rows in the three lists above, by id."""
    counts: tuple[CheckedCount, ...]
    tried: TriedCommand | None = None
    reopen_sql: str | None = None
    """Only where every place that may hold a finding was searched."""
    unsearched: Literal["no evidence named", "unread evidence"] | None = None
    """Why an unsupported closure may have a finding after all."""
    arguments: tuple[str, ...] = ()
    """The options that make this audit again."""
    judge: str | None = None
    notes: tuple[str, ...] = ()
