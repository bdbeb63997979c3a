"""What a command line means, whatever its order and spelling, and whether a rule's `call` fits that."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from explore_micro.box.options import BadOption, Grammar, ParsedOptions, Style, grammar
from explore_micro.box.services.rules import fits
from explore_micro.cases.commands import Command

_PLACEHOLDER = re.compile(r"(\[)?<(\w+)>(\.\.\.)?\]?(\.\.\.)?|\.\.\.")
_split = lru_cache(maxsize=4096)(shlex.split)


@dataclass(frozen=True, slots=True)
class Meaning:
    subcommand: str = ""
    options: ParsedOptions = field(default_factory=lambda: ParsedOptions(()))
    operands: Sequence[str] = ()
    """The subcommand's words come first."""
    declared: Grammar = field(default_factory=lambda: grammar(""))
    error: str = ""
    wants_help: bool = False


class Reader:
    def __init__(self, command: Command, lenient: bool) -> None:
        self._command, self._lenient = command, lenient
        self.declares = bool(
            command.options or command.subcommands or any(rule.call for rule in command.rules)
        )
        self._patterns: dict[str, Meaning] = {}

    @cached_property
    def _implied(self) -> str:
        """An option that stands in a pattern needs no declaring."""
        words = (word for rule in self._command.rules for pattern in rule.call for word in _split(pattern))
        names = []
        for word in words:
            if long := re.match(r"--(\w[\w.-]*=?)", word):
                names.append(long[1])
            elif re.fullmatch(r"-\w+", word):
                names += word[1:]
        return " ".join([*names, "help|h"])

    def _table(self, subcommand: str) -> str:
        words = subcommand.split()
        levels = (self._command.subcommands.get(" ".join(words[: depth + 1])) for depth in range(len(words)))
        return " ".join([self._implied, self._command.options, *(level.options for level in levels if level)])

    def read(self, args: Sequence[str], is_pattern: bool = False) -> Meaning:
        leads = bool(args) and args[0] == "help"
        args = args[leads:]
        subcommand = self._subcommand(args)
        styles: list[Style] = ["exact"] if self.declares and not self._lenient else []
        table, error = self._table(subcommand), ""
        for style in (*styles, "lenient"):
            declared = grammar(table.replace("#", "=") if is_pattern else table, style)
            try:
                options, operands = declared.parse(args)
            except BadOption as bad:
                error = error or str(bad)
            else:
                return Meaning(subcommand, options, operands, declared, error, leads or "help" in options)
        return Meaning(subcommand, error=error, wants_help=leads or "--help" in args)

    def _subcommand(self, args: Sequence[str]) -> str:
        """Each is tried with its own options, since those say which words are values."""
        present = {word for arg in args for word in (arg, self._command.aliases.get(arg))}
        possible = [name for name in self._command.subcommands if present.issuperset(name.split())]
        for name in sorted(possible, key=len, reverse=True):
            with suppress(BadOption):
                _, operands = grammar(self._table(name).replace("#", "="), "lenient").parse(args)
                if self._bind([*name.split(), "..."], operands) is not None:
                    return name
        return ""

    def match(self, pattern: str, meaning: Meaning) -> dict[str, object] | None:
        """Options that the pattern leaves out may be there or not."""
        words = _split(pattern)
        if meaning.error or (words and words[0].isalnum() and not self._has(meaning.operands[:1], words[0])):
            return None
        if pattern not in self._patterns:
            self._patterns[pattern] = self.read(words, is_pattern=True)
        wanted = self._patterns[pattern]
        names = None if wanted.wants_help or wanted.error else self._bind(wanted.operands, meaning.operands)
        for name, value in wanted.options.given:
            if names is None or name not in meaning.options:
                return None
            if placeholder := _PLACEHOLDER.fullmatch(value):
                names[placeholder[2]] = meaning.options[name]
            elif value and not self._has(meaning.options.every(name), value):
                return None
        return names

    def _has(self, typed: Sequence[str], word: str) -> bool:
        aliases = self._command.aliases
        wanted = {word, *word.split("|"), aliases.get(word, word)}
        return any(
            fits(form, glob) for one in typed for form in (one, aliases.get(one, one)) for glob in wanted
        )

    def _bind(self, words: Sequence[str], operands: Sequence[str]) -> dict[str, object] | None:
        if not words:
            return None if operands else {}
        for count, names in self._takings(words[0], operands, is_last=len(words) == 1):
            if (others := self._bind(words[1:], operands[count:])) is not None:
                return names | others
        return None

    def _takings(
        self, word: str, operands: Sequence[str], is_last: bool
    ) -> Iterator[tuple[int, dict[str, object]]]:
        """How many operands this word of a pattern may take, and the name that it gives them."""
        if not (placeholder := _PLACEHOLDER.fullmatch(word)):
            if self._has(operands[:1], word):
                yield 1, {}
            return
        name, many = placeholder[2], "..." in word
        most, least = len(operands) if many else min(len(operands), 1), int(bool(name) and not placeholder[1])
        for count in range(most, max(least, most if is_last else 0) - 1, -1):
            taken = list(operands[:count])
            yield count, {name: taken if many else next(iter(taken), None)} if name else {}

    def help_for(self, meaning: Meaning) -> str:
        known = self._command.subcommands.get(meaning.subcommand)
        return known.help.removesuffix("\n") + "\n" if known and known.help else ""

    def options_of(self, meaning: Meaning) -> str:
        """For a subcommand that has no page of its own."""
        known = self._command.subcommands.get(meaning.subcommand)
        if not known or not known.options:
            return ""
        flags = re.sub(r"-*(\w[\w.-]*)", lambda name: "-" * min(len(name[1]), 2) + name[1], known.options)
        listed = " ".join(flags.replace("|--0-9", "").replace("#", "=").replace("?", "[=]").split())
        return f"\nOptions of {meaning.subcommand}: {listed}\n"
