"""The one cap on what runs, judges, authors and audits may spend."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from explore_micro.io.text import in_dollars
from explore_micro.records.episode import Usage
from explore_micro.records.errors import BudgetSpent
from explore_micro.records.messages import Message

CHARACTERS_PER_TOKEN = 3.5
_ASSUMED_PER_MILLION = {
    "input_tokens": 5.0,
    "output_tokens": 25.0,
    "cache_read_tokens": 0.5,
    "cache_write_tokens": 6.25,
}
"""A dear model's dollars, for tokens whose price is unknown."""
_ROUNDING = 1e-9


def estimated_usage(asked: Sequence[Message], answer: Message | None = None) -> Usage:
    """For a request whose tokens nobody counted. It has no price yet."""

    def tokens(*messages: Message) -> int:
        characters = sum(len(message.text) + len(str(message.calls or "")) for message in messages)
        return round(characters / CHARACTERS_PER_TOKEN)

    return Usage(input_tokens=tokens(*asked), output_tokens=tokens(answer) if answer else 0, dollars=None)


@dataclass
class Wallet:
    """Shared by all that one command pays for. Models pay for each request, and seats for each report."""

    max_dollars: float
    spent: float = 0.0
    per_episode: float | None = None
    """What the user says that an episode of unknown cost comes to. It replaces the assumed price."""
    _reserved: list[float] = field(default_factory=list, init=False)
    _room_freed: asyncio.Event = field(default_factory=asyncio.Event, init=False)

    def cost(self, usage: Usage) -> float:
        """What the cap counts. An unknown price is taken to be a high one, so that the cap still holds."""
        if usage.dollars is not None or self.per_episode is not None:
            return usage.dollars or 0.0
        return sum(int(getattr(usage, kind)) * rate for kind, rate in _ASSUMED_PER_MILLION.items()) / 1e6

    def pay(self, usage: Usage) -> float:
        self.spent += (dollars := self.cost(usage))
        return dollars

    def add(self, dollars: float | None) -> None:
        self.spent += dollars or 0.0

    @property
    def spent_out(self) -> bool:
        """A cap of 0 still lets through what is free."""
        return self.spent > 0 and self.spent >= self.max_dollars - _ROUNDING

    @property
    def overdrawn(self) -> bool:
        return self.spent > self.max_dollars + _ROUNDING

    def check(self) -> None:
        """Before a request that is not free."""
        if self.spent >= self.max_dollars:
            raise self.refusal()

    def refusal(self) -> BudgetSpent:
        return BudgetSpent(
            f"{in_dollars(self.spent)} is spent, and the cap of ${self.max_dollars:g} has no room for more; "
            "raise --max-dollars"
        )

    @asynccontextmanager
    async def room_for(self, estimate: Callable[[], float | None]) -> AsyncIterator[None]:
        """Starts a piece of work once the cap has room for it beside those under way. Never nest two.

        Work whose estimate is None goes alone, so that its cost is learnt before more is risked.
        Raises BudgetSpent if there is no room even for this one.
        """
        while not self._has_room(dollars := estimate()):
            if not self._reserved:
                raise self.refusal()
            await self._room_freed.wait()
        self._reserved.append(dollars or 0.0)
        try:
            yield
        finally:
            self._reserved.remove(dollars or 0.0)
            self._room_freed.set()
            self._room_freed = asyncio.Event()

    def _has_room(self, dollars: float | None) -> bool:
        if dollars is None:
            return not (self._reserved or self.spent_out)
        return not dollars or self.spent + sum(self._reserved) + dollars <= self.max_dollars + _ROUNDING
