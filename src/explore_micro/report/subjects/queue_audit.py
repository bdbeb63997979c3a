"""The report on a queue audit: which closures have nothing behind them, and how to mend that."""

import shlex
from collections.abc import Iterator, Sequence

from explore_micro.audits.queue.layout import Layout
from explore_micro.audits.queue.result import Closure, QueueAudit, Verdict
from explore_micro.audits.queue.store import RowId, rows_named
from explore_micro.io.text import counted, one_line
from explore_micro.report.document import (
    Cell,
    Check,
    Code,
    Document,
    Entry,
    Facts,
    Listing,
    NextStep,
    Quotation,
    Section,
    Sentences,
    Suite,
    Tiles,
    Tone,
    command_line,
    quoted,
)
from explore_micro.report.wording import capitalised, sentence

_TONES: dict[Verdict, Tone] = {"unsupported": "bad", "supported": "mixed", "verified": "good"}
"""The worst first."""
_VERDICTS = (
    "A closure is supported when a finding is tied to its row, and unsupported when none is. "
    "It is verified when the finding's quote also stands in the source that it cites, "
    "or when a judge confirms that the finding answers the question."
)


def queue_document(audit: QueueAudit, failures: Sequence[str] = ()) -> Document:
    outcome = audit.statement.partition(": ")[2].replace("holds", "true")
    tried = [sentence(audit.tried.statement)] if audit.tried else []
    return Document(
        title=f"queue audit of {audit.store}",
        answer=_answer(audit),
        lead=[f"A closed row should mean that its question was looked into. That is {outcome}.", *tried],
        next_steps=list(_next_steps(audit)),
        failures=failures,
        notices=_notices(audit),
        sections=list(_sections(audit)),
        suites=lambda: [Suite(audit.store, map(_check, audit.closures), {"statement": audit.statement})],
    )


def _answer(audit: QueueAudit) -> str:
    if not audit.closed:
        return f"No row is closed yet, so there is nothing to check; {audit.open:,} are open."
    closed, verified = counted(audit.closed, "closed row"), audit.verdicts["verified"]
    checked = f"{counted(verified, 'is', 'are') if verified else 'none is'} verified against a source"
    if bare := audit.verdicts["unsupported"]:
        where = "in what was searched" if audit.unsearched else "at all"
        return f"{bare:,} of {closed} {'has' if bare == 1 else 'have'} no finding {where}, and {checked}."
    return f"Every closed row has a finding ({audit.closed:,} of {audit.closed:,}), and {checked}."


def search_remedy(audit: QueueAudit) -> str:
    """What must be searched before an unsupported closure is known to have no finding."""
    if audit.unsearched == "no evidence named":
        return (
            "Name the folders that hold findings with --evidence, or say with --no-evidence that none does."
        )
    unread = next((note for note in audit.notes if note.startswith("Evidence was left unread")), "")
    return f"{sentence(unread)} Mend or move those files." if audit.unsearched else ""


def _next_steps(audit: QueueAudit) -> Iterator[NextStep]:
    store = shlex.quote(audit.store)
    again = command_line("audit", "queue", audit.store, *audit.arguments)
    if remedy := search_remedy(audit):
        unnamed = audit.unsearched == "no evidence named"
        yield NextStep(f"Reopen nothing yet. {remedy}", again + " --evidence DIR" * unnamed)
    elif bare := [closure.id for closure in audit.closures if closure.verdict == "unsupported"]:
        advice = f"Reopen {rows_named(bare)}. This saves the SQL. Read it, then run it with `sqlite3`:"
        yield NextStep(advice, f"{again} --reopen-sql > reopen.sql")
    if audit.receipts == "enforced":
        yield NextStep(
            "The store already refuses a closure that has no receipt. Audit it again after a week."
        )
    else:
        chosen = zip(audit.arguments[::2], audit.arguments[1::2], strict=False)
        layout = shlex.join(word for pair in chosen if pair[0] != "--evidence" for word in pair)
        install = f"explore-micro receipt install {store} {layout}".strip() + " && "
        install *= audit.receipts != "logging"
        yield NextStep(
            "Receipts stop empty closures from recurring: the store itself refuses to close a row, for any "
            "program, unless the action, the evidence and the outcome come with it. "
            "A program that writes no receipts will fail, so teach yours first. Then turn them on:",
            f"{install}explore-micro receipt on {store}",
        )


def _notices(audit: QueueAudit) -> list[str]:
    notices = list(audit.notes)
    if misquoted := sum(closure.misquoted for closure in audit.closures):
        notices.append(f"{counted(misquoted, 'finding quotes', 'findings quote')} what its source lacks.")
    if audit.receipts == "broken":
        notices.append("The receipt rule's triggers are gone; run `receipt install` again.")
    return [capitalised(notice) for notice in notices]


