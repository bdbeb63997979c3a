"""Which cases were run with which intervention, and which were opened.

A verdict means little on cases that the intervention was tuned on, so `prereg lock` consults this.
"""

from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from explore_micro.io.journal import Journal
from explore_micro.records.base import Record
from explore_micro.records.protocols import SourceInfo

LEDGER = Path("prereg", "ledger.jsonl")


class LedgerEntry(Record):
    event: Literal["ran", "opened"]
    at: datetime
    cases: dict[str, str]
    """Each case's id, by its hash."""
    intervention: str | None = None
    where: str
    """The run, or the set that was opened."""


def note_use(
    event: Literal["ran", "opened"], cases: Iterable[SourceInfo], where: Path, intervention: str | None = None
) -> None:
    named = {case.hash: case.id for case in cases}
    use = LedgerEntry(
        event=event, at=datetime.now(UTC), cases=named, intervention=intervention, where=str(where)
    )
    Journal(LEDGER).append(**use.model_dump(mode="json"))


def uses() -> list[LedgerEntry]:
    return [
        LedgerEntry(**{key: entry[key] for key in LedgerEntry.model_fields})
        for _, entry in Journal(LEDGER).entries()
    ]
