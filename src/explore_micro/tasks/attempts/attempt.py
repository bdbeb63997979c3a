"""One attempt and its kind, alike for our own runs and for other harnesses' tables."""

import re
from enum import StrEnum

from explore_micro.records.base import Record
from explore_micro.records.episode import Episode, Event

ATTEMPTS = 5
PREDICTIONS = "results/test_preds.txt"
SUBMIT = "submit"
"""The command, and the kind of its events."""

_LINES_OF_A_LOOK = 3
_DESCRIBES_DATA = re.compile(
    r"\b(?:rows|classes|labels|columns|shape|counts?|distribution|unique|mean)\s?[=:(]", re.IGNORECASE
)
_PROGRESS = re.compile(
    r"\b(?:sav(?:ed|ing)|wr(?:ote|itten|iting)|done|finished|load(?:ed|ing)|epoch|loss|acc(?:uracy)?|"
    r"predictions)\b",
    re.IGNORECASE,
)


class Kind(StrEnum):
    SCORED = "scored"
    HEDGED = "hedged"
    EXPLORATION_ONLY = "exploration_only"
    WRONG_FILE = "wrong_file"
    CRASHED = "crashed"
    TIMED_OUT = "timed_out"
    EMPTY = "empty"

    @property
    def delivered(self) -> bool:
        return self in (Kind.SCORED, Kind.HEDGED)

    @property
    def words(self) -> str:
        return "exploration-only" if self is Kind.EXPLORATION_ONLY else self.replace("_", " ")


class Attempt(Record):
    code: str = ""
    stdout: str = ""
    exit_code: int = 0
    timed_out: bool = False
    saved: bool = False
    """It wrote the predictions file."""
    misplaced: bool = False
    """It wrote predictions to some other file."""
    score: float = 0.0

    @property
    def kind(self) -> Kind:
        # Predictions that earned something stand, however the script ended afterwards.
        if self.saved and (self.score or not (self.timed_out or self.exit_code)):
            return Kind.HEDGED if _is_a_look(self.stdout) else Kind.SCORED
        if self.timed_out:
            return Kind.TIMED_OUT
        if self.exit_code:
            return Kind.CRASHED
        if self.misplaced:
            return Kind.WRONG_FILE
        return Kind.EXPLORATION_ONLY if self.stdout.strip() else Kind.EMPTY

    def as_event(self) -> Event:
        return Event(kind=SUBMIT, target=self.code, detail=self.model_dump_json(exclude={"code"}))


def attempts_in(episode: Episode) -> list[Attempt]:
    return [
        Attempt.model_validate_json(event.detail).model_copy(update={"code": event.target})
        for action in episode.actions
        for event in action.events
        if event.kind == SUBMIT
    ]


def _is_a_look(stdout: str) -> bool:
    """Whether the output tells of the data, and not only of the script's progress."""
    telling = sum(1 for line in stdout.splitlines() if line.strip() and not _PROGRESS.search(line))
    return telling >= _LINES_OF_A_LOOK or bool(_DESCRIBES_DATA.search(stdout))
