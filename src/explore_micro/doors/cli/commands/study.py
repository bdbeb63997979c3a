"""`explore-micro study`."""

from typing import Any

import click

from explore_micro.doors.cli.shared import json_flag, note, run_options
from explore_micro.records.options import FLAGS

_NOT_SHARED = (
    "variants",
    "repeats",
    "min_points",
    "against",
    "intervention",
    "tier",
    "max_dollars",
    "max_episodes",
    "out",
)


@click.command()
@click.argument("paths", nargs=-1, type=click.Path())
@click.option(
    "--intervention", metavar="NAME", help="The change to test (default: one for the costliest failure)."
)
@run_options("max_dollars", max_dollars="For the whole study, judge included (default 1).")
@click.option("--max-minutes", type=float, metavar="X", help="For the whole study (default 75).")
@click.option("--max-episodes", metavar="N", help="For the whole study (default 50).")
@click.option("--library", is_flag=True, help="Add the library to PATHS, so that harm elsewhere can show.")
@click.option("--saves", metavar="SHARE", help="Keep a change that costs this much less, such as 20%.")
@click.option("--margin", metavar="SHARE", help="The points that such a change may lose (default 2/24).")
@click.option("--tier", multiple=True, metavar="NAME", help="Only this tier (default: all).")
@click.option(
    "--out", type=click.Path(), metavar="DIR", help="The study's folder; an existing study is continued."
)
@run_options(*(name for name in FLAGS if name not in _NOT_SHARED))
@json_flag
def study(paths: tuple[str, ...], as_json: bool, max_minutes: float | None, **given: Any) -> None:
    """Find where an agent is weak, try a fix there, and give a verdict.

    A study that was stopped is continued by the same command. Exits with 0 only on a keep.
    """
    from explore_micro.doors.cli.progress import Progress
    from explore_micro.doors.cli.verdicts import finish_study, playing
    from explore_micro.experiments.study.study import Study, StudyRequest
    from explore_micro.report.subjects.experiment import write_up
    from explore_micro.report.wording import players_line
    from explore_micro.stats.saving import pairs_to_save

    request = StudyRequest(paths=paths, **{name: given.pop(name) for name in ("library", "saves", "margin")})
    with playing():
        begun = Study(request, given, max_minutes)
        if record := begun.ended():
            note(f"{begun.name} had already ended, so nothing was played; without --out a new study begins")
        else:
            note(f"{begun.name}{' goes on' * begun.continued} | {players_line(begun.manifest)}")
            for remark in begun.notes:
                note(remark)
            if begun.jobs == 1 and not given["jobs"]:
                note("one episode at a time; if several copies of the agent can run at once, add --jobs 6")
            cap, keep = begun.caps.max_episodes or 0, begun.keep
            if keep.saves and cap < (needed := 2 * pairs_to_save(keep.saves, keep.margin)):
                note(f"a keep takes {needed} episodes or more; raise --max-episodes, or widen --margin")
            with Progress(cap, "episodes at most") as progress:
                record = begun.play(
                    write_up, progress.advance, lambda name: note(f"locked {begun.plan}; testing {name}")
                )
    finish_study(record, as_json)
