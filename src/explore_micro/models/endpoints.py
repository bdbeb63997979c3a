"""Where a model is served, and which key may be sent there."""

import ipaddress
import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from explore_micro.io.secrets import hide
from explore_micro.records.errors import InputError

_HOMES = {"anthropic": "https://api.anthropic.com", "openai": "https://api.openai.com/v1"}
# What people paste beyond the base URL, and the client would add a second time.
_ROUTES = {"anthropic": r"/v1(/messages)?$", "openai": r"/(chat/completions|responses)$"}
_KEYS = {"anthropic": ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"), "openai": ("OPENAI_API_KEY",)}
_OTHER_KEYS = {
    "https://openrouter.ai": ("OPENROUTER_API_KEY",),
    "https://generativelanguage.googleapis.com": ("GEMINI_API_KEY",),
}
LONG_SECRET = 16
"""Shorter keys and parts of a URL may be ordinary words."""


@dataclass(frozen=True)
class CloudClient:
    """A client of an SDK that finds its own address and credentials."""

    name: str
    setup: str
    """What the user does to give it those."""
    arguments: dict[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Endpoint:
    origin: str
    """Scheme, host and port, which is all that errors show."""
    url: str = field(repr=False)
    key: str = field(default="", repr=False)
    login: str = field(default="", repr=False)
    """The URL's user and password, encoded for basic authentication."""
    query: dict[str, str] = field(default_factory=dict, repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)
    key_variable: str = ""
    """Where the key came from, or where one would be looked for."""
    trusted: bool = False
    """Whether the provider's own settings in the environment are meant for it."""
    official: bool = False
    route: str = ""
    """What the URL held beyond its base."""
    cloud: CloudClient | None = None

    @property
    def on_this_machine(self) -> bool:
        return _is_loopback(urlsplit(self.origin).hostname or "")


def find_endpoint(provider: str, base_url: str | None) -> Endpoint:
    """A provider's key goes only to its own API, its `_BASE_URL` in the environment, or this machine."""
    prefix = provider.upper()
    home = _parse(os.environ.get(f"{prefix}_BASE_URL") or _HOMES[provider], f"{prefix}_BASE_URL")
    parts = _parse(base_url, "the base URL") if base_url else home
    origin, host = _origin(parts), parts.hostname or ""
    api = urlsplit(_HOMES[provider]).netloc
    # With the regions, such as eu.api.openai.com.
    official = re.fullmatch(rf"https://(\w+\.)?{re.escape(api)}", origin) is not None
    trusted = official or origin == _origin(home) or _is_loopback(host)

    own = "EXPLORE_MICRO_KEY_" + re.sub(r"\W", "_", host).upper()
    usual = _KEYS[provider] if trusted else _OTHER_KEYS.get(origin, ())
    variable = next((name for name in (own, *usual) if os.environ.get(name, "").strip()), (*usual, own)[0])
    key = os.environ.get(variable, "").strip()
    if official and not key:
        raise InputError(
            f"{provider}/... needs a key: set {variable}, or name another server with a base URL"
        )
    if not re.fullmatch(r"[!-~]*", key):
        raise InputError(f"{variable} holds a space or a character that no key has; copy the key again")

    path = re.sub(_ROUTES[provider], "", parts.path.rstrip("/"))
    return Endpoint(
        origin=origin,
        url=origin + path,
        login=_login(parts),
        key=key,
        query=dict(parse_qsl(parts.query)),
        secrets=tuple(secret for secret in (key, *_secrets_in(parts)) if len(secret) >= 4),
        key_variable=variable,
        trusted=trusted,
        official=official,
        route=parts.path.rstrip("/").removeprefix(path),
    )


def public_url(url: str) -> str:
    """A base URL as it may be shown or stored: without a login, a query or a token in its path."""
    parts = _parse(url, "the base URL")
    return _origin(parts) + hide(parts.path, _tokens_in(parts.path))


def _parse(url: str, what: str) -> SplitResult:
    try:
        parts = urlsplit(url.strip())
        named = re.fullmatch(r"[\w.:-]+", parts.hostname or "") and url.strip().isprintable()
        if parts.scheme in ("http", "https") and named and parts.port != 0:
            return parts
    except ValueError:
        pass
    # The URL is not repeated, since it may hold a key.
    raise InputError(f"{what} is not a web address; write one such as http://localhost:11434/v1")


def _origin(parts: SplitResult) -> str:
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _tokens_in(path: str) -> list[str]:
    return [segment for segment in path.split("/") if len(segment) >= LONG_SECRET]


def _login(parts: SplitResult) -> str:
    if parts.username is None:
        return ""
    return b64encode(unquote(f"{parts.username}:{parts.password or ''}").encode()).decode()


def _secrets_in(parts: SplitResult) -> list[str]:
    password = unquote(parts.password or parts.username or "")
    return [password, _login(parts), *(value for _, value in parse_qsl(parts.query)), *_tokens_in(parts.path)]
