"""Reads a command line against a table of options. Every command in the box uses it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

Problem = Literal["unknown", "ambiguous", "needs value", "not a number"]
Style = Literal["gnu", "exact", "lenient"]
"""`gnu` takes the start of a long name for it. `exact` does not, and takes `-name`, `--switch=false` and,
where the table has the name `0-9`, `-5`. `lenient` is `exact`, and takes unknown options too."""


class BadOption(Exception):
    def __init__(self, option: str, problem: Problem) -> None:
        self.option = option
        self.problem = problem

    def __str__(self) -> str:
        return {
            "unknown": f"option {self.option} is not supported",
            "ambiguous": f"option {self.option} is ambiguous",
            "needs value": f"option {self.option} requires argument",
            "not a number": f"invalid number: '{self.option}'",
        }[self.problem]


class ParsedOptions(dict[str, str]):
    """The last value of each option by its first name, in the order in which they last stood."""

    def __init__(self, given: Sequence[tuple[str, str]]) -> None:
        super().__init__()
        self.given = given
        for name, value in given:
            self.pop(name, None)
            self[name] = value

    def has(self, *names: str) -> bool:
        return any(name in self for name in names)

    def last(self, *names: str) -> str | None:
        return next((name for name in reversed(self) if name in names), None)

    def every(self, name: str) -> list[str]:
        return [value for key, value in self.given if key == name]

    def number(self, name: str, default: int) -> int:
        value = self.get(name, str(default))
        if not value.isdecimal() or len(value) > 18:
            raise BadOption(value, "not a number")
        return int(value)


class Grammar:
    """Built from words such as `silent|s`, a switch. A last `=` takes text, `#` a number, which is cut to a
    whole one, and `?` text that is attached or else none. A name that stands twice has its later meaning."""

    def __init__(self, table: str, style: Style = "gnu") -> None:
        self._style = style
        self.first_names: dict[str, str] = {}
        self.takes: dict[str, str] = {}
        for word in table.split():
            takes = word[-1] if word[-1] in "=#?" and word[-2] != "|" else ""
            names = [name.lstrip("-") for name in word.removesuffix(takes).split("|")]
            self.first_names |= dict.fromkeys(names, names[0])
            self.takes[names[0]] = takes

    def parse(
        self, args: Sequence[str], *, in_order: bool = False, operand: str = ""
    ) -> tuple[ParsedOptions, list[str]]:
        """`in_order` ends the options at the first operand. `operand` also lists them as an option."""
        given: list[tuple[str, str]] = []
        rest = iter(args)
        for arg in rest:
            if arg == "--":
                given += [(operand, word) for word in rest]
            elif arg.startswith("--") or (arg.startswith("-") and self._is_long(arg[1:].partition("=")[0])):
                self._read_long(arg, rest, given)
            elif self._style != "gnu" and "0-9" in self.first_names and re.fullmatch(r"-\d+", arg):
                given.append((self.first_names["0-9"], arg[1:]))
            elif arg.startswith("-") and (arg != "-" or operand):
                given += self._read_cluster(arg, rest)
            else:
                given += [(operand, word) for word in (arg, *(rest if in_order else ()))]
        return ParsedOptions([pair for pair in given if pair[0]]), [
            word for name, word in given if name == operand
        ]

    def _is_long(self, name: str) -> bool:
        return self._style != "gnu" and len(name) > 1 and name in self.first_names

    def _read_long(self, arg: str, rest: Iterator[str], given: list[tuple[str, str]]) -> None:
        typed, equals, attached = arg.removeprefix("-").removeprefix("-").partition("=")
        long = {name: first for name, first in self.first_names.items() if len(name) > 1}
        names = {long[typed]} if typed in long else set()
        if not names and self._style == "gnu":
            names = {first for name, first in long.items() if name.startswith(typed)}
        name = min(names, default="")
        is_switch = self.takes.get(name) == ""
        truth = attached.lower() if is_switch and self._style != "gnu" else ""
        negated = long.get(typed[3:], "") if typed.startswith("no-") and typed not in long else ""
        if truth == "false" or self.takes.get(negated) in ("", "?"):
            given[:] = [pair for pair in given if pair[0] != (negated or name)]
        elif len(names) == 1 and not (equals and is_switch and truth != "true"):
            given.append(self._with_value(name, arg, attached if equals else None, rest))
        elif self._style == "lenient":
            given.append((typed or arg, attached))
        else:
            raise BadOption(arg, "ambiguous" if len(names) > 1 else "unknown")

    def _read_cluster(self, arg: str, rest: Iterator[str]) -> Iterator[tuple[str, str]]:
        for end, letter in enumerate(arg[1:] or "-", start=2):
            if name := self.first_names.get(letter):
                attached = arg[end:] if self._style == "gnu" else arg[end:].removeprefix("=")
                yield self._with_value(name, arg, attached if arg[end:] else None, rest)
                if self.takes[name]:
                    return
            elif self._style == "lenient":
                yield letter, ""
            else:
                raise BadOption(arg, "unknown")

    def _with_value(self, name: str, arg: str, attached: str | None, rest: Iterator[str]) -> tuple[str, str]:
        takes = self.takes[name]
        if takes in ("", "?"):
            return name, (attached or "") if takes else ""
        value = next(rest, None) if attached is None else attached
        if value is None:
            raise BadOption(arg, "needs value")
        if takes == "#" and not re.fullmatch(r"-1|[0-9]{1,9}(\.[0-9]*)?|\.[0-9]+", value):
            raise BadOption(arg, "not a number")
        return name, str(int(float(value))) if takes == "#" else value


grammar = lru_cache(maxsize=512)(Grammar)
