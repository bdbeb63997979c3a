"""Finds findings in records: JSON objects, and rows of tables."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from explore_micro.audits.queue import names
from explore_micro.audits.queue.findings import MAX_TEXT, Finding, quotes_in, says_something, sources_in
from explore_micro.audits.queue.ties import Tie, Ties
from explore_micro.audits.queue.times import moment
from explore_micro.audits.queue.words import vocabulary
from explore_micro.io.text import storable

_PROSE = names.REMARKS | vocabulary("text content body message msg output details")
_STARTS = vocabulary("started start acted action first_action created written recorded finished") | {""}
_NO_CONTENT = vocabulary("id status state type kind action by at time timestamp")


@dataclass(frozen=True, slots=True)
class Origin:
    place: str
    file: Path | None = None


def in_document(
    value: Any, ties: Ties, origin: Origin, about: Sequence[Tie] = (), *, hinted: bool = False
) -> Iterator[Finding]:
    """An object that names no row is about the row that the one around it names."""
    if isinstance(value, list):
        for item in value:
            yield from in_document(item, ties, origin, about, hinted=hinted)
    elif isinstance(value, dict):
        fields = {names.key(key): item for key, item in value.items()}
        own = ties.of_record(fields, hinted=hinted)
        # The id of a step or of a search hit does not displace the row that they belong to.
        if own is not None and (not own or not about or own[0].firm):
            about = own
        found = [finding for tie in about if (finding := in_record(fields, tie, origin))]
        yield from found
        for key, item in value.items():
            if found and names.is_finding(key):
                continue
            keyed = [] if about else ties.by_id(key, hinted=hinted)
            if keyed and isinstance(item, str):
                item = {"finding" if hinted else "text": item}
            if isinstance(item, dict | list):
                yield from in_document(item, ties, origin, keyed or about, hinted=hinted or ties.hints(key))
            elif not about and isinstance(item, str) and (names.is_finding(key) or names.key(key) in _PROSE):
                named, before, after = ties.in_line(item[:MAX_TEXT])
                said = {**fields, names.key(key): f"{before} {after}".strip(" :")}
                loosened = (Tie(tie.row, False, tie.firm) for tie in named)
                yield from filter(None, (in_record(said, tie, origin) for tie in loosened))


def in_record(fields: dict[str, Any], tie: Tie, origin: Origin) -> Finding | None:
    """`fields` are named by `names.key`."""
    quotes = tuple(_gathered(fields, names.QUOTES))
    labelled = [
        text
        for key, value in fields.items()
        if names.is_finding(key)
        for text in _texts(value, numbers=takes_numbers(key))
    ]
    prose = [text for key, value in fields.items() if key in _PROSE for text in _texts(value)]
    # A summary beside `row_id` is about that row, where a message may be any program's.
    is_remark = tie.hinted and bool(fields.keys() & {"row", "row_id"} and fields.keys() & names.REMARKS)
    for texts, is_labelled in (([*labelled, *quotes], True), (prose, False)):
        text = "\n".join(dict.fromkeys(texts))[:MAX_TEXT]
        if text and says_something(text, tie.row, labelled=is_labelled):
            context = "\n".join(_texts(fields))[:MAX_TEXT]
            if tie.holds(context, labelled=is_labelled or is_remark):
                sources = (*_gathered(fields, names.SOURCES), *sources_in(context))
                cited = (*quotes, *quotes_in(text))
                return Finding(tie.row, text, origin.place, origin.file, cited, sources, _began(fields))
    return None


def takes_numbers(key: str) -> bool:
    """A bare number is an answer, but as a `result` or an `outcome` it is an exit code."""
    return key.startswith(("finding", "answer"))


def decoded(cell: Any) -> Any:
    """Stores keep lists and objects as JSON text."""
    if isinstance(cell, str) and cell.startswith(("{", "[")):
        try:
            return json.loads(cell)
        except (ValueError, RecursionError):
            return cell
    return cell


def _texts(value: Any, *, numbers: bool = False, depth: int = 8) -> Iterator[str]:
    if isinstance(value, str):
        yield storable(value)
    elif numbers and type(value) in (int, float):
        yield str(value)
    elif depth and isinstance(value, list):
        for item in value:
            yield from _texts(item, numbers=numbers, depth=depth - 1)
    elif depth and isinstance(value, dict):
        for key, item in value.items():
            if names.key(key) not in _NO_CONTENT:
                yield from _texts(item, numbers=numbers, depth=depth - 1)


def _gathered(value: Any, keys: frozenset[str], depth: int = 4) -> Iterator[str]:
    if depth and isinstance(value, list):
        for item in value:
            yield from _gathered(item, keys, depth - 1)
    elif depth and isinstance(value, dict):
        for key, item in value.items():
            if names.key(key) in keys:
                yield from (text for text in _texts(item, depth=1) if not isinstance(item, dict))
            yield from _gathered(item, keys, depth - 1)


def _began(fields: dict[str, Any]) -> float | None:
    stamps = (moment(value) for key, value in fields.items() if names.without_time_words(key) in _STARTS)
    return min(filter(None, stamps), default=None)
