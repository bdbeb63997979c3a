"""Ends a process with all that it started."""

from contextlib import suppress


def end_tree(pid: int) -> None:
    """By descent, so that the process may share our group. Its parent still has to wait for it."""
    import psutil

    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                process.kill()
