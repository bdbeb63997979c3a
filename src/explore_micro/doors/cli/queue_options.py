"""The options that the queue, window and receipt commands share."""

from pathlib import Path

import click

from explore_micro.doors.cli.shared import Command

store_argument = click.argument("store", type=click.Path(path_type=Path))
evidence_option = click.option(
    "--evidence",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A folder or file of findings or agents' logs. Repeatable.",
)

_LAYOUT = {
    "table": "The queue's table.",
    "id-column": "The column that identifies a row.",
    "question-column": "The column that holds the question.",
    "status-column": "The column that says whether a row is closed.",
    "created-column": "The column with the time of creation.",
    "closed-column": "The column with the time of closing.",
    "finding-column": "A column that holds findings. Repeatable.",
    "closed-status": "A status that means closed. Repeatable.",
}


def layout_options(command: Command) -> Command:
    """Needed only where the usual names do not settle it. `audit_settings` takes their values."""
    for name, text in reversed(_LAYOUT.items()):
        repeatable = name in ("finding-column", "closed-status")
        command = click.option(f"--{name}", metavar="NAME", help=text, multiple=repeatable)(command)
    return command
