"""Takes the markup off a reply, and finds its `Answer:` line."""

import re
from functools import lru_cache

_MARKUP = re.compile(
    r"</?(?:b|i|u|p|em|strong|code|span|div|li|h\d)>|</answer>|\\(?:text(?:bf)?|boxed)|[*`\r\u200b]"
    r"|(?<![^\W_])_+|_+(?![^\W_])"
)
_LOOKALIKES = str.maketrans({"\u2010": "-", "\u2011": "-", "\u2019": "'", "\uff1a": ":"})
_REWRITES = (
    (re.compile(r"<answer>", re.IGNORECASE), "\nAnswer: "),
    (re.compile(r"(?<=\d)(?:\{,\}|\\,|[\u00a0\u202f\u2009])(?=\d{3}(?!\d))"), ","),
    (re.compile(r"(?<=\w)\u2013(?=\d)"), "-"),
    (re.compile(r"(?:[^\S\n]|&nbsp;)+"), " "),
)
_LABEL = re.compile(
    r"""
      (?i: ^[^\w\n]{0,12} (?:\d+[.)]\ )? (?:(?:my\ |the\ )?final\ |my\ )?
           answer\ ? (?: : | [\u2013\u2014] | $ ) )
    | (?<!\w) (?:Answer|ANSWER|Final\ answer) \ ?:
    """,
    re.MULTILINE | re.VERBOSE,
)
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()][0-~])")
_WRAPPED = re.compile(r"(?<=[a-z,])\n(?=[a-z]+ )")


def uncoloured(text: str) -> str:
    """Without a terminal's escape sequences."""
    return _ESCAPES.sub("", text)


@lru_cache(maxsize=8)  # Each axis and each form reads the same reply.
def unmarked(text: str) -> str:
    text = _MARKUP.sub("", uncoloured(text).translate(_LOOKALIKES))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


@lru_cache(maxsize=8)
def answer_line(reply: str) -> str | None:
    """What follows the last `Answer:` on its line or, if that is empty, all that follows."""
    plain = unmarked(reply)
    for label in reversed(list(_LABEL.finditer(plain))[-20:]):
        line, _, rest = _WRAPPED.sub(" ", plain[label.end() :]).partition("\n")
        # One that holds no word only quotes the prompt.
        if re.search(r"\w", said := line.strip() or rest.strip()):
            return said
    return None
