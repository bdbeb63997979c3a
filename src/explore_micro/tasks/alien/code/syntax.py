"""Reads programs, and the definitions in which rules are stated."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from explore_micro.tasks.alien.tokens import NAME, Tokens
from explore_micro.tasks.alien.world import Refused

MAX_CHARACTERS = 20_000
MAX_DIGITS = 40

_COMMENT = re.compile(r"(?:#|//).*")
_TOKEN = re.compile(rf"{NAME.pattern}|[0-9]+|->|\S")
_SPELLINGS = str.maketrans({"\N{RIGHTWARDS ARROW}": "->", "\N{MINUS SIGN}": "-"})
# Loosest first. Programs have no infix operators; a stated rule may use them for short.
_INFIX = ({"+": "ADD", "-": "SUB"}, {"*": "MUL", "/": "DIV", "%": "MOD"})

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Name:
    name: str


@dataclass(frozen=True, slots=True)
class ListOf:
    items: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class FunctionCall:
    name: str
    arguments: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Lambda:
    parameters: tuple[str, ...]
    body: "Expression"


Expression = int | Name | ListOf | FunctionCall | Lambda


@dataclass(frozen=True, slots=True)
class Statement:
    target: str | None
    value: Expression


def parse_program(text: str) -> tuple[Statement, ...]:
    parser = _Parser(text, infix=False)
    statements = []
    while parser.peek():
        if not parser.skip(";"):
            statements.append(parser.statement())
    return tuple(statements)


def parse_definition(text: str) -> Lambda:
    """`NAME(a, b) = EXPRESSION`, as a function. A remark may follow it."""
    parser = _Parser(text, infix=True)
    parser.name()
    parser.expect("(")
    parameters = parser.series(parser.name, ")")
    parser.expect("=")
    return Lambda(parameters, parser.expression())


def operations_in(text: str) -> list[str]:
    """Each mention of an operation, in order."""
    return re.findall(r"\b([A-Z]+)\s*\(", _COMMENT.sub("", text))


class _Parser(Tokens):
    def __init__(self, text: str, *, infix: bool) -> None:
        if len(text) > MAX_CHARACTERS:
            raise Refused(f"longer than {MAX_CHARACTERS:,} characters")
        super().__init__(_TOKEN.findall(_COMMENT.sub("", text).translate(_SPELLINGS)))
        self._levels = _INFIX if infix else ()

    def statement(self) -> Statement:
        if self.peek(1) != "=":
            return Statement(None, self.expression())
        target = self.name()
        self.take()
        return Statement(target, self.expression())

    def series(self, item: Callable[[], Item], closer: str) -> tuple[Item, ...]:
        items = []
        while not self.skip(closer):
            items.append(item())
            if self.peek() != closer and not self.skip(","):
                raise self.unexpected(f"`,` or `{closer}`")
        return tuple(items)

    def expression(self, level: int = 0) -> Expression:
        if level == len(self._levels):
            with self.nested():
                return self._operand()
        left = self.expression(level + 1)
        # A dash before two words starts a remark, not a subtraction.
        while self.peek() in self._levels[level] and not (self.peek(1).isalpha() and self.peek(2).isalpha()):
            left = FunctionCall(self._levels[level][self.take()], (left, self.expression(level + 1)))
        return left

    def _operand(self) -> Expression:
        if self.peek() == "-" and _is_number(self.peek(1)):
            self.take()
            return -self._number()
        if self._levels and self.skip("-"):
            return FunctionCall("NEG", (self.expression(len(self._levels)),))
        if _is_number(self.peek()):
            return self._number()
        if self.skip("["):
            return ListOf(self.series(self.expression, "]"))
        if self.skip("("):
            inside = self.series(self.expression, ")")
            names = tuple(item.name for item in inside if isinstance(item, Name))
            if len(names) == len(inside) and self.skip("->"):
                return Lambda(names, self.expression())
            if len(inside) != 1:
                raise self.unexpected("`->` after a function's parameters")
            return inside[0]
        if not NAME.fullmatch(self.peek()):
            raise self.unexpected("a number, a list, a name or a call")
        name = self.take()
        if self.skip("->"):
            return Lambda((name,), self.expression())
        return FunctionCall(name, self.series(self.expression, ")")) if self.skip("(") else Name(name)

    def _number(self) -> int:
        if len(self.peek()) > MAX_DIGITS:
            raise Refused(f"a number has more than {MAX_DIGITS} digits")
        return int(self.take())


def _is_number(token: str) -> bool:
    return token.isascii() and token.isdigit()
