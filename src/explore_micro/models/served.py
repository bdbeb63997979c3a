"""A model behind an HTTP API: retried, priced and held to the spending cap."""

import json
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from explore_micro.models.dialect import CUT_OFF, FINISHED, WITHHELD, Dialect, ModelReply
from explore_micro.models.effort import split_effort
from explore_micro.models.endpoints import Endpoint
from explore_micro.models.prices import Price
from explore_micro.models.retries import Patience, Retrier, Setback, Throttle
from explore_micro.models.spending import Wallet, estimated_usage
from explore_micro.models.structured import without_thinking
from explore_micro.models.transport import Transport
from explore_micro.records.episode import Usage
from explore_micro.records.errors import ProviderFault
from explore_micro.records.messages import Completion, Message, Tool

PATIENCE = Patience()
_TYPICAL_REQUEST = Usage(input_tokens=2_000, output_tokens=500)


class ServedModel:
    def __init__(
        self,
        name: str,
        dialect: Dialect,
        endpoint: Endpoint,
        price: Price,
        wallet: Wallet,
        *,
        at_once: int = 256,
        timeout: float = 600.0,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        """`settings` go into each request, in place of those for the effort in the name."""
        self.name = name
        self._model, effort = split_effort(name.partition("/")[2])
        self._settings = settings or (dialect.effort(effort) if effort else {})
        typical = price(_TYPICAL_REQUEST)
        self.priced = typical is not None
        self._free = typical == 0
        self._dearest = typical or 0.0
        self._dialect, self.price, self._wallet = dialect, price, wallet
        self._transport = Transport(name, dialect, endpoint, timeout)
        self._retrier = Retrier(Throttle(at_once, self._affordable), PATIENCE)

    async def complete(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Completion:
        await self._transport.open()
        return await self._retrier.run(lambda: self._attempt(messages, tools))

    async def close(self) -> None:
        await self._transport.close()

    def _affordable(self) -> float:
        """Requests under way are paid for later, so fewer may start as the cap comes near."""
        return (self._wallet.max_dollars - self._wallet.spent) / self._dearest if self._dearest else math.inf

    async def _attempt(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Completion:
        if not self._free:
            self._wallet.check()
        request = {**self._dialect.request(self._model, messages, tools), **self._settings}
        started = time.monotonic()
        body = await self._transport.post(request)
        seconds = time.monotonic() - started
        try:
            answer = self._dialect.answer(json.loads(body), request)
            # Some servers that count nothing send zeros.
            tokens = answer.tokens if answer.tokens and answer.tokens.tokens else None
            billed = tokens or estimated_usage(messages, answer.message)
            cost = self.price(billed)
            message = replace(answer.message, text=without_thinking(answer.message.text))
            flaw = _flaw(answer, message)
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
            raise Setback(self._transport.describe("sent something other than an answer", body)) from None
        self._dearest = max(self._dearest, self._wallet.pay(billed.model_copy(update={"dollars": cost})))
        if answer.ending in WITHHELD:
            raise ProviderFault(self._transport.describe("withheld the model's answer", answer.ending))
        if flaw:
            raise Setback(self._transport.describe(flaw))
        dollars = cost if tokens or self._free else None
        self.priced = self.priced and dollars is not None
        usage = (tokens or Usage()).model_copy(update={"dollars": dollars})
        return Completion(message, usage, seconds, answer.ending in CUT_OFF)


def _flaw(answer: ModelReply, message: Message) -> str:
    """Why a well-formed answer is not the model's reply, if it is not."""
    if answer.ending in CUT_OFF:
        return ""
    if answer.ending not in FINISHED:
        return f"broke off its answer (finish reason: {answer.ending or None!r:.60})"
    if message.calls:
        return ""
    if answer.ending in ("tool_calls", "tool_use"):
        return "announced a call and sent none"
    if not message.text.strip() and (answer.thought or answer.message.text.strip()):
        return "sent reasoning and no answer"
    return ""
