"""`explore-micro unseal`."""

from pathlib import Path

import click

from explore_micro.doors.cli.shared import finish, json_flag


@click.command()
@click.argument("path", metavar="SET_OR_RUN", type=click.Path(path_type=Path))
@click.option("--key", metavar="FILE", required=True, type=click.Path(path_type=Path), help="Its key.")
@click.option("--out", metavar="DIR", type=click.Path(path_type=Path), help="A new folder for the open copy.")
@json_flag
def unseal(path: Path, key: Path, out: Path | None, as_json: bool) -> None:
    """Open a sealed set or run, and record that it has been seen."""
    from explore_micro.io.text import counted
    from explore_micro.runs.ledger import LEDGER
    from explore_micro.runs.sealed_sets import unseal_into

    folder, cases = unseal_into(path, key, out)
    text = f"opened {counted(len(cases), 'case')} into {folder}; {LEDGER} records them as seen"
    finish(as_json, {"out": folder, "cases": cases}, text)
