"""A queue audit as text for the terminal."""

from collections.abc import Iterator, Sequence

from explore_micro.audits.queue.layout import Layout
from explore_micro.audits.queue.result import Closure, QueueAudit
from explore_micro.audits.queue.store import RowId, rows_named
from explore_micro.io.text import counted, one_line

MOST = 15
"""Entries of one list; the JSON has all."""
_WORST_FIRST = ("unsupported", "supported", "verified")


def summary(audit: QueueAudit) -> str:
    def repeated(group: Sequence[RowId]) -> str:
        return f"{rows_named(group)}: {one_line(audit.questions[str(group[0])])}"

    clashes = [f"{rows_named(clash.dropped)} (taken for row {clash.kept})" for clash in audit.prefix_clashes]
    parts = [
        "\n".join(_overview(audit)),
        closure_section("Closures", audit.closures),
        section(
            "Patterns",
            [f"{each.kind}: {rows_named(each.ids)}, {each.description}" for each in audit.patterns],
        ),
        section("Duplicates", [repeated(group) for group in audit.duplicates]),
        section("Near duplicates", [repeated(group) for group in audit.near_duplicates]),
        section(f"Wrongly dropped by a producer that compares the first {audit.prefix} characters", clashes),
        section("Counts", [count.statement for count in audit.counts], most=None),
        section("Tried", _trial(audit), most=None),
        section("Notes", audit.notes),
        f"Result: {audit.statement}",
    ]
    return "\n\n".join(filter(None, parts))


def section(title: str, entries: Sequence[str], most: int | None = MOST) -> str:
    shown = list(entries[:most])
    if len(shown) < len(entries):
        shown.append(f"… and {len(entries) - len(shown):,} more; --json lists all")
    return "\n  ".join([title, *shown]) if entries else ""


def closure_section(title: str, closures: Sequence[Closure]) -> str:
    ordered = (
        closures if len(closures) <= MOST else sorted(closures, key=lambda c: _WORST_FIRST.index(c.verdict))
    )
    entries = [
        f"row {each.id}  {each.verdict}  {one_line(each.question)}\n      {one_line(each.reason, 300)}"
        for each in ordered
    ]
    return section(title, entries)


def chosen(layout: Layout) -> str:
    roles = {
        "id": layout.id,
        "question": layout.question,
        "status": layout.status,
        "created": layout.created,
        "closed": layout.closed,
        "findings": ", ".join(layout.findings),
    }
    columns = ", ".join(f"{role}={column}" for role, column in roles.items() if column)
    closed = (
        ", ".join(layout.closed_statuses) or "no status yet" if layout.status else f"{layout.closed} is set"
    )
    return one_line(f"table {layout.table} ({columns}); closed means: {closed}", 600)


def _overview(audit: QueueAudit) -> Iterator[str]:
    yield f"{audit.store}: {chosen(audit.layout)}"
    aside = f", {audit.set_aside:,} set aside ({', '.join(audit.layout.set_aside_statuses)})"
    states = f"{audit.closed:,} closed, {audit.open:,} open{aside if audit.set_aside else ''}"
    yield f"{counted(audit.rows, 'row')}: {states}"
    ages = audit.ages
    if audit.oldest_open:
        yield (
            f"Oldest open: row {ages.oldest_open_id}, from {audit.oldest_open} "
            f"({ages.oldest_open_days:,.0f} days); "
            f"newest {ages.newest_open}; median age {ages.median_open_days:,.0f} days"
        )
    if ages.median_days_to_close is not None:
        yield f"Last closure: {ages.last_closed}; median time to close {ages.median_days_to_close:,.1f} days"
    tally = ", ".join(f"{count:,} {verdict}" for verdict, count in audit.verdicts.items())
    judge = f"; judge {audit.judge}" if audit.judge else ""
    yield f"Verdicts: {tally} ({counted(audit.evidence_files, 'evidence file')} read{judge})"
    broken = " (its triggers are gone; run `receipt install` again)" if audit.receipts == "broken" else ""
    yield f"Receipts: {audit.receipts}{broken}"


def _trial(audit: QueueAudit) -> list[str]:
    if audit.tried is None:
        return []
    said = audit.tried.output.splitlines()[-4:] if audit.tried.exit_code != 0 else []
    return [f"$ {audit.tried.command}", *(f"| {one_line(line, 200)}" for line in said), audit.tried.statement]
