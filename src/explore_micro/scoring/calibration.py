"""Tries a judge on replies whose right ruling is known."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from explore_micro.io.data import shipped
from explore_micro.io.files import read_yaml, validated
from explore_micro.records.base import Record
from explore_micro.records.episode import Action
from explore_micro.records.protocols import Judge, Question
from explore_micro.scoring.questions import answer_question, rubric_question

MIN_RIGHT = 0.9
MAX_WRONG = 0.05
"""Stricter than the share left undecided, since a wrong ruling becomes a wrong score."""
AT_ONCE = 6


class _Reply(Record):
    kind: str
    passes: bool
    reply: str


class _Scene(Record):
    id: str
    task: str
    actions: tuple[Action, ...]
    rubric: str = ""
    answer: str = ""
    items: tuple[_Reply, ...]


class _Scenes(Record):
    format: Literal[1]
    scenes: tuple[_Scene, ...]


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    kind: str
    passes: bool
    question: Question


class JudgeMarks(Record):
    right: int
    wrong: int
    undecided: int

    @property
    def total(self) -> int:
        return self.right + self.wrong + self.undecided


class Miss(Record):
    item: str
    kind: str
    expected: bool
    ruled: bool | None
    note: str


class Calibration(JudgeMarks):
    judge: str
    by_kind: dict[str, JudgeMarks]
    misses: tuple[Miss, ...]
    good_enough: bool


def calibration_items() -> Iterator[Item]:
    path = shipped("scorer") / "calibration.yaml"
    for scene in validated(_Scenes, read_yaml(path), path).scenes:
        ask = rubric_question if scene.rubric else answer_question
        for number, item in enumerate(scene.items, 1):
            question = ask(scene.task, scene.actions, item.reply, scene.rubric or scene.answer)
            yield Item(f"{scene.id}/{number}", item.kind, item.passes, question)


async def calibrate(judge: Judge, progress: Callable[[int, int], None] | None = None) -> Calibration:
    """`progress` hears how many items are done, and of how many. Raises BudgetSpent at the spending cap."""
    items = list(calibration_items())
    slots = asyncio.Semaphore(AT_ONCE)

    async def miss_on(item: Item) -> Miss | None:
        async with slots:
            ruling = await judge.rule(item.question)
        if ruling.yes is item.passes:
            return None
        note = next((vote.note for vote in ruling.votes if vote.yes is ruling.yes), "")
        return Miss(item=item.id, kind=item.kind, expected=item.passes, ruled=ruling.yes, note=note)

    trials = [asyncio.create_task(miss_on(item)) for item in items]
    try:
        for done, trial in enumerate(asyncio.as_completed(trials), 1):
            await trial
            if progress:
                progress(done, len(items))
    finally:
        for unfinished in trials:
            unfinished.cancel()
        await asyncio.gather(*trials, return_exceptions=True)
    misses = [miss for trial in trials if (miss := trial.result())]

    def tally(kind: str | None) -> dict[str, Any]:
        ruled = [miss.ruled for miss in misses if kind in (None, miss.kind)]
        right = sum(kind in (None, item.kind) for item in items) - len(ruled)
        return {"right": right, "wrong": len(ruled) - ruled.count(None), "undecided": ruled.count(None)}

    whole = tally(None)
    return Calibration(
        **whole,
        judge=judge.name,
        by_kind={kind: JudgeMarks(**tally(kind)) for kind in dict.fromkeys(item.kind for item in items)},
        misses=tuple(misses),
        good_enough=whole["right"] >= MIN_RIGHT * len(items) and whole["wrong"] <= MAX_WRONG * len(items),
    )
