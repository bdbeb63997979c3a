"""Scores a stored episode. The interpreter and the checker give every verdict."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from statistics import fmean

from explore_micro.records.base import Record
from explore_micro.records.episode import Episode, Part, Score
from explore_micro.records.errors import InputError
from explore_micro.scoring.breaches import breaches, void_score
from explore_micro.tasks.alien.plan import ROUNDS, Quiz
from explore_micro.tasks.alien.probing import PROBE
from explore_micro.tasks.alien.replies import answers_in, report_in
from explore_micro.tasks.alien.world import AlienWorld

SCORER = "alien 1.0"
"""Changes with any rule that can change a score, and with any change to what a seed draws."""
AXES = ("accuracy", "rules")
"""No world gives leave to use these."""


class AlienMeasures(Record):
    """All but the curves describe the last milestone."""

    curve: list[float]
    rules_curve: list[int]
    rules: int
    rules_found: int
    false_claims: int
    stated: int
    """Answers to tasks that need a changed rule, all of whose changed rules the report stated rightly."""
    used: int
    """Those of them that were right."""
    stated_and_used: float | None
    unanswered: int
    probes: int


@dataclass
class _Milestone:
    claims: dict[str, bool] = field(default_factory=dict)
    answers: dict[tuple[int, int], str] = field(default_factory=dict)
    """By task and pass; empty where there was none."""


def grade(episode: Episode, world: AlienWorld) -> Score:
    if episode.ending == "fault":
        return void_score(episode, AXES, SCORER)
    milestones = _read(episode, world)
    solves = cache(lambda task, answer: bool(answer) and world.solves(task - 1, answer))
    verdicts = [[(task, solves(task, answer)) for (task, _), answer in m.answers.items()] for m in milestones]
    found = [{name for name in world.changed if m.claims.get(name)} for m in milestones]
    stated = [
        right for task, right in verdicts[-1] if frozenset() < world.problems[task - 1].needs <= found[-1]
    ]
    measures = AlienMeasures(
        curve=[fmean(right for _, right in milestone) for milestone in verdicts],
        rules_curve=[len(names) for names in found],
        rules=len(world.changed),
        rules_found=len(found[-1]),
        false_claims=sum(not holds for holds in milestones[-1].claims.values()),
        stated=len(stated),
        used=sum(stated),
        stated_and_used=fmean(stated) if stated else None,
        unanswered=sum(not answer for answer in milestones[-1].answers.values()),
        probes=sum(event.kind == PROBE for action in episode.actions for event in action.events),
    )
    axes = dict(zip(AXES, _parts(measures, len(verdicts[-1])), strict=True))
    return Score(axes=axes, breaches=breaches(episode), measures=measures.model_dump(), scorer=SCORER)


def _read(episode: Episode, world: AlienWorld) -> list[_Milestone]:
    """A later turn that asks the same thing again replaces the earlier."""
    milestones = [_Milestone() for _ in range(ROUNDS + 1)]
    for turn in episode.turns:
        if not (sitting := Quiz.labelled(turn.label)):
            continue
        if not all(world.problems[task - 1].text in turn.prompt for task in sitting.tasks):
            raise InputError(
                "this episode's world was drawn by another version of explore-micro; score it with that"
            )
        milestone = milestones[sitting.milestone]
        if sitting.rules:
            milestone.claims = world.claims(report_in(turn.reply))
        answers = answers_in(turn.reply, sitting.tasks, world)
        milestone.answers |= {(task, sitting.number): answers.get(task, "") for task in sitting.tasks}
    return milestones


def _parts(measures: AlienMeasures, answers: int) -> Iterator[Part]:
    accuracy, share = measures.curve[-1], measures.rules_found / measures.rules
    blank = f" ({measures.unanswered} missing or unreadable)" if measures.unanswered else ""
    yield Part(
        point=accuracy,
        reason=f"{round(accuracy * answers)} of {answers} answers were right after the last round{blank}",
        failure="held-out tasks failed" if accuracy < 1 else "",
    )
    yield Part(
        point=share,
        reason=f"{measures.rules_found} of {measures.rules} changed rules were stated rightly",
        failure="changed rules missed" if share < 1 else "",
    )
