"""Turns `PROVIDER/NAME` into a Model."""

from explore_micro.io.secrets import masked
from explore_micro.io.text import one_line
from explore_micro.models.anthropic_messages import ANTHROPIC
from explore_micro.models.command import CommandModel
from explore_micro.models.endpoints import find_endpoint
from explore_micro.models.local import LocalModel
from explore_micro.models.openai_chat import OPENAI
from explore_micro.models.prices import list_price
from explore_micro.models.served import ServedModel
from explore_micro.models.spending import Wallet
from explore_micro.records.errors import InputError
from explore_micro.records.protocols import Model

_DIALECTS = {"anthropic": ANTHROPIC, "openai": OPENAI}


def open_model(name: str, base_url: str | None, wallet: Wallet) -> Model:
    """Checks what can be checked at once. Nothing is sent, started or downloaded before the first request."""
    provider, _, model = (part.strip() for part in name.partition("/"))
    provider = provider.lower()
    if not model or provider not in (*_DIALECTS, "local", "command"):
        raise InputError(
            f"{one_line(masked(name))!r} names no model; write anthropic/NAME, "
            "openai/NAME (with a base URL for Ollama, vLLM or OpenRouter), "
            "local/FILE.gguf, local/OWNER/REPOSITORY or command/PROGRAM"
        )
    if dialect := _DIALECTS.get(provider):
        endpoint = find_endpoint(provider, base_url)
        price = list_price(provider, model, endpoint.url)
        return ServedModel(f"{provider}/{model}", dialect, endpoint, price, wallet)
    if base_url:
        raise InputError(
            f"{provider}/... takes no base URL; leave it out, or write openai/NAME for that server"
        )
    return LocalModel(model, wallet) if provider == "local" else CommandModel(model, wallet)
