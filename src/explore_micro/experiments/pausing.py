"""A planned run that pauses at a cap or an outage, and says which."""

from collections.abc import Callable, Sequence
from typing import Literal

from explore_micro.records.base import Record
from explore_micro.records.episode import Result
from explore_micro.runs.redaction import LEAK
from explore_micro.runs.run import Run
from explore_micro.runs.spec import Job, RunSpec

FAULTS_THAT_PAUSE = 4
"""In a row. An outage should pause an experiment, not use up its one attempt."""

Cause = Literal["max-episodes", "max-dollars", "max-minutes", "interrupt", "faults", "changed", "stop"]


class Pause(Record):
    cause: Cause
    detail: str = ""
    """The fault, or the files that changed."""


def never_began(result: Result) -> bool:
    return result.score.void and not result.episode.actions and result.episode.fault != LEAK


class PausingRun(Run):
    def __init__(self, spec: RunSpec) -> None:
        super().__init__(spec, planned=True)
        self._pause: Pause | None = None
        self._faults = 0

    def is_settled(self, stored: Result) -> bool:
        """A void episode in which the agent did nothing hides no result, so it is played after a pause."""
        return super().is_settled(stored) and not never_began(stored)

    @property
    def pause(self) -> Pause | None:
        return self._pause or (Pause(cause="max-dollars") if self.stopped else None)

    def pause_for(self, cause: Cause, detail: str = "") -> None:
        if not self.stopped:
            self.stopped, self._pause = cause, Pause(cause=cause, detail=detail)

    async def play_round(self, jobs: Sequence[Job], on_episode: Callable[[], None]) -> None:
        stored = {job.key for job in jobs if self.store.get(job.key)}
        awaiting_judge = False

        def watch(job: Job, result: Result) -> None:
            nonlocal awaiting_judge
            on_episode()
            unjudged = result.score.status == "unjudged" and self.players.judging.judge is not None
            awaiting_judge |= unjudged
            # A judge that is asked again and still cannot say is no outage.
            failed = never_began(result) or (unjudged and job.key not in stored)
            self._faults = self._faults + 1 if failed else 0
            if self._faults >= FAULTS_THAT_PAUSE and not self.players.wallet.spent_out:
                self.pause_for("faults", fault_of(result))

        await self.play_all(jobs, watch)
        if awaiting_judge and self.players.wallet.spent_out:
            self.pause_for("max-dollars")


def fault_of(result: Result) -> str:
    undecided = (part.reason for part in result.score.axes.values() if part.point is None)
    return result.episode.fault or next(undecided, "")
