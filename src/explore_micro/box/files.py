"""The box's files, as services read and write them."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

from bashkit import FileSystem

from explore_micro.cases.fields import HOME


@dataclass(frozen=True, slots=True)
class Files:
    fs: FileSystem
    cwd: str = HOME

    def path(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(self.cwd, name))

    def read(self, name: str) -> bytes | None:
        try:
            return self.fs.read_file(self.path(name))
        except RuntimeError:
            return None

    def write(self, name: str, content: bytes) -> None:
        """Makes the folders on the way. Raises OSError."""
        path = self.path(name)
        try:
            if not self.fs.exists(folder := posixpath.dirname(path)):
                self.fs.mkdir(folder, recursive=True)
            self.fs.write_file(path, content)
        except RuntimeError:
            raise OSError(f"cannot write {name}") from None

    def remove(self, name: str) -> None:
        """The folders that this leaves empty go too, short of the current one."""
        path = self.path(name)
        try:
            while path != HOME and not f"{self.cwd}/".startswith(f"{path}/"):
                self.fs.remove(path)
                path = posixpath.dirname(path)
        except RuntimeError:
            return

    def under(self, folder: str = ".") -> Iterator[str]:
        """The files at any depth, by their paths from `folder`. Links are left out."""
        try:
            entries = self.fs.read_dir(self.path(folder))
        except RuntimeError:
            return
        for entry in sorted(entries, key=lambda entry: entry["name"]):
            name, kind = entry["name"], entry["metadata"]["file_type"]
            if kind == "directory":
                yield from (f"{name}/{inner}" for inner in self.under(f"{folder}/{name}"))
            elif kind == "file":
                yield name
