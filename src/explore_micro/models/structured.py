"""Gets a JSON value out of a model's reply, whatever fences, prose or thinking stand around it."""

import json
import re
from collections.abc import Iterator
from typing import Any

# Brackets in prose, such as `[action 2]` or `${x}`, open nothing.
_OPENING = re.compile(
    r'\{\s*"|\[\s*\{\s*"|^[ \t]*(?:\{\s*\}|\[\s*\]|\[\s*"|\[\s*\d+\s*(?:,|\][ \t]*$))', re.MULTILINE
)


class Unreadable(ValueError):
    """The message completes "the reply ...", and holds none of its text."""


def without_thinking(reply: str) -> str:
    """Open models reason aloud up to `</think>`. A chat template may have opened the block for them."""
    before, tag, after = reply.partition("</think>")
    if before.lstrip().startswith("<think>") or (tag and "<think>" not in before and not _is_json(reply)):
        return after.lstrip()
    return reply


def _is_json(reply: str) -> bool:
    try:
        json.loads(reply.strip().strip("`").removeprefix("json"), strict=False)
    except (ValueError, RecursionError):
        return False
    return True


def json_values(text: str) -> Iterator[Any]:
    """Each outermost object or list. A broken one is Unreadable, so that no part passes for the whole."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
    position = 0
    while opening := _OPENING.search(text, position):
        try:
            value, position = decoder.raw_decode(text, opening.end() - len(opening[0].lstrip()))
        except Unreadable:
            raise
        except (ValueError, RecursionError):
            raise Unreadable("holds JSON that is broken or cut off") from None
        yield value


def json_object(reply: str) -> dict[str, Any]:
    """The one object in the reply. Raises Unreadable where there is none, or there are several."""
    found = [value for value in json_values(without_thinking(reply)) if isinstance(value, dict)]
    if not found:
        raise Unreadable("holds no JSON object" if reply.strip() else "is empty")
    if any(value != found[0] for value in found):
        raise Unreadable("holds more than one JSON object")
    return found[0]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged = dict(pairs)
    if any(merged[key] != value for key, value in pairs):
        raise Unreadable("gives one key two values")
    return merged
