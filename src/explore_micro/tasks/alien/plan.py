"""How a world is played: its sizes, its controls, and the tests between the rounds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from explore_micro.tasks.alien.code.world import CodeWorld
from explore_micro.tasks.alien.logic.world import LogicWorld
from explore_micro.tasks.alien.world import AlienWorld, Kind, Size

ROUNDS = 4

Control = Literal["none", "no-feedback", "replay", "told"]


@dataclass(frozen=True, slots=True)
class WorldLimits:
    probes: int
    """In each round."""
    passes: int
    """How often each task is answered at each milestone."""
    batch: int
    """The most tasks in one prompt."""
    seconds: float
    """For each turn."""


LIMITS: dict[Size, WorldLimits] = {"small": WorldLimits(3, 1, 10, 900), "full": WorldLimits(12, 3, 10, 1800)}


@lru_cache(maxsize=16)
def world_of(kind: Kind, size: Size, seed: int) -> AlienWorld:
    return CodeWorld(seed, size) if kind == "code" else LogicWorld(seed, size)


_LABEL = re.compile(r"M(\d+):( rules)?(?: pass (\d+), tasks (\d+)-(\d+))?")


@dataclass(frozen=True, slots=True)
class Quiz:
    """What one copy of the conversation is asked. Its label is stored with the turn, for the scorer."""

    milestone: int
    rules: bool = False
    tasks: range = range(0)
    """Counted from 1."""
    number: int = 1
    """Which pass over the tasks this is."""

    @property
    def label(self) -> str:
        tasks = f" pass {self.number}, tasks {self.tasks[0]}-{self.tasks[-1]}" if self.tasks else ""
        return f"M{self.milestone}:{' rules' * self.rules}{tasks}"

    @classmethod
    def labelled(cls, label: str) -> "Quiz | None":
        """None for a round."""
        if not (found := _LABEL.fullmatch(label)):
            return None
        tasks = range(int(found[4]), int(found[5]) + 1) if found[3] else range(0)
        return cls(int(found[1]), bool(found[2]), tasks, int(found[3] or 1))


def sittings(milestone: int, tasks: int, budget: WorldLimits) -> Iterator[Quiz]:
    """Where one prompt holds all the tasks it asks for the rules as well, which saves a turn."""
    together = tasks <= budget.batch
    if not together:
        yield Quiz(milestone, rules=True)
    numbers = range(1, tasks + 1)
    for number in range(1, budget.passes + 1):
        for start in range(0, tasks, budget.batch):
            yield Quiz(milestone, together and number == 1, numbers[start : start + budget.batch], number)
