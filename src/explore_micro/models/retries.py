"""How often a provider is tried, how long is waited, and how many requests run at once."""

import asyncio
import random
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

from explore_micro.io.log import log
from explore_micro.io.text import counted
from explore_micro.records.errors import ProviderFault

Answer = TypeVar("Answer")


class Setback(Exception):
    """A try failed, and the next may not."""

    def __init__(
        self, message: str, *, retry_after: float = 0.0, throttled: bool = False, timed_out: bool = False
    ) -> None:
        super().__init__(message)
        self.retry_after, self.throttled, self.timed_out = retry_after, throttled, timed_out


@dataclass(frozen=True)
class Patience:
    """Where 30% of tries fail, 14 lose one request in twenty million. The waits add up to about 30 s."""

    tries: int = 14
    first_wait: float = 0.1
    longest_wait: float = 6.0
    outage: float = 70.0
    """Seconds without one success after which the provider is down. It outlasts a limit per minute."""

    def wait(self, failures: int) -> float:
        return min(self.first_wait * 1.6 ** (failures - 1), self.longest_wait) * random.uniform(0.75, 1)


class Throttle:
    """Lets requests through in order. A 429 halves how many at once, and each success adds one."""

    def __init__(self, most: int, affordable: Callable[[], float]) -> None:
        self.width = self._most = most
        self._affordable = affordable
        self._inside = 0
        self._narrowed_at = 0.0
        self._waiting: deque[asyncio.Future[None]] = deque()

    @asynccontextmanager
    async def entered(self) -> AsyncIterator[None]:
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        self._admit()
        try:
            await turn
            yield
        finally:
            self._inside -= not turn.cancelled()
            self._admit()

    def narrow(self, sent_at: float) -> None:
        # Requests that were already under way say nothing of the new width.
        if sent_at >= self._narrowed_at:
            self.width = max(1, min(self.width, self._inside) // 2)
            self._narrowed_at = time.monotonic()

    def widen(self) -> None:
        self.width = min(self._most, self.width + 1)

    def _admit(self) -> None:
        while self._waiting and self._inside < max(1, min(self.width, self._affordable())):
            turn = self._waiting.popleft()
            if not turn.cancelled():
                self._inside += 1
                turn.set_result(None)


class Retrier:
    """Shared by all requests to one model, so that an outage is waited out once and not by each in turn."""

    def __init__(self, gate: Throttle, patience: Patience) -> None:
        self._gate, self._patience = gate, patience
        self._successes = 0
        self._failing_since: float | None = None
        self._last_failure = 0.0
        self._outage = ""

    async def run(self, attempt: Callable[[], Awaitable[Answer]]) -> Answer:
        if time.monotonic() - self._last_failure > self._patience.outage:
            # Old failures say nothing of the present.
            self._failing_since, self._outage = None, ""
        failures = 0
        at_start = at_last_failure = self._successes
        while True:
            async with self._gate.entered():
                sent_at, at_sending = time.monotonic(), self._successes
                try:
                    answer = await attempt()
                except Setback as error:
                    setback = error
                    if setback.throttled:
                        self._gate.narrow(sent_at)
                else:
                    self._successes += 1
                    self._failing_since, self._outage = None, ""
                    self._gate.widen()
                    return answer
            # A rate limit that lets others through is a queue, however long.
            if not (failures and setback.throttled and self._successes > at_last_failure):
                failures += 1
            at_last_failure = self._successes
            wait = max(setback.retry_after, self._patience.wait(failures))
            silence = self._silence(sent_at if setback.timed_out and self._successes == at_sending else None)
            if silence + wait > self._patience.outage:
                asked = f", and asks for a wait of {wait:.0f} s" if wait == setback.retry_after else ""
                self._outage = self._outage or f"{setback}{asked}; try again later"
            elif failures >= self._patience.tries:
                if self._successes > at_start:
                    raise ProviderFault(f"{setback} ({counted(failures, 'try', 'tries')})")
                self._outage = self._outage or f"{setback}; it failed every try, so try again later"
            # While it is down, each request gets one try, and the first success ends that.
            if self._outage:
                raise ProviderFault(self._outage, lasting=True)
            log("the provider is asked again", wait_seconds=wait, cause=str(setback))
            await asyncio.sleep(wait)

    def _silence(self, since: float | None) -> float:
        """Seconds in which nothing but failures came."""
        self._last_failure = now = time.monotonic()
        self._failing_since = min(self._failing_since or now, since or now)
        return now - self._failing_since
