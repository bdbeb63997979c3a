"""Tells an agent that ran out of time from one whose provider stopped answering."""

import time


class Waits:
    """An agent is nearly always waiting for its model when time runs out, so only an odd wait is a fault."""

    def __init__(self) -> None:
        self._begun = time.monotonic()
        self._since: float | None = None
        self._longest = 0.0

    def begin(self) -> None:
        """A retry goes on with the same wait."""
        self._since = self._since or time.monotonic()

    def end(self) -> None:
        if self._since:
            self._longest = max(self._longest, time.monotonic() - self._since)
        self._since = None

    @property
    def stall(self) -> str:
        """Empty unless this wait is three times any before it, and a tenth of the turn."""
        now = time.monotonic()
        waited = now - (self._since or now)
        if waited < max(1, 3 * self._longest, (now - self._begun) / 10):
            return ""
        return f"its provider had not answered for {waited:.0f} s when time ran out"
