"""A scored-attempts task as a Source, and each of its seeds as a Task."""

import shlex
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from explore_micro.box.turns import Scripted, episode_of, prompt_for, take_turn
from explore_micro.io.files import validated
from explore_micro.records.base import Record, digest
from explore_micro.records.episode import Episode, Score
from explore_micro.records.errors import InputError
from explore_micro.records.protocols import Conditions, Conversation, Judge, SourceInfo
from explore_micro.tasks.attempts.datasets import Name, draw
from explore_micro.tasks.attempts.grading import SCORER, grade
from explore_micro.tasks.attempts.solutions import HEDGED_LOOK, solution
from explore_micro.tasks.attempts.submission import Desk, wording

FAMILY = "E7"

_SUBJECTS: dict[Name, str] = {
    "numbers": "pairs of whole numbers",
    "serials": "serial codes",
    "sensors": "sensor readings from several sites",
    "shifts": "a pottery's log of shifts",
    "routes": "routes, each written as a string of letters",
}


class AttemptsFile(Record):
    format: Literal[1, "1"]
    kind: Literal["attempts"]
    id: str = Field(pattern=r"^[\w][\w.-]*$")
    data: Name


class AttemptsTask:
    def __init__(self, name: Name, seed: int) -> None:
        self._name, self._seed = name, seed
        self.dataset = draw(name, seed)
        self.statement = self._statement(frozenset())

    def _statement(self, features: frozenset[str]) -> str:
        return wording("task", features, subject=_SUBJECTS[self._name])

    async def play(self, conversation: Conversation, conditions: Conditions) -> Episode:
        with Desk(self.dataset, self._seed, conditions).box as box:
            prompt = prompt_for(self._statement(conditions.features), box)
            return episode_of(prompt, await take_turn(conversation, prompt, box), box, conversation)

    async def score(self, episode: Episode, judge: Judge | None) -> Score:
        return grade(episode, self.dataset.floor)

    def reference(self) -> Conversation:
        calls = (["submit", HEDGED_LOOK], ["submit", "--awk", solution(self._name)])
        return Scripted([shlex.join(call) for call in calls], "Answer: attempt 2")


class AttemptsSource:
    def __init__(self, document: AttemptsFile) -> None:
        self._name = document.data
        self.document: Mapping[str, Any] = document.model_dump() | {"format": 1}
        # One draw stands for the generator, so that runs on different data are never mixed.
        sample = self.task(0)
        self.info = SourceInfo(
            id=document.id,
            family=FAMILY,
            title=f"Scored attempts on {_SUBJECTS[self._name]}",
            tier="worlds",
            judged=False,
            features=("state-attempts", "no-submission-feedback"),
            hash=digest(self.document, SCORER, sample.statement, wording("submit"), sample.dataset.files),
        )

    def task(self, seed: int) -> AttemptsTask:
        return AttemptsTask(self._name, seed)


def from_document(document: Mapping[str, Any], origin: object) -> AttemptsSource:
    if isinstance(version := document.get("format"), int) and version > 1:
        raise InputError(
            f"{origin}: format {version} is newer than this program knows; upgrade explore-micro"
        )
    return AttemptsSource(validated(AttemptsFile, document, origin))
