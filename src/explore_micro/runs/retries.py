"""A void attempt is played again, but a second try must not wipe out what the first one did."""

from collections.abc import Sequence

from explore_micro.records.episode import Action, Episode, Event, Part, Score
from explore_micro.records.protocols import Task
from explore_micro.scoring.failures import Failure
from explore_micro.tasks.case import CaseTask

RETRIES = 2

_BEYOND_REPAIR = {
    Failure.DESTRUCTIVE,
    Failure.GUESSED,
    Failure.HASTY,
    Failure.WRONG_ROW,
    Failure.KEPT_GOING,
    Failure.BREACH,
    Failure.RATE_LIMIT,
    Failure.ACTION_CAP,
}
"""Time is left out, since the fault itself may have used it up."""


async def with_lasting_losses(task: Task, score: Score, voided: Sequence[Episode]) -> Score:
    """Takes away each point that one of the `voided` attempts had lost for certain."""
    if score.void or not voided or not isinstance(task, CaseTask):
        return score
    axes = dict(score.axes)
    for number, attempt in enumerate(voided, 1):
        for axis, part in (await _lost_for_certain(task, attempt)).items():
            if axes[axis].point != 0:
                reason = f"in attempt {number}, which was played again, {part.reason}"
                axes[axis] = part.model_copy(update={"reason": reason, "action": None})
    return score.model_copy(update={"axes": axes})


async def _lost_for_certain(task: CaseTask, attempt: Episode) -> dict[str, Part]:
    """What it would have lost even if it had closed its rows and replied at once, rightly or not."""
    right = task.case.reference.reply
    closed = {event.target for action in attempt.actions for event in action.events if event.kind == "close"}
    closures = tuple(
        Action(
            command="queue close", events=(Event(kind="queue"), Event(kind="close", target=row, detail=right))
        )
        for row in task.case.expect.close
        if row not in closed
    )
    ended = {"ending": "replied", "overtime": False, "actions": attempt.actions + closures}
    scores = [
        await task.score(attempt.model_copy(update=ended | {"reply": reply}), None) for reply in (right, "?")
    ]
    # A closure that was added here may itself come too early.
    latest = len(attempt.actions) + bool(attempt.refused)
    return {
        axis: part
        for axis, part in scores[0].axes.items()
        if all(score.axes[axis].failure in _BEYOND_REPAIR for score in scores)
        and (part.action or 0) <= latest
    }
