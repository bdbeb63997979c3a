"""`explore-micro audit queue`."""

import gc
from functools import partial
from pathlib import Path
from typing import Any

import click

from explore_micro.doors.cli.queue_options import evidence_option, layout_options, store_argument
from explore_micro.doors.cli.report_option import report_option
from explore_micro.doors.cli.shared import json_flag, run_options, show

_POSITIVE = click.FloatRange(0, 1e6, min_open=True)


@click.command()
@store_argument
@evidence_option
@click.option("--no-evidence", is_flag=True, help="Say that all findings are kept in the store itself.")
@click.option(
    "--try",
    "suspect",
    metavar="COMMAND",
    help="Run this on a copy, which {db} names, and see what it closes.",
)
@click.option("--try-seconds", type=_POSITIVE, default=120, metavar="N", help="Its time limit (default 120).")
@click.option(
    "--reopen-sql", is_flag=True, help="Print the SQL that reopens unsupported rows; apply nothing."
)
@click.option(
    "--fail-on",
    multiple=True,
    type=click.Choice(["unsupported", "unverified", "duplicates", "claims"]),
    help="Exit with 1 on this. Repeatable.",
)
@click.option(
    "--prefix", type=int, metavar="N", help="Characters that your producer deduplicates on (default 60)."
)
@click.option("--judge", metavar="PROVIDER/NAME", help="A model that may raise supported to verified.")
@click.option("--judge-base-url", metavar="URL", help="Where the judge is served.")
@run_options("max_dollars")
@layout_options
@report_option
@json_flag
def queue(
    store: Path,
    suspect: str | None,
    try_seconds: float,
    reopen_sql: bool,
    fail_on: tuple[str, ...],
    judge: str | None,
    judge_base_url: str | None,
    max_dollars: str | None,
    out: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Were the rows marked explored really explored?

    STORE is a SQLite file, or a CSV or JSON Lines export. It is never changed.
    """
    from explore_micro.audits.queue.audit import GATES, audit_queue
    from explore_micro.audits.queue.evidence import check_is_spared
    from explore_micro.audits.queue.settings import audit_settings
    from explore_micro.models.providers import open_model
    from explore_micro.models.spending import Wallet
    from explore_micro.records.errors import InputError
    from explore_micro.report.subjects.queue_audit import queue_document, search_remedy
    from explore_micro.runs.settings import resolve

    # Rows hold no cycles, and looking for some among a large queue's takes a third of the time.
    click.get_current_context().call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
    gc.set_threshold(500_000)
    settings = audit_settings(**given)
    if out:
        check_is_spared(out, store, settings.evidence)
    wallet = Wallet(resolve({"max_dollars": max_dollars}).max_dollars)
    result = audit_queue(
        store,
        settings,
        judge=open_model(judge, judge_base_url, wallet) if judge else None,
        suspect=suspect,
        suspect_seconds=try_seconds,
    )
    if reopen_sql and (remedy := search_remedy(result)):
        raise InputError(f"--reopen-sql might reopen rows that have a finding. {remedy}")
    failures = [f"--fail-on {gate}" for gate in fail_on if GATES[gate](result)]
    data = result.model_dump(mode="json") if as_json else None
    show(
        queue_document(result, failures),
        as_json,
        data,
        out,
        instead=result.reopen_sql if reopen_sql else None,
    )
