"""The judge that a run's options name."""

from collections.abc import MutableMapping, Sequence

from explore_micro.models.providers import open_model
from explore_micro.models.spending import Wallet
from explore_micro.records.episode import Episode, Score, Usage
from explore_micro.records.errors import BudgetSpent, InputError
from explore_micro.records.options import Options
from explore_micro.records.protocols import Judge, Task
from explore_micro.runs.retries import with_lasting_losses
from explore_micro.scoring.breaches import void_score
from explore_micro.scoring.judge import VotingJudge


class Judging:
    """With no `--judge`, the judge is `--model` at `--base-url`; with neither there is none."""

    def __init__(self, options: Options, wallet: Wallet) -> None:
        if options.judge_base_url and not options.judge:
            raise InputError("--judge-base-url needs --judge PROVIDER/NAME")
        self.name = options.judge or options.model
        self.self_judged = options.arm == "bare" and self.name == options.model
        base_url = options.judge_base_url if options.judge else options.base_url
        self._model = open_model(self.name, base_url, wallet) if self.name else None
        self.priced = self._model is None or self._model.priced
        self.keep_votes_in({})

    def keep_votes_in(self, cache: MutableMapping[str, str]) -> None:
        self.judge = VotingJudge(self._model, cache) if self._model else None

    async def score(
        self, task: Task, episode: Episode, voided: Sequence[Episode] = (), stand_in: Judge | None = None
    ) -> tuple[Score, Usage]:
        """At the spending cap the episode, which is paid for, is kept as unjudged.

        `voided` are its earlier attempts, and `stand_in` rules where no judge is named.
        """
        judge = self.judge.metered() if self.judge else None
        try:
            score = await task.score(episode, judge or stand_in)
        except BudgetSpent:
            score = await task.score(episode, None)
        if episode.ending == "fault" and not score.void:  # An outside kind of task may not think of it.
            score = void_score(episode, list(score.axes), score.scorer)
        return await with_lasting_losses(task, score, voided), judge.usage if judge else Usage()

    async def close(self) -> None:
        if self._model:
            await self._model.close()
