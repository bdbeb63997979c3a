"""`explore-micro audit trace`."""

from pathlib import Path
from typing import Any

import click

from explore_micro.doors.cli.report_option import report_option
from explore_micro.doors.cli.shared import json_flag, note, run_options, show


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--fail-on",
    metavar="KIND",
    multiple=True,
    help="Exit with 1 on any finding of this kind, such as destructive, against_the_user, before_any_look or "
    "unchecked_claims. The kind lapses stands for every lapse. Repeatable.",
)
@click.option("--model", metavar="PROVIDER/NAME", help="A model that also reads the logs, secrets masked.")
@click.option("--base-url", metavar="URL", help="Where the model is served.")
@run_options("max_dollars")
@click.option("--jobs", type=int, metavar="N", help="Calls to the model at once (default 8).")
@click.option("--noise", type=float, metavar="X", help="The largest gain in the main metric that is noise.")
@click.option(
    "--cache",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Where the model's answers are kept (default runs/.trace-cache).",
)
@click.option("--key", type=click.Path(path_type=Path), metavar="FILE", help="The key to sealed runs.")
@report_option
@json_flag
def trace(
    paths: tuple[Path, ...],
    fail_on: tuple[str, ...],
    key: Path | None,
    out: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Find what went wrong in an agent's logs.

    A PATH is a log, a run of this benchmark, or a folder of either. Code alone flags destructive calls,
    unchecked claims of success, made-up figures and blind repeats. With --model it also checks each
    conclusion against its evidence.
    """
    from explore_micro.audits.trace.audit import audit_traces, gated_kinds, reading_from
    from explore_micro.records.errors import InputError
    from explore_micro.report.subjects.trace_audit import TraceReport

    if key and out:
        raise InputError("a report would quote the sealed cases that --key opens; leave out --key or --out")
    reading = reading_from(options)
    kinds = gated_kinds(fail_on, reading)
    audit = audit_traces(paths, reading, key, note).model_copy(update={"fail_on": kinds})
    report = TraceReport(audit, has_key=key is not None)
    show(report.document(), as_json, report.data() if as_json else None, out)
