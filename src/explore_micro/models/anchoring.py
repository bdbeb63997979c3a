"""Spells out a command's relative paths, so that it can start in another folder."""

import os
import re
import shlex
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

_SHELL = re.compile(r"(ba|da|z|k)?sh")
# After these even a plain word is a path. Elsewhere it may be a subcommand, as in `ollama run`.
_TAKES_A_PATH = re.compile(
    rf"{_SHELL.pattern}|python[\d.]*|node|ruby|perl|cat|cd|-C|-f|--directory|--project"
)
_SHELL_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|[^\s'";|&<>()])+""")


def anchored(words: Sequence[str]) -> list[str]:
    """Also within the script of `sh -c`."""
    in_a_shell = bool(words and _SHELL.fullmatch(Path(words[0]).name))
    return [
        _in_script(word) if in_a_shell and re.fullmatch(r"-\w*c", before) else _absolute(word, before)
        for before, word in pairwise(["", *words])
    ]


def _absolute(word: str, before: str) -> str:
    option, value = word.split("=", 1) if re.match(r"[\w-]+=", word) else ("", word)
    path = os.path.expanduser(value)  # noqa: PTH111 (Path would tidy other words)
    looks_like_one = "/" in path or (before and "." in path.strip("."))
    if (looks_like_one or _TAKES_A_PATH.fullmatch(option or Path(before).name)) and os.path.lexists(path):
        path = str(Path(path).absolute())
    return f"{option}={path}" if option else path


def _in_script(script: str) -> str:
    before = ""

    def spelt_out(found: re.Match[str]) -> str:
        nonlocal before
        word = re.sub(r"""^(['"])(.*)\1$""", r"\2", found[0])
        path, before = _absolute(word, before), word
        if path == word or "~" in word:
            return found[0]
        start = path.index("/")
        return path[:start] + shlex.quote(path[start:])

    # After a `cd`, paths start from there.
    own, *rest = re.split(r"(?<=\bcd )(\S+)", script, maxsplit=1)
    return _SHELL_WORD.sub(spelt_out, own + "".join(rest[:1])) + "".join(rest[1:])
