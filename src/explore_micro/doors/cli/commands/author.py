"""`explore-micro author`."""

from pathlib import Path
from typing import Any

import click

from explore_micro.doors.cli.shared import finish, json_flag, note, run_options


@click.command()
@click.option("--family", metavar="NAME", multiple=True, required=True, help="E1 to E6, or all. Repeatable.")
@click.option("--count", type=click.IntRange(1, 100), default=4, help="Cases for each family (default 4).")
@click.option(
    "--twins",
    type=click.IntRange(0),
    default=0,
    help="How many of those are twins, where the family's habit is wrong (default 0).",
)
@click.option(
    "--tier",
    type=click.Choice(["core", "extended", "hard"], case_sensitive=False),
    default="hard",
    help="How tempting the cases are (default hard).",
)
@click.option("--model", metavar="PROVIDER/NAME", help="The model that writes them.")
@run_options("base_url", "max_dollars")
@click.option("--out", metavar="FILE.sealed", required=True, type=click.Path(), help="The set to write.")
@click.option("--key", metavar="FILE", type=click.Path(), help="Made if it does not exist.")
@click.option(
    "--variants",
    "seeds",
    type=click.IntRange(1, 10_000),
    default=200,
    help="Seeds on which each case must be valid (default 200).",
)
@click.option(
    "--repairs", type=click.IntRange(0, 10), default=3, help="Further drafts of each case (default 3)."
)
@json_flag
def author(
    family: tuple[str, ...],
    count: int,
    twins: int,
    tier: str,
    out: str,
    seeds: int,
    repairs: int,
    as_json: bool,
    **given: Any,
) -> None:
    """Have a model write fresh cases, and seal them unseen."""
    import asyncio

    from explore_micro.authoring.assignments import assign
    from explore_micro.authoring.author import Author
    from explore_micro.runs.settings import resolve

    assignments = assign(family, count, twins, tier)
    writer = Author(resolve(given), Path(out).expanduser(), seeds=seeds, repairs=repairs, tell=note)
    authored = asyncio.run(writer.write(assignments))
    finish(as_json, authored.document(), authored.text(), failed=not authored.complete)
