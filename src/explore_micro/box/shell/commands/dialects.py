"""Rewords programs for bashkit's awk, sed, jq and printf, so that they mean what they do to the originals."""

import re
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import cycle
from math import frexp

FIELD_AGAINST_ZERO = r"\$(\w+)(?=\s*(?:(?:[=!>]=|<)\s*0(?![.\d]*[1-9])|(?:[=!]=|[<>]=?)\s*-\d))"
STRING = r'"(?:\\.|[^"\\])*"'
_ADDRESS = r"(?:\d+|\$|/(?:\\.|[^/\\\n])*/I?)"
_PLAIN_PATH = r"""(?<![\w\])}."?$])(?:\.[a-zA-Z_]\w*)"""

# bashkit's jq lacks INDEX, and fills the place of a deleted key with the object's last.
_JQ_DEFINITIONS = (
    "def INDEX(rows; key): reduce rows as $row ({}; .[$row | key | tostring] = $row); "
    "def INDEX(key): INDEX(.[]; key); "
    'def _drop($k): if type == "object" then with_entries(select(.key != $k)) '
    "elif . == null then . else delpaths([[$k]]) end; "
    "def delpaths($all): reduce ($all | unique | reverse)[] as $p (.; if $p == [] then null "
    "elif getpath($p[:-1]) == null then . else setpath($p[:-1]; getpath($p[:-1]) | _drop($p[-1])) end); "
    "def del(f): delpaths([path(f)]);"
)


def longest_first(regex: str, escape: str = "") -> str:
    """POSIX takes the longest of `m|ms`, and bashkit the first. Mends a last choice between plain words."""
    bar, opening, closing = (re.escape(escape + mark) for mark in "|()")
    choice = rf"(?:^|(?<={opening}))[\w :,-]+(?:{bar}[\w :,-]+)+(?=(?:{closing}\??)*$)"
    return re.sub(
        choice, lambda m: f"{escape}|".join(sorted(re.split(bar, m[0]), key=len, reverse=True)), regex
    )


def posix_sed(script: str, *, extended: bool) -> str:
    def mended(match: re.Match[str]) -> str:
        # POSIX has no lazy repeats: `.*?` is `.*`.
        regex = re.sub(r"(\\.|\[\^?\]?[^]]*\])|[*+]\?", lambda m: m[1] or "*", match[3])
        return match[1] + (longest_first(regex) if extended else longest_first(match[3], "\\"))

    def added_text(match: re.Match[str]) -> str:
        escapes = {"\\n": "\\\n", "\\t": "\t"}
        return match[1] + re.sub(r"\\.", lambda escape: escapes.get(escape[0], escape[0]), match[2])

    # GNU reads `\n` and `\t` in the text of `a`, `i` and `c`.
    script = re.sub(
        rf"(?m)^((?:{_ADDRESS}(?:,{_ADDRESS})?)?[ !]*[aic](?: +\\?|\\\n?))(.*)", added_text, script
    )
    return re.sub(r"((?:^|[;{\s\d$/])s([/#@,:]))((?:\\.|(?!\2)[^\\])*)(?=\2)", mended, script)


def gawk(program: str) -> str:
    """A field past the last is an empty string to gawk, and so no zero."""
    return re.sub(
        rf"{STRING}|{FIELD_AGAINST_ZERO}",
        lambda m: f' ({m[1]} > NF ? "" : {m[0]})' if m[1] else m[0],
        program,
    )


def jq(program: str, now: float) -> str:
    def mended(match: re.Match[str]) -> str:
        if match["number"]:
            return str(Decimal(match[0]))
        if match["emptied"]:
            return f"del({match['emptied']})"
        if match["slice"]:
            return f"({match['path']} | if . == null then . else .{match['slice']} end)"
        return match[0]

    program = re.sub(
        rf"{STRING}|(?P<number>(?<![\w.$/-])\d+(?:\.\d+)?e-?\d{{1,3}}(?![\w./-]))"
        rf"|(?P<emptied>{_PLAIN_PATH}+)\s*\|=\s*empty\b(?=\s*(?:[|),]|$))"
        rf"""|(?P<path>{_PLAIN_PATH}+|(?<![\w\])}}."?])\.)(?P<slice>\[-?\d*:-?\d*\])(?!\s*[-+*/|]?=[^=])""",
        mended,
        program,
    )
    is_short = re.search(r"(?<![\w./$-])(now(?![\w./])|(del|delpaths|INDEX)\()", program)
    return f"def now: {now}; {_JQ_DEFINITIONS} {program}" if is_short else program


def _long_double(text: str) -> str:
    scale = Fraction(2) ** (64 - frexp(float(text))[1])
    value = round(Fraction(text) * scale) / scale
    with localcontext(prec=40):
        return f"{Decimal(value.numerator) / value.denominator:f}"


def printf(layout: str, values: list[str]) -> list[str]:
    """bash rounds the nearest binary number, so 2.675 gives 2.67. bashkit rounds the decimal."""
    kinds = "".join(re.findall(r"%%|%[-+ #'\d.]*([a-zA-Z])", layout))
    if "*" in layout or not kinds:
        return values
    return [
        _long_double(value) if kind in "feg" and re.fullmatch(r"-?\d{0,15}\.\d{1,15}", value) else value
        for kind, value in zip(cycle(kinds), values, strict=False)
    ]
