"""A JSON Lines file that only grows, and survives being killed at any moment."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from explore_micro.io.files import writing
from explore_micro.records.errors import InputError


def _is_whole(line: bytes) -> bool:
    """An editor may drop the last newline, but a killed writer leaves no whole JSON object."""
    try:
        return line.endswith(b"\n") or isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


class Journal:
    """Each line carries `event` and `format`."""

    def __init__(self, path: Path, version: int = 1) -> None:
        """Lines are written in this `version` of the file's format, and none of a later one is read."""
        self.path = path.absolute()  # A Python seat may change the working folder.
        self._version = version

    def append(self, event: str, **fields: Any) -> int:
        """One locked write, after cutting off what a killed writer left. Returns the new line's offset."""
        import fcntl

        line = json.dumps({"event": event, "format": self._version, **fields}).encode()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with writing(self.path), self.path.open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            end = file.seek(0, os.SEEK_END)
            if end and os.pread(file.fileno(), 1, end - 1) != b"\n":
                file.seek(0)
                whole = sum(len(old) for old in file if _is_whole(old))
                end = end + file.write(b"\n") if whole == end else file.truncate(whole)
            file.write(line + b"\n")
        return end

    def entries(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each whole line, with its offset."""
        if not self.path.exists():
            return
        offset = 0
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if line.strip() and _is_whole(line):
                    yield offset, self._parse(line, f"line {number}")
                offset += len(line)

    def at(self, offset: int) -> dict[str, Any]:
        with self.path.open("rb") as file:
            file.seek(offset)
            return self._parse(file.readline(), f"byte {offset}")

    def _parse(self, line: bytes, place: str) -> dict[str, Any]:
        try:
            entry: dict[str, Any] = json.loads(line)
            newer, _ = entry["format"] > self._version, entry["event"]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError(
                f"{self.path}, {place} is damaged; restore the file or remove that line"
            ) from None
        if newer:
            raise InputError(f"{self.path} has format {entry['format']}; upgrade explore-micro to read it")
        return entry
