"""Reads a plain list of messages: one a line, JSON Lines, or a JSON list."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from explore_micro.io.files import read_bytes
from explore_micro.records.errors import InputError

MAX_BYTES = 100_000_000
_TEXT_KEYS = ("text", "prompt", "message", "content", "display", "body")
_STARTS_AS_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*"')


def listed_messages(path: Path) -> Iterator[str]:
    if path.suffix.lower() in (".csv", ".tsv"):
        raise InputError(f"{path} is a table; save the messages' column alone as a .txt file, one a line")
    try:
        text = read_bytes(path, MAX_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text; save it as that")
    lines = re.split(r"\r\n?|\n", text)
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson") or _STARTS_AS_JSON.match(text):
        return filter(str.strip, (_message(value, place) for place, value in _values(text, lines, path)))
    return filter(str.strip, lines)


def _values(text: str, lines: list[str], path: Path) -> Iterator[tuple[str, Any]]:
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError):
        whole = None
    if isinstance(whole, list):
        yield from ((f"{path}, item {number}", item) for number, item in enumerate(whole, 1))
        return
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield f"{path}, line {number}", json.loads(line)
        except (ValueError, RecursionError):
            raise InputError(f"{path}, line {number} is not JSON; mend it or take it out") from None


def _message(value: Any, place: str) -> str:
    fields = (
        {key.lower(): part for key, part in value.items()} if isinstance(value, dict) else {"text": value}
    )
    for key in _TEXT_KEYS:
        if isinstance(text := fields.get(key), str):
            return text
    raise InputError(f"{place} holds no message; give a string, or one under {', '.join(_TEXT_KEYS)}")
