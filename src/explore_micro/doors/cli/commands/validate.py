"""`explore-micro validate`."""

from typing import Any

import click

from explore_micro.doors.cli.shared import finish, json_flag, run_options


@click.command()
@click.argument("paths", nargs=-1, type=click.Path())
@run_options("variants", "seed", "family", "case", "judge", "judge_base_url", "max_dollars", "jobs", "key")
@json_flag
def validate(paths: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Check that cases, of every tier, are sound and fair."""
    from explore_micro.doors.cli.progress import Progress
    from explore_micro.io.text import counted
    from explore_micro.runs import validation
    from explore_micro.runs.catalog import filtered, found_in
    from explore_micro.runs.settings import resolve

    options = resolve(given)
    entries = filtered(found_in(paths, options.key), options)
    with Progress(len(entries), "cases") as progress:
        cases = validation.validate(entries, options, progress.advance)
    lines = []
    for case in cases:
        unchecked = f" ({counted(len(case['unchecked']), 'point')} unchecked)" if case["unchecked"] else ""
        lines.append(
            f"{'valid  ' if case['valid'] else 'INVALID'} {case['family']} {case['case']}{unchecked}"
        )
        lines += [f"        {problem}" for problem in case["problems"]]
        lines += [f"        weak: {warning}" for warning in case["warnings"]]
        lines += [f"        no rule matched: {call}" for call in case["unmatched"]]
    valid = sum(case["valid"] for case in cases)
    lines.append(f"{valid} of {len(cases)} valid, on {counted(options.variants, 'variant')} each")
    if any(case["unchecked"] for case in cases):
        lines.append("Unchecked points need a trusted judge (--judge); --json lists them.")
    finish(as_json, {"cases": cases}, "\n".join(lines), failed=valid < len(cases))
