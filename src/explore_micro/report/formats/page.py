"""A document as one self-contained page: it loads nothing, and runs no script but its own."""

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

from explore_micro.io.text import printable
from explore_micro.report.document import Cell, Document, pieces
from explore_micro.report.formats import charts

_PACK_BYTES = 400_000


class _Packs:
    """Data that the page unpacks only when a reader asks for it. An item is found by its number."""

    def __init__(self) -> None:
        self._closed: list[tuple[int, str]] = []
        self._open: list[str] = []
        self._size = self._count = 0
        self._addresses: dict[tuple[int, str], int] = {}

    def link(self, chapter: int, link: str) -> str:
        """Each chapter names its details as it likes, and the page numbers them all from 0."""
        address, slash, key = link.partition("/")
        return f"{self._addresses.setdefault((chapter, address), len(self._addresses))}{slash}{key}"

    def add(self, item: Any, chapter: int = 0) -> int:
        self._open.append(json.dumps(self._shown(item, chapter), separators=(",", ":")))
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

    def _shown(self, data: Any, chapter: int) -> Any:
        """Plain data, in whose text nothing is invisible and nothing reorders a line."""
        if isinstance(data, str):
            return printable(data.replace("\r\n", "\n"))
        if data is None or isinstance(data, int | float):
            return data
        if isinstance(data, list | tuple):
            return [self._shown(item, chapter) for item in data]
        fields = data if isinstance(data, dict) else vars(data)
        if link := getattr(data, "link", ""):
            fields = fields | {"link": self.link(chapter, link)}
        return {printable(name): self._shown(value, chapter) for name, value in fields.items()}


def _index(document: Document, packs: _Packs) -> int | None:
    """Packs the details. The index gives each address its item and, among variants, its group and label."""
    index = {}
    for chapter, part in enumerate(document.with_chapters()):
        for address, detail in part.details():
            number, label = packs.link(chapter, address), getattr(detail, "label", "")
            group = label and f"{chapter} {getattr(detail, 'title', '')}"
            index[number] = [packs.add(detail, chapter), group, label]
    return packs.add(index) if index else None


def _finalize(value: Any) -> Any:
    return value if isinstance(value, Markup) else printable(str(value))


def _asset(*names: str) -> Markup:
    return Markup("".join((files(__package__) / "templates" / name).read_text("utf-8") for name in names))


def _hash(asset: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(asset.encode()).digest()).decode()}'"


def page(document: Document) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_finalize,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "pieces": pieces,
        "cell": lambda cell: cell if isinstance(cell, Cell) else Cell(cell),
        "kind": lambda section: type(section).__name__,
    }
    style, code = _asset("page.css"), _asset("page.js", "episodes.js", "entries.js", "routes.js")
    policy = [
        "default-src 'none'",
        f"style-src {_hash(style)}",
        f"script-src {_hash(code)}",
        "base-uri 'none'",
        "form-action 'none'",
        # With no policy allowed, the browser refuses to parse any text as markup.
        "require-trusted-types-for 'script'",
        "trusted-types 'none'",
    ]
    packs = _Packs()
    return environment.get_template("page.html").render(
        document=document,
        index=_index(document, packs),
        packs=packs,
        charts=charts,
        style=style,
        code=code,
        policy=Markup("; ".join(policy)),
        version=version("explore-micro"),
    )
