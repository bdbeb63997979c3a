"""Keeps what a Python seat does to the process that it shares with the harness from outlasting it."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from pathlib import Path

from explore_micro.io.processes import SEAT_MARK


class HostMachine:
    # Turns overlap, also those of two seats, so the first to come saves and the last to leave restores.
    _lock = threading.Lock()
    _guests: list[str] = []
    _saved = ExitStack()

    def __init__(self) -> None:
        self._folder = Path.cwd()

    @contextmanager
    def lent(self, mark: str) -> Iterator[None]:
        """While the seat's code runs, the standard output of its children goes to standard error."""
        with self._lock:
            if not self._guests:
                self._saved.enter_context(self._in_its_folder())
                self._saved.callback(os.environ.pop, SEAT_MARK, None)
                self._saved.enter_context(_stdout_on_stderr())
            self._guests.append(mark)
            os.environ[SEAT_MARK] = " ".join(set(self._guests))
        try:
            yield
        finally:
            with self._lock:
                self._guests.remove(mark)
                if not self._guests:
                    self._saved.close()

    @contextmanager
    def _in_its_folder(self) -> Iterator[None]:
        """A seat that has changed folder finds itself there again, and the harness does not."""
        with chdir(self._folder if self._folder.is_dir() else "."):
            try:
                yield
            finally:
                with suppress(OSError):
                    self._folder = Path.cwd()


@contextmanager
def _stdout_on_stderr() -> Iterator[None]:
    def flush() -> None:
        with suppress(AttributeError, OSError, ValueError):
            sys.__stdout__.flush()  # type: ignore[union-attr]

    flush()
    saved, stderr = os.dup(1), os.dup(2)
    os.dup2(2, 1)
    try:
        yield
    finally:
        flush()
        # Unless the host has moved it meanwhile, as pytest's capture does.
        if os.path.sameopenfile(1, stderr):
            os.dup2(saved, 1)
        os.close(saved)
        os.close(stderr)
