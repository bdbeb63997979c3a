"""The ways in which an operation can depart from the manual, each with a way round it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from explore_micro.tasks.alien.code.operations import OPERATIONS
from explore_micro.tasks.alien.code.syntax import operations_in

CONSTANTS = range(2, 10)

# Each entry is `what it really does | how to get the manual's meaning back`, and K is a drawn constant.
# On the left every operation has the manual's meaning. On the right the operation's own name is the real
# one, and any other stands for the manual's meaning; those come earlier here, so repairs cannot loop.
_CHANGES = {
    "SUB": ("SUB(b, a) | SUB(b, a)", "SUB(SUB(a, b), K) | SUB(a, SUB(b, 0))"),
    "NEG": ("SUB(K, a) | SUB(0, a)", "MUL(a, -K) | SUB(0, a)", "a | SUB(0, a)"),
    "ADD": (
        "ADD(ADD(a, b), K) | SUB(ADD(a, b), K)",
        "ADD(a, MUL(b, K)) | SUB(a, SUB(0, b))",
        "MUL(a, b) | SUB(a, SUB(0, b))",
    ),
    "MUL": (
        "MUL(a, ADD(b, K)) | MUL(a, SUB(b, K))",
        "SUB(MUL(a, b), K) | ADD(MUL(a, b), K)",
        "NEG(MUL(a, b)) | NEG(MUL(a, b))",
    ),
    "DIV": (
        "DIV(d, a) | DIV(d, a)",
        "NEG(DIV(NEG(a), d)) | NEG(DIV(NEG(a), d))",
        "ADD(DIV(a, d), K) | SUB(DIV(a, d), K)",
    ),
    "MOD": (
        "MOD(d, a) | MOD(d, a)",
        "MOD(a, ADD(d, 1)) | MOD(a, SUB(d, 1))",
        "MOD(NEG(a), d) | MOD(NEG(a), d)",
    ),
    "POW": ("POW(n, a) | POW(n, a)", "POW(a, ADD(n, 1)) | POW(a, SUB(n, 1))"),
    "INC": ("ADD(a, K) | ADD(a, 1)", "SUB(a, 1) | ADD(a, 1)"),
    "DEC": ("SUB(a, K) | SUB(a, 1)", "SUB(1, a) | SUB(a, 1)"),
    "DOUBLE": ("MUL(a, 3) | ADD(a, a)", "MUL(a, a) | ADD(a, a)", "ADD(MUL(a, 2), K) | ADD(a, a)"),
    "HALF": ("DIV(a, 3) | DIV(a, 2)", "DIV(ADD(a, 1), 2) | HALF(SUB(a, 1))"),
    "SQUARE": ("MUL(a, MUL(a, a)) | MUL(a, a)", "MUL(a, ADD(a, K)) | MUL(a, a)"),
    "LESS": ("LESS(b, a) | LESS(b, a)", "LESS(a, ADD(b, 1)) | LESS(a, SUB(b, 1))"),
    "GREATER": ("LESS(a, b) | LESS(b, a)", "NOT(LESS(a, b)) | LESS(b, a)"),
    "EQUAL": ("NOT(EQUAL(a, b)) | SUB(1, EQUAL(a, b))", "EQUAL(ABS(a), ABS(b)) | EQUAL(SUB(a, b), 0)"),
    "IF": ("IF(p, b, a) | IF(p, b, a)", "IF(p, a, NEG(b)) | IF(p, a, NEG(b))"),
    "NOT": ("IF(p, 1, 0) | IF(p, 0, 1)", "IF(p, 0, K) | IF(p, 0, 1)"),
    "AND": ("OR(p, q) | IF(p, IF(q, 1, 0), 0)", "AND(p, NOT(q)) | AND(p, NOT(q))"),
    "OR": ("AND(p, q) | IF(p, 1, IF(q, 1, 0))", "IF(p, NOT(q), IF(q, 1, 0)) | IF(p, 1, IF(q, 1, 0))"),
    "EVEN": ("MOD(a, 2) | SUB(1, EVEN(a))", "NOT(MOD(a, 3)) | SUB(1, MOD(a, 2))"),
    "MAX": ("MIN(a, b) | NEG(MAX(NEG(a), NEG(b)))", "ADD(MAX(a, b), K) | SUB(MAX(a, b), K)"),
    "MIN": ("MAX(a, b) | NEG(MIN(NEG(a), NEG(b)))", "MIN(a, NEG(b)) | MIN(a, NEG(b))"),
    "ABS": ("NEG(ABS(a)) | NEG(ABS(a))", "MAX(a, 0) | MAX(a, NEG(a))", "ABS(SUB(a, K)) | ABS(ADD(a, K))"),
    "SIGN": ("NEG(SIGN(a)) | SIGN(NEG(a))", "MUL(SIGN(a), K) | DIV(SIGN(a), K)"),
    "GCD": ("MUL(GCD(a, b), K) | DIV(GCD(a, b), K)", "GCD(a, ADD(b, 1)) | GCD(a, SUB(b, 1))"),
    "JOIN": ("JOIN(ys, xs) | JOIN(ys, xs)", "JOIN(xs, REVERSE(ys)) | JOIN(xs, JOIN([], ys))"),
    "APPEND": ("JOIN([a], xs) | JOIN(xs, [a])", "JOIN(xs, [a, a]) | JOIN(xs, [a])"),
    "LEN": ("SUB(LEN(xs), 1) | ADD(LEN(xs), 1)", "MUL(LEN(xs), 2) | DIV(LEN(xs), 2)"),
    "MAP": (
        "REVERSE(MAP(xs, f)) | MAP(MAP(xs, f), x -> x)",
        "MAP(xs, x -> ADD(f(x), K)) | MAP(xs, x -> SUB(f(x), K))",
    ),
    "DROP": (
        "DROP(xs, ADD(n, 1)) | DROP(xs, SUB(n, 1))",
        "REVERSE(DROP(xs, n)) | DROP(DROP(xs, n), 0)",
    ),
    "TAKE": (
        "TAKE(xs, ADD(n, 1)) | TAKE(xs, SUB(n, 1))",
        "TAKE(REVERSE(xs), n) | TAKE(TAKE(xs, LEN(xs)), n)",
    ),
    "ROTATE": ("ROTATE(xs, NEG(n)) | ROTATE(xs, NEG(n))", "ROTATE(xs, ADD(n, 1)) | ROTATE(xs, SUB(n, 1))"),
    "REVERSE": (
        "ROTATE(REVERSE(xs), 1) | ROTATE(REVERSE(xs), -1)",
        "MAP(REVERSE(xs), x -> NEG(x)) | MAP(REVERSE(xs), x -> NEG(x))",
    ),
    "SORT": (
        "REVERSE(SORT(xs)) | REVERSE(SORT(xs))",
        "ROTATE(SORT(xs), 1) | ROTATE(SORT(xs), -1)",
        "MAP(SORT(xs), x -> ADD(x, K)) | MAP(SORT(xs), x -> SUB(x, K))",
    ),
    "FILTER": (
        "FILTER(xs, x -> IF(test(x), 0, 1)) | FILTER(xs, x -> IF(test(x), 0, 1))",
        "REVERSE(FILTER(xs, test)) | REVERSE(FILTER(xs, test))",
    ),
    "SUM": (
        "SUM(DROP(xs, 1)) | SUM(JOIN([0], xs))",
        "ADD(SUM(xs), LEN(xs)) | SUB(SUM(xs), LEN(xs))",
        "SUB(SUM(xs), K) | ADD(SUM(xs), K)",
    ),
    "PRODUCT": ("PRODUCT(DROP(xs, 1)) | PRODUCT(JOIN([1], xs))", "MUL(PRODUCT(xs), K) | DIV(PRODUCT(xs), K)"),
    "AT": ("AT(xs, SUB(n, 1)) | AT(xs, ADD(n, 1))", "AT(REVERSE(xs), n) | AT(REVERSE(xs), n)"),
    "FIRST": ("LAST(xs) | FIRST(REVERSE(xs))", "FIRST(DROP(xs, 1)) | FIRST(JOIN([0], xs))"),
    "LAST": ("FIRST(xs) | LAST(REVERSE(xs))", "LAST(SORT(xs)) | FIRST(REVERSE(xs))"),
    "LARGEST": ("SMALLEST(xs) | LAST(SORT(xs))", "AT(REVERSE(SORT(xs)), 1) | LARGEST(JOIN(xs, xs))"),
    "SMALLEST": ("LARGEST(xs) | FIRST(SORT(xs))", "SMALLEST(MAP(xs, x -> ABS(x))) | FIRST(SORT(xs))"),
    "COUNT": (
        "SUB(LEN(xs), COUNT(xs, x)) | SUB(LEN(xs), COUNT(xs, x))",
        "LEN(FILTER(xs, y -> LESS(x, y))) | SUB(COUNT(xs, SUB(x, 1)), COUNT(xs, x))",
    ),
    "FIND": ("ADD(FIND(xs, x), 1) | SUB(FIND(xs, x), 1)", "FIND(REVERSE(xs), x) | FIND(REVERSE(xs), x)"),
    "UNIQUE": (
        "REVERSE(UNIQUE(REVERSE(xs))) | REVERSE(UNIQUE(REVERSE(xs)))",
        "REVERSE(UNIQUE(xs)) | REVERSE(UNIQUE(xs))",
    ),
    "RANGE": (
        "RANGE(a, ADD(b, 1)) | RANGE(a, SUB(b, 1))",
        "RANGE(ADD(a, 1), b) | RANGE(SUB(a, 1), b)",
        "REVERSE(RANGE(a, b)) | REVERSE(RANGE(a, b))",
    ),
    "DIGITS": (
        "REVERSE(DIGITS(a)) | REVERSE(DIGITS(a))",
        "MAP(DIGITS(a), x -> SUB(9, x)) | MAP(DIGITS(a), x -> SUB(9, x))",
    ),
    "ZIP": ("ZIP(ys, xs, g) | ZIP(ys, xs, g)", "ZIP(xs, REVERSE(ys), g) | ZIP(xs, REVERSE(ys), g)"),
    "FOLD": (
        "FOLD(REVERSE(xs), a, g) | FOLD(REVERSE(xs), a, g)",
        "FOLD(xs, a, (x, y) -> g(y, x)) | FOLD(xs, a, (x, y) -> g(y, x))",
        "FOLD(DROP(xs, 1), a, g) | FOLD(JOIN([0], xs), a, g)",
    ),
    "REPEAT": (
        "REPEAT(ADD(n, 1), a, f) | REPEAT(SUB(n, 1), a, f)",
        "REPEAT(SUB(n, 1), a, f) | REPEAT(ADD(n, 1), a, f)",
    ),
    "EMIT": ("EMIT(ADD(a, K)) | EMIT(SUB(a, K))", "EMIT(NEG(a)) | EMIT(NEG(a))"),
    "SHOW": (
        "SHOW(REVERSE(xs)) | SHOW(REVERSE(xs))",
        "SHOW(MAP(xs, x -> ADD(x, K))) | SHOW(MAP(xs, x -> SUB(x, K)))",
    ),
}


@dataclass(frozen=True, slots=True)
class Deviation:
    name: str
    real: str
    repair: str

    @property
    def statement(self) -> str:
        return f"{OPERATIONS[self.name].signature} = {self.real}"


def changes_of(name: str, constant: int, within: Collection[str]) -> list[Deviation]:
    """Those that can be stated and repaired with the operations that a world has."""
    return [
        Deviation(name, *re.sub(r"\bK\b", str(constant), entry).split(" | "))
        for entry in _CHANGES[name]
        if all(used in within for used in operations_in(entry))
    ]


def repaired(program: str, changes: Mapping[str, Deviation]) -> str:
    """A program that does in the changed world what this one does by the manual."""
    helpers: dict[str, str] = {}

    def through_helpers(text: str, but: str = "") -> str:
        for name in operations_in(text):
            if name in changes and name != but:
                if name not in helpers:
                    body = through_helpers(changes[name].repair, but=name)
                    helpers[name] = f"{name.lower()} = ({', '.join(OPERATIONS[name].parameters)}) -> {body}"
                text = re.sub(rf"\b{name}\b", name.lower(), text)
        return text

    body = through_helpers(program)
    return "\n".join([*helpers.values(), body])
