"""The Jinja that cases are written in: sandboxed, seeded and bounded."""

import random
import re
import string
from collections.abc import Callable, Iterable, Iterator, MutableMapping, Sequence, Sized
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, lru_cache, wraps
from typing import Any

from jinja2 import Environment, StrictUndefined, TemplateError
from jinja2.filters import do_format
from jinja2.nodes import EvalContext
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import ImmutableSandboxedEnvironment, safe_range

from explore_micro.cases.filters import as_csv, table

MAX_CHARACTERS = 2_000_000
"""In one variant, and in any one value."""
MAX_STEPS = 200_000
"""Turns of loops and calls, in one variant."""
_HUGE = int(1e30)
_NUMBERS = (int, float)
_WIDE_FIELD = re.compile(r"(%[-+ #0]*|\{[^{}]*:[^{}]*?)(\d*\.)?(\d{7}|\*|\{)")


class TooLarge(TemplateError):
    pass


@dataclass(slots=True)
class Allowance:
    """What the variant being drawn may still spend."""

    steps: int = MAX_STEPS
    characters: int = MAX_CHARACTERS

    def step(self, count: int = 1) -> None:
        self.steps -= count
        if self.steps < 0:
            raise TooLarge(f"the template passes the limit of {MAX_STEPS:,} loop turns and calls; shorten it")

    def write(self, count: int) -> None:
        self.characters -= count
        if self.characters < 0:
            _too_large()


allowance: ContextVar[Allowance] = ContextVar("allowance")


def _too_large() -> None:
    raise TooLarge(f"the template expands past the limit of {MAX_CHARACTERS:,} characters; shorten it")


class Dice:
    """`rand` in a template. Everything follows from the key, which holds the case's seed."""

    def __init__(self, key: str) -> None:
        self._key = key
        self._generator: random.Random | None = None

    @property
    def _random(self) -> random.Random:
        # Seeding costs more than rendering most strings, and most never draw.
        if self._generator is None:
            self._generator = random.Random(self._key)
        return self._generator

    def int(self, low: Any, high: Any) -> Any:
        return self._random.randint(low, high)

    def choice(self, items: Sequence[Any]) -> Any:
        return self._random.choice(list(items))

    def sample(self, items: Sequence[Any], count: Any) -> list[Any]:
        return self._random.sample(list(items), count)

    def shuffle(self, items: Sequence[Any]) -> list[Any]:
        listed = list(items)
        return self.sample(listed, len(listed))

    def pattern(self, shape: str) -> str:
        """`#` is a digit, `?` a capital letter and `%` a hex digit."""
        alphabets = {"#": string.digits, "?": string.ascii_uppercase, "%": "0123456789abcdef"}
        return "".join(self._random.choice(alphabets[char]) if char in alphabets else char for char in shape)


@lru_cache(maxsize=1024, typed=True)
def _when(moment: str, form: str = "%Y-%m-%dT%H:%M:%SZ", **shift: float) -> str:
    """`'2026-10-12' | when('%d %b', days=-3)` is `09 Oct`."""
    return (datetime.fromisoformat(moment) + timedelta(**shift)).strftime(form)


def _counted_turns(items: Iterable[Any]) -> Iterable[Any]:
    listed = items if isinstance(items, Sized) else list(items)
    allowance.get().step(len(listed))
    return listed


def weight(value: Any) -> int:
    """About how long a value is when written out; shared parts count each time."""
    total, pending = 0, [value]
    while pending and total <= MAX_CHARACTERS:
        part = pending.pop()
        total += len(part) if isinstance(part, str) else 1
        if isinstance(part, dict):
            pending += part.values()
        elif isinstance(part, (list, tuple)):
            pending += part
    return total


def _bounded(value: Any) -> Any:
    if not isinstance(value, str) and isinstance(value, Iterator):
        value = list(value)
    if (len(value) if isinstance(value, str) else weight(value)) > MAX_CHARACTERS:
        _too_large()
    return value


