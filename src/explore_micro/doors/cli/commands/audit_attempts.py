"""`explore-micro audit attempts`."""

from pathlib import Path

import click

from explore_micro.doors.cli.shared import json_flag, show


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--predictions",
    metavar="NAME",
    help="The file that a table's harness scores (default results/test_preds.txt).",
)
@click.option("--key", type=click.Path(path_type=Path), metavar="FILE", help="The key to sealed runs.")
@json_flag
def attempts(paths: tuple[Path, ...], predictions: str | None, key: Path | None, as_json: bool) -> None:
    """How many scored attempts went on a look alone, and at what cost?

    A PATH is a run of family E7, a CSV table, or a folder of either. A table has one row for each attempt,
    with the columns model, task, run, attempt, score, exit_code, timed_out, stdout and wrote; message and
    code are optional.
    """
    from explore_micro.audits.attempts.audit import audit_attempts
    from explore_micro.report.subjects.attempts_audit import attempts_document

    audit = audit_attempts(paths, predictions, key)
    show(attempts_document(audit), as_json, audit.model_dump(mode="json"))
