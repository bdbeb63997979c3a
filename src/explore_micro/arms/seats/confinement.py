"""What the system can do to keep a seat in its place: another user, and bubblewrap."""

import os
import pwd
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from explore_micro.records.errors import InputError

BUBBLEWRAP = "bwrap"
_HOST = ("--dev-bind", "/", "/")
# Without its own processes, a seat could read the harness's memory, or its files through /proc.
_APART = ("--unshare-pid", "--as-pid-1", "--proc", "/proc")
_NO_WAY_OUT = ("--cap-drop", "CAP_SYS_ADMIN", "--cap-drop", "CAP_DAC_READ_SEARCH")


@dataclass(frozen=True, slots=True)
class User:
    name: str
    uid: int
    gid: int
    groups: tuple[int, ...]
    home: Path


def find_user(name: str | None) -> User | None:
    """None where the seat runs as the harness does."""
    if name is None:
        return None
    try:
        entry = pwd.getpwnam(name)
    except KeyError:
        raise InputError(f"--seat-user: there is no user {name!r}; create it with `useradd`") from None
    if entry.pw_uid == os.geteuid():
        return None
    if os.geteuid():
        raise InputError(f"--seat-user: only root can run the seat as {name!r}; run explore-micro as root")
    return User(
        name, entry.pw_uid, entry.pw_gid, tuple(os.getgrouplist(name, entry.pw_gid)), Path(entry.pw_dir)
    )


def _works(argv: Sequence[str], user: User | None = None) -> bool:
    try:
        subprocess.run(
            argv,
            check=True,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd="/",
            timeout=30,
            user=user.uid if user else None,
            group=user.gid if user else None,
            extra_groups=user.groups if user else None,
        )
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def python_for(user: User | None) -> str:
    """An interpreter for the `box` command. The harness's own may lie where only root can go."""
    own = os.path.realpath(sys.executable)
    if user is None:
        return own
    for python in (own, "/usr/bin/python3", "/usr/local/bin/python3"):
        if _works([python, "-IS", "-c", "import _socket, select"], user):
            return python
    raise InputError(
        f"--seat-user: {user.name} can run no Python, which `box` needs; install /usr/bin/python3"
    )


def hand_over(folder: Path, user: User) -> None:
    folder.chmod(0o700)
    os.chown(folder, user.uid, user.gid)
    for parent, folders, files in os.walk(folder):
        for name in folders + files:
            os.chown(Path(parent, name), user.uid, user.gid, follow_symlinks=False)


def _base(*, apart: bool) -> tuple[str, ...]:
    return (*_HOST, *(_APART if apart else ()), *(() if os.geteuid() else _NO_WAY_OUT))


def bubblewrap_works() -> bool:
    return _works([BUBBLEWRAP, *_base(apart=True), "true"])


def overlay_works(folder: Path) -> bool:
    """It takes bubblewrap 0.10, and it would not show what is mounted below the folder."""
    import psutil

    if any(folder in Path(mount.mountpoint).parents for mount in psutil.disk_partitions(all=True)):
        return False
    return _works([BUBBLEWRAP, *_HOST, "--overlay-src", str(folder), "--tmp-overlay", str(folder), "true"])


def walls(
    *,
    hidden: Sequence[Path],
    read_only: Mapping[Path, Path],
    overlaid: Mapping[Path, Sequence[Path]],
    writable: Iterable[Path],
    apart: bool,
) -> list[str]:
    """bubblewrap's options for the host's files with these changes, of which a deeper one overrides.

    `read_only` gives what is to be seen at a place. `overlaid` gives layers, whose changes are thrown away.
    """
    mounts: list[tuple[Path, list[object]]] = [(at, ["--ro-bind", path]) for at, path in read_only.items()]
    for at, layers in overlaid.items():
        mounts.append(
            (at, [*(word for layer in layers for word in ("--overlay-src", layer)), "--tmp-overlay"])
        )
    mounts += [(path, ["--bind", path]) for path in writable]
    for path in hidden:
        if path.exists() and not any(outer in path.parents for outer in hidden):
            mounts.append((path, ["--tmpfs"] if path.is_dir() else ["--ro-bind", os.devnull]))
    mounts.sort(key=lambda mount: len(mount[0].parts))
    return [*_base(apart=apart), *(str(word) for target, how in mounts for word in (*how, target))]
