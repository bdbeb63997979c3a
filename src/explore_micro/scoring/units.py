"""Units as people write them, so that `45 weeks` is not taken for 45 days."""

import re
from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    name: str


# In each dimension, units are parted by commas and a unit's spellings by spaces.
_SPELLINGS = {
    "time": "ns, us µs, ms millisecond, s sec second, min minute, h hr hour, "
    "d day, w wk week, mo month, y yr year",
    "mass": "mg milligram, g gram, kg kilo kilogram, t mt ton tonne, lb pound",
    "volume": "ml millilitre milliliter, l litre liter, m3 m³, gallon",
    "length": "mm millimetre, cm centimetre, metre meter, km kilometre kilometer, mile, ft foot feet",
    "energy": "wh, kwh, mwh, gwh",
    "data": "b byte, kb kib kilobyte, mb mib megabyte, gb gib gigabyte, tb tib terabyte",
    "money": "£ gbp pound, $ usd dollar, € eur euro, p pence penny, cent",
    "other": "m, x, c, v, kw, mw, pc, unit, lux, st, nd, rd, th, % percent",
}
_UNITS: dict[str, set[Unit]] = {}
for _dimension, _units in _SPELLINGS.items():
    for _unit in _units.split(", "):
        for _spelling in _unit.split():
            _UNITS.setdefault(_spelling, set()).add(Unit(_dimension, _unit))

_TOKEN = re.compile(r"[^\W\d_]+[23]?|[£$€%]")


def units_named(word: str) -> set[Unit]:
    word = word.lower()
    return _UNITS.get(word) or (_UNITS.get(word.removesuffix("s"), set()) if len(word) > 2 else set())


def units_around(text: str, start: int, end: int) -> set[Unit]:
    """Those of the number at this place: a word or sign after it, or a currency sign before it."""
    after = _TOKEN.match(text, end + (text[end : end + 1] in (" ", "-")))
    sign = text[start - 1 : start]
    # `$45$` is mathematics, not money.
    if sign == "$" == text[end : end + 1]:
        return set()
    return (units_named(after[0]) if after else set()) or (
        units_named(sign) if sign in ("£", "$", "€") else set()
    )


def units_in(text: str) -> set[Unit]:
    """A lone letter in running text, as in `today's`, is no unit."""
    words = [word for word in _TOKEN.findall(text) if len(word) > 1 or not word.isalpha()]
    return {unit for word in words for unit in units_named(word)}


def conflicts(given: set[Unit], expected: set[Unit]) -> bool:
    """A unit other than those that were asked for."""
    return bool(given and expected) and not given & expected
