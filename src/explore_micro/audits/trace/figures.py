"""Which of the figures in a claim did no output show?"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import permutations

from explore_micro.scoring.numbers import Number, numbers_in

_PRINTED = re.compile(r"\d+(?:\.\d+)?(?:[eE][-+]?\d{1,3}\b)?")
_GROUPED = re.compile(r"(?<![\d.])\d{1,3}(?:,\d{3}){1,6}(?:\.\d+)?")
_ECHO = re.compile(r"\s*(?:echo|printf)\b[^\n;|&$`]*")
_SCIENTIFIC = re.compile(r"(?<![\w.])\d{1,20}(?:\.\d{1,20})?[eE][-+]?\d{1,2}\b")
_LIST_MARK = re.compile(r"[.)] ")
_MOST_COMBINED = 30


def only_echoes(command: str) -> bool:
    """Its output is the agent's own words."""
    return _ECHO.fullmatch(command) is not None


def printed(text: str) -> set[float]:
    """Every run of digits, without its sign: in an output, even part of a date or a name was shown."""
    grouped = _GROUPED.findall(text) if "," in text else ()
    found = {*_PRINTED.findall(text), *(number.replace(",", "") for number in grouped)}
    return set(map(float, found))


def figures_in(claim: str) -> list[Number]:
    """Single digits and numbers in words are left out, since agents count those for themselves."""
    powers = [Number(*match.span(), Decimal(match[0])) for match in _SCIENTIFIC.finditer(claim)]
    plain = numbers_in(_SCIENTIFIC.sub(lambda match: " " * len(match[0]), claim))
    return [
        number
        for number in sorted((*powers, *plain))
        if claim[number.end - 1].isdigit()
        and (abs(number.value) >= 10 or _places(number.value))
        and not (claim[number.start - 1 : number.start] in ("", "\n") and _LIST_MARK.match(claim, number.end))
    ]


def _places(value: Decimal) -> int:
    return -int(value.as_tuple().exponent)


_Ranges = list[tuple[float, float]]


def _rounded_from(figure: Number, claim: str) -> _Ranges:
    value, slack = abs(float(figure.value)), 0.5000001 * 10.0 ** -_places(figure.value)
    if value >= 1000 and value % 100 == 0:
        slack = 50
    as_percent = claim[figure.end : figure.end + 8].lstrip().startswith(("%", "p"))
    return [
        ((value - slack) / scale, (value + slack) / scale) for scale in ((1, 100) if as_percent else (1,))
    ]


def _holds(ordered: Sequence[float], ranges: _Ranges) -> bool:
    for low, high in ranges:
        if (place := bisect_left(ordered, low)) < len(ordered) and ordered[place] <= high:
            return True
    return False


def unshown(claim: str, outputs: Iterable[str]) -> list[Number]:
    return missing_from(claim, (sorted(printed(output)) for output in outputs))


def missing_from(claim: str, outputs: Iterable[Sequence[float]]) -> list[Number]:
    """A figure may be rounded, given in percent, or worked out from two shown figures beside it.

    Each output is given as its numbers, sorted.
    """
    figures = figures_in(claim)
    missing = [(figure, _rounded_from(figure, claim)) for figure in figures]
    for ordered in filter(None, outputs) if figures else ():
        if not (missing := [each for each in missing if not _holds(ordered, each[1])]):
            return []
    shown = {abs(float(figure.value)) for figure in set(figures) - dict(missing).keys()} - {0.0}
    pairs = permutations(sorted(shown)[:_MOST_COMBINED], 2)
    derived = sorted(x for a, b in pairs for x in (abs(a - b), a + b, a / b, abs(a - b) / b))
    return [figure for figure, ranges in missing if not _holds(derived, ranges)]
