"""`explore-micro init`."""

from pathlib import Path

import click

from explore_micro.doors.cli.shared import finish, json_flag


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option("--ci", is_flag=True, help="Also write a GitHub Actions workflow that gates pull requests.")
@json_flag
def init(folder: Path, ci: bool, as_json: bool) -> None:
    """Write the cases, the interventions and a config into a folder. Nothing is overwritten."""
    from explore_micro.doors.cli.scaffold import WORKFLOW, scaffold

    written, kept = scaffold(folder, ci=ci)
    there = "" if folder == Path() else f"cd {folder} && "
    text = f"wrote {len(written)} files" + (f", and kept {len(kept)} that were there" if kept else "")
    if ci:
        text += f"\nread {folder / WORKFLOW}: it names the secrets that it needs, and how to set its bar"
    finish(as_json, {"written": written, "kept": kept}, f"{text}\nnext: {there}explore-micro run")
