"""One budget for the whole of a study, however many sittings it takes."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable

from explore_micro.experiments.pausing import Pause, PausingRun
from explore_micro.io.blocking import wait_for
from explore_micro.records.base import Record

DEFAULT_EPISODES, DEFAULT_DOLLARS, DEFAULT_MINUTES = 50, 1.0, 75.0


class StudyCaps(Record):
    max_episodes: int | None = None
    max_dollars: float
    max_minutes: float | None = None


class Spent(Record):
    episodes: int = 0
    dollars: float = 0
    """As the cap counts them, with assumed prices."""
    seconds: float = 0


class CappedRun:
    """Plays a run within what the caps leave. Whatever ends it, the caller gets to write a verdict."""

    def __init__(self, run: PausingRun, caps: StudyCaps, before: Spent, seconds: float) -> None:
        """`before` was spent outside this run, and `seconds` in its earlier sittings."""
        self.run, self._caps, self._before = run, caps, before
        self._began = time.monotonic() - seconds

    @property
    def seconds(self) -> float:
        return round(time.monotonic() - self._began, 1)

    def room(self, needed: int) -> float:
        """How many more episodes fit, at the mean cost so far. With fewer than `needed`, it pauses."""
        caps, run = self._caps, self.run
        played, dollars = (
            self._before.episodes + len(run.store),
            self._before.dollars + run.players.wallet.spent,
        )
        episodes = (caps.max_episodes or math.inf) - played
        affordable = (
            (caps.max_dollars - dollars) * played / dollars + 1e-6 if dollars and played else math.inf
        )
        if episodes < needed:
            run.pause_for("max-episodes")
        elif affordable < needed:
            run.pause_for("max-dollars")
        return min(episodes, affordable)

    def play(self, work: Callable[[], Awaitable[None]]) -> Pause | None:
        minutes = self._caps.max_minutes
        left = None if minutes is None else minutes * 60 - self._before.seconds - self.seconds

        async def timed() -> None:
            try:
                async with asyncio.timeout(left):
                    if left is None or left > 0:
                        await work()
                        return
            except TimeoutError:
                pass
            finally:
                await self.run.close()
            self.run.pause_for("max-minutes")

        try:
            wait_for(timed())
        except KeyboardInterrupt:
            return Pause(cause="interrupt")
        return self.run.pause
