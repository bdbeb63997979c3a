"""Ends the processes that a Python seat starts: with their episode or, if begun on import, with the run.

Run as a module, it ends those of a harness that was killed.
"""

import os
import secrets
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import ClassVar

import psutil

from explore_micro.io.processes import SEAT_MARK, end_tree, watchdog


class Brood:
    """The processes of one episode. Those that do not bear its mark are found as children of its threads."""

    def __init__(self, mark: str) -> None:
        self.mark = mark
        self._threads: set[int] = set()
        self._started: set[int] = set()

    @contextmanager
    def on_this_thread(self) -> Iterator[None]:
        self._threads.add(thread := threading.get_native_id())
        try:
            yield
        finally:
            self._started |= self.started()
            self._threads.remove(thread)

    def started(self) -> set[int]:
        found = set(self._started)
        for thread in list(self._threads):
            with suppress(OSError):
                found.update(map(int, Path(f"/proc/self/task/{thread}/children").read_text().split()))
        return found


class Children:
    _playing: ClassVar[set[str]] = set()
    """Of all seats, since a process bears the mark of each episode that was under way when it began."""

    def __init__(self) -> None:
        self.on_import = Brood(secrets.token_hex(8))
        self._older = set(psutil.pids())
        self._numbers = count()
        self._started: set[int] = set()
        self._watchdog: subprocess.Popen[bytes] | None = None

    @contextmanager
    def of_an_episode(self) -> Iterator[Brood]:
        sweep = (sys.executable, "-P", "-m", __name__, self.on_import.mark)
        self._watchdog = self._watchdog or watchdog('read -r _; exec "$@"', *sweep)
        brood = Brood(f"{self.on_import.mark}-{next(self._numbers)}")
        self._playing.add(brood.mark)
        try:
            yield brood
        finally:
            self._playing.remove(brood.mark)
            self._started |= brood.started()
            self._end(spare=self._is_still_needed)

    def _is_still_needed(self, process: psutil.Process) -> bool:
        """A pool starts its workers when it is first used, and breaks if one of them is killed."""
        words = process.cmdline()
        in_a_pool = words == psutil.Process().cmdline() or "from multiprocessing." in " ".join(words)
        return in_a_pool or not {self.on_import.mark, *self._playing}.isdisjoint(_marks(process))

    def end_all(self) -> None:
        self._end(spare=lambda process: not self._playing.isdisjoint(_marks(process)))
        if self._watchdog:
            self._watchdog.kill()
            self._watchdog.communicate()
            self._watchdog = None

    def _end(self, spare: Callable[[psutil.Process], bool]) -> None:
        running = set(psutil.pids())
        self._older &= running
        self._started &= running

        def is_due(process: psutil.Process) -> bool:
            noted = process.pid in self._started and process.ppid() == os.getpid()
            return (noted or _bears(process, self.on_import.mark)) and not spare(process)

        _end_those(running - self._older, is_due)


def _marks(process: psutil.Process) -> list[str]:
    return process.environ().get(SEAT_MARK, "").split()


def _bears(process: psutil.Process, seats_mark: str) -> bool:
    return any(mark.startswith(seats_mark) for mark in _marks(process))


def _end_those(pids: Iterable[int], is_due: Callable[[psutil.Process], bool]) -> None:
    for pid in pids:
        with suppress(psutil.Error):
            if is_due(psutil.Process(pid)):
                end_tree(pid)


if __name__ == "__main__":
    _end_those(psutil.pids(), lambda process: _bears(process, sys.argv[1]))
