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
    """Show a run, an experiment or an audit, as text or as a page.

    RUN is a run's folder, or several to set side by side; an experiment's plan, record or folder; or the
    JSON of `audit queue` or `audit trace`.
    """
    from explore_micro.report.reading import read_subject
    from explore_micro.report.subjects.runs import Runs
    from explore_micro.report.writing import write_report
    from explore_micro.runs.settings import resolve

    subject = read_subject(paths, resolve(given).min_points)
    if out:
        write_report(subject, out)
    if not as_json:
        finish(False, None, f"{subject.answer()}\nWrote {out}" if out else subject.text())
    if not isinstance(subject, Runs) or len(subject.stores) > 1:
        finish(True, subject.document(), "")
    from explore_micro.doors.cli.running import finish_run

    # The gate is `run`: a report on a run that failed has still been made.
    with suppress(SystemExit):
        finish_run(subject.outcomes[0], as_json)
