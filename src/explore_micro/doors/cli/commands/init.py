"""`explore-micro init`."""

from pathlib import Path

import click

from explore_micro.doors.cli.shared import finish, json_flag


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@json_flag
def init(folder: Path, as_json: bool) -> None:
    """Write the cases, the interventions and a config into a folder. Nothing is overwritten."""
    from explore_micro.doors.cli.scaffold import scaffold

    written, kept = scaffold(folder)
    there = "" if folder == Path() else f"cd {folder} && "
    text = f"wrote {len(written)} files" + (f", and kept {len(kept)} that were there" if kept else "")
    finish(as_json, {"written": written, "kept": kept}, f"{text}\nnext: {there}pytest cases/ --arm seat")
