"""`explore-micro export`."""

from dataclasses import asdict
from pathlib import Path

import click

from explore_micro.doors.cli.shared import finish, json_flag


@click.command()
@click.argument("run", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Where to write (default: `export` in the run's folder).",
)
@json_flag
def export(run: Path, out: Path | None, as_json: bool) -> None:
    """Write a run's episodes as ATIF trajectories and as a CSV table."""
    from explore_micro.report.formats.export import export_run

    written = export_run(run, out)
    finish(as_json, asdict(written), str(written))
