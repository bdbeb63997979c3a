"""`explore-micro audit window`."""

from pathlib import Path
from typing import Any

import click

from explore_micro.doors.cli.queue_options import evidence_option, layout_options, store_argument
from explore_micro.doors.cli.shared import finish, json_flag, show

file_option = click.option(
    "--file", type=click.Path(path_type=Path), help="Where the window is kept (default: STORE.window)."
)


@click.group()
def window() -> None:
    """Watch a queue over seven days of live use, with no daemon or cron."""


@window.command()
@store_argument
@evidence_option
@click.option(
    "--days",
    type=click.FloatRange(0, 3650, min_open=True),
    default=7,
    metavar="N",
    help="The length (default 7).",
)
@click.option("--restart", is_flag=True, help="Replace a window that is open.")
@file_option
@layout_options
@json_flag
def start(store: Path, days: float, restart: bool, file: Path | None, as_json: bool, **given: Any) -> None:
    """Note the queue and the named counts as they are now."""
    from explore_micro.audits.queue.settings import audit_settings
    from explore_micro.audits.queue.times import iso
    from explore_micro.audits.receipts import window as windows

    file = file or windows.window_file(store)
    begun = windows.start(store, audit_settings(**given), file, days=days, restart=restart)
    rows, ends = len(begun.open) + len(begun.closed), iso(begun.ends)
    document = {"file": str(file), "started": iso(begun.started), "ends": ends, "days": days, "rows": rows}
    text = f"Noted {rows:,} rows in {file}. The window ends {ends}; `audit window report` shows it."
    finish(as_json, document, text)


@window.command()
@store_argument
@evidence_option
@file_option
@layout_options
@json_flag
def report(store: Path, file: Path | None, as_json: bool, **given: Any) -> None:
    """Say what has happened since the start."""
    from explore_micro.audits.queue.settings import audit_settings
    from explore_micro.audits.receipts import window as windows
    from explore_micro.report.subjects.receipts import window_document

    result = windows.report(store, audit_settings(**given), file or windows.window_file(store))
    show(window_document(result), as_json, result.model_dump(mode="json"))
