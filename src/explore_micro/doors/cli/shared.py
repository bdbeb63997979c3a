"""What the commands have in common: `--json`, run options, and how they end."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import click

from explore_micro.io.text import printable
from explore_micro.records.options import FLAGS, TIERS, spelt

if TYPE_CHECKING:
    from explore_micro.report.document import Document

Command = TypeVar("Command", bound=Callable[..., Any])

_SUGGESTED = {"arm": ("seat", "bare", "reference"), "tier": (*TIERS, "worlds", "all")}

json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")


def run_options(*names: str, **helps: str) -> Callable[[Command], Command]:
    """Adds these of a run's options, or all. `runs.settings.resolve` turns their values into Options.

    `helps` describes an option anew, where a command gives it another default.
    """

    def add(command: Command) -> Command:
        for name in reversed(names or tuple(FLAGS)):
            flag = FLAGS[name]
            if not flag.metavar:
                command = click.option(spelt(name), is_flag=True, default=None, help=flag.help)(command)
                continue
            kind = click.Path() if flag.metavar in ("DIR", "FILE", "RUN") else click.STRING
            command = click.option(
                spelt(name),
                type=kind,
                metavar=flag.metavar,
                help=helps.get(name, flag.help) + " Repeatable." * flag.repeatable,
                multiple=flag.repeatable,
                shell_complete=_complete if name in _SUGGESTED else None,
            )(command)
        return command

    return add


def _complete(_: click.Context, option: click.Parameter, typed: str) -> list[str]:
    return [value for value in _SUGGESTED[str(option.name)] if value.startswith(typed)]


def note(text: str) -> None:
    """Progress and remarks go to stderr, so that stdout holds the result alone."""
    click.echo(printable(text), err=True)


def finish(as_json: bool, document: Any, text: str, *, failed: bool = False) -> NoReturn:
    """Prints the result in the form asked for, and exits with 1 if it `failed`."""
    click.echo(json.dumps(document, indent=2, default=str) if as_json else printable(text))
    raise SystemExit(int(failed))


def show(
    document: "Document", as_json: bool, data: Any, out: Path | None = None, instead: str | None = None
) -> NoReturn:
    """Prints the document, or `data` for `--json`, and writes the report that `out` names.

    `instead` is for another program to read, so it has stdout to itself.
    """
    from explore_micro.report.formats.terminal import terminal

    if out:
        from explore_micro.report.writing import write_report

        write_report(document, out)
        note(f"Wrote {out}")
    text = "" if as_json else terminal(document)
    if instead and text:
        note(text)
    finish(as_json, data, instead or text, failed=bool(document.failures))
