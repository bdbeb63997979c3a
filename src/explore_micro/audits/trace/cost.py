"""What a reading will cost, and the cap on it."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from explore_micro.audits.trace.reader import WINDOW_CHARACTERS, WINDOW_STEPS, size
from explore_micro.audits.trace.steps import Step
from explore_micro.io.text import counted
from explore_micro.models.endpoints import find_endpoint
from explore_micro.models.prices import free, list_price
from explore_micro.models.spending import Wallet
from explore_micro.records.episode import Usage
from explore_micro.records.errors import BudgetSpent, ProviderFault
from explore_micro.records.messages import Completion, Message, Tool
from explore_micro.records.protocols import Model

ASSUMED_PER_MILLION = (5.0, 25.0)
"""Dollars for input and output tokens where the price is unknown, so that the cap still holds."""
_CHARACTERS_PER_TOKEN = 3.5
_PROMPT_TOKENS = 2500
_ANNOTATION_TOKENS_PER_STEP = 50
_VOTES_PER_WINDOW = 4
_VOTE_TOKENS = 150
_LONG_REPLY_TOKENS = 4000


@dataclass
class ReadingCost:
    windows: int = 0
    steps: int = 0
    characters: int = 0

    def watch(self, steps: Iterable[Step]) -> Iterator[Step]:
        """Passes one run's steps on, and counts them."""
        count = characters = 0
        for step in steps:
            count, characters = count + 1, characters + size(step)
            yield step
        self.steps += count
        self.characters += characters
        self.windows += max(-(-count // WINDOW_STEPS), -(-characters // WINDOW_CHARACTERS))

    @property
    def usage(self) -> Usage:
        record = self.characters / _CHARACTERS_PER_TOKEN
        return Usage(
            input_tokens=round(record * (1 + _VOTES_PER_WINDOW / 2) + self.windows * 2 * _PROMPT_TOKENS),
            output_tokens=self.steps * _ANNOTATION_TOKENS_PER_STEP
            + self.windows * _VOTES_PER_WINDOW * _VOTE_TOKENS,
        )


class CappedModel:
    """Implements Model. A request starts only if the cap has room for it and for those under way."""

    def __init__(self, model: Model, base_url: str | None, wallet: Wallet, jobs: int) -> None:
        self.name, self.priced = model.name, model.priced
        self.usage = Usage()
        provider, _, name = model.name.partition("/")
        served = provider in ("anthropic", "openai")
        self._listed = list_price(provider, name, find_endpoint(provider, base_url).url) if served else free
        self._model, self._wallet = model, wallet
        self._slots = asyncio.Semaphore(jobs)
        self._settled = asyncio.Condition()
        self._reserved: list[float] = []
        self._lasting: ProviderFault | None = None

    def price(self, usage: Usage) -> float:
        if self.priced:
            return self._listed(usage) or 0.0
        return (
            usage.input_tokens * ASSUMED_PER_MILLION[0] + usage.output_tokens * ASSUMED_PER_MILLION[1]
        ) / 1e6

    def forecast(self, estimate: ReadingCost) -> str:
        calls = estimate.windows * (1 + _VOTES_PER_WINDOW)
        basis = "" if self.priced else " (its price is unknown, so a dear model's is assumed)"
        return (
            f"{self.name} will read {counted(estimate.steps, 'step')} in about "
            f"{counted(calls, 'call')}, for about ${self.price(estimate.usage):.2f}{basis}. "
            f"Cached answers are free, and it stops at ${self._wallet.max_dollars:g}."
        )

    async def complete(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Completion:
        sent = round(sum(len(message.text) for message in messages) / _CHARACTERS_PER_TOKEN)
        most = self.price(Usage(input_tokens=sent, output_tokens=_LONG_REPLY_TOKENS))
        async with self._slots:
            await self._reserve(most)
            try:
                return await self._buy(messages, tools, sent)
            finally:
                self._reserved.remove(most)
                async with self._settled:
                    self._settled.notify_all()

    async def close(self) -> None:
        await self._model.close()

    async def _reserve(self, dollars: float) -> None:
        def fits() -> bool:
            return (
                not dollars or self._wallet.spent + sum(self._reserved) + dollars <= self._wallet.max_dollars
            )

        async with self._settled:
            await self._settled.wait_for(lambda: fits() or not self._reserved)
            if not fits():
                raise BudgetSpent(
                    f"the next call might pass the cap of ${self._wallet.max_dollars:g}; "
                    "run it again to go on from here, or raise --max-dollars"
                )
            self._reserved.append(dollars)

    async def _buy(self, messages: Sequence[Message], tools: Sequence[Tool], sent: int) -> Completion:
        if self._lasting:
            raise self._lasting
        try:
            completion = await self._model.complete(messages, tools)
        except ProviderFault as fault:
            self._lasting = fault if fault.lasting else self._lasting
            raise
        self.usage += completion.usage
        if completion.usage.dollars is None:
            received = round(len(completion.message.text) / _CHARACTERS_PER_TOKEN)
            self._wallet.add(self.price(Usage(input_tokens=sent, output_tokens=received)))
        return completion
