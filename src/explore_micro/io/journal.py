"""A JSON Lines file that only grows, and survives being killed at any moment."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from explore_micro.records.errors import InputError


class Journal:
    """Each line carries `event` and `format`. A line counts once its newline is written."""

    def __init__(self, path: Path, version: int = 1) -> None:
        """Lines are written in this `version` of the file's format, and none of a later one is read."""
        self.path, self._version = path, version
        self._log: Any = None

    def append(self, event: str, **fields: Any) -> int:
        """Returns the offset of the new line."""
        if self._log is None:
            self._log = self._open_log()
        self._log.msg(event, format=self._version, **fields)
        return self._last_offset

    def _open_log(self) -> Any:
        import structlog

        self.path.parent.mkdir(parents=True, exist_ok=True)
        return structlog.wrap_logger(
            self, wrapper_class=structlog.BoundLogger, processors=[structlog.processors.JSONRenderer()]
        ).bind()

    def msg(self, line: str) -> None:
        """structlog's sink: one locked write, after cutting off what a killed writer left unfinished."""
        import fcntl

        with self.path.open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            end = file.seek(0, os.SEEK_END)
            if end and os.pread(file.fileno(), 1, end - 1) != b"\n":
                file.seek(0)
                end = file.truncate(sum(len(old) for old in file if old.endswith(b"\n")))
            self._last_offset = end
            file.write(line.encode() + b"\n")

    def entries(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each whole line, with its offset."""
        if not self.path.exists():
            return
        offset = 0
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if line.strip() and line.endswith(b"\n"):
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
