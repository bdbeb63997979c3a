"""When the next episode may start, given what the others have cost."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from explore_micro.models.spending import Wallet
from explore_micro.records.episode import Result
from explore_micro.records.options import Options

UNPRICED_EPISODES = 50
"""The most that a run of unknown cost plays without being told to."""


def is_bounded(options: Options) -> bool:
    return options.max_episodes is not None or options.dollars_per_episode is not None


class Pacing:
    def __init__(self, wallet: Wallet, options: Options, finished: int = 0) -> None:
        """`finished` episodes, of the run's earlier sittings, are paid for in the wallet."""
        self._wallet, self._options, self._finished = wallet, options, finished
        self._under_way = self._unpriced = 0
        self._all_unpriced = True

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Near the cap, episodes go one at a time. Raises BudgetSpent where not even one fits."""
        async with self._wallet.room_for(self._cost_of_one):
            self._under_way += 1
            try:
                yield
            finally:
                self._under_way -= 1

    def _cost_of_one(self) -> float | None:
        if self._finished:
            return self._wallet.spent / self._finished
        stated = self._options.dollars_per_episode
        return 0.0 if stated is None and self._options.jobs and not self._wallet.spent_out else stated

    def learn_from(self, result: Result) -> None:
        # A void episode may have ended before it cost anything.
        if not result.score.void:
            unpriced = (result.arm_usage + result.judge_usage).dollars is None
            self._finished += 1
            self._unpriced += unpriced
            self._all_unpriced &= unpriced

    def too_many_unpriced(self, shares: int = 1) -> bool:
        """Asked within a turn. A model that has a price may still answer without its token counts."""
        expected = self._unpriced + (self._under_way if self._all_unpriced and self._unpriced else 1)
        return expected * shares > UNPRICED_EPISODES and not is_bounded(self._options)
