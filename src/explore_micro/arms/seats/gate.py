"""A seat's way into the box for one turn, whether it comes by command, by MCP or from Python."""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

from explore_micro.arms.seats.client import CLOSED, CLOSED_CODE
from explore_micro.arms.waits import Waits
from explore_micro.io.secrets import Masker
from explore_micro.io.text import storable
from explore_micro.records.episode import Action
from explore_micro.records.errors import Fault
from explore_micro.records.protocols import Environment
from explore_micro.records.stopwatch import Stopwatch

Value = TypeVar("Value")


class Gate:
    def __init__(self, box: Environment | None, stopwatch: Stopwatch | None, mask: Masker) -> None:
        self.box = box
        self.stopwatch = stopwatch
        self.mask = mask
        self.is_open = True
        self.waits = Waits()
        """Between the seat's signs of life."""
        self._earlier = len(box.actions) if box else 0
        self._fault: asyncio.Future[Fault] = asyncio.get_running_loop().create_future()

    @property
    def actions(self) -> Sequence[Action]:
        """Those of this turn."""
        return self.box.actions[self._earlier :] if self.box else ()

    def off_the_clock(self) -> AbstractContextManager[None]:
        return self.stopwatch.paused() if self.stopwatch else nullcontext()

    def note_progress(self) -> None:
        if self.is_open:
            self.waits.end()
            self.waits.begin()

    def shut(self) -> None:
        self.is_open = False

    def fail(self, fault: Fault) -> None:
        self.shut()
        if not self._fault.done():
            self._fault.set_result(fault)

    async def act(self, command: str) -> Action:
        """A fault goes to the turn, and not to the seat, which might swallow it."""
        if self.box and self.is_open:
            try:
                return await self.box.act(self.mask.scored(storable(command)))
            except Fault as fault:
                self.fail(fault)
            finally:
                self.note_progress()
        return Action(command=command, stderr=CLOSED, exit_code=CLOSED_CODE)

    async def during(self, turn: Awaitable[Value]) -> Value:
        """Awaits the turn, and ends it at once on a fault."""
        playing = asyncio.ensure_future(turn)
        try:
            ends: list[asyncio.Future[Any]] = [playing, self._fault]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.shut()
            playing.cancel()
            with self.off_the_clock():
                await asyncio.gather(playing, return_exceptions=True)
            if self._fault.done():
                raise self._fault.result()
        return playing.result()
