"""Renders one self-contained page: it loads nothing, and runs no script but its own."""

import gzip
import hashlib
import json
from base64 import b64encode
from collections.abc import Iterator
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from explore_micro.io.text import counted, printable
from explore_micro.report import terminal, wording

_PACK_BYTES = 400_000


class Packs:
    """Data that the page unpacks only when a reader asks for it. An item is found by its number."""

    def __init__(self) -> None:
        self._closed: list[tuple[int, str]] = []
        self._open: list[str] = []
        self._size = self._count = 0

    def add(self, item: Any) -> int:
        self._open.append(json.dumps(_shown(item), separators=(",", ":")))
        self._size += len(self._open[-1])
        self._count += 1
        if self._size > _PACK_BYTES:
            self._close()
        return self._count - 1

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """Each pack, after the number of its first item."""
        self._close()
        return iter(self._closed)

    def _close(self) -> None:
        if self._open:
            packed = gzip.compress(f"[{','.join(self._open)}]".encode(), 6, mtime=0)
            self._closed.append((self._count - len(self._open), b64encode(packed).decode()))
            self._open, self._size = [], 0


def _shown(data: Any) -> Any:
    """Plain data, in whose text nothing is invisible and nothing reorders a line."""
    if isinstance(data, str):
        return printable(data.replace("\r\n", "\n"))
    if data is None or isinstance(data, int | float):
        return data
    if isinstance(data, list | tuple):
        return [_shown(item) for item in data]
    fields = data if isinstance(data, dict) else vars(data)
    return {printable(name): _shown(value) for name, value in fields.items()}


def _finalize(value: Any) -> Any:
    return value if isinstance(value, Markup) else printable(str(value))


def _asset(*names: str) -> Markup:
    return Markup("".join((files(__package__) / "templates" / name).read_text("utf-8") for name in names))


def _hash(asset: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(asset.encode()).digest()).decode()}'"


def render(template: str, script: str | None = None, packs: Packs | None = None, **context: Any) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_finalize,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": counted,
        "figure": terminal.figure,
        "cost": terminal.cost_text,
        "tally": terminal.tally_text,
        "percent": wording.percent,
        "plain": wording.plain,
        "signed": wording.signed,
        "span": wording.span,
        "tone": wording.tone,
    }
    style, code = _asset("page.css"), _asset("page.js", script) if script else None
    policy = [
        "default-src 'none'",
        f"style-src {_hash(style)}",
        f"script-src {_hash(code)}" if code else "script-src 'none'",
        "base-uri 'none'",
        "form-action 'none'",
        # With no policy allowed, the browser refuses to parse any text as markup.
        "require-trusted-types-for 'script'",
        "trusted-types 'none'",
    ]
    return environment.get_template(template).render(
        style=style,
        code=code,
        policy=Markup("; ".join(policy)),
        packs=packs or (),
        version=version("explore-micro"),
        **context,
    )
