"""An agent's state, frozen once, so that every episode forks the same and the original is never written."""

import os
import shutil
import stat
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from explore_micro.arms.seats.watching import file_hash
from explore_micro.records.errors import InputError

MAX_BYTES = 2_000_000_000
MAX_ENTRIES = 200_000
_CASES = (".case.yaml", ".sealed")
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/nix/store", "/dev", "/proc", "/sys")
"""A link into these stays a link: a copied interpreter would not find its libraries."""


@dataclass(frozen=True, slots=True)
class _Entry:
    name: Path
    """Its place in the copy."""
    source: Path | None = None
    link: str = ""
    size: int | None = None
    """Only a file has one."""


def freeze(original: Path, copy: Path, left_out: Collection[Path]) -> dict[Path, str]:
    """Copies the folder so that no link leads to the user's files, and says what each entry holds."""
    if not original.is_dir():
        raise InputError(f"--seat-snapshot: {original} is not a folder; name the one with your agent's state")
    try:
        entries, size = [], 0
        for entry in _entries(original, left_out):
            entries.append(entry)
            size += entry.size or 0
            if size > MAX_BYTES or len(entries) > MAX_ENTRIES:
                raise InputError(
                    f"{original}, with what its links lead to, passes the limit of "
                    f"{MAX_BYTES:,} bytes or {MAX_ENTRIES:,} files; "
                    "give --seat-snapshot a folder with your agent's state alone"
                )
        copy.mkdir(mode=0o700, exist_ok=True)
        return {entry.name: _copy(entry, copy / entry.name) for entry in entries}
    except OSError as error:
        raise InputError(
            f"{error.filename} cannot be forked: {error.strerror}; make it readable, or take it out"
        ) from None


def _entries(original: Path, left_out: Collection[Path]) -> Iterator[_Entry]:
    """What lies outside is brought in, once; every other link to it leads to that copy."""
    places = {original: Path()}
    folders = [(original, Path())]
    for folder, place in folders:
        for child in sorted(folder.iterdir()):
            name, real = place / child.name, Path(os.path.realpath(child))
            if real.name.endswith(_CASES) or any(real.is_relative_to(path) for path in left_out):
                continue
            root = next((path for path in (real, *real.parents) if path in places), None)
            known = root and places[root] / real.relative_to(root)
            if known and known != name:
                yield _Entry(name, link=os.path.relpath(known, name.parent))
            elif not known and any(real.is_relative_to(path) for path in _SYSTEM):
                yield _Entry(name, link=str(real))
            elif real.is_dir():
                places[real] = name
                folders.append((real, name))
                yield _Entry(name, real)
            elif real.is_file():
                places[real] = name
                yield _Entry(name, real, size=real.stat().st_size)


def _copy(entry: _Entry, target: Path) -> str:
    if entry.source is None:
        target.symlink_to(entry.link)
        return f"link {entry.link!a}"
    if entry.size is None:
        target.mkdir(mode=stat.S_IMODE(entry.source.stat().st_mode) | stat.S_IRWXU)
        return "folder"
    shutil.copy2(entry.source, target)
    return f"{file_hash(target)} {os.access(target, os.X_OK)}"


def fork(source: Path, target: Path) -> None:
    def special(folder: str, names: list[str]) -> list[str]:
        kinds = {name: stat.S_IFMT(Path(folder, name).lstat().st_mode) for name in names}
        return [name for name in names if kinds[name] not in (stat.S_IFREG, stat.S_IFDIR, stat.S_IFLNK)]

    shutil.copytree(source, target, symlinks=True, ignore=special)
