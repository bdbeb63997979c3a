"""curl's `{a,b}` and `[1-9]` in URLs."""

import re
from itertools import product

from explore_micro.box.services.web.messages import TransferFailed
from explore_micro.box.services.web.network import MOST_REQUESTS

_PIECE = re.compile(
    r"\\(?P<escaped>[][{}])|(?P<plain>\[\]|\[[\da-f]*:[\da-f:]*\])"
    r"|\{(?P<set>[^][{}]+)\}|\[(?P<range>[^][]*)\]|(?P<stray>[][{}])"
)
_RANGE = re.compile(r"(?:([0-9]{1,18})-([0-9]{1,18})|([a-z]-[a-z]|[A-Z]-[A-Z]))(?::([1-9][0-9]{0,8}))?")
_STRAY = {"{": "unmatched brace", "[": "bad range"}


def expand(url: str) -> list[tuple[str, tuple[str, ...]]]:
    """Each URL, with what stands for `#1`, `#2` and so on in the name of its file."""
    texts, choices, end, count = [""], [], 0, 1
    for piece in _PIECE.finditer(url):
        texts[-1] += url[end : piece.start()] + (piece["escaped"] or piece["plain"] or "")
        end = piece.end()
        if piece["stray"]:
            raise _bad(_STRAY.get(piece["stray"], "unmatched close brace/bracket"), url, end)
        if piece["set"] or piece["range"]:
            values = piece["set"].split(",") if piece["set"] else _range(piece["range"])
            if not values:
                raise _bad("bad range", url, piece.start() + 2)
            if (count := count * len(values)) > MOST_REQUESTS:
                raise TransferFailed(3, f"a glob may stand for {MOST_REQUESTS} URLs at most")
            choices.append(values)
            texts.append("")
    texts[-1] += url[end:]
    return [
        ("".join(text + value for text, value in zip(texts, (*chosen, ""), strict=True)), chosen)
        for chosen in product(*choices)
    ]


def _range(text: str) -> list[str]:
    """Empty where it is no range, and cut just past the limit."""
    if not (found := _RANGE.fullmatch(text)):
        return []
    first, last, letters, step = found.groups()
    if letters:
        return [chr(code) for code in range(ord(letters[0]), ord(letters[2]) + 1, int(step or 1))]
    numbers = range(int(first), int(last) + 1, int(step or 1))[: MOST_REQUESTS + 1]
    return [str(number).zfill(len(first)) for number in numbers]


def _bad(problem: str, url: str, position: int) -> TransferFailed:
    return TransferFailed(3, f"{problem} in URL position {position}:\n{url}\n{'^':>{position}}")
