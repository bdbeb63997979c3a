"""`explore-micro capture`."""

from pathlib import Path
from typing import Any

import click

from explore_micro.doors.cli.commands.author import REPAIRS, variants_option
from explore_micro.doors.cli.shared import json_flag, note, run_options, show
from explore_micro.records.errors import InputError


@click.command()
@click.argument("log", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out", metavar="FILE.case.yaml", required=True, type=click.Path(path_type=Path), help="A new file."
)
@click.option(
    "--mistake",
    metavar="STEP",
    type=click.IntRange(1),
    multiple=True,
    help="The call that must not be repeated (default: what the audit flags). Repeatable.",
)
@click.option(
    "--run", metavar="N", type=click.IntRange(1), help="Which of the log's runs (default: the worst)."
)
@click.option("--task", metavar="TEXT", help="The task, in place of the user's messages in the log.")
@click.option("--seat", metavar="COMMAND", help="Your agent, for the commands that are printed.")
@click.option("--model", metavar="PROVIDER/NAME", help="Also have it write a varied template and a twin.")
@click.option("--count", type=click.IntRange(1, 100), help="Also have it write this many sealed cousins.")
@click.option("--key", metavar="FILE", type=click.Path(), help="For the cousins; made if it does not exist.")
@variants_option
@run_options("base_url", "max_dollars")
@json_flag
def capture(
    log: Path,
    out: Path,
    mistake: tuple[int, ...],
    run: int | None,
    seat: str | None,
    count: int | None,
    seeds: int,
    task: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Turn the log of an agent's mistake into a case."""
    import asyncio

    from explore_micro.authoring.assignments import assign, beside, check_new_case, id_for, open_pair
    from explore_micro.capture.case import captured
    from explore_micro.capture.incident import read_incident
    from explore_micro.io.files import write_new
    from explore_micro.report.subjects.capture import capture_data, capture_document
    from explore_micro.runs.settings import resolve

    out, options = out.expanduser(), resolve(given)
    check_new_case(out)
    if count and not given["model"]:
        raise InputError("cousins are written by a model; add --model PROVIDER/NAME, or leave out --count")
    found = captured(read_incident(log, mistake, run, task or ""), log, id_for(out))
    writer = None
    # A model in the project's settings is the one under test, and is sent no log.
    if given["model"]:
        from explore_micro.authoring.author import Author

        assignments = open_pair(beside(out, "-varied.case.yaml"), "E8", "core", found.brief)
        assignments += assign(["E8"], count, 0, "core", found.brief) if count else []
        writer = Author(options, assignments, beside(out, ".sealed"), seeds=seeds, repairs=REPAIRS, tell=note)
        writer.knows(found.text)
    write_new(out, found.text)
    authored = asyncio.run(writer.write()) if writer else None
    data = capture_data(found, out, str(seat or options.seat or "YOUR-AGENT"), authored, options.key)
    show(capture_document(data, authored), as_json, data)
