"""`explore-micro check`."""

from typing import Any

import click

from explore_micro.doors.cli.shared import json_flag, run_options, show
from explore_micro.records.options import AGENT_OPTIONS


@click.command()
@run_options(*AGENT_OPTIONS, "intervention", "max_dollars", "verbose")
@json_flag
def check(as_json: bool, **given: Any) -> None:
    """Prove that the agent reaches the box, and try the judge."""
    import asyncio

    from explore_micro.doors.cli.progress import Progress
    from explore_micro.report.subjects.check import check_data, check_document
    from explore_micro.runs import wiring
    from explore_micro.runs.settings import resolve
    from explore_micro.scoring.calibration import calibration_items

    with Progress(len(list(calibration_items())), "judge items") as progress:
        checked = asyncio.run(wiring.check(resolve(given), progress.advance))
    show(check_document(checked), as_json, check_data(checked))
