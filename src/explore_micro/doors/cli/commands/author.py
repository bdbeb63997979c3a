"""`explore-micro author`."""

from pathlib import Path
from typing import Any

import click

from explore_micro.doors.cli.shared import json_flag, note, run_options, show

REPAIRS = 3
variants_option = click.option(
    "--variants",
    "seeds",
    type=click.IntRange(1, 10_000),
    default=200,
    help="Seeds on which each case from the model must be valid (default 200).",
)


@click.command()
@click.option("--family", metavar="NAME", multiple=True, help="E1 to E6, E8, or all. Repeatable.")
@click.option("--brief", metavar="TEXT", help="The mistake that the cases invite. The family defaults to E8.")
@click.option(
    "--count",
    type=click.IntRange(1, 100),
    help="Sealed cases for each family (default 4, or none beside an open case).",
)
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
@click.option(
    "--out",
    metavar="FILE",
    required=True,
    type=click.Path(),
    help="A new FILE.sealed. With --brief, FILE.case.yaml gives an open case and its twin.",
)
@click.option("--key", metavar="FILE", type=click.Path(), help="Made if it does not exist.")
@variants_option
@click.option(
    "--repairs", type=click.IntRange(0, 10), default=REPAIRS, help="Further drafts of each case (default 3)."
)
@json_flag
def author(
    family: tuple[str, ...],
    brief: str | None,
    count: int | None,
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

    from explore_micro.authoring.assignments import CASE_ENDING, assign, beside, open_pair
    from explore_micro.authoring.author import Author
    from explore_micro.records.errors import InputError
    from explore_micro.report.subjects.authoring import authored_document
    from explore_micro.runs.settings import resolve

    brief, target = (brief or "").strip(), Path(out).expanduser()
    if not (family or brief):
        raise InputError("say what to write, with --family NAME or --brief TEXT")
    families, assignments = family or ("E8",), []
    if brief and target.name.endswith(CASE_ENDING):
        assignments = open_pair(target, ",".join(families), tier, brief)
        target = beside(target, ".sealed")
    if count or not assignments:
        assignments += assign(families, count or 4, twins, tier, brief)
    writer = Author(resolve(given), assignments, target, seeds=seeds, repairs=repairs, tell=note)
    authored = asyncio.run(writer.write())
    show(authored_document(authored), as_json, authored.data())
