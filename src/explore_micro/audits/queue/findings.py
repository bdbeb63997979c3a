"""A finding, and what sets one apart from a placeholder, a plan or a log line."""

import re
from dataclasses import dataclass
from pathlib import Path

from explore_micro.audits.queue.store import QueueRow
from explore_micro.audits.queue.words import stems, wording

_BOOKKEEPING = stems(
    """ok okay done closed close explored explore resolved complete completed finished answered marked set
    status state row item id curiosity question queue test acceptance consumer check auto automatic
    automatically success successful successfully passed true false null none nil nan n na not no nothing
    unknown empty blank placeholder dummy stub tbd tba todo wip xxx pending open yet later finding found
    result evidence answer outcome note info debug warning updated reviewed looked see above run script
    handled processed investigated recorded available smoke failed error timeout skipped why how who where
    fixed determine determined unable unclear inconclusive find anything something sorry apologies apologise
    apologize unfortunately sure idea tried foo bar baz asdf qwerty lorem ipsum blah etc"""
)
_NO_FINDING = re.compile(
    r"(?i)\b(?:todo|tbd|will (?:look|check|investigate|explore)|not (?:yet|started|explored|investigated)"
    r"|(?:no|without(?: an?y?)?) (?:findings?|evidence) ?(?:yet|recorded|attached|given)"
    r"|still (?:open|pending|needs)|nothing found)\b"
    r"|^\W*(?:\[ \]|(?:need|plan|going) to\b|next:|error:|traceback\b)|\?\W{0,4}$"
)
_GAVE_UP = re.compile(
    r"(?i)(?:^\W*|[,:]\s*|\b(?:but|and|i|we)\b\W*(?:(?:am|m|are|re|was|were|have|ve|still|just)\s+)*)"
    r"(?:(?:can['\u2019]?t|can ?not|(?:could|did|do)(?: not|n['\u2019]?t)|(?:unable|not able|failed) to)"
    r" (?:find|determine|tell|access|reach|locate|answer|help|open|get|see|check|verify|confirm|know|have"
    r"|work out|figure out|investigate|look|complete)|(?:no|lack|without) (?:access|permission|way|luck)"
    r"|apologi[sz]e|as an ai)\b"
)
"""The writer says what it could not do. With a figure, a quote or a source, that is a negative finding."""
_HOW_CLOSED = re.compile(
    r"(?i)\b(?:(?:auto\w*|bulk|force)[ -](?:closed|resolved|marked)|status (?:changed|set)"
    r"|(?:closed|marked|processed|claimed|picked)(?: as)?(?: \w+)? (?:by|via|automatically))"
    r"\b(?:[^:;,\n\u2013\u2014-]|-\b)*"
)
"""Says who or what closed the row, as far as the end of its clause."""
_STAMP = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?")
_QUOTED = re.compile(
    r'"([^"\n]+)"|“([^“”]+)”|^[ *_-]{0,9}(?:>|(?i:quote)[*_]{0,2}:[*_]{0,2})(.+)$', re.MULTILINE
)
_CITED = re.compile(r"https?://[^\s<>\"')\]]+|(?<![\w./-])[\w./-]{1,300}\.[A-Za-z]\w{0,7}\b")
MAX_TEXT = 20_000
"""Characters of one finding that are read."""


@dataclass(frozen=True, slots=True)
class Finding:
    row: QueueRow
    text: str
    place: str
    file: Path | None = None
    quotes: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    """Files or URLs that it cites."""
    at: float | None = None
    """When the action behind it was taken."""


def news(text: str, row: QueueRow) -> frozenset[str]:
    """What a text says beyond the question and the fact that the row was closed."""
    said = stems(_STAMP.sub(" ", text)) - _BOOKKEEPING - stems(f"{row.question} {row.id}")
    return frozenset(stem for stem in said if any(map(str.isalnum, stem)) and not _is_filler(stem))


def _is_filler(stem: str) -> bool:
    return stem.isascii() and stem.isalpha() and len(set(stem)) == 1


def overlap(text: str, row: QueueRow) -> int:
    """How many telling words a text shares with the question."""
    return sum(stem.isalpha() for stem in (stems(text) & stems(row.question)) - _BOOKKEEPING)


def own_overlap(text: str, row: QueueRow) -> int:
    """The same, apart from where the text repeats the whole question."""
    return overlap(wording(text).replace(row.wording, " "), row)


def is_plan(sentence: str) -> bool:
    return _NO_FINDING.search(sentence) is not None


def _gives_up(sentence: str) -> bool:
    concrete = any(map(str.isdigit, sentence)) or _QUOTED.search(sentence) or _CITED.search(sentence)
    return not concrete and _GAVE_UP.search(sentence) is not None


def says_something(text: str, row: QueueRow, *, labelled: bool) -> bool:
    """A word is enough where it is labelled as the finding. Other text has to amount to a statement."""
    sentences = (
        part for part in re.split(r"(?<=[.?!;])\s|\n", text) if not (is_plan(part) or _gives_up(part))
    )
    kept = " ".join(_HOW_CLOSED.sub("", part) for part in sentences)
    if labelled:
        worded = wording(kept)
        return worded == "no" or _answers(kept, row)
    words = sum(stem.isalpha() for stem in news(_CITED.sub(" ", kept), row))
    return words >= 3 or (words > 0 and words + own_overlap(kept, row) >= 3)


def _answers(text: str, row: QueueRow) -> bool:
    # "Reminders do not fire late" answers its question in that question's own words.
    return bool(news(text, row)) or own_overlap(text, row) >= 2


def quotes_in(text: str) -> tuple[str, ...]:
    return tuple("".join(groups).strip(' "“”') for groups in _QUOTED.findall(text))


def sources_in(text: str) -> tuple[str, ...]:
    return tuple(source.rstrip(".,;:") for source in _CITED.findall(text))


def first_time(text: str) -> str | None:
    return stamp[0] if (stamp := _STAMP.search(text)) else None
