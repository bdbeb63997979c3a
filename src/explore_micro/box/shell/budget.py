"""What one action may spend. Counts and CPU time are used, so that a busy host stops no innocent command."""

import asyncio
import threading
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial

from explore_micro.box.program import Output

SHELL_COMMANDS = 100_000
LOOP_ROUNDS = 1_000_000
CPU_SECONDS = 1.0
COUNTS = {"calls of file and time tools": 4_000, "calls of services": 500, "characters of output": 2_000_000}


class Stopped(Exception):
    """The action is over; the command under way should end."""


def _cpu_clock() -> Callable[[], float]:
    """This thread's CPU time, readable from any thread. macOS has none, so wall time stands in."""
    if hasattr(time, "pthread_getcpuclockid"):
        return partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    return time.monotonic


class ActionBudget:
    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.reason: str | None = None
        """Why the action was stopped."""
        self._loop = loop
        self._counts: Counter[str] = Counter()
        self._cancels: list[Callable[[], object]] = []
        self._meters: dict[int, tuple[Callable[[], float], float]] = {}
        self._cpu_spent = 0.0

    def stop(self, reason: str) -> None:
        self.reason = self.reason or reason
        for cancel in self._cancels.copy():
            cancel()

    def check(self) -> None:
        if self.reason:
            raise Stopped

    def spend(self, what: str, amount: int = 1) -> None:
        self._counts[what] += amount
        if self._counts[what] > COUNTS[what]:
            self.stop(f"more than {COUNTS[what]:,} {what}")

    def audit(self) -> None:
        """Stops the action if its CPU time is spent."""
        spent = self._cpu_spent
        if spent + sum(clock() - start for clock, start in self._meters.copy().values()) > CPU_SECONDS:
            self.stop("it ran for too long")

    @contextmanager
    def metering(self) -> Iterator[None]:
        clock = _cpu_clock()
        self._meters[threading.get_ident()] = (clock, clock())
        try:
            yield
        finally:
            self._cpu_spent += clock() - self._meters.pop(threading.get_ident())[1]

    @contextmanager
    def cancelling(self, cancel: Callable[[], object]) -> Iterator[None]:
        self._cancels.append(cancel)
        try:
            if self.reason:
                cancel()
            yield
        finally:
            self._cancels.remove(cancel)

    def wait_for(self, work: Awaitable[Output]) -> Output:
        """Awaits a program's answer on the loop of the action's caller."""

        async def answer() -> Output:
            return await work

        future = asyncio.run_coroutine_threadsafe(answer(), self._loop)
        with self.cancelling(future.cancel):
            try:
                return future.result()
            except CancelledError:
                self.stop("it was cancelled")
                raise Stopped from None
