"""A model behind an HTTP API: retried, priced and held to the spending cap."""

import json
import math
import time
from collections.abc import Sequence

from explore_micro.models.dialect import Dialect
from explore_micro.models.endpoints import Endpoint
from explore_micro.models.prices import Price
from explore_micro.models.retries import Gate, Patience, Retrier, Setback
from explore_micro.models.spending import Wallet, estimated_usage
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
    ) -> None:
        self.name = name
        typical = price(_TYPICAL_REQUEST)
        self.priced = typical is not None
        self._free = typical == 0
        self._dearest = typical or 0.0
        self._dialect, self.price, self._wallet = dialect, price, wallet
        self._transport = Transport(name, dialect, endpoint, timeout)
        self._retrier = Retrier(Gate(at_once, self._affordable), PATIENCE)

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
        request = self._dialect.request(self.name.partition("/")[2], messages, tools)
        started = time.monotonic()
        body = await self._transport.post(request)
        seconds = time.monotonic() - started
        try:
            answer = self._dialect.answer(json.loads(body), request)
            tokens = answer.tokens or estimated_usage(messages, answer.message)
            cost = self.price(tokens)
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
            raise Setback(self._transport.describe("sent something other than an answer", body)) from None
        self._dearest = max(self._dearest, self._wallet.pay(tokens.model_copy(update={"dollars": cost})))
        dollars = cost if answer.tokens or self._free else None
        if answer.withheld:
            raise ProviderFault(self._transport.describe("withheld the model's answer", answer.withheld))
        usage = (answer.tokens or Usage()).model_copy(update={"dollars": dollars})
        return Completion(answer.message, usage, seconds, answer.cut_off)
