"""`--out FILE`, for the commands that can write a report."""

from pathlib import Path

import click


def _checked(_context: click.Context, _option: click.Parameter, out: Path | None) -> Path | None:
    """A wrong name is refused before any work is done or paid for."""
    if out:
        from explore_micro.report.writing import check_name

        check_name(out)
    return out


report_option = click.option(
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    callback=_checked,
    help="FILE.html is a page, FILE.md the short version for a pull request, and FILE.xml is JUnit.",
)
