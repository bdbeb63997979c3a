"""The box's files as commands see them: with virtual times, and with the errors of an operating system."""

import errno
import os
import posixpath
import stat
import time
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from bashkit import FileSystem

from explore_micro.box.program import Clock
from explore_micro.cases.schema import HOME, World

BLOCK = 4096
CAPACITY = 100_000_000
"""The bytes that bashkit lets all the files of a shell hold."""
DAY = 86_400
_KINDS = {"directory": stat.S_IFDIR, "symlink": stat.S_IFLNK}
_ERRORS = {
    "read-only": errno.EACCES,
    "not a directory": errno.ENOTDIR,
    "is a directory": errno.EISDIR,
    "not empty": errno.ENOTEMPTY,
    "exists": errno.EEXIST,
    "not found": errno.ENOENT,
    "no such": errno.ENOENT,
    "too many levels": errno.ELOOP,
    "too long": errno.ENAMETOOLONG,
    "limit": errno.ENOSPC,
    "too ": errno.ENOSPC,
}
_MAX_LINKS = 40
_COPIED_AGO = 60
"""Files with no stated time share one, as after a copy: any other could contradict their text."""


def os_error(number: int) -> OSError:
    return OSError(number, os.strerror(number))


@contextmanager
def os_errors() -> Iterator[None]:
    """bashkit reports every failure of a file operation as a RuntimeError."""
    try:
        yield
    except RuntimeError as error:
        text = str(error).lower()
        raise os_error(next((code for hint, code in _ERRORS.items() if hint in text), errno.EINVAL)) from None


@dataclass(frozen=True, slots=True)
class DiskEntry:
    path: str
    mode: int
    size: int
    modified: float
    written: float
    """The host's time of the last write. It orders files of one virtual instant, and is never shown."""

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def used(self) -> int:
        return 0 if self.is_link else -(-self.size // BLOCK) * BLOCK

    @property
    def owner(self) -> str:
        return "agent" if f"{self.path}/".startswith(f"{HOME}/") or self.path.startswith("/tmp/") else "root"

    @property
    def inode(self) -> int:
        return 1_000_000 + crc32(self.path.encode()) % 9_000_000


class Disk:
    """bashkit stamps files with the host's time. A stamp that we have not seen is read as the virtual
    time that the clock showed at that moment."""

    def __init__(self, fs: FileSystem, world: World, clock: Clock) -> None:
        self.fs = fs
        self._clock = clock
        self._born = time.clock_gettime(time.CLOCK_REALTIME)
        self._host_times = [self._born]
        self._virtual_times = [clock.now.timestamp()]
        self._known: dict[str, tuple[float, float]] = {}
        start = world.now.timestamp()
        times: dict[str, float] = {}
        for name, file in world.files.items():
            path = f"{HOME}/{name}"
            moment = file.modified.timestamp() if file.modified else start - _COPIED_AGO
            while path != "/home":
                times[path] = max(moment, times.get(path, moment))
                path = path.rpartition("/")[0]
        self._installed = start - 200 * DAY
        self._first_times = times

    def follow_clock(self) -> None:
        if (now := self._clock.now.timestamp()) != self._virtual_times[-1]:
            self._host_times.append(time.clock_gettime(time.CLOCK_REALTIME))
            self._virtual_times.append(now)

    def set_time(self, path: str, moment: float) -> None:
        self._known[path] = (self.fs.stat(path)["modified"], moment)

    def resolve(self, path: str, *, follow: bool = True) -> str:
        """The path without symbolic links; with `follow` off, its last part may be one."""
        real = HOME if path.startswith(f"{HOME}/") else "/"
        parts, links = path.removeprefix(real).split("/")[::-1], 0
        while parts:
            candidate = posixpath.normpath(posixpath.join(real, parts.pop()))
            if (parts or follow) and (target := self.link_target(candidate)):
                if (links := links + 1) > _MAX_LINKS:
                    raise os_error(errno.ELOOP)
                real = "/" if target.startswith("/") else real
                parts += target.split("/")[::-1]
            else:
                real = candidate
        return real

    def link_target(self, path: str) -> str | None:
        if path.startswith("/dev/"):  # A pipe there names a target that does not exist.
            return None
        try:
            return self.fs.read_link(path)
        except RuntimeError:
            return None

    def entry(self, path: str, *, follow: bool = True) -> DiskEntry:
        real = self.resolve(path, follow=follow)
        with os_errors():
            if not follow and self.link_target(real):
                return next(entry for entry in self.children(posixpath.dirname(real)) if entry.path == real)
            entry = self._entry(real, self.fs.stat(real))
        if path.endswith("/") and not entry.is_folder:
            raise os_error(errno.ENOTDIR)
        return entry

    def find(self, path: str, *, follow: bool = True) -> DiskEntry | None:
        try:
            return self.entry(path, follow=follow)
        except OSError:
            return None

    def children(self, folder: str) -> list[DiskEntry]:
        with os_errors():
            listed = {item["name"]: item["metadata"] for item in self.fs.read_dir(folder)}
        return [self._entry(posixpath.join(folder, name), listed[name]) for name in sorted(listed)]

    def walk(self, top: DiskEntry) -> Iterator[DiskEntry]:
        yield top
        if top.is_folder:
            for child in self.children(top.path):
                yield from self.walk(child)

    def links(self, entry: DiskEntry) -> int:
        if not entry.is_folder:
            return 1
        with os_errors():
            return 2 + sum(
                item["metadata"]["file_type"] == "directory" for item in self.fs.read_dir(entry.path)
            )

    def read(self, path: str) -> bytes:
        if not path.endswith("/") and "/." not in path and (content := self.content(path)) is not None:
            return content
        entry = self.entry(path)
        if entry.is_folder:
            raise os_error(errno.EISDIR)
        with os_errors():
            return self.fs.read_file(entry.path)

    def content(self, path: str) -> bytes | None:
        try:
            return self.fs.read_file(path)
        except RuntimeError:
            return None

    def write(self, path: str, content: bytes) -> None:
        with os_errors():
            self.fs.write_file(self.resolve(path), content)

    def _entry(self, path: str, facts: dict[str, Any]) -> DiskEntry:
        written = facts["modified"]
        stamp, modified = self._known.get(path, (None, 0.0))
        if stamp != written:
            era = bisect_right(self._host_times, written)
            is_new = era and not path.startswith(("/usr", "/bin", "/etc", "/proc"))
            modified = (
                self._virtual_times[era - 1] if is_new else self._first_times.get(path, self._installed)
            )
        kind = _KINDS.get(facts["file_type"], stat.S_IFREG)
        size = BLOCK if kind == stat.S_IFDIR else facts["size"]
        return DiskEntry(path, kind | facts["mode"] & 0o7777, size, modified, written)
