"""Models at Anthropic's and OpenAI's own APIs, and at the servers that speak them."""

from explore_micro.models.anthropic_messages import MESSAGES
from explore_micro.models.dialect import Dialect
from explore_micro.models.effort import EFFORTS, split_effort
from explore_micro.models.endpoints import Endpoint, find_endpoint
from explore_micro.models.openai_chat import CHAT
from explore_micro.models.openai_responses import RESPONSES
from explore_micro.models.prices import list_price
from explore_micro.models.served import ServedModel
from explore_micro.models.spending import Wallet
from explore_micro.records.errors import InputError


def anthropic(name: str, base_url: str | None, wallet: Wallet) -> ServedModel:
    return _served(name, MESSAGES, find_endpoint("anthropic", base_url), wallet)


def openai(name: str, base_url: str | None, wallet: Wallet) -> ServedModel:
    """Responses at OpenAI and chat completions elsewhere, unless the base URL ends in the other's route."""
    endpoint = find_endpoint("openai", base_url)
    speaks_responses = endpoint.route == RESPONSES.route if endpoint.route else endpoint.official
    return _served(name, RESPONSES if speaks_responses else CHAT, endpoint, wallet)


def _served(name: str, dialect: Dialect, endpoint: Endpoint, wallet: Wallet) -> ServedModel:
    # Other servers have models with @ in their names.
    if endpoint.official and "@" in split_effort(name)[0]:
        raise InputError(f"{name} ends in no known effort; write one of @{', @'.join(EFFORTS)}")
    price = list_price(dialect.sdk, name, endpoint.url)
    return ServedModel(f"{dialect.sdk}/{name}", dialect, endpoint, price, wallet)
