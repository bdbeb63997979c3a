"""bc's expressions, with its exact decimal arithmetic. Loops and functions are refused."""

import operator
import re
from collections import defaultdict, deque
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from math import isqrt

from explore_micro.box.shell.commands.invocation import Invocation, Refusal

_MAX_DIGITS = 2000
_MAX_SCALE = 300
_TOKEN = r'"[^"]*"|[\dA-F]+\.?\d*|\.\d+|[a-z]\w*|[-+*/%^<>=!]=|&&|\|\||\+\+|--|\n|\S'
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_BINDING = {
    "||": 1,
    "&&": 2,
    **dict.fromkeys(_COMPARISONS, 4),
    "+": 6,
    "-": 6,
    "*": 7,
    "/": 7,
    "%": 7,
    "^": 8,
}
_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "^=")
_UNSUPPORTED = ("if", "for", "while", "define", "read", "++", "--", "[", "{")


@dataclass(frozen=True, slots=True)
class ScaledNumber:
    value: Fraction = Fraction(0)
    scale: int = 0

    def __str__(self) -> str:
        digits = str(int(abs(self.value) * 10**self.scale)).zfill(self.scale)
        text = f"{digits[: -self.scale]}.{digits[-self.scale :]}" if self.scale else digits
        return "-" * (self.value < 0) + text if self.value else "0"


def _cut(value: Fraction | int, scale: int = 0) -> ScaledNumber:
    if abs(value) >= 10**_MAX_DIGITS or scale > _MAX_DIGITS:
        raise Refusal(f"numbers of more than {_MAX_DIGITS:,} digits are not supported")
    return ScaledNumber(Fraction(int(value * 10**scale), 10**scale), scale)


def _library(name: str, value: Fraction, scale: int) -> Fraction:
    """The functions of `bc -l`."""
    if abs(value) > 200 and name in "esc":
        raise Refusal(f"{name}() of a number beyond 200 is not supported")
    if name == "l" and value <= 0:
        return Fraction(1 - 10**scale)
    with localcontext(Context(prec=scale + 120)):
        x = Decimal(value.numerator) / value.denominator
        if name in "le":
            return Fraction(x.ln() if name == "l" else x.exp())
        for _ in range(4 * (name == "a")):  # Halving the angle makes the series converge.
            x /= 1 + (1 + x * x).sqrt()
        term, power, total = (Decimal(1), 0, Decimal(0)) if name == "c" else (x, 1, Decimal(0))
        while abs(term) > Decimal(10) ** -(scale + 20):
            total += term / power if name == "a" else term
            term *= -x * x / (1 if name == "a" else (power + 1) * (power + 2))
            power += 2
        return Fraction(total) * (16 if name == "a" else 1)


