"""What a reading will cost, and the cap on it."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from explore_micro.audits.trace.reader import WINDOW_CHARACTERS, WINDOW_STEPS, size
from explore_micro.audits.trace.steps import Step
from explore_micro.io.text import counted, in_dollars
from explore_micro.models.prices import price_of
from explore_micro.models.spending import CHARACTERS_PER_TOKEN, Wallet, estimated_usage
from explore_micro.records.episode import Usage
from explore_micro.records.errors import ProviderFault
from explore_micro.records.messages import Completion, Message, Tool
from explore_micro.records.protocols import Model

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
        record = self.characters / CHARACTERS_PER_TOKEN
        return Usage(
            input_tokens=round(record * (1 + _VOTES_PER_WINDOW / 2) + self.windows * 2 * _PROMPT_TOKENS),
            output_tokens=self.steps * _ANNOTATION_TOKENS_PER_STEP
            + self.windows * _VOTES_PER_WINDOW * _VOTE_TOKENS,
        )


class CappedModel:
    """Implements Model. A request starts only if the cap has room for it and for those under way."""

    def __init__(self, model: Model, wallet: Wallet, jobs: int) -> None:
        self.name, self.priced = model.name, model.priced
        self.usage = Usage()
        self._listed = price_of(model)
        self._model, self._wallet = model, wallet
        self._slots = asyncio.Semaphore(jobs)
        self._lasting: ProviderFault | None = None

    def price(self, usage: Usage) -> float:
        listed = self._listed(usage) if self.priced else None
        return self._wallet.cost(usage.model_copy(update={"dollars": listed}))

    def forecast(self, estimate: ReadingCost) -> str:
        calls = estimate.windows * (1 + _VOTES_PER_WINDOW)
        basis = "" if self.priced else " (its price is unknown, so a dear model's is assumed)"
        return (
            f"{self.name} will read {counted(estimate.steps, 'step')} in about "
            f"{counted(calls, 'call')}, for about {in_dollars(self.price(estimate.usage))}{basis}. "
            f"Cached answers are free, and it stops at ${self._wallet.max_dollars:g}."
        )

    async def complete(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Completion:
        most = self.price(estimated_usage(messages) + Usage(output_tokens=_LONG_REPLY_TOKENS))
        async with self._slots, self._wallet.room_for(lambda: most):
            if self._lasting:
                raise self._lasting
            try:
                completion = await self._model.complete(messages, tools)
            except ProviderFault as fault:
                self._lasting = fault if fault.lasting else self._lasting
                raise
        self.usage += completion.usage
        return completion

    async def close(self) -> None:
        await self._model.close()
