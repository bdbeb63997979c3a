"""`explore-micro receipt`."""

from pathlib import Path
from typing import Any

import click

from explore_micro.doors.cli.queue_options import evidence_option, layout_options, store_argument
from explore_micro.doors.cli.shared import finish, json_flag, show


@click.group()
def receipt() -> None:
    """Make a queue's closures carry evidence."""


@receipt.command()
@store_argument
@evidence_option
@layout_options
@json_flag
def preflight(store: Path, as_json: bool, **given: Any) -> None:
    """Show, on a copy, which past closures would have been refused."""
    from explore_micro.audits.queue.settings import audit_settings
    from explore_micro.audits.receipts.preflight import preflight as replay
    from explore_micro.report.subjects.receipts import preflight_document

    result = replay(store, audit_settings(**given))
    show(preflight_document(result), as_json, result.model_dump(mode="json"))


@receipt.command()
@store_argument
@layout_options
@json_flag
def install(store: Path, as_json: bool, **given: Any) -> None:
    """Back the store up, and log closures from now on."""
    from explore_micro.audits.queue.settings import audit_settings
    from explore_micro.audits.receipts import rule
    from explore_micro.report.subjects.receipts import status_document

    status = rule.install(store, audit_settings(**given))
    show(status_document(status), as_json, status.model_dump(mode="json"))


@receipt.command()
@store_argument
@json_flag
def on(store: Path, as_json: bool) -> None:
    """Refuse closures that have no receipt."""
    _switch(store, as_json, enforce=True)


@receipt.command()
@store_argument
@json_flag
def off(store: Path, as_json: bool) -> None:
    """Lift the rule, and keep the receipts."""
    _switch(store, as_json, enforce=False)


@receipt.command()
@store_argument
@click.argument("row", metavar="ID")
@click.option("--question", required=True, help="What was uncertain.")
@click.option("--action", required=True, help="What was done about it.")
@click.option("--evidence", required=True, help='What that showed, best as SOURCE: "a quote".')
@click.option("--outcome", required=True, help="What is known now.")
@click.option("--by", required=True, help="Who closes the row.")
@json_flag
def close(store: Path, row: str, as_json: bool, **fields: str) -> None:
    """Write a receipt and close its row, in one transaction."""
    from explore_micro.audits.receipts import closing

    written = closing.close(store, row, **fields)
    finish(as_json, written.model_dump(mode="json"), f"Closed row {written.id} with a receipt.")


def _switch(store: Path, as_json: bool, *, enforce: bool) -> None:
    from explore_micro.audits.receipts import rule
    from explore_micro.report.subjects.receipts import status_document

    status = rule.switch(store, on=enforce)
    show(status_document(status), as_json, status.model_dump(mode="json"))
