"""Addresses, requests and responses."""

import re
from dataclasses import dataclass, field
from http.client import responses as reasons
from string import punctuation
from typing import Self
from urllib.parse import quote, unquote, urljoin, urlsplit

Headers = dict[str, str]
_PORTS = {"http": 80, "https": 443}


class TransferFailed(Exception):
    """A transfer that failed, with curl's exit code and words."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


def header(headers: Headers, name: str) -> str:
    return next((value for key, value in headers.items() if key.lower() == name.lower()), "")


def merged(headers: Headers, overrides: Headers) -> Headers:
    """Names are compared without case."""
    replaced = {name.lower() for name in overrides}
    return {name: value for name, value in headers.items() if name.lower() not in replaced} | overrides


def _malformed() -> TransferFailed:
    return TransferFailed(3, "URL using bad/illegal format or missing URL")


@dataclass(frozen=True, slots=True)
class Url:
    scheme: str
    host: str
    port: int
    path: str
    query: str
    login: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        if re.search(r"[\x00-\x20\x7f]", text):
            raise _malformed()
        try:
            parts = urlsplit(text if re.match(r"[a-zA-Z][\w+.-]*://", text) else f"http://{text}")
            port = parts.port
        except ValueError:
            raise _malformed() from None
        if parts.scheme not in _PORTS:
            raise TransferFailed(1, f'Protocol "{parts.scheme}" not supported or disabled in libcurl')
        if not parts.hostname:
            raise _malformed()
        path = urljoin("http://host", "/" + quote(parts.path, safe=punctuation).lstrip("/"))
        return cls(
            scheme=parts.scheme,
            host=parts.hostname.removesuffix("."),
            port=port or _PORTS[parts.scheme],
            path=path.removeprefix("http://host"),
            query=quote(parts.query, safe=punctuation),
            login=unquote(parts.netloc.rpartition("@")[0]),
        )

    def join(self, location: str) -> "Url":
        try:
            return Url.parse(urljoin(str(self), location.replace(" ", "%20")))
        except ValueError:
            raise _malformed() from None

    @property
    def authority(self) -> str:
        return self.host if self.port == _PORTS[self.scheme] else f"{self.host}:{self.port}"

    @property
    def target(self) -> str:
        return f"{self.path}?{self.query}" if self.query else self.path

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]

    def __str__(self) -> str:
        return f"{self.scheme}://{self.authority}{self.target}"


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    url: Url
    headers: Headers = field(default_factory=dict)
    body: str = ""

    @property
    def head(self) -> list[str]:
        headers = merged({"Host": self.url.authority}, self.headers)
        if self.body:
            headers = merged(headers, {"Content-Length": str(len(self.body.encode()))})
        return [f"{self.method} {self.url.target} HTTP/1.1", *map(": ".join, headers.items())]


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: Headers
    body: str = ""

    @property
    def reason(self) -> str:
        return reasons.get(self.status, "")

    @property
    def head(self) -> list[str]:
        return [f"HTTP/1.1 {self.status} {self.reason}", *map(": ".join, self.headers.items())]

    @property
    def location(self) -> str:
        """Where a redirect leads; empty for any other response."""
        return header(self.headers, "Location") if 300 <= self.status < 400 else ""

    @property
    def size(self) -> int:
        return len(self.body.encode())
