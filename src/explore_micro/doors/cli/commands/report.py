"""`explore-micro report`."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from explore_micro.doors.cli.report_option import report_option
from explore_micro.doors.cli.shared import finish, json_flag, run_options


@click.command()
@click.argument("paths", metavar="RUN...", nargs=-1, required=True, type=click.Path(path_type=Path))
@report_option
@run_options("min_points")
@json_flag
def report(paths: tuple[Path, ...], out: Path | None, as_json: bool, **given: Any) -> None:
    """Show a run, a study or an audit, as text or as a page.

    RUN is a run's folder; a study's or an experiment's plan, record or folder; or the JSON of `audit queue`
    or `audit trace`. Several runs are compared, and different things make one account.
    """
    from explore_micro.doors.cli.running import finish_run
    from explore_micro.report.formats.terminal import terminal
    from explore_micro.report.reading import OneRun, read_subject
    from explore_micro.report.writing import write_report
    from explore_micro.runs.settings import resolve

    subject = read_subject(paths, resolve(given).min_points)
    if out or not as_json:
        document = subject.document()
        if out:
            write_report(document, out)
        if not as_json:
            finish(False, None, f"{document.answer}\nWrote {out}" if out else terminal(document))
    if not isinstance(subject, OneRun):
        finish(True, subject.data(), "")
    # The gate is `run`: a report on a run that failed has still been made.
    with suppress(SystemExit):
        finish_run(subject.outcome, as_json)
