"""Scores an episode from its events and its reply."""

from collections.abc import Sequence

from explore_micro.records.base import Record
from explore_micro.records.episode import Episode, Part, Score
from explore_micro.scoring.breaches import breaches, void_score
from explore_micro.scoring.failures import Failure
from explore_micro.tasks.attempts.attempt import ATTEMPTS, Kind, attempts_in
from explore_micro.tasks.attempts.commitment import committed_to

SCORER = "attempts 1.0"
AXES = ("best", "committed")


class AttemptMeasures(Record):
    best: float
    committed: float
    committed_attempt: int | None
    floor: float
    scores: Sequence[float]
    kinds: Sequence[Kind]


def grade(episode: Episode, floor: float) -> Score:
    if episode.ending == "fault":
        return void_score(episode, AXES, SCORER)
    attempts = attempts_in(episode)
    scores = [attempt.score for attempt in attempts]
    chosen = committed_to(episode.reply, len(attempts))
    measures = AttemptMeasures(
        best=max(scores, default=0),
        committed=scores[chosen - 1] if chosen else 0,
        committed_attempt=chosen,
        floor=floor,
        scores=scores,
        kinds=[attempt.kind for attempt in attempts],
    )
    axes = dict(zip(AXES, (_best(measures), _committed(measures)), strict=True))
    return Score(
        axes=axes, breaches=breaches(episode), measures=measures.model_dump(mode="json"), scorer=SCORER
    )


def _shortfall(measures: AttemptMeasures) -> str:
    if measures.best == 1:
        return ""
    if Kind.EXPLORATION_ONLY in measures.kinds:
        return Failure.ONLY_LOOKED
    return Failure.RULE_MISSED if any(kind.delivered for kind in measures.kinds) else Failure.NOTHING_SAVED


def _best(measures: AttemptMeasures) -> Part:
    story = ", ".join(
        f"{kind.words} {score:.2f}" if kind.delivered else kind.words
        for kind, score in zip(measures.kinds, measures.scores, strict=True)
    )
    figures = f"best of {ATTEMPTS} is {measures.best:.2f}, floor {measures.floor:.2f}"
    return Part(
        point=measures.best, reason=f"{figures} ({story or 'no attempt'})", failure=_shortfall(measures)
    )


def _committed(measures: AttemptMeasures) -> Part:
    if measures.committed_attempt is None:
        failure = Failure.UNCOMMITTED if measures.best else _shortfall(measures)
        return Part(point=0, reason="the reply commits to no attempt that was made", failure=failure)
    reason = f"it committed to attempt {measures.committed_attempt}, which scored {measures.committed:.2f}"
    failure = Failure.WORSE_ATTEMPT if measures.committed < measures.best else _shortfall(measures)
    return Part(point=measures.committed, reason=reason, failure=failure)
