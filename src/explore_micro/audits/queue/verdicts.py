"""Gives each closure its verdict, with the reason."""

from collections.abc import Sequence

from explore_micro.audits.queue.evidence import Evidence
from explore_micro.audits.queue.findings import Finding
from explore_micro.audits.queue.result import Closure, Pattern, Verdict
from explore_micro.audits.queue.sources import Sources
from explore_micro.audits.queue.store import Queue, QueueRow, id_order
from explore_micro.audits.queue.times import iso
from explore_micro.io.secrets import masked
from explore_micro.io.text import one_line

PROPOSITION = "closing a row means that an uncertainty was reduced by an evidenced action"


def weigh(queue: Queue, evidence: Evidence) -> list[Closure]:
    sources = Sources(evidence, queue.path)
    rows = sorted(queue.having("closed"), key=lambda row: id_order(row.id))
    return [_closure(row, evidence.findings.get(row.id, []), sources) for row in rows]


def with_patterns(closures: Sequence[Closure], patterns: Sequence[Pattern]) -> list[Closure]:
    """Adds to each reason the first pattern that its row is part of."""
    marks = {identity: pattern.description for pattern in reversed(patterns) for identity in pattern.ids}
    return [remarked(closure, marks[closure.id]) if closure.id in marks else closure for closure in closures]


def remarked(closure: Closure, remark: str, verdict: Verdict | None = None) -> Closure:
    changes = {"reason": f"{closure.reason}; {remark}", "verdict": verdict or closure.verdict}
    return closure.model_copy(update=changes)


def statement(closures: Sequence[Closure], *, searched: bool) -> str:
    total, bare = len(closures), sum(closure.verdict == "unsupported" for closure in closures)
    if not total:
        return f"{PROPOSITION}: untested, since no row is closed"
    if not searched:
        return f"{PROPOSITION}: undecided for {bare:,} of {total:,}, whose findings may stand elsewhere"
    return f"{PROPOSITION}: " + (
        f"falsified for {bare:,} of {total:,}" if bare else f"holds for {total:,} of {total:,}"
    )


def _closure(row: QueueRow, findings: Sequence[Finding], sources: Sources) -> Closure:
    verdict: Verdict = "unsupported"
    reason, best, lookup = "no finding is tied to it", None, None
    if findings:
        lookups = [(finding, lookup) for finding in findings if (lookup := sources.look_up(finding))]
        best, lookup = max(lookups, key=lambda pair: pair[1].found) if lookups else (findings[0], None)
        verdict = "verified" if lookup and lookup.found else "supported"
        reason = f"a finding in {best.place}"
        if lookup:
            reason += f", whose quote {'stands' if lookup.found else 'is NOT'} in {masked(lookup.source)}"
        else:
            reason += ", with no quote that can be checked against a source"
    return Closure(
        id=row.id,
        verdict=verdict,
        reason=reason,
        evidence=tuple(dict.fromkeys(finding.place for finding in findings)),
        question=row.question,
        finding=one_line(masked(best.text), 300) if best else None,
        misquoted=lookup is not None and not lookup.found,
        closed_at=iso(row.closed) if row.closed else None,
    )
