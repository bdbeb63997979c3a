"""`explore-micro worlds`."""

from typing import TYPE_CHECKING, Any

import click

from explore_micro.doors.cli.shared import json_flag, note, run_options, show
from explore_micro.records.options import ARM_OPTIONS

if TYPE_CHECKING:
    from explore_micro.models.prices import Price
    from explore_micro.records.options import Options

KINDS = ("code", "logic")
TRAJECTORIES = 3

_RUN_OPTIONS = (
    *(*ARM_OPTIONS, "intervention", "seed", "variants", "jobs", "time_limit", "min_points", "against"),
    *("max_dollars", "dollars_per_episode", "max_episodes", "out", "verbose"),
)


@click.group()
def worlds() -> None:
    """Play worlds whose rules contradict their manual."""


@worlds.command()
@click.argument("world", type=click.Choice(KINDS))
@click.option(
    "--size", type=click.Choice(["small", "full"]), default="small", help="small (the default) takes minutes."
)
@click.option(
    "--control",
    "controls",
    type=click.Choice(["none", "no-feedback", "replay", "told"]),
    multiple=True,
    help="Play under a control. Give it several times to compare them on one world.",
)
@click.option(
    "--repeats", metavar="K", default=str(TRAJECTORIES), help="Trajectories through each world (default 3)."
)
@run_options(*_RUN_OPTIONS)
@json_flag
def run(world: Any, size: Any, controls: Any, as_json: bool, **given: Any) -> None:
    """Play a world: four rounds of probes, with a test before the first and after each."""
    from dataclasses import replace

    from explore_micro.doors.cli.running import finish_run, play_spec
    from explore_micro.records.errors import InputError
    from explore_micro.report.subjects.world_cost import cost_line
    from explore_micro.runs.catalog import Entry
    from explore_micro.runs.settings import resolve
    from explore_micro.runs.spec import run_spec
    from explore_micro.tasks.alien.cost import estimate
    from explore_micro.tasks.alien.source import source_of
    from explore_micro.tasks.alien.totals import task_totals

    sources = [source_of(world, size, control) for control in dict.fromkeys(controls or ["none"])]
    # The project's settings for choosing and judging cases do not apply to a world.
    options = replace(resolve(given), family=(), case=(), judge=None, judge_base_url=None)
    spec = run_spec((), options, [Entry(source) for source in sources])
    if {entry.info.id for entry in spec.entries} != {source.info.id for source in sources}:
        played = ", ".join(entry.info.id for entry in spec.entries)
        raise InputError(f"--against names a run of {played}; give the same world, --size and --control")
    if size == "full":
        plays = -(-len(spec.jobs()) // len(sources))
        cost = estimate([source.task(spec.seed) for source in sources], plays, _price(spec.options))
        note(cost_line(cost))
        if cost.dollars and cost.dollars[0] > options.max_dollars:
            raise InputError(
                f"that passes --max-dollars {options.max_dollars:g}; raise it, or lower --repeats"
            )
    if spec.options.arm == "seat" and not options.seat_snapshot:
        note("if this seat keeps memory, give --seat-snapshot, or it may remember the held-out tasks")
    outcome = play_spec(spec)
    table = task_totals(outcome.store.results())
    finish_run(outcome, as_json, {"worlds": [totals.model_dump() for totals in table]})


def _price(options: "Options") -> "Price | None":
    from explore_micro.models.prices import free, price_of
    from explore_micro.models.providers import open_model
    from explore_micro.models.spending import Wallet

    if options.arm == "bare" and options.model:
        return price_of(open_model(options.model, options.base_url, Wallet(0)))
    return free if options.arm == "reference" else None


@worlds.command()
@click.argument("kinds", metavar="[code|logic]...", nargs=-1, type=click.Choice(KINDS))
@click.option(
    "--size", type=click.Choice(["small", "full"]), default="full", help="full (the default) or small."
)
@run_options("variants", "seed")
@json_flag
def validate(kinds: Any, size: Any, as_json: bool, **given: Any) -> None:
    """Check that drawn worlds can be solved, resist the manual and show every change to a probe."""
    from explore_micro.doors.cli.progress import Progress
    from explore_micro.report.subjects.validation import worlds_document
    from explore_micro.runs.settings import resolve
    from explore_micro.tasks.alien.validation import examine

    options = resolve(given)
    first = 1 if options.seed is None else options.seed
    kinds = dict.fromkeys(kinds or KINDS)
    checked = []
    with Progress(len(kinds) * options.variants, "worlds") as progress:
        for kind in kinds:
            for seed in range(first, first + options.variants):
                checked.append(examine(kind, size, seed))
                progress.advance()
    show(worlds_document(checked), as_json, [each.model_dump() for each in checked])
