"""Answers that were paid for, kept on disk so that they are never bought twice."""

from collections.abc import Iterator, MutableMapping
from pathlib import Path

from explore_micro.io.journal import Journal
from explore_micro.records.protocols import Codec


class DiskCache(MutableMapping[str, str]):
    """Keys are stored as they are, so they should be hashes. Values pass through the codec."""

    def __init__(self, path: Path, codec: Codec | None = None) -> None:
        self._journal = Journal(path)
        self._codec = codec
        self._stored: dict[str, str] = {}
        for _, entry in self._journal.entries():
            if entry["event"] == "set":
                self._stored[entry["key"]] = entry["value"]
            else:
                self._stored.pop(entry["key"], None)

    def __getitem__(self, key: str) -> str:
        return self._codec.decode(self._stored[key]) if self._codec else self._stored[key]

    def __setitem__(self, key: str, value: str) -> None:
        self._stored[key] = self._codec.encode(value) if self._codec else value
        self._journal.append("set", key=key, value=self._stored[key])

    def __delitem__(self, key: str) -> None:
        del self._stored[key]
        self._journal.append("delete", key=key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)
