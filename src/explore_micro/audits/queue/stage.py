"""A stand-in for the machine, on which a suspect finds copies where the store and the evidence are."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from explore_micro.arms.seats.confinement import BUBBLEWRAP
from explore_micro.audits.queue import database
from explore_micro.audits.queue.exports import is_export
from explore_micro.records.errors import InputError

MAX_COPIED_BYTES = 1_000_000
MAX_MOUNTS = 2_000
PLAIN_NAME = "/dev/shm/store"
"""A second name of the copy, which needs no quotes in a shell."""

# Without capabilities, root cannot mount the host again. /run holds the pipes of services that can write.
_WALLS = "--unshare-all --cap-drop ALL --new-session --die-with-parent --ro-bind / / --dev /dev --proc /proc"


class StandIn:
    """SQLite writes its journal beside the store, so the store's whole folder needs a stand-in."""

    def __init__(self, store: Path, evidence: Sequence[Path], scratch: Path) -> None:
        self._store = database.existing(store)
        self._scratch = scratch.resolve()
        self._evidence = [folder.resolve() for folder in evidence if folder.is_dir()]
        self._mounts: dict[Path, list[object]] = {}
        if self._store.parent == Path("/"):
            raise InputError("--try cannot stand in for the root folder; move the store into a folder")
        self._own = {self._store, *(database.side_file(self._store, end) for end in database.SIDE_FILES)}
        for folder in (self._store.parent, *self._evidence):
            self._mounts[folder] = ["--bind", self._stand_in(folder)]
        self._fill(self._store.parent)
        for folder in self._evidence:
            self._fill(folder)
        self.copy = self._stand_in(self._store)
        (shutil.copyfile if is_export(store) else database.copy)(self._store, self.copy)
        self.evidence = [self._stand_in(folder) for folder in self._evidence]

    def command(self, script: str, seccomp: int) -> list[str]:
        """`seccomp` is the descriptor of a file that holds the filter."""
        words: list[object] = [
            BUBBLEWRAP,
            *_WALLS.split(),
            "--seccomp",
            seccomp,
            "--tmpfs",
            "/run",
            "--setenv",
            "TMPDIR",
            "/dev/shm",
        ]
        for target in sorted(self._mounts, key=lambda path: len(path.parts)):
            words += [*self._mounts[target], target]
        words += ["--symlink", self._store, PLAIN_NAME, "--chdir", Path.cwd(), "/bin/sh", "-c", script]
        return list(map(str, words))

    def _stand_in(self, path: Path) -> Path:
        return self._scratch / path.relative_to("/")

    def _fill(self, folder: Path) -> None:
        """Small files are copied. Large ones, and folders outside the evidence, are shown read-only."""
        self._stand_in(folder).mkdir(parents=True, exist_ok=True)
        for entry in folder.iterdir():
            stand_in = self._stand_in(entry)
            if entry in self._own or entry == self._scratch or stand_in.is_symlink() or stand_in.is_file():
                continue
            try:
                self._show(entry, stand_in)
            except (FileNotFoundError, PermissionError):
                continue
            if len(self._mounts) > MAX_MOUNTS:
                raise InputError(
                    f"{folder} holds over {MAX_MOUNTS:,} folders and large files, more than --try can mount; "
                    "give the store a folder of its own"
                )

    def _show(self, entry: Path, stand_in: Path) -> None:
        if entry.is_symlink():
            stand_in.symlink_to(os.readlink(entry))  # noqa: PTH115 - the target stays as it was spelt
        elif entry.is_file() and entry.stat().st_size <= MAX_COPIED_BYTES:
            shutil.copy2(entry, stand_in)
        elif entry.is_dir() and any(map(entry.is_relative_to, self._evidence)):
            self._fill(entry)
        elif entry.is_dir() or entry.is_file():
            self._mounts.setdefault(entry, ["--ro-bind-try", entry])
