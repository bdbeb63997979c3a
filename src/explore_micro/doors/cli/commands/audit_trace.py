"""`explore-micro audit trace`."""

from pathlib import Path
from typing import Any

import click

from explore_micro.doors.cli.report_option import report_option
from explore_micro.doors.cli.shared import finish, json_flag, note


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--model", metavar="PROVIDER/NAME", help="Reads the logs, with their secrets masked.")
@click.option("--base-url", metavar="URL", help="Where the model is served.")
@click.option("--max-dollars", type=float, metavar="X", help="Stop before this cost (default 5).")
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
def trace(paths: tuple[Path, ...], key: Path | None, out: Path | None, as_json: bool, **options: Any) -> None:
    """Was each conclusion in an agent's logs earned?

    A PATH is a log, a run of this benchmark, or a folder of either. Code alone counts calls, failures,
    blind repeats and figures that no output showed. With --model it also scores the process and lists faults.
    """
    from explore_micro.audits.trace.audit import audit_traces, reading_from
    from explore_micro.audits.trace.summary import summary
    from explore_micro.records.errors import InputError

    if key and out:
        raise InputError("a report would quote the sealed cases that --key opens; leave out --key or --out")
    audit = audit_traces(paths, reading_from(options), key, note)
    if out:
        from explore_micro.report.subjects.trace_audit import TraceReport
        from explore_micro.report.writing import write_report

        write_report(TraceReport(audit).document(), out)
        note(f"Wrote {out}")
    failed = any(run.problem for run in audit.runs)
    finish(as_json, audit.model_dump(mode="json") if as_json else None, summary(audit), failed=failed)
