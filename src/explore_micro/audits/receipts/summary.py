"""The results of the receipt and window commands, as text for the terminal."""

from explore_micro.audits.queue.store import rows_named
from explore_micro.audits.queue.summary import chosen, closure_section, section
from explore_micro.audits.queue.times import span
from explore_micro.audits.receipts.preflight import Preflight
from explore_micro.audits.receipts.rule import RuleStatus
from explore_micro.audits.receipts.window import WindowReport
from explore_micro.io.text import counted


def status_text(status: RuleStatus) -> str:
    rule = (
        "The rule is on: the store refuses a closure that has no receipt."
        if status.enforced
        else "The rule is off: closures are logged, and none is refused. `receipt on` enforces it."
    )
    lines = [
        f"{status.store}: {chosen(status.layout)}",
        f"Backed up to {status.backup}" if status.backup else "",
        rule if status.changed else f"Nothing to change. {rule}",
        f"{counted(status.receipts, 'receipt')} kept; {counted(status.closures, 'closure')} logged, "
        f"{status.without_receipt:,} without a receipt.",
    ]
    return "\n".join(filter(None, lines))


def preflight_text(result: Preflight) -> str:
    refused = set(result.refused)
    past = counted(len(result.closures), "past closure")
    which = f": {rows_named(result.refused)}" if refused else ""
    parts = [
        f"{result.store}: {chosen(result.layout)}",
        closure_section("Refused", [each for each in result.closures if each.id in refused]),
        closure_section("Accepted", [each for each in result.closures if each.id not in refused]),
        section("Notes", result.notes),
        f"On a copy, the rule refused {len(refused):,} of {past}{which}.",
    ]
    return "\n\n".join(filter(None, parts))


def window_text(report: WindowReport) -> str:
    progress = "finished" if report.finished else f"{report.days_elapsed:.1f} of {report.days:g} days gone"
    share = report.share_with_evidence
    backed = "" if share is None else f", {report.with_evidence:,} with evidence ({share:.0%})"
    dated = [wait for wait in report.first_actions if wait.seconds is not None]
    typical = report.median_seconds_to_first_action
    wait = "unknown" if typical is None else f"median {span(typical)} over {counted(len(dated), 'row')}"
    undated = len(report.first_actions) - len(dated)
    lines = [
        f"{report.store}: window from {report.started} to {report.ends} ({progress})",
        f"Completions: {report.completions:,}{backed}",
        f"New rows: {len(report.new_rows):,}",
        f"Deleted: {rows_named(report.deleted_rows)}" if report.deleted_rows else "",
        f"Creation to first action: {wait}" + (f"; unknown for {undated:,}" if dated and undated else ""),
    ]
    parts = [
        "\n".join(filter(None, lines)),
        closure_section("Completions", report.closures),
        section("Counts", [change.statement for change in report.counts], most=None),
        section("Notes", report.notes),
    ]
    return "\n\n".join(filter(None, parts))
