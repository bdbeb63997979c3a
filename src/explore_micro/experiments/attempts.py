"""Every experiment that was begun here, look by look. It outlives a deleted lock, run or record."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, Literal

from explore_micro.experiments.pausing import Pause
from explore_micro.experiments.study.budget import StudyCaps
from explore_micro.io.files import validated
from explore_micro.io.journal import Journal
from explore_micro.records.base import Record
from explore_micro.runs.ledger import LEDGER

ATTEMPTS = LEDGER.with_name("attempts.jsonl")


class ExperimentAttempt(Record):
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
    paused: Pause | None = None
    """What stopped it before its rule did."""
    caps: StudyCaps | None = None
    seconds: float = 0
    """This and `caps` are kept for a study, whose budget covers all its sittings."""
    write_up: str = ""
    """The digest of the record's Markdown."""


class EarlierAttempt(Record):
    experiment_id: str
    version: str
    decision: str


def note(attempt: ExperimentAttempt, **changes: Any) -> ExperimentAttempt:
    if "decision" in changes:
        changes["finished"] = None if changes["decision"] == "unfinished" else datetime.now(UTC)
    attempt = attempt.model_copy(update=changes)
    Journal(ATTEMPTS).append("attempt", attempt=attempt.model_dump(mode="json"))
    return attempt


def _entries() -> Iterator[ExperimentAttempt]:
    return (
        validated(ExperimentAttempt, entry.get("attempt"), ATTEMPTS)
        for _, entry in Journal(ATTEMPTS).entries()
    )


def attempts() -> dict[str, ExperimentAttempt]:
    """Each as it last stood, by its experiment's id."""
    return {attempt.experiment_id: attempt for attempt in _entries()}


def earlier_attempts(this: ExperimentAttempt) -> tuple[EarlierAttempt, ...]:
    """At any version of the same intervention, as they stood when this one ended."""
    found = {}
    for attempt in _entries():
        if (attempt.experiment_id, attempt.finished) == (this.experiment_id, this.finished):
            break
        if attempt.intervention == this.intervention and attempt.experiment_id != this.experiment_id:
            found[attempt.experiment_id] = attempt
    return tuple(
        EarlierAttempt(experiment_id=name, version=each.version, decision=each.decision)
        for name, each in found.items()
    )
