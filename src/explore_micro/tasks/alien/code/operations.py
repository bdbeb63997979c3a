"""The operations as the manual gives them. A parameter's name tells its type."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

from explore_micro.tasks.alien.code.syntax import MAX_DIGITS
from explore_micro.tasks.alien.world import Refused

MAX_ITEMS = 1_000
NUMBER_BOUND = 10**MAX_DIGITS

LIST_PARAMETERS = ("xs", "ys")
FUNCTION_PARAMETERS = ("f", "g", "test")
PRINTERS = ("EMIT", "SHOW")


@dataclass(frozen=True, slots=True)
class Operation:
    name: str
    parameters: tuple[str, ...]
    says: str
    compute: Callable[..., Any]

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"


def bounded(number: int) -> int:
    if abs(number) >= NUMBER_BOUND:
        raise Refused(f"a number grew past {MAX_DIGITS} digits")
    return number


def _power(base: int, exponent: int) -> int:
    # The capped exponent overflows just as the true one would, without the work.
    cap = 4 * MAX_DIGITS + exponent % 2
    return 0 if exponent < 0 else int(base ** min(exponent, cap))


def _rotate(items: tuple[int, ...], places: int) -> tuple[int, ...]:
    cut = places % (len(items) or 1)
    return items[cut:] + items[:cut]


def _product(items: tuple[int, ...]) -> int:
    return 0 if 0 in items else reduce(lambda product, item: bounded(product * item), items, 1)


_TABLE: tuple[tuple[str, str, Callable[..., Any]], ...] = (
    ("SUB a b", "a minus b", lambda a, b: a - b),
    ("NEG a", "minus a", lambda a: -a),
    ("ADD a b", "a plus b", lambda a, b: a + b),
    ("MUL a b", "a times b", lambda a, b: a * b),
    ("DIV a d", "a divided by d, rounded down; 0 if d is 0", lambda a, d: a // d if d else 0),
    ("MOD a d", "a modulo d, with the sign of d; 0 if d is 0", lambda a, d: a % d if d else 0),
    ("POW a n", "a to the power n; 0 if n is negative", _power),
    ("INC a", "a plus 1", lambda a: a + 1),
    ("DEC a", "a minus 1", lambda a: a - 1),
    ("DOUBLE a", "twice a", lambda a: 2 * a),
    ("HALF a", "half of a, rounded down", lambda a: a // 2),
    ("SQUARE a", "a times a", lambda a: a * a),
    ("LESS a b", "1 if a is less than b, else 0", lambda a, b: int(a < b)),
    ("GREATER a b", "1 if a is greater than b, else 0", lambda a, b: int(a > b)),
    ("EQUAL a b", "1 if a equals b, else 0", lambda a, b: int(a == b)),
    ("IF p a b", "a if p is not 0, else b", lambda p, a, b: a if p else b),
    ("NOT p", "1 if p is 0, else 0", lambda p: int(not p)),
    ("AND p q", "1 if neither p nor q is 0, else 0", lambda p, q: int(bool(p and q))),
    ("OR p q", "0 if p and q are both 0, else 1", lambda p, q: int(bool(p or q))),
    ("EVEN a", "1 if a is even, else 0", lambda a: 1 - a % 2),
    ("MAX a b", "the greater of a and b", max),
    ("MIN a b", "the lesser of a and b", min),
    ("ABS a", "a without its sign", abs),
    ("SIGN a", "-1, 0 or 1 as a is negative, zero or positive", lambda a: (a > 0) - (a < 0)),
    ("GCD a b", "the greatest common divisor of a and b, never negative", math.gcd),
    ("JOIN xs ys", "the items of xs, then those of ys", lambda xs, ys: xs + ys),
    ("APPEND xs a", "xs with a added at the end", lambda xs, a: (*xs, a)),
    ("LEN xs", "how many items xs has", len),
    ("MAP xs f", "f(x) for each item x, in order", lambda xs, f: tuple(map(f, xs))),
    ("DROP xs n", "xs without its first n items", lambda xs, n: xs[max(n, 0) :]),
    ("TAKE xs n", "the first n items, or all if there are fewer", lambda xs, n: xs[: max(n, 0)]),
    ("ROTATE xs n", "xs with its first item moved to the end, n times over", _rotate),
    ("REVERSE xs", "the items from last to first", lambda xs: xs[::-1]),
    ("SORT xs", "the items from least to greatest", lambda xs: tuple(sorted(xs))),
    ("FILTER xs test", "the items x for which test(x) is not 0", lambda xs, test: tuple(filter(test, xs))),
    ("SUM xs", "the sum of the items", sum),
    ("PRODUCT xs", "the product of the items", _product),
    (
        "AT xs n",
        "the item at position n, counted from 0; 0 if none",
        lambda xs, n: dict(enumerate(xs)).get(n, 0),
    ),
    ("FIRST xs", "the first item; 0 if none", lambda xs: xs[0] if xs else 0),
    ("LAST xs", "the last item; 0 if none", lambda xs: xs[-1] if xs else 0),
    ("LARGEST xs", "the greatest item; 0 if none", lambda xs: max(xs, default=0)),
    ("SMALLEST xs", "the least item; 0 if none", lambda xs: min(xs, default=0)),
    ("COUNT xs x", "how many items equal x", lambda xs, x: xs.count(x)),
    (
        "FIND xs x",
        "the position of the first x, from 0; -1 if none",
        lambda xs, x: xs.index(x) if x in xs else -1,
    ),
    ("UNIQUE xs", "xs with only the first of equal items kept", lambda xs: tuple(dict.fromkeys(xs))),
    ("RANGE a b", "the numbers from a up to b, without b", lambda a, b: tuple(range(a, b)[: MAX_ITEMS + 1])),
    ("DIGITS a", "the digits of a as written, without a sign", lambda a: tuple(map(int, str(abs(a))))),
    (
        "ZIP xs ys g",
        "g(x, y) for the items x and y at each position",
        lambda xs, ys, g: tuple(map(g, xs, ys)),
    ),
    ("FOLD xs a g", "from a, each item x in turn makes a into g(a, x)", lambda xs, a, g: reduce(g, xs, a)),
    ("REPEAT n a f", "f applied n times over to a", lambda n, a, f: reduce(lambda a, _: f(a), range(n), a)),
    ("EMIT a", "prints the number a", lambda a: a),
    ("SHOW xs", "prints the list xs", lambda xs: xs),
)

OPERATIONS = {
    name: Operation(name, tuple(parameters), says, compute)
    for head, says, compute in _TABLE
    for name, *parameters in [head.split()]
}
