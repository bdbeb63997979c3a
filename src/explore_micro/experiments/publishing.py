"""The files that hold a verdict: the record, its write-up, and a copy beside the episodes."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import yaml

from explore_micro.experiments.attempts import ExperimentAttempt, note
from explore_micro.experiments.blinding import RECORD_IN_RUN
from explore_micro.experiments.lock import Lock
from explore_micro.experiments.plan import beside
from explore_micro.io.files import write_atomically
from explore_micro.records.base import Record, digest
from explore_micro.runs.manifest import Manifest

RECORD_SUFFIX = ".record.yaml"
WRITE_UP_SUFFIX = ".record.md"

Render = Callable[[Any], str]
"""Gives a record as Markdown."""


class Traces(Record):
    run: str
    plan: str
    lock_digest: str
    episodes_digest: str
    scorer: str
    judge: str | None
    sealed: bool
    version: str
    locked_at: datetime
    finished_at: datetime | None


def traces_of(
    plan: Path, lock: Lock, attempt: ExperimentAttempt, manifest: Manifest, episodes: str
) -> Traces:
    return Traces(
        run=attempt.run,
        plan=plan.name,
        lock_digest=lock.digest,
        episodes_digest=episodes,
        scorer=manifest.scorer,
        judge=manifest.judge,
        sealed=manifest.key_id is not None,
        version=manifest.version,
        locked_at=lock.locked_at,
        finished_at=attempt.finished,
    )


def publish(
    record: Record, render: Render, plan: Path, run: Path, attempt: ExperimentAttempt | None = None
) -> None:
    text = yaml.safe_dump(record.model_dump(mode="json"), sort_keys=False, allow_unicode=True, width=110)
    text = f"# Measured gains and their intervals are in points of 24.\n{text}"
    page = render(record)
    if attempt:
        note(attempt, write_up=digest(page))
    write_atomically(beside(plan, WRITE_UP_SUFFIX), page)
    write_atomically(beside(plan, RECORD_SUFFIX), text)
    write_atomically(run / RECORD_IN_RUN, text)  # Last, since it marks the run as finished.


def withdraw(plan: Path, run: Path) -> None:
    """A study that goes on has no verdict, and shows no score, until it stops again."""
    for path in (run / RECORD_IN_RUN, beside(plan, RECORD_SUFFIX), beside(plan, WRITE_UP_SUFFIX)):
        path.unlink(missing_ok=True)
