"""What tokens cost, from the price list that genai-prices bundles. Nothing is fetched."""

from bisect import bisect_left
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal
from operator import mul
from typing import TYPE_CHECKING

from explore_micro.models.effort import split_effort
from explore_micro.records.episode import Usage
from explore_micro.records.protocols import Model

if TYPE_CHECKING:
    from genai_prices.types import ModelPrice

Price = Callable[[Usage], float | None]
"""Dollars for one request, or None where they are unknown."""


def free(_: Usage) -> float:
    return 0.0


def price_of(model: Model) -> Price:
    """For estimates. A model that has no `price` tells its cost only afterwards."""
    price: Price = getattr(model, "price", lambda _: None)
    return price


def list_price(provider: str, model: str, url: str) -> Price:
    """A listed host's own price; at any other, such as a gateway, the provider's price for that name."""
    from genai_prices.data_snapshot import get_snapshot

    prices = get_snapshot()
    try:
        seller = prices.find_provider(None, None, url)
    except LookupError:
        seller = prices.find_provider(None, provider, None)
    listed = seller.find_model(split_effort(model)[0].lower(), all_providers=prices.providers)
    tariff: _Tariff | None = None

    def price(usage: Usage) -> float | None:
        nonlocal tariff
        if listed is None:
            return None
        # Some prices change with the date or the hour.
        current = listed.get_prices(datetime.now(UTC))
        if tariff is None or tariff.prices is not current:
            tariff = _Tariff(current)
        return tariff.dollars(usage)

    return price


class _Tariff:
    """Within a tier, a price is linear in the tokens. The library is slow, so it is asked once a tier."""

    def __init__(self, prices: "ModelPrice") -> None:
        self.prices = prices
        tiers = [tier for price in vars(prices).values() for tier in getattr(price, "tiers", ())]
        self._tiers_above = sorted({-1, *(tier.start for tier in tiers)})
        self._lines: dict[int, tuple[Decimal, list[Decimal]]] = {}

    def dollars(self, usage: Usage) -> float:
        inputs = (usage.input_tokens, usage.cache_read_tokens, usage.cache_write_tokens)
        if min(*inputs, usage.output_tokens) < 0:
            raise ValueError("a count of tokens is negative")
        lowest = self._tiers_above[bisect_left(self._tiers_above, sum(inputs)) - 1] + 1
        if lowest not in self._lines:
            self._lines[lowest] = self._line(lowest)
        fee, rates = self._lines[lowest]
        return float(sum(map(mul, rates, (*inputs, usage.output_tokens)), fee))

    def _line(self, lowest: int) -> tuple[Decimal, list[Decimal]]:
        """The fee for a request and the rate for each kind of token, in the tier that starts here."""
        base = self._asked(lowest)
        # The library counts cached tokens as a part of the input.
        rates = [
            self._asked(lowest + 1) - base,
            self._asked(lowest + 1, cache_read_tokens=1) - base,
            self._asked(lowest + 1, cache_write_tokens=1) - base,
            self._asked(lowest, output_tokens=1) - base,
        ]
        return base - lowest * rates[0], rates

    def _asked(self, input_tokens: int, **others: int) -> Decimal:
        import genai_prices

        return self.prices.calc_price(genai_prices.Usage(input_tokens=input_tokens, **others))["total_price"]
