"""Every experiment that was begun here, look by look. It outlives a deleted lock, run or record."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, Literal

from explore_micro.io.files import validated
from explore_micro.io.journal import Journal
from explore_micro.records.base import Record
from explore_micro.runs.ledger import LEDGER

ATTEMPTS = LEDGER.with_name("attempts.jsonl")


class Attempt(Record):
    experiment_id: str
    lock: str
    """The lock's digest."""
    intervention: str
    version: str
    intervention_hash: str
    run: str
    started: datetime
    tried: int = 0
    """The pairs that a look has counted. They are never played or judged again."""
    episodes: str = ""
    """The digest of those pairs' episodes."""
    decision: Literal["keep", "reject", "inconclusive", "unfinished"] = "unfinished"
    finished: datetime | None = None


def note(attempt: Attempt, **changes: Any) -> Attempt:
    if "decision" in changes:
        changes["finished"] = datetime.now(UTC)
    attempt = attempt.model_copy(update=changes)
    Journal(ATTEMPTS).append("attempt", attempt=attempt.model_dump(mode="json"))
    return attempt


def _entries() -> Iterator[Attempt]:
    return (validated(Attempt, entry.get("attempt"), ATTEMPTS) for _, entry in Journal(ATTEMPTS).entries())


def attempts() -> dict[str, Attempt]:
    """Each as it last stood, by its experiment's id."""
    return {attempt.experiment_id: attempt for attempt in _entries()}


def earlier_attempts(this: Attempt) -> list[Attempt]:
    """At any version of the same intervention, as they stood when this one ended."""
    found = {}
    for attempt in _entries():
        if attempt == this:
            break
        if attempt.intervention == this.intervention and attempt.experiment_id != this.experiment_id:
            found[attempt.experiment_id] = attempt
    return list(found.values())
