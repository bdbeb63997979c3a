"""A seat's command line, as the user typed it and as it is run."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from explore_micro.records.errors import InputError

_PLACEHOLDER = re.compile(r"\{(prompt|dir|card|mcp|mcp_url)\}")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_OPTION_WITH_VALUE = re.compile(r"--?[\w-]+=")
_OPERATORS = {"|", "||", "&&", "&", ";", "<", ">", ">>", "2>", "2>&1", ">/dev/null", "2>/dev/null"}
_SHELLS = {"sh", "bash", "dash", "zsh", "ksh", "fish"}


@dataclass(frozen=True, slots=True)
class SeatCommand:
    name: str
    """The program as it was typed."""
    argv: tuple[str, ...]
    """With its paths made absolute."""
    env: Mapping[str, str]
    """From assignments ahead of the program."""
    files: tuple[Path, ...]
    """Those that it names, the program too."""

    def has(self, placeholder: str) -> bool:
        return any(f"{{{placeholder}}}" in word for word in (*self.argv, *self.env.values()))

    def filled(self, values: Mapping[str, str], moved: Callable[[str], str]) -> list[str]:
        """In one pass, so that a prompt that holds `{dir}` stays as it is."""
        return [
            _PLACEHOLDER.sub(lambda match: values[match[1]].replace("\0", "\ufffd"), head + moved(value))
            for head, value in map(_split_option, self.argv)
        ]


def search_path(path: str) -> str:
    """With the scripts of the harness's own environment, which need not be activated."""
    folders = [str(Path(folder).absolute()) for folder in path.split(os.pathsep) if folder]
    return os.pathsep.join(dict.fromkeys([*folders, str(Path(sys.executable).parent)]))


def parse_command(line: str, env: Mapping[str, str]) -> SeatCommand:
    try:
        words = shlex.split(line.replace("\\\n", ""))
    except ValueError as error:
        raise InputError(f"--seat: {str(error).lower()}; quote it as you would in a shell") from None
    assigned = {}
    while words and _ASSIGNMENT.match(words[0]):
        name, _, value = words.pop(0).partition("=")
        assigned[name] = _located(value) if "/" in value else value
    if not words:
        raise InputError("--seat names no program; give your agent's command, such as --seat './agent.sh'")
    _refuse_shell_syntax(line, words)
    argv = [_program(words[0], {**os.environ, **assigned, **env}.get("PATH", os.defpath))]
    files = []
    for before, word in zip(words, words[1:], strict=False):  # noqa: RUF007
        head, value = _split_option(word)
        if before == "-m" and (module := _local_module(word)):
            assigned["PYTHONPATH"] = os.pathsep.join(filter(None, [os.getcwd(), os.getenv("PYTHONPATH")]))  # noqa: PTH109
            files += module
        argv.append(word if before == "-m" else head + _located(value))
    named = [_split_option(word)[1] for word in argv]
    files += [Path(word) for word in named if word.startswith("/") and os.path.isfile(word)]  # noqa: PTH113
    return SeatCommand(words[0], tuple(argv), assigned, tuple(files))


def _refuse_shell_syntax(line: str, words: list[str]) -> None:
    unquoted = re.sub(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*\"""", "_", line).split()
    if operator := next((word for word in unquoted if word in _OPERATORS), None):
        raise InputError(
            f"--seat is not run by a shell, so `{operator}` cannot work; use sh -c '...' or a script"
        )
    for at, word in enumerate(words[2:]):
        is_script = re.fullmatch(r"-\w*c", words[at + 1]) and any(
            Path(w).name in _SHELLS for w in words[: at + 1]
        )
        if is_script and {"prompt", "card"} & set(_PLACEHOLDER.findall(word)):
            raise InputError(
                "--seat: the shell would run the text of {prompt} or {card} as code; "
                """pass it as an argument: sh -c 'agent "$1"' sh {prompt}"""
            )


def _split_option(word: str) -> tuple[str, str]:
    at = option.end() if (option := _OPTION_WITH_VALUE.match(word)) else 0
    return word[:at], word[at:]


def _located(word: str) -> str:
    """The absolute path that a word stands for, or else the word."""
    if word == "~" or word.startswith("~/"):
        return os.path.expanduser(word)  # noqa: PTH111
    if not word.startswith("/") and (word.startswith(("./", "../")) or os.path.lexists(word)):
        return os.path.abspath(word) + "/" * word.endswith("/")  # noqa: PTH100
    return word


def _local_module(name: str) -> list[Path]:
    """The source of what `python -m NAME` would find in the working folder."""
    top = name.partition(".")[0]
    return (
        sorted([*Path.cwd().glob(f"{top}.py"), *Path.cwd().glob(f"{top}/**/*.py")])
        if top.isidentifier()
        else []
    )


def _program(word: str, path: str) -> str:
    if word in ("box", "box-mcp") or word.startswith("{dir}/"):
        return word
    typed = _located(word)
    if found := shutil.which(typed if "/" in word else word, path=search_path(path)) or shutil.which(typed):
        return found
    if os.path.isfile(typed):  # noqa: PTH113
        raise InputError(
            f"--seat: {word} is not executable; run `chmod +x` on it, or name its interpreter first"
        )
    where = f"in {Path.cwd()}" if "/" in word and not word.startswith(("/", "~")) else "on this machine"
    raise InputError(f"--seat: there is no program {word!r} {where}; install it, or correct the command")
