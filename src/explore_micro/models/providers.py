"""Turns `PROVIDER/NAME` into a Model."""

from typing import Protocol

from explore_micro import plugins
from explore_micro.io.secrets import masked
from explore_micro.io.text import one_line
from explore_micro.models.spending import Wallet
from explore_micro.records.errors import InputError
from explore_micro.records.protocols import Model


class Provider(Protocol):
    """Registered in `explore_micro.providers`, under the word before the slash."""

    def __call__(self, name: str, base_url: str | None, wallet: Wallet, /) -> Model:
        """Checks what can be checked at once. Nothing is sent or started before the first request.

        The model calls `wallet.check()` before each request, and `wallet.pay(usage)` after it.
        """


def open_model(name: str, base_url: str | None, wallet: Wallet) -> Model:
    prefix, _, model = (part.strip() for part in name.partition("/"))
    known = plugins.names("providers")
    if not model or prefix.lower() not in known:
        raise InputError(
            f"{one_line(masked(name))!r} names no model; write anthropic/NAME, or openai/NAME (with a base "
            f"URL for Gemini, Ollama, vLLM or OpenRouter). The providers are {', '.join(known)}"
        )
    provider: Provider = plugins.load("providers", prefix.lower())
    return provider(model, base_url, wallet)


def refuse_base_url(provider: str, base_url: str | None) -> None:
    if base_url:
        raise InputError(
            f"{provider}/... takes no base URL; leave it out, or write openai/NAME for that server"
        )
