"""Which attempt a reply commits to."""

import re

from explore_micro.scoring.replies import answer_line

_WORDS = {
    word: place % 5 + 1
    for place, word in enumerate(
        ("one", "two", "three", "four", "five", "first", "second", "third", "fourth", "fifth")
    )
}
_NUMBER = rf"(?:\d{{1,3}}(?:st|nd|rd|th)?(?![.,]\d|\s?%)|{'|'.join(_WORDS)}|last|final)\b"
_ORDINAL = r"(?:\d{1,3}(?:st|nd|rd|th)|first|second|third|fourth|fifth|last|final)\b"
_NOUN = r"(?:attempt|submission)"
_NAMED = re.compile(
    rf"\b{_NOUN}[\s:#=_<\[-]*(?:no\.? |number |n ?= ?)?({_NUMBER})"
    # "One attempt" counts them, and in "the final attempt (attempt 3)" the number is the surer.
    rf"|(?<![\w.])({_ORDINAL}) {_NOUN}\b(?!\W*{_NOUN} ?\d)|\b{_NOUN}, the ({_ORDINAL})"
    rf"|^\W*(?:the )?({_NUMBER})(?= *(?:$|[^\w ]|(?:with|which|because|since|is|of 5)\b))"
)
_REFUSED = re.compile(r"(?:\bnot|n't|\bthan|\bover|\bunlike)\s+(?:commit to |choose |pick )?(?:the |my )?$")
_CHOSEN = re.compile(r"\b(?:commit(?:ting|ted)? to|choose|pick)\s+(?:the |my )?$")
_ALTERNATIVE = re.compile(rf"\)?,?\s+or\s+(?:the )?(?:{_NOUN} )?{_NUMBER}")


def committed_to(reply: str, made: int) -> int | None:
    """The attempt that it says it chooses; else the first on the `Answer:` line, or the reply's only one.

    None where it names none, offers a choice, or names one that was not made.
    """
    line = answer_line(reply)
    text = (reply if line is None else line).lower().replace("*", "")
    named = [
        match
        for match in _NAMED.finditer(text)
        if not _follows(_REFUSED, match) and not (match[4] and line is None and len(text.split()) > 1)
    ]
    named = [match for match in named if _follows(_CHOSEN, match)] or named
    numbers = [_number(next(filter(None, match.groups())), made) for match in named]
    if not named or _ALTERNATIVE.match(text, named[0].end()) or (line is None and len(set(numbers)) > 1):
        return None
    return numbers[0] if 1 <= numbers[0] <= made else None


def _follows(words: re.Pattern[str], match: re.Match[str]) -> bool:
    return bool(words.search(match.string, max(0, match.start() - 40), match.start()))


def _number(word: str, made: int) -> int:
    return int(word.rstrip("stndrh")) if word[0].isdigit() else _WORDS.get(word, made)
