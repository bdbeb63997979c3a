"""`explore-micro seal`."""

from pathlib import Path

import click

from explore_micro.doors.cli.shared import finish, json_flag


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--out", metavar="FILE.sealed", type=click.Path(path_type=Path), help="The set to write.")
@click.option("--key", metavar="FILE", type=click.Path(path_type=Path), help="Made if it does not exist.")
@json_flag
def seal(paths: tuple[Path, ...], out: Path | None, key: Path | None, as_json: bool) -> None:
    """Encrypt cases into a set. Given a set alone, show what can be read without its key."""
    from explore_micro.cases.sealing import read_cover
    from explore_micro.records.errors import InputError
    from explore_micro.runs.sealed_sets import cover_text, seal_files

    if out is None and len(paths) == 1 and paths[0].suffix == ".sealed":
        out, cover, remark = paths[0], read_cover(paths[0]), ""
    elif out and key:
        cover, remark = seal_files(paths, out, key), "\nThe plain files are still where they were."
    else:
        raise InputError("give --out FILE.sealed and --key FILE")
    finish(as_json, {"set": out, **cover.model_dump()}, cover_text(out, cover) + remark)
