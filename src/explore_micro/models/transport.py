"""One request through a provider's SDK, and what its failure means."""

import asyncio
import email.utils
import json
import math
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

from explore_micro.io.secrets import hide, masked
from explore_micro.io.text import one_line, storable
from explore_micro.models.dialect import Dialect
from explore_micro.models.endpoints import LONG_SECRET, Endpoint
from explore_micro.models.retries import Setback
from explore_micro.models.sdks import load_sdk
from explore_micro.records.errors import ProviderFault

CONNECT_SECONDS = 10.0
_PASSING = (408, 409, 429)
# These come as a 400 or a 429.
_OUT_OF_MONEY = ("insufficient_quota", "credit balance", "spend_limit_reached")
# For every request the SDK would otherwise deep-copy its defaults, and draw a key that it never sends.
_NO_EXTRAS = {"params": {}, "headers": {}, "max_retries": 0, "idempotency_key": ""}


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
        # Ready bytes spare the SDK its walk through the whole conversation.
        content = _encoded(body)
        try:
            async with asyncio.timeout(self._timeout):
                answer: bytes = await self._client.post(
                    self._url, cast_to=bytes, content=content, options=_NO_EXTRAS
                )
        except TimeoutError:
            raise Setback(self.describe(f"gave no answer in {self._timeout:g} s"), timed_out=True) from None
        except self._sdk.APIStatusError as error:
            raise self._refusal(error.status_code, error.response.headers, error.response.text) from None
        except Exception as error:
            # Not only APIConnectionError: the OpenAI SDK lets some of aiohttp's own errors through.
            cause = str(error.__cause__ or "") or str(error)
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
        if status in (401, 403):
            if self._endpoint.login:
                return "check the login in the base URL"
            if self._endpoint.key:
                return f"check the key in {variable}, and that it may use this model"
            return f"no key was sent; put this server's key in {variable}"
        if status in (404, 405):
            hint = ", which for most servers ends in /v1" if self._dialect.sdk == "openai" else ""
            return f"check the model's name and the base URL{hint}"
        if 300 <= status < 400:
            return "a key never follows a redirect, so give the final address as the base URL"
        if status == 402 or (status < 500 and any(sign in body for sign in _OUT_OF_MONEY)):
            return "add credit to the account, or raise its spending limit"
        return ""

    def _connect(self) -> Any:
        endpoint = self._endpoint
        self._sdk = sdk = load_sdk(self._dialect.sdk)
        # The SDKs add headers from the environment, which may hold keys, to requests for any host.
        custom = os.environ.get(f"{self._dialect.sdk.upper()}_CUSTOM_HEADERS", "").splitlines()
        ambient = [*self._dialect.own_headers, *(line.partition(":")[0].strip() for line in custom)]
        headers = {} if endpoint.trusted else dict.fromkeys(filter(None, ambient), sdk.omit)
        # Without a key of ours the SDK would look for one itself.
        key = endpoint.key or "none"
        if endpoint.login or not endpoint.trusted:
            spellings = ["Authorization", *(name for name in ambient if name.lower() == "authorization")]
            headers |= dict.fromkeys(
                spellings, f"Basic {endpoint.login}" if endpoint.login else f"Bearer {key}"
            )
        client = getattr(sdk, self._dialect.client_class)(
            api_key=key,
            base_url=endpoint.url,
            default_query=endpoint.query,
            default_headers=headers,
            max_retries=0,
            timeout=sdk.Timeout(None, connect=CONNECT_SECONDS),
            http_client=sdk.DefaultAioHttpClient(
                follow_redirects=False, trust_env=not endpoint.on_this_machine
            ),
        )
        # Six headers that describe this machine: no provider needs them, and each is handled many times.
        client.platform_headers = dict
        return client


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
