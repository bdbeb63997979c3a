"""`explore-micro card`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from explore_micro.doors.cli.shared import Command, json_flag, note, show

if TYPE_CHECKING:
    from explore_micro.cards.installation import Installation

_DEFAULT = "explore-card"
_agents = click.argument("agents", nargs=-1, required=True, type=click.Choice(["pi", "claude"]))
_which = click.option(
    "--intervention", metavar="NAME", default=_DEFAULT, help=f"The card's name or file (default {_DEFAULT})."
)


def _where(command: Command) -> Command:
    command = click.option(
        "--dir",
        "folder",
        metavar="DIR",
        type=click.Path(path_type=Path),
        help="The project (default: here) or, with --user, the home folder.",
    )(json_flag(command))
    return click.option("--user", is_flag=True, help="For all of your projects.")(command)


@click.group(invoke_without_command=True)
@_where
@click.pass_context
def card(context: click.Context, /, as_json: bool, **given: Any) -> None:
    """Put a kept card to live use. Alone, show what is installed and whether it is on."""
    if context.invoked_subcommand is None:
        _show(_installation(**given), as_json)
    # An option means the same before the subcommand as after it.
    context.default_map = {context.invoked_subcommand: {"as_json": as_json, **given}}


@card.command()
@_agents
@_which
@_where
def install(agents: tuple[str, ...], intervention: str, as_json: bool, **given: Any) -> None:
    """Add a pi extension or a Claude Code hook. It does nothing until `card on`."""
    from explore_micro.runs.intervention import load_intervention

    installation, change = _installation(**given), load_intervention(intervention)
    installation.install(agents, change)
    if change.features or change.env or change.files or change.seat or change.model:
        note(f"{change.name} holds more than a card, and only the card is installed.")
    _show(installation, as_json)


@card.command()
@_agents
@_where
def remove(agents: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Take the extension or the hook away."""
    installation = _installation(**given)
    installation.remove(agents)
    note(f"Removed from {' and '.join(agents)}.")
    _show(installation, as_json)


@card.command()
@_where
def on(as_json: bool, **given: Any) -> None:
    """Attach the card, from the next message on."""
    installation = _installation(**given)
    installation.switch(on=True)
    _show(installation, as_json)


@card.command()
@_where
def off(as_json: bool, **given: Any) -> None:
    """Stop attaching the card, from the next message on."""
    installation = _installation(**given)
    installation.switch(on=False)
    _show(installation, as_json)


@card.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@_which
@json_flag
def rate(files: tuple[Path, ...], intervention: str, as_json: bool) -> None:
    """Count the messages on which the trigger fires: one a line, JSON Lines, or an agent's log."""
    from explore_micro.cards.firing import firing_rate
    from explore_micro.report.subjects.cards import firing_document
    from explore_micro.runs.intervention import load_intervention

    firing = firing_rate(load_intervention(intervention), (text for file in files for text in _sent(file)))
    show(firing_document(firing), as_json, firing.model_dump(mode="json"))


def _sent(file: Path) -> Iterator[str]:
    from explore_micro.audits.trace.record import is_trace, read_runs
    from explore_micro.cards.messages import listed_messages

    if is_trace(file):
        return (step.text for _, steps in read_runs(file) for step in steps if step.kind == "told")
    return listed_messages(file)


def _installation(folder: Path | None, user: bool) -> "Installation":
    from explore_micro.cards.installation import Installation

    return Installation(folder, user=user)


def _show(installation: "Installation", as_json: bool) -> NoReturn:
    from explore_micro.report.subjects.cards import installed_document

    status = installation.status()
    show(installed_document(status), as_json, status.model_dump(mode="json"))
