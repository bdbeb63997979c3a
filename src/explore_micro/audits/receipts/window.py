"""The live-use window: the queue as it was at the start, compared with the queue as it is."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Literal

from explore_micro.audits.queue import database, verdicts
from explore_micro.audits.queue.counts import figure, run_counts
from explore_micro.audits.queue.evidence import Evidence, gather
from explore_micro.audits.queue.layout import Layout
from explore_micro.audits.queue.result import CheckedCount, Closure
from explore_micro.audits.queue.settings import Settings
from explore_micro.audits.queue.store import QueueRow, RowId, load_queue, row_id
from explore_micro.audits.queue.times import DAY, iso
from explore_micro.io.files import validated, write_atomically
from explore_micro.records.base import Record
from explore_micro.records.errors import InputError

FORMAT = 1


class Window(Record):
    format: Literal[1] = 1
    started: float
    days: float
    settings: Settings
    """With full paths, so that the report can be made from any folder."""
    open: tuple[RowId, ...]
    closed: dict[str, float | None]
    """When each was closed, so that one that is reopened and closed again counts."""
    counts: tuple[CheckedCount, ...]

    @property
    def ends(self) -> float:
        return self.started + self.days * DAY


class CountChange(Record):
    name: str
    start: int | float | None
    """None for a count that was named later."""
    now: int | float
    change: int | float | None
    statement: str


class FirstAction(Record):
    id: RowId
    seconds: float | None
    """From the row's creation. None where no receipt or evidence dates the action."""


class WindowReport(Record):
    format: Literal[1] = 1
    kind: Literal["window-report"] = "window-report"
    store: str
    started: str
    ends: str
    days: float
    days_elapsed: float
    finished: bool
    completions: int
    with_evidence: int
    share_with_evidence: float | None
    closures: tuple[Closure, ...]
    new_rows: tuple[RowId, ...]
    deleted_rows: tuple[RowId, ...]
    counts: tuple[CountChange, ...]
    first_actions: tuple[FirstAction, ...]
    median_seconds_to_first_action: float | None
    notes: tuple[str, ...]


def window_file(store: Path) -> Path:
    return database.side_file(store, ".window")


def start(store: Path, settings: Settings, file: Path, *, days: float = 7, restart: bool = False) -> Window:
    if file.exists() and not restart:
        raise InputError(
            f"{file} already holds a window; see `audit window report`, or replace it with --restart"
        )
    if file.exists():
        # Only a window may be replaced: a slip in --file must not cost the store or a note.
        _load(file)
    queue = load_queue(store, settings)
    counts = {
        label: count.model_copy(update={"store": count.store and count.store.resolve()})
        for label, count in settings.counts.items()
    }
    evidence = tuple(folder.resolve() for folder in settings.evidence)
    window = Window(
        started=time.time(),
        days=days,
        settings=settings.model_copy(update={"evidence": evidence, "counts": counts}),
        open=tuple(row.id for row in queue.rows if row.state != "closed"),
        closed={str(row.id): row.closed for row in queue.having("closed")},
        counts=run_counts(store, settings),
    )
    write_atomically(file, window.model_dump_json())
    return window


def report(store: Path, settings: Settings, file: Path) -> WindowReport:
    if not file.exists():
        raise InputError(f"no window is open for {store}; begin one with `explore-micro audit window start`")
    window, now = _load(file), time.time()
    given = {name: value for name, value in settings if value}
    settings = window.settings.model_copy(update=given | {"counts": settings.counts | window.settings.counts})
    queue = load_queue(store, settings)
    evidence = gather(queue, settings.evidence)
    known = {*map(str, window.open), *window.closed}
    new = [row for row in queue.rows if str(row.id) not in known and (row.created or 0) <= window.ends]
    done = {row.id: row for row in queue.having("closed") if _was_closed_in(window, row, queue.layout)}
    closures = [closure for closure in verdicts.weigh(queue, evidence) if closure.id in done]
    backed = sum(closure.verdict != "unsupported" for closure in closures)
    waits = [_first_action(row, evidence, window) for row in ({row.id: row for row in new} | done).values()]
    dated = [wait.seconds for wait in waits if wait.seconds is not None]
    present = {str(row.id) for row in queue.rows}
    late = "The window is over. Counts, and rows that carry no time, are taken as they stand today."
    return WindowReport(
        store=str(store),
        started=iso(window.started),
        ends=iso(window.ends),
        days=window.days,
        days_elapsed=round((min(now, window.ends) - window.started) / DAY, 2),
        finished=now >= window.ends,
        completions=len(closures),
        with_evidence=backed,
        share_with_evidence=backed / len(closures) if closures else None,
        closures=tuple(closures),
        new_rows=tuple(row.id for row in new),
        deleted_rows=tuple(
            row_id(row) for row in (*map(str, window.open), *window.closed) if row not in present
        ),
        counts=tuple(_changes(window.counts, run_counts(store, settings))),
        first_actions=tuple(waits),
        median_seconds_to_first_action=median(dated) if dated else None,
        notes=(*queue.notes, *evidence.notes, *([late] if now > window.ends else [])),
    )


def _load(file: Path) -> Window:
    try:
        stored = json.loads(file.read_bytes())
        version = stored["format"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{file} holds no window; move it away, or name another with --file") from None
    if version != FORMAT:
        raise InputError(f"{file} has format {version}, not {FORMAT}; upgrade explore-micro")
    return validated(Window, stored, file)


def _was_closed_in(window: Window, row: QueueRow, layout: Layout) -> bool:
    closed_again = layout.closed_is_own and row.closed not in (None, window.closed.get(str(row.id)))
    if str(row.id) in window.closed and not closed_again:
        return False
    return (row.closed or 0) <= window.ends


def _first_action(row: QueueRow, evidence: Evidence, window: Window) -> FirstAction:
    created = row.created
    moments = (finding.at for finding in evidence.findings.get(row.id, ()))
    waits = [at - created for at in moments if at and created and created <= at <= window.ends]
    return FirstAction(id=row.id, seconds=round(min(waits), 3) if waits else None)


def _changes(before: tuple[CheckedCount, ...], after: tuple[CheckedCount, ...]) -> Iterator[CountChange]:
    earlier = {count.name: count for count in before}
    for count in after:
        then = earlier.get(count.name)
        pairs = [(count.name, then.value if then else None, count.value)]
        if count.of is not None:
            pairs.append((f"{count.name} (of)", then.of if then else None, count.of))
        for label, old, value in pairs:
            change = None if old is None else value - old
            course = "unknown" if old is None else figure(old)
            step = "" if change is None else f" ({'+' if change >= 0 else ''}{figure(change)})"
            statement = f"{label}: {course} → {figure(value)}{step}"
            yield CountChange(name=label, start=old, now=value, change=change, statement=statement)
