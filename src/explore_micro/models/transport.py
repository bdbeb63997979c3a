"""One request through a provider's SDK, and what its failure means."""

import asyncio
import email.utils
import json
import math
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

from explore_micro.io.secrets import hide, masked
from explore_micro.io.text import one_line, storable
from explore_micro.models.dialect import Dialect
from explore_micro.models.endpoints import LONG_SECRET, Endpoint
from explore_micro.models.retries import Setback
from explore_micro.records.errors import ProviderFault

CONNECT_SECONDS = 10.0
_PASSING = (408, 409, 429)
# These come as a 400 or a 429.
OUT_OF_MONEY = ("insufficient_quota", "credit balance", "spend_limit_reached")
_BAD_KEY = ("API key not valid", "valid API key")
"""Gemini says so with a 400."""
_CLIENTS = {"anthropic": "AsyncAnthropic", "openai": "AsyncOpenAI"}
# The SDKs fill these from the environment.
_ACCOUNT_HEADERS = {"anthropic": (), "openai": ("OpenAI-Organization", "OpenAI-Project")}
# No provider needs these, and a server that is not ours need not learn them.
_MACHINE_HEADERS = (
    "X-Stainless-OS",
    "X-Stainless-Arch",
    "X-Stainless-Runtime",
    "X-Stainless-Runtime-Version",
)
# For every request the SDK would otherwise deep-copy its defaults.
_NO_EXTRAS = {"params": {}, "headers": {}, "max_retries": 0}


