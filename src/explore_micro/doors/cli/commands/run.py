"""`explore-micro run`."""

from typing import Any

import click

from explore_micro.doors.cli.shared import json_flag, run_options


@click.command()
@click.argument("paths", nargs=-1, type=click.Path())
@run_options()
@json_flag
def run(paths: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Play cases with an agent, a model or their own scripts."""
    from explore_micro.doors.cli.running import finish_run, play_spec
    from explore_micro.runs.settings import resolve
    from explore_micro.runs.spec import run_spec

    finish_run(play_spec(run_spec(paths, resolve(given))), as_json)