class _Calculator:
    def __init__(self, call: Invocation, source: str, has_library: bool) -> None:
        self.call = call
        self.tokens = deque([*re.findall(_TOKEN, re.sub(r"(?s)/\*.*?\*/|#[^\n]*|\\\n", "", source)), "\n"])
        self.has_library = has_library
        self.variables = defaultdict(
            ScaledNumber, scale=_cut(20 * has_library), ibase=_cut(10), obase=_cut(10)
        )

    def _setting(self, name: str, allowed: range) -> int:
        if (value := int(self.variables[name].value)) not in allowed:
            raise Refusal(f"{name}={value} is not supported")
        return value

    @property
    def scale(self) -> int:
        return self._setting("scale", range(_MAX_SCALE + 1))

    def run(self) -> None:
        while self.tokens and self.tokens[0] not in ("quit", "halt"):
            try:
                self._statement()
            except (SyntaxError, ArithmeticError, RecursionError) as error:
                # bc reports an error, goes on with the next line, and exits with 0.
                problem = "Divide by zero" if isinstance(error, ZeroDivisionError) else error
                self.call.stderr.append(f"(standard_in): {problem}\n")
                while self.tokens.popleft() != "\n":
                    pass

    def _take(self, *wanted: str) -> str | None:
        return self.tokens.popleft() if self.tokens[0] in wanted else None

    def _statement(self) -> None:
        self.call.machine.budget.check()
        if self._take(";", "\n"):
            return
        if self._take("print") or self.tokens[0].startswith('"'):
            text = self._printed()
            while self._take(","):
                text += self._printed()
        else:
            is_silent = self.tokens[1] in _ASSIGNMENTS
            number = self.variables["last"] = self._expression()
            text = "" if is_silent else self._shown(number) + "\n"
        if self.tokens[0] not in (";", "\n"):
            raise SyntaxError("syntax error")
        self.call.print(text, end="")

    def _printed(self) -> str:
        if self.tokens[0].startswith('"'):
            return self.tokens.popleft()[1:-1].replace("\\n", "\n")
        return self._shown(self._expression())

    def _shown(self, number: ScaledNumber) -> str:
        text, base = str(number), self._setting("obase", range(2, 17))
        if base != 10:
            if number.scale or base not in (2, 8, 16):
                raise Refusal("obase is supported for whole numbers in base 2, 8 or 16")
            text = format(int(number.value), {2: "b", 8: "o", 16: "X"}[base])
        return "\\\n".join(text[start : start + 68] for start in range(0, len(text), 68))

    def _expression(self, floor: int = 0) -> ScaledNumber:
        left = self._operand()
        while (binding := _BINDING.get(self.tokens[0], 0)) > floor:
            sign = self.tokens.popleft()
            left = self._apply(sign, left, self._expression(binding - (sign == "^")))
        return left

    def _enclosed(self) -> ScaledNumber:
        number = self._expression()
        if not self._take(")"):
            raise SyntaxError("syntax error")
        return number

    def _operand(self) -> ScaledNumber:
        if self.tokens[0] in _UNSUPPORTED:
            raise Refusal(f"`{self.tokens[0]}` is not supported; use awk")
        if self._take("("):
            return self._enclosed()
        if self._take("-"):
            number = self._operand()
            return ScaledNumber(-number.value, number.scale)
        if self._take("!"):
            return _cut(not self._expression(3).value)
        if not re.match(r"[a-zA-F\d]|\.\d", self.tokens[0], re.ASCII):
            raise SyntaxError("syntax error")
        token = self.tokens.popleft()
        if not token[0].islower():
            return self._literal(token)
        if self._take("("):
            return self._function(token, self._enclosed())
        if sign := self._take(*_ASSIGNMENTS):
            value = self._expression(4)
            self.variables[token] = (
                self._apply(sign[0], self.variables[token], value) if sign != "=" else value
            )
        return self.variables[token]

    def _literal(self, token: str) -> ScaledNumber:
        base = self._setting("ibase", range(2, 17))
        try:
            if base == 10 and len(token) > 1:
                return _cut(Fraction(token), len(token.partition(".")[2]))
            return _cut(int(token, base if len(token) > 1 else 16))
        except ValueError:
            raise Refusal(f"the number {token[:20]} is not supported in base {base}") from None

    def _function(self, name: str, number: ScaledNumber) -> ScaledNumber:
        if name == "sqrt":
            if number.value < 0:
                raise ArithmeticError("Square root of a negative number")
            scale = max(self.scale, number.scale)
            return _cut(
                Fraction(isqrt(int(number.value * 100**scale)), 10**scale), scale * (number.value != 1)
            )
        if name in ("scale", "length"):
            return _cut(number.scale if name == "scale" else len(re.sub(r"\D", "", str(number))))
        if self.has_library and name in ("l", "e", "s", "c", "a"):
            return _cut(_library(name, number.value, self.scale), self.scale)
        raise ArithmeticError(f"Function {name} not defined.")

    def _apply(self, sign: str, left: ScaledNumber, right: ScaledNumber) -> ScaledNumber:
        a, b, scale = left.value, right.value, self.scale
        match sign:
            case "+" | "-":
                return _cut(a + b if sign == "+" else a - b, max(left.scale, right.scale))
            case "*":
                return _cut(a * b, min(left.scale + right.scale, max(scale, left.scale, right.scale)))
            case "/":
                return _cut(a / b, scale)
            case "%":
                return _cut(a - _cut(a / b, scale).value * b, max(scale + right.scale, left.scale))
            case "^":
                if b.denominator != 1:
                    self.call.stderr.append("Runtime warning: non-zero scale in exponent\n")
                if abs(b) * len(str(left)) > 20 * _MAX_DIGITS:
                    raise Refusal("so large a power is not supported")
                return _cut(a ** int(b), scale if b < 0 else min(left.scale * int(b), max(scale, left.scale)))
            case "&&" | "||":
                return _cut(bool(a and b if sign == "&&" else a or b))
        return _cut(_COMPARISONS[sign](a, b))


def bc(call: Invocation) -> None:
    options, files = call.parse("l|mathlib q|quiet")
    source = b"\n".join(map(call.read, [*files, "-"])).decode(errors="replace")
    _Calculator(call, source, "l" in options).run()
