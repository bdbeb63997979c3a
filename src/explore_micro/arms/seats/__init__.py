"""The seat arm: the user's whole agent, as a command, in a terminal, by a preset or as a Python object."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from explore_micro import plugins
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.records.protocols import Arm

_NO_SEAT = """\
there is no seat to play; name your agent in one of these ways:
  --seat claude                   a preset: claude, codex, gemini, opencode or pi
  --seat python:my_agent:agent    a framework's agent, or a function of (prompt, box)
  --seat './my-agent.sh'          any command: the prompt on stdin, `box` on its PATH, the reply on stdout
  --seat explore-micro-baseline   a rule-following explorer that needs no model
or put seat = "..." under [tool.explore-micro] in pyproject.toml"""
# The first word or prefix, after any variables that are set for the program.
_KIND = re.compile(r"""\s*(?:\w+=(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])*[\s\\]+)*([\w-]+)(?=[\s:]|$)""")


@dataclass(frozen=True)
class SeatSpec:
    """All that a run says about its seat."""

    line: str
    """The value of `--seat`."""
    options: Options
    env: Mapping[str, str] = field(default_factory=dict)
    """An intervention's variables."""
    files: Mapping[str, str] = field(default_factory=dict)
    """An intervention's files."""
    hidden: Sequence[Path] = ()
    """The cases and runs, which the seat should not see."""


class SeatPlugin(Protocol):
    """Registered as NAME, it opens `--seat NAME`, `--seat 'NAME ...'` and `--seat NAME:...`."""

    def __call__(self, spec: SeatSpec, /) -> Arm: ...


def open_seat(
    options: Options,
    *,
    env: Mapping[str, str] | None = None,
    files: Mapping[str, str] | None = None,
    hidden: Sequence[Path] = (),
) -> Arm:
    if not options.seat:
        raise InputError(_NO_SEAT)
    spec = SeatSpec("" if callable(options.seat) else options.seat, options, env or {}, files or {}, hidden)
    if callable(options.seat):
        from explore_micro.arms.seats.function import FunctionSeat

        return FunctionSeat(spec, options.seat)
    if (kind := _KIND.match(spec.line)) and kind[1] in plugins.names("seats"):
        plugin: SeatPlugin = plugins.load("seats", kind[1])
        return plugin(spec)
    from explore_micro.arms.seats.program import open_command

    return open_command(spec)
