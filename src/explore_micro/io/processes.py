"""Ends a process with all that it started."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

SEAT_MARK = "EXPLORE_MICRO_SEAT"
"""A Python seat's processes inherit this variable, so even a daemon can be told from the host's own."""


def end_tree(pid: int) -> None:
    """By descent, so that the process may share our group. Its parent still has to wait for it."""
    import psutil

    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                process.kill()


def unmarked_environment() -> dict[str, str]:
    """For the harness's own processes, which may start while a Python seat plays."""
    return {name: value for name, value in os.environ.items() if name != SEAT_MARK}


def watchdog(script: str, *arguments: str | Path) -> subprocess.Popen[bytes]:
    """A shell whose input ends when this process does, even if it is killed."""
    return subprocess.Popen(
        ["/bin/sh", "-c", script, "watchdog", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        env=unmarked_environment(),
        start_new_session=True,
    )
