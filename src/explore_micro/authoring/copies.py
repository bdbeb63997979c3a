"""Tells a near copy of a known case by the wording that they share."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from explore_micro.cases.sealing import SealKey, open_set
from explore_micro.io.data import shipped
from explore_micro.io.files import parse_yaml, read_yaml
from explore_micro.records.errors import InputError
from explore_micro.runs.catalog import case_files

NEAR_COPY = 0.25
"""The share of the shorter case's phrases that also stand in the other."""
_FEWEST_SHARED = 10
_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_WORD = re.compile(r"[^\W\d_]+")

Phrases = frozenset[tuple[str, ...]]


def phrases(document: Mapping[str, Any]) -> Phrases:
    """Each three words in a row that an agent may read. Numbers and the params' names do not count."""
    found: set[tuple[str, ...]] = set()
    for text in _values([document.get(key) for key in ("params", "task", "world")]):
        words = _WORD.findall(_TAG.sub(lambda tag: f" {' '.join(_QUOTED.findall(tag[0]))} ", text).lower())
        found.update(zip(words, words[1:], words[2:], strict=False))
    return frozenset(found)


def _values(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _values(part)


def likeness(one: Phrases, other: Phrases) -> float:
    shared = len(one & other)
    return shared / min(len(one), len(other)) if shared >= _FEWEST_SHARED else 0.0


class KnownCases:
    """The shipped cases, those in `cases/`, and the sets there or beside `out` that the key opens."""

    def __init__(self, out: Path, key: SealKey) -> None:
        folders = [folder for folder in (shipped("cases"), Path("cases")) if folder.is_dir()]
        self._known: set[Phrases] = set()
        self.unread: list[Path] = []
        for file in case_files([*folders, *out.parent.glob("*.sealed")]):
            self.unread.append(file)
            # The error stays untold, since it may quote a sealed case.
            with suppress(InputError):
                self._known.update(map(phrases, _documents(file, key)))
                self.unread.pop()

    def add(self, document: Mapping[str, Any]) -> None:
        self._known.add(phrases(document))

    def admit(self, document: Mapping[str, Any]) -> bool:
        """Whether the case is new. If so, it is known from now on."""
        new = phrases(document)
        if new in self._known or any(likeness(new, known) >= NEAR_COPY for known in self._known):
            return False
        self._known.add(new)
        return True


def _documents(file: Path, key: SealKey) -> list[dict[str, Any]]:
    if file.suffix == ".sealed":
        return [parse_yaml(case.text, file) for case in open_set(file, key)]
    return [read_yaml(file)]
