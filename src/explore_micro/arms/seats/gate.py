"""A seat's way into the box for one turn, whether it comes by command, by MCP or from Python."""

import asyncio
from collections.abc import Awaitable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

from explore_micro.arms.seats.client import CLOSED, CLOSED_CODE
from explore_micro.io.secrets import Masker
from explore_micro.io.text import storable
from explore_micro.records.episode import Action
from explore_micro.records.errors import BoxFault, Fault
from explore_micro.records.protocols import Environment
from explore_micro.records.stopwatch import Stopwatch

Value = TypeVar("Value")


class Gate:
    def __init__(self, box: Environment | None, stopwatch: Stopwatch | None, mask: Masker) -> None:
        self.box = box
        self.stopwatch = stopwatch
        self.actions: list[Action] = []
        self.mask = mask
        self.is_open = True
        self._in_use = asyncio.Lock()
        self._fault: asyncio.Future[Fault] = asyncio.get_running_loop().create_future()

    def off_the_clock(self) -> AbstractContextManager[None]:
        return self.stopwatch.paused() if self.stopwatch else nullcontext()

    def shut(self) -> None:
        self.is_open = False

    def fail(self, fault: Fault) -> None:
        self.shut()
        if not self._fault.done():
            self._fault.set_result(fault)

    async def act(self, command: str) -> Action:
        """An action that has begun runs to its end, so that what it did is on the record."""
        return await asyncio.shield(self._act(self.mask.scored(storable(command))))

    async def _act(self, command: str) -> Action:
        async with self._in_use:
            if self.box and self.is_open:
                try:
                    self.actions.append(await self.box.act(command))
                    return self.actions[-1]
                except Exception as error:
                    self.fail(error if isinstance(error, Fault) else BoxFault(f"the box failed: {error!r}"))
        return Action(command=command, stderr=CLOSED, exit_code=CLOSED_CODE)

    async def during(self, turn: Awaitable[Value]) -> Value:
        """Awaits the turn, and ends it at once if the box fails."""
        playing = asyncio.ensure_future(turn)
        try:
            ends: list[asyncio.Future[Any]] = [playing, self._fault]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.shut()
            playing.cancel()
            with self.off_the_clock():
                await asyncio.gather(playing, return_exceptions=True)
                async with self._in_use:
                    pass
            if self._fault.done():
                raise self._fault.result()
        return playing.result()
