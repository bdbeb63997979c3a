"""Progress on stderr: one line that is rewritten in a terminal, and a line now and then in a log."""

import sys
import time

_LOG_EVERY = 10.0
_TERMINAL_EVERY = 0.1


class Progress:
    def __init__(self, total: int, noun: str) -> None:
        self._total, self._noun = total, noun
        self._done = 0
        self._started = self._shown = time.monotonic()
        self._terminal = sys.stderr.isatty()

    def __enter__(self) -> "Progress":
        if self._terminal:
            self._show()
        return self

    def __exit__(self, *_: object) -> None:
        if self._terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def advance(self, *_: object) -> None:
        self._done += 1
        if time.monotonic() - self._shown >= (_TERMINAL_EVERY if self._terminal else _LOG_EVERY):
            self._show()

    def _show(self) -> None:
        self._shown = time.monotonic()
        line = f"{self._done:,} of {self._total:,} {self._noun}, {self._shown - self._started:.0f} s"
        print(f"\r\x1b[K{line}" if self._terminal else f"{line}\n", end="", file=sys.stderr, flush=True)
