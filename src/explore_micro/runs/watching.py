"""Stands between a task and its player: pays a seat's reports as they come, and logs each action."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import copy_context
from typing import Any, cast

from explore_micro.io.log import log
from explore_micro.models.spending import Wallet
from explore_micro.records.episode import Action
from explore_micro.records.protocols import Conversation, Environment, Reply
from explore_micro.records.stopwatch import Stopwatch

_POLL_SECONDS = 0.1
_SECONDS_TO_EXIT = 2.0
"""Many seats report once, as they exit. Such an episode is paid for, and worth a short wait."""


class Meter:
    """What one episode of a seat has cost so far."""

    def __init__(self, conversation: Conversation, wallet: Wallet) -> None:
        self._conversation, self._wallet = conversation, wallet
        self._paid = 0.0
        self._spared_until = 0.0

    def read(self) -> None:
        reported = getattr(self._conversation, "reported", None) or [self._conversation.usage]
        if (more := sum(map(self._wallet.cost, reported)) - self._paid) > 0:
            self._spared_until = 0 if self._paid else time.monotonic() + _SECONDS_TO_EXIT
            self._paid += more
            self._wallet.add(more)

    def end_at_the_cap(self, *, acting: bool) -> None:
        self.read()
        if self._wallet.overdrawn and (acting or time.monotonic() > self._spared_until):
            raise self._wallet.refusal()


def watched(conversation: Conversation, meter: Meter | None) -> Conversation:
    return cast(Conversation, _WatchedConversation(conversation, meter))


class _Watched:
    def __init__(self, inner: Any, meter: Meter | None) -> None:
        self._inner, self._meter = inner, meter

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)


class _WatchedConversation(_Watched):
    async def send(self, text: str, box: Environment | None, stopwatch: Stopwatch | None = None) -> Reply:
        sending = asyncio.ensure_future(
            self._inner.send(text, box and _WatchedBox(box, self._meter), stopwatch)
        )
        try:
            while not (await asyncio.wait([sending], timeout=_POLL_SECONDS))[0]:
                if self._meter:
                    self._meter.end_at_the_cap(acting=False)
        finally:
            if sending.cancel():
                # A fault that the seat gives as it is ended, such as its provider's, must still be heard.
                await asyncio.wait([sending])
                if not sending.cancelled():
                    sending.result()
        return cast(Reply, sending.result())

    @asynccontextmanager
    async def fork(self) -> AsyncIterator[Conversation]:
        async with self._inner.fork() as twin:
            yield watched(twin, self._meter)


class _WatchedBox(_Watched):
    def __init__(self, inner: Environment, meter: Meter | None) -> None:
        super().__init__(inner, meter)
        self._idle_since = time.monotonic()
        self._episode = copy_context()  # A seat's calls may come from another thread or a shared server.

    async def act(self, command: str) -> Action:
        if self._meter:
            self._meter.end_at_the_cap(acting=True)
        started = time.monotonic()
        action: Action = await self._inner.act(command)
        agent_seconds, self._idle_since = started - self._idle_since, time.monotonic()
        self._episode.run(
            log,
            "action",
            agent_seconds=agent_seconds,
            box_seconds=self._idle_since - started,
            exit_code=action.exit_code,
            command=command,
        )
        return action