def _check_growth(subject: Any, arguments: Iterable[Any]) -> None:
    """Refuses padding, repeating or joining before the memory is taken."""
    for argument in arguments:
        size = len(subject) if isinstance(subject, Sized) else 1
        factor = argument if isinstance(argument, int) else len(argument) if isinstance(argument, str) else 0
        if size * factor > 50 * MAX_CHARACTERS or factor > MAX_CHARACTERS:
            _too_large()


def _check_fields(form: Any) -> None:
    if isinstance(form, str) and _WIDE_FIELD.search(form):
        _too_large()


def _format(text: str, *args: Any, **kwargs: Any) -> str:
    _check_fields(text)
    return do_format(text, *args, **kwargs)


def _guarded(grow: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(grow)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        skipped = int(isinstance(args[0], Environment | EvalContext))
        _check_growth(args[skipped], (*args[skipped + 1 :], *kwargs.values()))
        return _bounded(grow(*args, **kwargs))

    return guarded


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("*", "**", "%", "+"))

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        # Each rendering copies these, and Jinja's own ChainMap is slow to copy.
        return {**self.globals, **(d or {})}

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        # A variant takes some two thousand of these, nearly all on whole numbers.
        if type(left) is type(right) is int or (isinstance(left, _NUMBERS) and isinstance(right, _NUMBERS)):
            if operator == "%":  # A remainder only shrinks, whatever it is taken of.
                return left % right
            if not (abs(left) <= _HUGE and abs(right) <= (100 if operator == "**" else _HUGE)):
                raise TooLarge("a number in the template passes the limit of 1e30; use a smaller one")
            return left + right if operator == "+" else left * right if operator == "*" else left**right
        if operator == "*":
            times, repeated = (left, right) if isinstance(left, int) else (right, left)
            if times * weight(repeated) > MAX_CHARACTERS:
                _too_large()
        elif operator == "%":
            _check_fields(left)
        return _bounded(self.binop_table[operator](left, right))

    def getattr(self, obj: Any, attribute: str) -> Any:
        # A case means `row.items` as the key, and the key is far quicker to find.
        if type(obj) is dict and attribute in obj:
            return obj[attribute]
        if type(obj) is Dice and not attribute.startswith("_") and hasattr(obj, attribute):
            return getattr(obj, attribute)
        if type(obj) is LoopContext and attribute in ("index", "index0"):
            return getattr(obj, attribute)
        return super().getattr(obj, attribute)

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        allowance.get().step()
        owner = getattr(function, "__self__", None)
        if type(owner) is Dice or function is safe_range:
            return context.call(function, *args, **kwargs)
        text = getattr(getattr(function, "__wrapped__", None), "__self__", owner)
        if isinstance(text, str) and function.__name__.startswith("format"):
            _check_fields(text)
        elif isinstance(text, str):
            _check_growth(text, args)
        return _bounded(super().call(context, function, *args, **kwargs))


@cache
def environment() -> ImmutableSandboxedEnvironment:
    # Jinja's own comment mark would swallow bash's `${#name}`.
    sandbox = _Sandbox(
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        comment_start_string="{##",
        comment_end_string="##}",
        optimized=False,
    )
    for name in ("center", "indent", "join", "replace", "batch", "slice", "wordwrap", "tojson"):
        sandbox.filters[name] = _guarded(sandbox.filters[name])
    sandbox.filters |= {
        "format": _format,
        "when": _when,
        "table": lambda *args, **kwargs: _bounded(table(*args, **kwargs)),
        "csv": lambda *args, **kwargs: _bounded(as_csv(*args, **kwargs)),
        "_turns": _counted_turns,
        "_bounded": _bounded,
    }
    # These two draw from the process's own generator, which no seed fixes.
    del sandbox.filters["random"], sandbox.globals["lipsum"]
    return sandbox
