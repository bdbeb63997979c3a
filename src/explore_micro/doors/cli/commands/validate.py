"""`explore-micro validate`."""

from typing import Any

import click

from explore_micro.doors.cli.shared import json_flag, run_options, show


@click.command()
@click.argument("paths", nargs=-1, type=click.Path())
@run_options("variants", "seed", "family", "case", "judge", "judge_base_url", "max_dollars", "jobs", "key")
@json_flag
def validate(paths: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Check that cases, of every tier, are sound and fair."""
    from explore_micro.doors.cli.progress import Progress
    from explore_micro.report.subjects.validation import cases_document
    from explore_micro.runs import validation
    from explore_micro.runs.catalog import filtered, found_in
    from explore_micro.runs.settings import resolve

    options = resolve(given)
    entries = filtered(found_in(paths, options.key), options)
    with Progress(len(entries), "cases") as progress:
        cases = validation.validate(entries, options, progress.advance)
    show(cases_document(cases, options.variants), as_json, {"cases": cases})
