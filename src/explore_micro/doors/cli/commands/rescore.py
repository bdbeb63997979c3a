"""`explore-micro rescore`."""

from pathlib import Path
from typing import Any

import click

from explore_micro.doors.cli.shared import json_flag, run_options


@click.command()
@click.argument("run", type=click.Path(path_type=Path))
@run_options("judge", "judge_base_url", "max_dollars", "jobs", "key")
@json_flag
def rescore(run: Path, as_json: bool, **given: Any) -> None:
    """Score a stored run again, without calling the agent."""
    import asyncio
    from dataclasses import asdict
    from functools import partial

    from explore_micro.doors.cli.running import finish_run
    from explore_micro.experiments.blinding import refuse_unfinished
    from explore_micro.report.subjects.rescoring import rescored_document
    from explore_micro.runs import rescoring
    from explore_micro.runs.outcome import Outcome
    from explore_micro.runs.settings import resolve
    from explore_micro.runs.store import RunStore

    options = resolve(given)
    store = RunStore.existing(run, options.key)
    refuse_unfinished(store)
    changes = asyncio.run(rescoring.rescore(store, options))
    changed = {"changes": [asdict(change) for change in changes]}
    finish_run(Outcome(store), as_json, changed, partial(rescored_document, changes=changes))
