"""An alien world as a Source, and each of its seeds as a Task."""

import asyncio
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, field_validator

from explore_micro.io.data import shipped
from explore_micro.io.files import validated
from explore_micro.records.base import Record, digest
from explore_micro.records.episode import Episode, Score
from explore_micro.records.protocols import Conditions, Conversation, Judge, SourceInfo
from explore_micro.tasks.alien.grading import SCORER, grade
from explore_micro.tasks.alien.plan import LIMITS, Control, world_of
from explore_micro.tasks.alien.players import ScriptedPlayer
from explore_micro.tasks.alien.prompts import Prompts
from explore_micro.tasks.alien.trajectory import Trajectory
from explore_micro.tasks.alien.world import Kind, Size

FAMILY = "alien"


class AlienFile(Record):
    format: Literal[1]
    kind: Literal["alien"]
    id: str = Field(pattern=r"^[\w][\w.-]*$")
    world: Kind
    size: Size = "small"
    control: Control = "none"

    @field_validator("format", mode="before")
    @classmethod
    def _is_known(cls, given: object) -> object:
        if isinstance(given, int) and given > 1:
            raise ValueError(f"{given} is newer than this program knows; upgrade explore-micro")
        return 1 if given == "1" else given


class AlienTask:
    def __init__(self, document: AlienFile, seed: int) -> None:
        self.world = world_of(document.world, document.size, seed)
        self.control = document.control
        self.prompts = Prompts(document.world, self.world, LIMITS[document.size])
        self.statement = self.prompts.statement()

    async def play(self, conversation: Conversation, conditions: Conditions) -> Episode:
        return await Trajectory(self.prompts, self.control, conditions).play(conversation)

    async def score(self, episode: Episode, judge: Judge | None) -> Score:
        # A thousand programs take a while, and other episodes' clocks are running.
        return await asyncio.to_thread(grade, episode, self.world)

    def reference(self) -> Conversation:
        return ScriptedPlayer(self.world, self.prompts.budget.probes)


class AlienSource:
    def __init__(self, document: AlienFile) -> None:
        self._document = document
        self.document: Mapping[str, Any] = document.model_dump()
        texts = [path.read_text("utf-8") for path in sorted((shipped("fixture") / "worlds").glob("*.txt"))]
        control = "" if document.control == "none" else f", control: {document.control}"
        self.info = SourceInfo(
            id=document.id,
            family=FAMILY,
            title=f"A {document.size} {document.world} world{control}",
            tier="worlds",
            judged=False,
            hash=digest(document, SCORER, texts),
        )

    def task(self, seed: int) -> AlienTask:
        return AlienTask(self._document, seed)


def from_document(document: Mapping[str, Any], origin: object) -> AlienSource:
    return AlienSource(validated(AlienFile, document, origin))


def source_of(world: Kind, size: Size = "small", control: Control = "none") -> AlienSource:
    name = f"alien-{world}-{size}-{control}".removesuffix("-none")
    return AlienSource(AlienFile(format=1, kind="alien", id=name, world=world, size=size, control=control))
