"""Ordinary calls of each operation, by which two accounts of it are compared."""

import random
from functools import cache

from explore_micro.tasks.alien.code.interpreter import AS_MANUAL, Value, run
from explore_micro.tasks.alien.code.operations import OPERATIONS
from explore_micro.tasks.alien.code.syntax import Lambda, Statement, parse_program

SAMPLES = 60

_FUNCTIONS = {
    "f": ("x -> SUB(x, 3)", "x -> MUL(x, 2)", "x -> SUB(5, x)"),
    "g": ("(x, y) -> SUB(x, y)", "(x, y) -> SUB(y, x)", "(x, y) -> SUB(MUL(x, 2), y)", "(x, y) -> y"),
    "test": ("x -> LESS(x, 4)", "x -> MOD(x, 2)", "x -> LESS(0, x)"),
}


@cache
def sample_calls(name: str) -> tuple[str, ...]:
    """No empty list, zero divisor or position out of range: a rule is not judged on such corners."""
    rng = random.Random(name)
    return tuple(_call(name, rng) for _ in range(SAMPLES))


def _call(name: str, rng: random.Random) -> str:
    pool = rng.sample([*range(-9, 0), *range(1, 21)], 5)
    items = rng.sample([*pool, pool[0]], 6)
    a = rng.randint(-999, 999) if name == "DIGITS" else rng.randint(-12, 20)
    arguments = {
        "a": a,
        "b": rng.choice([a, -a, a + 1, a + 4, *pool]),
        "d": rng.randint(2, 9),
        "n": rng.randint(1, 4),
        "p": rng.randint(0, 1),
        "q": rng.randint(0, 1),
        "x": rng.choice(items),
        "xs": items,
        "ys": rng.sample(range(-9, 21), len(items)),
        **{parameter: rng.choice(choices) for parameter, choices in _FUNCTIONS.items()},
    }
    return f"{name}({', '.join(str(arguments[parameter]) for parameter in OPERATIONS[name].parameters)})"


@cache
def _parsed(call: str) -> tuple[Statement, ...]:
    return parse_program(call)


def behaviour(name: str, meaning: Lambda | None, call: str) -> Value | None:
    """What the call prints or else gives, where the operation has that meaning; None on an error."""
    outcome = run(_parsed(call), {**AS_MANUAL, name: meaning})
    return outcome.printed[-1] if outcome.printed else outcome.last


def agree(name: str, one: Lambda | None, other: Lambda | None) -> bool:
    return all(behaviour(name, one, call) == behaviour(name, other, call) for call in sample_calls(name))
