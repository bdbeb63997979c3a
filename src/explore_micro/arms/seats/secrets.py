"""Keeps the keys that a seat was given out of what is stored of it."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from explore_micro.io.secrets import hide, masked

_SECRET_NAME = re.compile(
    r"[\w-]*(key|token|secret|passw(or)?d|(?<![a-z])(pass|pat|auth)|credential)s?([_-][\w-]*)?", re.IGNORECASE
)
_IN_A_URL = re.compile(r"://[^\s/:@]*:([^\s/@]+)@")
_UNLIKE_A_WORD = re.compile(r"\S{16,}|(?=.*\d)(?=.*[A-Za-z])\S{10,}")
_SHORTEST = 6


class Masker:
    def __init__(self, env: Mapping[str, str], argv: Sequence[str] = ()) -> None:
        named = [*env.items(), *(word.partition("=")[::2] for word in argv)]
        named += [(option, value) for option, value in pairwise(argv) if option.startswith("-")]
        secrets = {value for name, value in named if _SECRET_NAME.fullmatch(name)}
        secrets.update(found for text in (*env.values(), *argv) for found in _IN_A_URL.findall(text))
        self._secrets = [
            secret
            for secret in secrets
            if len(secret) >= _SHORTEST and not secret.isdigit() and not secret.startswith(("/", "-"))
        ]
        self._keys = list(filter(_UNLIKE_A_WORD.fullmatch, self._secrets))

    def scored(self, text: str) -> str:
        """For commands and replies, where a password such as `postgres` may well be the answer."""
        return hide(text, self._keys)

    def shown(self, text: str) -> str:
        """For errors and the seat's name, where hiding too much costs no points."""
        return masked(text, self._secrets)
