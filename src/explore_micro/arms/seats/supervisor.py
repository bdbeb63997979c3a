"""The parent of a seat's process tree, which ends all of it when the harness lets go or dies.

Run as `python -IS supervisor.py SOCKET STDOUT`. It reads what to start from the socket, and writes back
`started`, `failed REASON` and `exited CODE`. It starts once a turn, so it imports little.
"""

import fcntl
import marshal
import os
import select
import signal
import sys
import termios
from contextlib import suppress

_PR_SET_CHILD_SUBREAPER = 36


def _become_seat(
    argv: list[str], env: dict[str, str], folder: str, user: tuple[int, int, list[int]] | None
) -> None:
    os.setsid()
    if os.isatty(0):
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    for inherited in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT, signal.SIGQUIT):
        signal.signal(inherited, signal.SIG_DFL)
    if user:
        os.setgroups(user[2])
        os.setgid(user[1])
        os.setuid(user[0])
    os.chdir(folder)
    os.execvpe(argv[0], argv, env)


def _start(control: int) -> int:
    with open(control, "rb", closefd=False) as orders:
        argv, env, folder, user = marshal.load(orders)
    seat = os.fork()
    if not seat:
        try:
            os.write(control, b"started\n")
            _become_seat(argv, env, folder, user)
        except (OSError, ValueError) as error:
            os.write(control, f"failed {getattr(error, 'strerror', error)}\n".encode())
        finally:
            os._exit(127)
    # The seat's output ends when the seat's own copies close.
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nothing, stream)
    return seat


def _watch(control: int, seat: int, signals: int) -> None:
    while True:
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == seat:
                    os.write(control, b"exited %d\n" % os.waitstatus_to_exitcode(ended[1]))
        waiting = select.poll()
        waiting.register(control, select.POLLIN)
        waiting.register(signals, select.POLLIN)
        if control in dict(waiting.poll()) or signal.SIGTERM in os.read(signals, 4096):
            return


def _descendants() -> list[int]:
    children: dict[int, list[int]] = {}
    if sys.platform == "linux":
        for name in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
            with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as stat:  # noqa: PTH123
                children.setdefault(int(stat.read().rpartition(b")")[2].split()[1]), []).append(int(name))
    else:
        for line in os.popen("/bin/ps -A -o pid= -o ppid="):
            children.setdefault(int(line.split()[1]), []).append(int(line.split()[0]))
    found = children.pop(os.getpid(), [])
    for parent in found:
        found += children.pop(parent, [])
    return found


def _end_all(seat: int) -> None:
    """An orphan becomes our child, so none is left once there is no child to wait for."""
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-1, os.WNOHANG)
            for process in _descendants():
                with suppress(OSError):
                    os.kill(process, signal.SIGKILL)
            os.wait()
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    if sys.platform != "linux":
        with suppress(OSError):
            os.killpg(seat, signal.SIGKILL)


def main() -> None:
    control, stdout = map(int, sys.argv[1:])
    os.dup2(stdout, 1)
    os.close(stdout)
    os.set_inheritable(control, False)
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signals, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake)
    for handled in (signal.SIGCHLD, signal.SIGTERM):
        signal.signal(handled, lambda *_: None)
    seat = _start(control)
    try:
        _watch(control, seat, signals)
    finally:
        _end_all(seat)
        os._exit(0)


if __name__ == "__main__":
    main()