def _sections(audit: QueueAudit) -> Iterator[Section]:
    tiles = [Cell(f"{(n := audit.verdicts[v]):,}", tone if n else "", note=v) for v, tone in _TONES.items()]
    tiles.append(Cell(f"{audit.open:,}", note="open"))
    tiles += [Cell(f"{audit.set_aside:,}", note="set aside")] * bool(audit.set_aside)
    yield Tiles(note=_VERDICTS, figures=tiles)
    if audit.reopen_sql and audit.verdicts["unsupported"]:
        yield Code(
            title="SQL that reopens the unsupported rows",
            note="Nothing has been applied.",
            text=audit.reopen_sql,
        )
    listings = [
        closure_listing("Closures", audit.closures),
        Listing(title="Patterns", entries=list(_patterns(audit))),
        Listing(title="Repeated questions", entries=list(_repeats(audit))),
    ]
    yield from (listing for listing in listings if listing.entries)
    if audit.counts:
        yield Sentences(title="Counts", lines=[count.statement for count in audit.counts])
    if tried := audit.tried:
        yield Code(title="Tried on a copy", text=f"$ {tried.command}\n{tried.output}")
    yield _queue(audit)


def closure_listing(title: str, closures: Sequence[Closure]) -> Listing:
    def entry(closure: Closure) -> Entry:
        quotes = [Quotation("finding", closure.finding)] if closure.finding else []
        quotes += [Quotation("evidence", "\n".join(closure.evidence))] if closure.evidence else []
        closed = f", closed {closure.closed_at}" if closure.closed_at else ""
        note = f"row {closure.id}{closed}: {closure.reason}"
        return Entry(closure.question, closure.verdict, _TONES[closure.verdict], note, quotes)

    worst_first = sorted(closures, key=lambda closure: list(_TONES).index(closure.verdict))
    return Listing(title=title, entries=[entry(closure) for closure in worst_first])


def _patterns(audit: QueueAudit) -> Iterator[Entry]:
    questions = {closure.id: closure.question for closure in audit.closures}
    for pattern in audit.patterns:
        rows = [Quotation(f"row {row}", questions.get(row, "")) for row in pattern.ids]
        yield Entry(capitalised(pattern.description), pattern.kind, "mixed", rows_named(pattern.ids), rows)


def _repeats(audit: QueueAudit) -> Iterator[Entry]:
    def entry(group: Sequence[RowId], kind: str, note: str) -> Entry:
        rows = [Quotation(f"row {row}", audit.questions.get(str(row), "")) for row in group]
        return Entry(rows[0].text, kind, "mixed", note, rows)

    yield from (entry(group, "duplicate", rows_named(group)) for group in audit.duplicates)
    yield from (entry(group, "near duplicate", rows_named(group)) for group in audit.near_duplicates)
    for clash in audit.prefix_clashes:
        note = (
            f"a producer that compares the first {audit.prefix} characters would take "
            f"{rows_named(clash.dropped)} for row {clash.kept}"
        )
        yield entry((clash.kept, *clash.dropped), "same start", note)


def _queue(audit: QueueAudit) -> Facts:
    ages = audit.ages

    def days(count: float | None, digits: int = 0) -> str:
        return "" if count is None else f"{count:,.{digits}f} days"

    oldest = f"row {ages.oldest_open_id}, from {audit.oldest_open} ({days(ages.oldest_open_days)})"
    aside = f", {audit.set_aside:,} set aside ({', '.join(audit.layout.set_aside_statuses)})"
    states = f"{audit.closed:,} closed, {audit.open:,} open{aside * bool(audit.set_aside)}"
    return Facts(
        title="The queue",
        pairs=[
            (
                "Rows",
                f"{audit.rows:,}: {states}",
            ),
            ("Oldest open", oldest if audit.oldest_open else ""),
            ("Newest open", str(ages.newest_open or "")),
            ("Median age", days(ages.median_open_days)),
            ("Last closure", str(ages.last_closed or "")),
            ("Median time to close", days(ages.median_days_to_close, 1)),
            ("Read as", read_as(audit.layout)),
            ("Evidence", counted(audit.evidence_files, "file")),
            ("Receipts", audit.receipts),
            ("Judge", quoted(audit.judge) if audit.judge else ""),
            ("Audited", audit.audited_at),
        ],
    )


def read_as(layout: Layout) -> str:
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


def _check(closure: Closure) -> Check:
    return Check(
        group="closures",
        name=f"row {closure.id}",
        ending="failure" if closure.verdict == "unsupported" else None,
        message=closure.reason,
        details=f"{closure.question}\n{closure.verdict}: {closure.reason}",
        properties={"verdict": closure.verdict},
    )
