"""`explore-micro seal`."""

from pathlib import Path

import click

from explore_micro.doors.cli.shared import json_flag, show


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--out", metavar="FILE.sealed", type=click.Path(path_type=Path), help="The set to write.")
@click.option("--key", metavar="FILE", type=click.Path(path_type=Path), help="Made if it does not exist.")
@json_flag
def seal(paths: tuple[Path, ...], out: Path | None, key: Path | None, as_json: bool) -> None:
    """Encrypt cases into a set. Given a set alone, show what can be read without its key."""
    from explore_micro.cases.sealing import read_cover
    from explore_micro.records.errors import InputError
    from explore_micro.report.subjects.authoring import set_document
    from explore_micro.runs.sealed_sets import seal_files

    sealing = out is not None
    if out is None and len(paths) == 1 and paths[0].suffix == ".sealed":
        out, cover = paths[0], read_cover(paths[0])
    elif out and key:
        cover = seal_files(paths, out, key)
    else:
        raise InputError("give --out FILE.sealed and --key FILE")
    show(set_document(out, cover, just_sealed=sealing), as_json, {"set": out, **cover.model_dump()})
