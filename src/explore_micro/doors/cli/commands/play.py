"""`explore-micro play`."""

from typing import Any

import click

from explore_micro.doors.cli.shared import json_flag, run_options


@click.command()
@click.argument("case", type=click.Path())
@click.option("-c", "--command", "commands", multiple=True, help="Take this action; repeat it for more.")
@click.option("--reply", metavar="TEXT", help="End with this reply, and score the episode.")
@run_options("seed", "intervention", "judge", "judge_base_url")
@json_flag
def play(case: str, commands: tuple[str, ...], reply: str | None, as_json: bool, **given: Any) -> None:
    """Open a shell in a case, or take the given actions there.

    CASE is a file or an id.
    """
    from explore_micro.doors.cli.playing import play_case

    play_case(case, commands, reply, as_json, given)
