"""What a reader is."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path
from typing import ClassVar

from explore_micro.audits.trace.pieces import Piece
from explore_micro.audits.trace.steps import Recorder

_MOST_REMEMBERED = 100_000


class LogReader(ABC):
    """Turns a JSON log into calls on `self.log`. Register a subclass in `explore_micro.log_readers`.

    It gets only pieces that are objects. One that it stumbles on is counted, and costs no other.
    """

    format: ClassVar[str]

    def __init__(self, log: Recorder) -> None:
        self.log = log
        self._met: dict[int, None] = {}

    @staticmethod
    @abstractmethod
    def recognises(piece: Piece) -> bool:
        """Whether this piece, one of a file's first, shows that the file is in this format."""

    @abstractmethod
    def take(self, piece: Piece) -> None: ...

    def arranged(self, in_file: Iterator[Piece]) -> Iterable[Piece]:
        """The pieces in the order in which to take them, where that is not the file's."""
        return in_file

    def is_new(self, *key: Hashable) -> bool:
        """False when asked again, for logs that repeat their entries."""
        if hash(key) in self._met:
            return False
        if len(self._met) == _MOST_REMEMBERED:
            self._met = dict.fromkeys(list(self._met)[_MOST_REMEMBERED // 2 :])
        self._met[hash(key)] = None
        return True

    @property
    def path(self) -> Path:
        return Path(self.log.run.source)
