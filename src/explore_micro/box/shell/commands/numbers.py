"""expr and seq."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal

from explore_micro.box.shell.commands.invocation import Invocation, Refusal

_MAX_LINES = 100_000
_COMPARISONS: dict[str, Callable[[object, object], object]] = {
    sign: getattr(operator, name)
    for sign, name in zip(
        ("<", "<=", "=", "==", "!=", ">=", ">"), ("lt", "le", "eq", "eq", "ne", "ge", "gt"), strict=True
    )
}
_LEVELS = (("|",), ("&",), tuple(_COMPARISONS), ("+", "-"), ("*", "/", "%"), (":",))
"""Operators, from the loosest."""
_CLASSES = {
    "alpha": "a-zA-Z",
    "digit": "0-9",
    "alnum": "a-zA-Z0-9",
    "upper": "A-Z",
    "lower": "a-z",
    "space": r"\s",
}


def _is_integer(text: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,2000}", text))


def _is_null(text: str) -> bool:
    return bool(re.fullmatch(r"|-?0+", text))


def _matched(text: str, basic: str) -> str:
    def translated(token: re.Match[str]) -> str:
        if token[0].startswith("["):
            return re.sub(r"\[:(\w+):\]|\\", lambda m: _CLASSES[m[1]] if m[1] else r"\\", token[0])
        return token[1] or (f"\\{token[0]}" if len(token[0]) == 1 else token[0])

    try:
        pattern = re.sub(r"\\([(){}|+?])|\\.|[(){}|+?]|\[\^?\]?(?:\[:\w+:\]|[^]])*\]", translated, basic)
        regex = re.compile(pattern, re.S)
    except (re.error, KeyError, OverflowError):
        raise Refusal(f"the pattern '{basic}' is not supported") from None
    # Python's matcher cannot be interrupted, so patterns that could take it very long are refused.
    if (
        re.search(r"[*+}]\)+[*+{]|\|.*\)[*+{]", pattern)
        or (len(text) + 1) ** len(re.findall("[*+{]", pattern)) > 1e10
    ):
        raise Refusal(f"the pattern '{basic}' is not supported; use sed or grep")
    match = regex.match(text)
    return (match and match[1]) or "" if regex.groups else str(match.end() if match else 0)


def _applied(left: str, sign: str, right: str) -> str:
    are_integers = _is_integer(left) and _is_integer(right)
    if sign == "|":
        return next((side for side in (left, right) if not _is_null(side)), "0")
    if sign == "&":
        return "0" if _is_null(left) or _is_null(right) else left
    if sign == ":":
        return _matched(left, right)
    if compare := _COMPARISONS.get(sign):
        return "1" if (compare(int(left), int(right)) if are_integers else compare(left, right)) else "0"
    if not are_integers:
        raise Refusal("non-integer argument")
    a, b = int(left), int(right)
    if sign in "+-*":
        return str({"+": a + b, "-": a - b, "*": a * b}[sign])
    if not b:
        raise Refusal("division by zero")
    quotient = abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)
    return str(quotient if sign == "/" else a - b * quotient)


def expr(call: Invocation) -> None:
    call.failure_code = 2
    words = call.args[call.args[:1] == ["--"] :][::-1]

    def take() -> str:
        if not words:
            raise Refusal("syntax error: missing argument")
        return words.pop()

    def operand() -> str:
        match word := take():
            case "(":
                value = level(0)
                if not words or words.pop() != ")":
                    raise Refusal("syntax error: expecting ')'")
                return value
            case "+":
                return take()
            case "length":
                return str(len(operand()))
            case "match":
                return _matched(operand(), operand())
            case "index":
                text, letters = operand(), operand()
                return str(next((n for n, letter in enumerate(text, start=1) if letter in letters), 0))
            case "substr":
                text, *span = operand(), operand(), operand()
                start, size = (int(number) if _is_integer(number) else 0 for number in span)
                return text[start - 1 :][:size] if min(start, size) > 0 else ""
        return word

    def level(depth: int) -> str:
        if depth == len(_LEVELS):
            return operand()
        value = level(depth + 1)
        while words and words[-1] in _LEVELS[depth]:
            value = _applied(value, words.pop(), level(depth + 1))
        return value

    result = level(0)
    if words:
        raise Refusal(f"syntax error: unexpected argument '{words[-1]}'")
    call.print(result)
    call.exit_code = int(_is_null(result))


def seq(call: Invocation) -> None:
    # A negative number is no option.
    call.args = [re.sub(r"^-(?=[\d.])", "\0", arg) for arg in call.args]
    options, operands = call.parse("w|equal-width s|separator= f|format=", in_order=True)
    texts = [text.replace("\0", "-") for text in operands]
    if not 1 <= len(texts) <= 3:
        raise Refusal("extra operand" if texts else "missing operand")
    if bad := [
        text for text in texts if not re.fullmatch(r"[-+]?(\d{1,24}\.?|\d{0,12}\.\d{1,12})(e-?\d\d?)?", text)
    ]:
        raise Refusal(f"invalid floating point argument: '{bad[0]}'")
    texts = [*texts[:-1], "1", "1"][:2] + texts[-1:]
    first, step, last = map(Decimal, texts)
    layout = options.get("f", "")
    if not step:
        raise Refusal("invalid Zero increment value: '0'")
    if layout and "w" in options:
        raise Refusal("format string may not be specified when printing equal width strings")
    if layout and not re.fullmatch(
        r"[^%]*%[-+ #0]*\d{0,3}(\.\d{0,2})?[efgEFG][^%]*", layout.replace("%%", "")
    ):
        raise Refusal(f"format '{layout}' needs one directive: %e, %f or %g")
    places = max(0, *(-int(number.as_tuple().exponent) for number in (first, step)))
    wholes = (
        len(f"{Decimal(text):.0f}" if "e" in text else text.partition(".")[0] or "0") for text in texts[::2]
    )
    width = max(wholes) + (places and places + 1) if "w" in options else 1
    count = int((last - first) / step) + 1 if (last - first) * step >= 0 else 0
    values = (first + step * n for n in range(min(count, _MAX_LINES)))
    lines = [layout % float(value) if layout else f"{value:0{width}.{places}f}" for value in values]
    if lines:
        call.print(options.get("s", "\n").replace("\0", "-").join(lines))
    if count > _MAX_LINES:
        call.complain(f"output truncated at the limit of {_MAX_LINES:,} lines")
