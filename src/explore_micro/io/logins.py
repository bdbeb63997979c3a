"""An agent's login, when the agent runs on a copy of its state."""

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path


class Login:
    """Keeps a login the same in a fork and in the original, since a refresh spends the old token."""

    def __init__(self, original: Path, fork: Path) -> None:
        self._original, self._fork = original.resolve(), fork
        self._agreed = _login(fork)

    def sync(self) -> None:
        """The original wins if both have changed, for another episode has then refreshed it first."""
        theirs, ours = _login(self._original), _login(self._fork)
        with suppress(OSError):
            if theirs and ours and theirs != self._agreed:
                _replace(self._fork, theirs)
                self._agreed = theirs
            elif theirs and ours and ours != self._agreed and _filled(ours) >= _filled(theirs) & _TOKENS:
                _replace(self._original, ours)
                self._agreed = ours


_TOKENS = {"refreshToken", "refresh_token", "refresh"}
"""An agent that fails to refresh may blank these. That must not log the user out."""


def _filled(content: bytes) -> set[str]:
    keys: set[str] = set()
    json.loads(content, object_pairs_hook=lambda pairs: keys.update(key for key, value in pairs if value))
    return keys


def _login(path: Path) -> bytes | None:
    """None while it is missing or half written."""
    with suppress(OSError, ValueError):
        if path.resolve() == path and path.is_file() and json.loads(content := path.read_bytes()):
            return content
    return None


def _replace(path: Path, content: bytes) -> None:
    before = path.stat()
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as new:
        new.write(content)
        os.fchmod(new.fileno(), before.st_mode)
        os.fchown(new.fileno(), before.st_uid, -1)
    Path(new.name).replace(path)