class Transport:
    def __init__(self, name: str, dialect: Dialect, endpoint: Endpoint, timeout: float) -> None:
        self._name, self._dialect, self._endpoint, self._timeout = name, dialect, endpoint, timeout
        self._sdk: Any = None
        self._client: Any = None
        # A whole address spares the SDK from joining it anew for each request.
        self._url = endpoint.url.rstrip("/") + dialect.route
        self._opening = asyncio.Lock()

    async def open(self) -> None:
        """The SDK loads at the first request, so a judge that is never asked costs nothing."""
        if self._client is None:
            async with self._opening:
                self._client = self._client or await asyncio.to_thread(self._connect)

    async def close(self) -> None:
        if self._client is not None:
            client, self._client = self._client, None
            await client.close()

    async def post(self, body: Mapping[str, Any]) -> str:
        """The body of a 2xx answer. Raises a Setback where another try may help, or else a ProviderFault."""
        # Ready bytes spare the SDK its walk through the conversation. A cloud's client rewrites the request.
        content, cloud = _encoded(body), self._endpoint.cloud
        url, sent = (
            (self._dialect.route, {"body": json.loads(content)})
            if cloud
            else (self._url, {"content": content})
        )
        try:
            async with asyncio.timeout(self._timeout):
                answer: bytes = await self._client.post(url, cast_to=bytes, options=_NO_EXTRAS, **sent)
        except TimeoutError:
            raise Setback(self.describe(f"gave no answer in {self._timeout:g} s"), timed_out=True) from None
        except self._sdk.APIStatusError as error:
            raise self._refusal(error.status_code, error.response.headers, error.response.text) from None
        except Exception as error:
            # Not only APIConnectionError: the OpenAI SDK lets some of aiohttp's own errors through.
            cause = str(error.__cause__ or "") or str(error)
            if (
                cloud
                and self._dialect.sdk == "anthropic"
                and not isinstance(error, self._sdk.APIConnectionError)
            ):
                lack = self.describe("has no credentials that work", str(error))
                raise ProviderFault(f"{lack}; {cloud.setup}", lasting=True) from None
            raise Setback(self.describe("could not be reached, or broke off", cause)) from None
        long_secrets = [secret for secret in self._endpoint.secrets if len(secret) >= LONG_SECRET]
        return hide(answer.decode(errors="replace"), long_secrets)

    def describe(self, what: str, said: str = "") -> str:
        """The same for every request that fails alike, so that a summary can name the cause once."""
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            error = json.loads(said)["error"]
            said = str(error if isinstance(error, str) else error["message"])
        detail = one_line(storable(masked(said, self._endpoint.secrets)), 300)
        return f"{self._name} at {self._endpoint.origin} {what}" + (f" ({detail})" if detail else "")

    def _refusal(self, status: int, headers: Mapping[str, str], body: str) -> Exception:
        cause = self.describe(f"answered {status}", body)
        if remedy := self._remedy(status, body):
            return ProviderFault(f"{cause}; {remedy}", lasting=True)
        advice = headers.get("x-should-retry")
        if advice == "true" or (advice != "false" and (status in _PASSING or status >= 500)):
            return Setback(cause, retry_after=retry_after(headers), throttled=status == 429)
        return ProviderFault(cause)

    def _remedy(self, status: int, body: str) -> str:
        variable = self._endpoint.key_variable
        if status in (400, 404) and "v1/responses" in body and self._dialect.route != "/responses":
            return "this model needs the Responses API, so end the base URL with /responses"
        if status in (401, 403) or (status == 400 and any(sign in body for sign in _BAD_KEY)):
            if self._endpoint.cloud:
                return f"check that the account may use this model, and {self._endpoint.cloud.setup}"
            if self._endpoint.login:
                return "check the login in the base URL"
            if self._endpoint.key:
                return f"check the key in {variable}, and that it may use this model"
            return f"no key was sent; put this server's key in {variable}"
        if status in (404, 405):
            if self._endpoint.cloud:
                return "check the model's name, and that it is served in this region"
            hint = ", which for most servers ends in /v1" if self._dialect.sdk == "openai" else ""
            return f"check the model's name and the base URL{hint}"
        if 300 <= status < 400:
            return "a key never follows a redirect, so give the final address as the base URL"
        if status == 402 or (status < 500 and any(sign in body for sign in OUT_OF_MONEY)):
            return "add credit to the account, or raise its spending limit"
        return ""

    def _connect(self) -> Any:
        endpoint, cloud = self._endpoint, self._endpoint.cloud
        self._sdk = sdk = import_module(self._dialect.sdk)
        headers = dict.fromkeys(_MACHINE_HEADERS, sdk.omit)
        if not cloud:
            headers |= self._credentials()
        # Without a key of ours the SDK would look for one itself.
        own = {"api_key": endpoint.key or "none", "base_url": endpoint.url, "default_query": endpoint.query}
        return getattr(sdk, cloud.name if cloud else _CLIENTS[self._dialect.sdk])(
            **(cloud.arguments if cloud else own),
            # Made-up episodes stay out of the traces of a program that imported us.
            **({"open_telemetry": False} if self._dialect.sdk == "anthropic" else {}),
            default_headers=headers,
            max_retries=0,
            timeout=sdk.Timeout(None, connect=CONNECT_SECONDS),
            http_client=sdk.DefaultAioHttpClient(
                follow_redirects=False, trust_env=not endpoint.on_this_machine
            ),
        )

    def _credentials(self) -> dict[str, Any]:
        """The SDKs add headers from the environment, which may hold keys, to requests for any host."""
        endpoint, sdk = self._endpoint, self._dialect.sdk
        custom = os.environ.get(f"{sdk.upper()}_CUSTOM_HEADERS", "").splitlines()
        ambient = [*_ACCOUNT_HEADERS[sdk], *(line.partition(":")[0].strip() for line in custom)]
        headers = {} if endpoint.trusted else dict.fromkeys(filter(None, ambient), self._sdk.omit)
        if endpoint.login or not endpoint.trusted:
            spellings = ["Authorization", *(name for name in ambient if name.lower() == "authorization")]
            ours = f"Basic {endpoint.login}" if endpoint.login else f"Bearer {endpoint.key or 'none'}"
            headers |= dict.fromkeys(spellings, ours)
        return headers


def _encoded(body: Mapping[str, Any]) -> bytes:
    try:
        return to_json(body)
    except PydanticSerializationError:  # A lone surrogate.
        return storable(json.dumps(body, ensure_ascii=False)).encode()


def retry_after(headers: Mapping[str, str]) -> float:
    """In seconds; 0 where the server names no wait."""
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(KeyError, ValueError):
            if math.isfinite(wait := float(headers[header]) * unit):
                return max(0.0, wait)
    with suppress(ValueError, OverflowError):
        if date := email.utils.parsedate_tz(headers.get("retry-after", "")):
            return max(0.0, email.utils.mktime_tz(date) - time.time())
    return 0.0
