"""`explore-micro capture`."""

import re
from pathlib import Path

import click

from explore_micro.doors.cli.shared import json_flag, show
from explore_micro.records.errors import InputError

_ENDING = ".case.yaml"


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
@click.option("--seat", metavar="COMMAND", help="Your agent, for the commands that are printed.")
@json_flag
def capture(
    log: Path, out: Path, mistake: tuple[int, ...], run: int | None, seat: str | None, as_json: bool
) -> None:
    """Turn the log of an agent's mistake into a case."""
    from explore_micro.capture.case import captured
    from explore_micro.capture.incident import read_incident
    from explore_micro.io.files import writing
    from explore_micro.report.subjects.capture import capture_data, capture_document

    out = out.expanduser()
    if not out.name.endswith(_ENDING):
        raise InputError(f"--out {out}: end the name in {_ENDING}, so that runs find the case")
    if out.exists() or out.is_symlink():
        raise InputError(f"{out} exists, and may hold your edits; name a new file, or remove it")
    case_id = re.sub(r"[^\w.-]+", "-", out.name.removesuffix(_ENDING)).strip(".-") or "captured"
    found = captured(read_incident(log, mistake, run), log, case_id)
    out.parent.mkdir(parents=True, exist_ok=True)
    with writing(out), out.open("x", encoding="utf-8") as file:
        file.write(found.text)
    data = capture_data(found, out, seat or "YOUR-AGENT")
    show(capture_document(data), as_json, data)
