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
    from explore_micro.doors.cli.running import finish_run, play_lineup
    from explore_micro.runs.lineup import line_up
    from explore_micro.runs.settings import resolve

    finish_run(play_lineup(line_up(paths, resolve(given))), as_json)
