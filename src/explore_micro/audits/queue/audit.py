"""The queue audit, from a store's path to its result."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from statistics import median
from typing import Literal, get_args

from explore_micro.audits.queue import verdicts
from explore_micro.audits.queue.counts import run_counts
from explore_micro.audits.queue.duplicates import find_repeats
from explore_micro.audits.queue.evidence import RECEIPT, Evidence, gather
from explore_micro.audits.queue.judging import put_to
from explore_micro.audits.queue.patterns import find_patterns
from explore_micro.audits.queue.result import Ages, QueueAudit, Verdict
from explore_micro.audits.queue.settings import Settings
from explore_micro.audits.queue.statuses import reopening_sql
from explore_micro.audits.queue.store import Queue, load_queue
from explore_micro.audits.queue.times import DAY, iso
from explore_micro.audits.queue.trial import try_suspect
from explore_micro.io.blocking import wait_for
from explore_micro.io.text import storable
from explore_micro.records.protocols import Model

NO_EVIDENCE = "No evidence folder was named. If findings are kept in files, add --evidence DIR."

GATES: dict[str, Callable[[QueueAudit], bool]] = {
    "unsupported": lambda audit: audit.verdicts["unsupported"] > 0 or _suspect_is_not_cleared(audit),
    "unverified": lambda audit: audit.verdicts["verified"] < audit.closed or _suspect_is_not_cleared(audit),
    "duplicates": lambda audit: bool(audit.duplicates),
    "claims": lambda audit: any(count.agrees is False for count in audit.counts),
}
"""What `--fail-on` can name."""


def audit_queue(
    store: Path,
    settings: Settings,
    *,
    judge: Model | None = None,
    suspect: str | None = None,
    suspect_seconds: float = 120,
) -> QueueAudit:
    now = time.time()
    queue = load_queue(store, settings)
    counts = run_counts(store, settings)
    evidence = gather(queue, settings.evidence)
    tried = None if suspect is None else try_suspect(suspect, store, settings, suspect_seconds)
    closures = verdicts.weigh(queue, evidence)
    notes = [*queue.notes, *evidence.notes]
    if judge:
        closures, remarks = wait_for(put_to(judge, closures, evidence))
        notes += remarks
    patterns = find_patterns(queue, closures)
    bare = {closure.id for closure in closures if closure.verdict == "unsupported"}
    unsearched = _unsearched(settings, evidence) if bare else None
    if unsearched == "no evidence named":
        notes.append(NO_EVIDENCE)
    repeats = find_repeats(queue.rows, settings.prefix)
    clashing = [(clash.kept, *clash.dropped) for clash in repeats.prefix_clashes]
    shown = {row for group in (*repeats.duplicates, *repeats.near_duplicates, *clashing) for row in group}
    states, tally = Counter(row.state for row in queue.rows), Counter(each.verdict for each in closures)
    oldest_open, ages = _ages(queue, now)
    return QueueAudit(
        store=storable(str(store)),
        audited_at=iso(now),
        layout=queue.layout,
        receipts=_receipts(queue),
        evidence_files=evidence.files,
        statement=verdicts.statement(closures, searched=not unsearched or _keeps_findings(evidence)),
        rows=len(queue.rows),
        open=states["open"],
        closed=states["closed"],
        set_aside=states["set aside"],
        verdicts={verdict: tally[verdict] for verdict in get_args(Verdict)},
        oldest_open=oldest_open,
        ages=ages,
        closures=tuple(verdicts.with_patterns(closures, patterns)),
        patterns=tuple(patterns),
        duplicates=tuple(repeats.duplicates),
        near_duplicates=tuple(repeats.near_duplicates),
        prefix=settings.prefix,
        prefix_clashes=tuple(repeats.prefix_clashes),
        questions={str(row.id): row.question for row in queue.rows if row.id in shown},
        counts=counts,
        tried=tried,
        reopen_sql=None if unsearched else reopening_sql(queue, bare),
        unsearched=unsearched,
        arguments=tuple(map(storable, settings.arguments)),
        judge=judge.name if judge else None,
        notes=tuple(notes),
    )


def _unsearched(
    settings: Settings, evidence: Evidence
) -> Literal["no evidence named", "unread evidence"] | None:
    if not settings.evidence and not settings.no_evidence:
        return "no evidence named"
    return "unread evidence" if evidence.notes else None


def _keeps_findings(evidence: Evidence) -> bool:
    """Whether the store is plainly where findings go. Receipts are no sign, since they may have come late."""
    places = (finding.place for findings in evidence.findings.values() for finding in findings)
    return not evidence.folders and any(place != RECEIPT for place in places)


def _suspect_is_not_cleared(audit: QueueAudit) -> bool:
    """One that crashed has shown nothing, and must not pass a gate."""
    tried = audit.tried
    return tried is not None and bool(
        tried.closed or tried.live_changed or (tried.exit_code != 0 and not tried.refused)
    )


def _receipts(queue: Queue) -> Literal["not installed", "logging", "enforced", "broken"]:
    if queue.rule is None:
        return "not installed"
    return "broken" if not queue.rule.intact else "enforced" if queue.rule.enforced else "logging"


def _day(seconds: float | None) -> date | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC).date()


def _median_days(spans: Sequence[float]) -> float | None:
    return round(median(spans) / DAY, 1) if spans else None


def _ages(queue: Queue, now: float) -> tuple[date | None, Ages]:
    waiting = queue.having("open")
    created = [row.created for row in waiting if row.created]
    return _day(min(created, default=None)), Ages(
        oldest_open_id=waiting[0].id if created else None,
        oldest_open_days=round((now - created[0]) / DAY, 1) if created else None,
        median_open_days=_median_days([now - when for when in created]),
        newest_open=_day(max(created, default=None)),
        median_days_to_close=_median_days(
            [row.closed - row.created for row in queue.rows if row.closed and row.created]
        ),
        last_closed=_day(max((row.closed for row in queue.rows if row.closed), default=None)),
    )
