"""The results of the receipt and window commands."""

from explore_micro.audits.queue.store import rows_named
from explore_micro.audits.queue.times import span
from explore_micro.audits.receipts.preflight import Preflight
from explore_micro.audits.receipts.rule import RuleStatus
from explore_micro.audits.receipts.window import WindowReport
from explore_micro.io.text import counted
from explore_micro.report.document import Document, Facts, NextStep, Section, Sentences, command_line
from explore_micro.report.subjects.queue_audit import closure_listing, read_as


def status_document(status: RuleStatus) -> Document:
    rule = (
        "The rule is on: the store refuses a closure that has no receipt."
        if status.enforced
        else "The rule is off: closures are logged, and none is refused."
    )
    enforce = NextStep(
        "Once your programs write receipts, enforce it:", command_line("receipt", "on", status.store)
    )
    logged = f"{status.closures:,} logged, {status.without_receipt:,} without a receipt"
    pairs = [
        ("Receipts", f"{status.receipts:,} kept"),
        ("Closures", logged),
        ("Backed up to", status.backup or ""),
        ("Read as", read_as(status.layout)),
    ]
    return Document(
        title=f"receipts in {status.store}",
        answer=rule if status.changed else f"Nothing to change. {rule}",
        next_steps=[] if status.enforced else [enforce],
        sections=[Facts(pairs=pairs)],
    )


def preflight_document(result: Preflight) -> Document:
    refused = set(result.refused)
    past = counted(len(result.closures), "past closure")
    which = f": {rows_named(result.refused)}" if refused else ""
    listings = [
        closure_listing("Refused", [each for each in result.closures if each.id in refused]),
        closure_listing("Accepted", [each for each in result.closures if each.id not in refused]),
    ]
    return Document(
        title=f"receipt preflight of {result.store}",
        answer=f"On a copy, the rule refused {len(refused):,} of {past}{which}.",
        next_steps=[
            NextStep("To install the rule, switched off:", command_line("receipt", "install", result.store))
        ],
        notices=result.notes,
        sections=[
            *(each for each in listings if each.entries),
            Facts(pairs=[("Read as", read_as(result.layout))]),
        ],
    )


def window_document(report: WindowReport) -> Document:
    progress = "finished" if report.finished else f"{report.days_elapsed:.1f} of {report.days:g} days gone"
    share = report.share_with_evidence
    backed = "" if share is None else f", {report.with_evidence:,} with evidence ({share:.0%})"
    dated = [wait for wait in report.first_actions if wait.seconds is not None]
    typical = report.median_seconds_to_first_action
    wait = "unknown" if typical is None else f"median {span(typical)} over {counted(len(dated), 'row')}"
    undated = len(report.first_actions) - len(dated)
    pairs = [
        ("Window", f"from {report.started} to {report.ends} ({progress})"),
        ("New rows", f"{len(report.new_rows):,}"),
        ("Deleted", rows_named(report.deleted_rows) if report.deleted_rows else ""),
        ("Creation to first action", wait + (f"; unknown for {undated:,}" if dated and undated else "")),
    ]
    sections: list[Section] = [Facts(pairs=pairs)]
    sections += [closure_listing("Completions", report.closures)] if report.closures else []
    sections += [Sentences(title="Counts", lines=[each.statement for each in report.counts])] * bool(
        report.counts
    )
    return Document(
        title=f"live use of {report.store}",
        answer=f"The window holds {counted(report.completions, 'completion')}{backed}.",
        notices=report.notes,
        sections=sections,
    )
