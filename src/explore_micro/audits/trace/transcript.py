"""A run's steps with their secrets masked, kept on disk. All that a model is sent comes from here."""

import json
import re
from array import array
from collections.abc import Container, Iterable, Iterator
from dataclasses import astuple, replace
from tempfile import SpooledTemporaryFile
from typing import IO, Self

from explore_micro.audits.trace.steps import Step
from explore_micro.io.secrets import masked

STEP_WIDTH = {"told": 5000, "said": 8000, "ran": 3000, "saw": 3000}
_IN_MEMORY = 1_000_000
_TERM = re.compile(r"\d+\.\d+|\d\d+|[^\W\d_]{4,}")


class Transcript:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets = array("q")

    @classmethod
    def of(cls, steps: Iterable[Step]) -> Self:
        transcript = cls(SpooledTemporaryFile(_IN_MEMORY))  # noqa: SIM115 (`close` ends it)
        for step in steps:
            safe = replace(step, text=masked(step.text), tool=masked(step.tool), settings="", arguments={})
            transcript._offsets.append(transcript._file.tell())
            transcript._file.write(json.dumps(astuple(safe)).encode() + b"\n")
        return transcript

    def close(self) -> None:
        self._file.close()

    def __len__(self) -> int:
        return len(self._offsets)

    def step(self, number: int) -> Step:
        self._file.seek(self._offsets[number - 1])
        return Step(*json.loads(self._file.readline()))

    def steps(
        self, kinds: Container[str] = STEP_WIDTH, first: int = 1, last: int | None = None
    ) -> Iterator[Step]:
        numbers = range(max(first, 1), min(len(self) if last is None else last, len(self)) + 1)
        return (step for step in map(self.step, numbers) if step.kind in kinds)


def terms(text: str) -> set[str]:
    """Its figures, and the stems of its longer words."""
    return {term if term[0].isdigit() else term[:5] for term in _TERM.findall(text.lower())}


def bearing(text: str, wanted: set[str]) -> int:
    """How much a text has to do with these terms. A figure weighs more than a word."""
    lowered = text.lower()
    return sum(3 if term[0].isdigit() else 1 for term in wanted if term in lowered)


def clipped(step: Step, wanted: set[str] | None = None) -> str:
    """A long step's start and end, and the lines between that bear most on the wanted terms."""
    half = STEP_WIDTH[step.kind] // 2
    if len(step.text) <= 2 * half:
        return step.text
    middle = step.text[half:-half]
    lines = re.findall(r".{1,400}", step.text[half - 200 : 200 - half]) if wanted else []
    ranked = sorted(((bearing(line, wanted or set()), line) for line in lines), key=lambda pair: -pair[0])
    kept = [line for weight, line in ranked[:6] if weight]
    gap = f"\n[... part of {len(middle):,} characters left out ...]\n"
    return gap.join([step.text[:half], *kept, step.text[-half:]])


def shown(step: Step, wanted: set[str] | None = None, mark: str = "") -> str:
    detail = f", from step {step.call}" if step.call else f", {step.tool}" if step.tool else ""
    heading = f"[step {step.number}, {step.kind}{detail}{', failed' * step.failed}] {mark}".rstrip()
    return f"{heading}\n{clipped(step, wanted)}"
