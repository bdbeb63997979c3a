"""The cursor that both worlds' parsers read from."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from explore_micro.io.text import one_line
from explore_micro.tasks.alien.world import Refused

MAX_NESTING = 60
NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class Tokens:
    def __init__(self, tokens: Iterable[str]) -> None:
        self._tokens = list(tokens)
        self._at = 0
        self._depth = 0

    def peek(self, ahead: int = 0) -> str:
        """Empty past the end."""
        at = self._at + ahead
        return self._tokens[at] if at < len(self._tokens) else ""

    def take(self) -> str:
        token = self.peek()
        self._at += 1
        return token

    def skip(self, token: str) -> bool:
        found = self.peek() == token
        self._at += found
        return found

    def expect(self, token: str) -> None:
        if not self.skip(token):
            raise self.unexpected(f"`{token}`" if token else "the end")

    def name(self) -> str:
        if not NAME.fullmatch(self.peek()):
            raise self.unexpected("a name")
        return self.take()

    def unexpected(self, wanted: str) -> Refused:
        found = f"`{one_line(self.peek(), 20)}`" if self.peek() else "the end"
        return Refused(f"expected {wanted}, found {found}")

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise Refused(f"nested deeper than {MAX_NESTING} levels")
        yield
        self._depth -= 1
