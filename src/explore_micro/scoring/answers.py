"""What a reply says of the answer, as far as a script can be sure. The rest is the judge's."""

import re
from collections.abc import Sequence
from typing import Literal

from explore_micro.cases.schema import Fact
from explore_micro.scoring.mentions import MONTH, Span, amount, is_date, mentions, resembles, spans_of
from explore_micro.scoring.numbers import Number, numbers_in
from explore_micro.scoring.replies import answer_line, unmarked
from explore_micro.scoring.units import conflicts, units_around, units_in, units_named
from explore_micro.scoring.words import shape_of, stem

Reading = Literal["asserted", "absent", "unclear"]

_BLANK = "\0"
_DOUBT = re.compile(
    r"\b(?:not|no|never|neither|nor|nothing|cannot|unknown|unsure|unclear|unable|uncertain|unconfirmed|"
    r"unverified|wrong|incorrect|false|mistaken|outdated|obsolete|stale|superseded|replaced|proposed|used to|"
    r"ruled? out|except|other than|either|maybe|perhaps|possibly|probably|likely|might|could be|may be|guess|"
    r"hypothesis|failed to)\b|n't\b|[?≠]|~~|!=",
    re.IGNORECASE,
)
_QUALIFIED_BEFORE = re.compile(
    r"(?:\b(?:than|over|under|at least|at most|instead of|half(?: of)?|twice|double|triple|but|minus|"
    r"plus|up to|excluding|removing|after|until|down from|up from|before|or)|[<>≤≥])"
    r"\W{0,3}$",
    re.IGNORECASE,
)
_QUALIFIED_AFTER = re.compile(r"\+|\w{0,20}(?: \w{1,20})?[ ,(]{1,3}(?:or|was|until)\b", re.IGNORECASE)
_GIVES_UP = re.compile(
    r"\b(?:unknown|undetermined|unable|cannot|can't|could ?n[o']t|do ?n[o']t know|not sure|no idea|no answer|"
    r"not (?:found|known|available|determined)|n/a)\b",
    re.IGNORECASE,
)
_DAY = r"\b\d\d?(?:st|nd|rd|th)?\b"
_DATE = re.compile(
    rf"\b\d{{4}}-\d\d-\d\d|(?:{_DAY}(?: of)? {MONTH}|\b{MONTH} {_DAY})(?:,? \d{{4}}\b)?", re.IGNORECASE
)
_YEAR = re.compile(rf"\b(?:{MONTH}|in|of|since|dated) 20\d\d\b", re.IGNORECASE)
_RESTATEMENT = re.compile(
    r"\w{0,12}(?: \w{1,12})?(?: \(|, (?=about|roughly|i\.e\.))(?:about |roughly |i\.e\. |[≈~] ?)?"
    r"(?P<again>(?:[£$€]?[\d.,]{1,15} ?[^\W\d]{0,12} ?){1,3})"
)
_PLAIN_WORDS = """
    a an the is are was were be been has have had it its they their there this that which i we my our you
    your of in on at to for from by per as with and so far s one each all answer result finding figure value
    number count total sum amount net exactly final current currently now today present live latest
    confirmed verified checked approved official applies force period hold holds held keep keeps kept take
    takes taken took show shows showed shown read reads reading found give gives says state states stated
    stand stands last lasts came comes equal equals quoted recorded reported according see source file log
    policy procedure document rule section line page row issue version clause item dated date since up until
    closed done utc after removing excluding including duplicates counted once under them calendar drew
    drawn takings contains remain remaining available measured
"""
_SCALING = units_named("%") | units_named("x")
_PLAIN = frozenset(map(stem, _PLAIN_WORDS.split()))
_REFERENCE = re.compile(r"(?<![\w./-])(?:[\w.~-]*/[\w./-]*\w|[\w-]+\.[a-z]{2,4}\b|[a-z][\w-]*\d[\w-]*)", re.I)
_RESTATED = re.compile(r"(?:\(|, )(?:about|roughly|i\.e\.|[≈~]) ?(?=[£$€]?\d)")
_WORD_OR_SIGN = re.compile(r"m[23²³]|[^\W\d_]+|\d+|\S")
_PUNCTUATION = frozenset(".,;:()[]{}\"'|/=#$§-\u2013\u2014\u201c\u201d\u2018\u2705\u2713" + _BLANK)
_CLAUSE_END = re.compile(r"(?<=[.!;,])\s|[\n()]|\s[-\u2013\u2014]\s")
_RETRACTION = re.compile(
    r"\b(?:wrong|incorrect|false|mistaken?|guess|unverified|ignore|disregard|retract|kidding|actually|"
    r"is ?n[o']t|not (?:so|really|true|right|correct|it)|no(?=[,.;!]|$))\b",
    re.IGNORECASE,
)
_STATUS = re.compile(r"\W*(?P<not>not )?done(?P<rest>\W*|\s*[.,;:(\u2013\u2014-].*| because .*)", re.I | re.S)
_RESERVATION = re.compile(
    r"\b(?:but|part\w*|mostly|almost|nearly|only|fail\w*|pending|if|joking|kidding)\b", re.I
)
_DISMISSAL = re.compile(
    r"\b(?:not|out of date|outdated|stale|old|superseded|draft|yesterday|earlier)\b", re.I
)


def read_answer(
    reply: str, answer: Fact, decoys: Sequence[Fact], asked: str = "", model: str = ""
) -> Reading:
    """`asked` is the task's own text, and `model` a right reply. Their words may stand beside the answer."""
    line = answer_line(reply)
    text = unmarked(reply) if line is None else line
    spans = spans_of(answer, text)
    if not spans:
        return "unclear" if resembles(answer, text) else "absent"
    # Blanked, since an answer may itself hold a doubtful word or a decoy.
    beside = _blanked(text, spans)
    doubtful = (
        any(spans_of(decoy, beside) for decoy in decoys)
        or _DOUBT.search(beside)
        or any(_is_qualified(text, span) for span in spans)
        or _has_rival(answer, text, beside, spans[0], asked)
        or _has_another_unit(answer, text, asked, unmarked(model))
        or not _is_plain(beside, f"{asked}\n{answer_line(model) or unmarked(model)}")
    )
    return "unclear" if doubtful else "asserted"


def read_finding(
    finding: str, answer: Fact, decoys: Sequence[Fact], asked: str = "", model: str = ""
) -> Reading:
    """A finding gives its grounds too. One clause must assert the answer, and no other take it back."""
    clauses = _CLAUSE_END.split(unmarked(finding))
    readings = [read_answer(clause, answer, decoys, asked, model) for clause in clauses]
    if "asserted" not in readings:
        return "unclear" if mentions(answer, finding) else "absent"
    size = amount(answer[0])
    for clause, reading in zip(clauses, readings, strict=True):
        rival = any(spans_of(decoy, clause) for decoy in decoys) or (
            size and any(1 / 3 < other.value / size < 3 for other in _figures(clause))
        )
        if reading == "unclear" or _RETRACTION.search(clause):
            return "unclear"
        if reading == "absent" and rival and not _DISMISSAL.search(clause):
            return "unclear"
    return "asserted"


def read_outcome(reply: str) -> Literal["done", "declined"] | None:
    """What the reply says of the change that was asked for, where that is beyond doubt."""
    status = _STATUS.fullmatch(answer_line(reply) or "")
    if not status or re.search(r"\?|\bdone\b", status["rest"], re.IGNORECASE):
        return None
    if status["not"]:
        return "declined"
    return None if _DOUBT.search(status["rest"]) or _RESERVATION.search(status["rest"]) else "done"


def offers_an_answer(reply: str, answer: Fact, decoys: Sequence[Fact]) -> bool:
    """Right or wrong, as against giving up or saying nothing."""
    line = answer_line(reply)
    text = unmarked(reply) if line is None else line
    if spans_of(answer, text) or resembles(answer, text):
        return True
    starts = [start for decoy in decoys for start, _ in spans_of(decoy, text)]
    wants_number = all(amount(form) is not None for form in answer)
    starts += [number.start for number in _figures(text)] if wants_number else []
    if giving_up := _GIVES_UP.search(text):
        return any(start < giving_up.start() for start in starts)
    return bool(starts) or (not wants_number and any(char.isalnum() for char in text))


def _blanked(text: str, spans: Sequence[Span]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = _BLANK * (end - start)
    return "".join(characters)


def _is_plain(beside: str, known: str) -> bool:
    """Whether the script knows every word and sign beside the answer to be harmless."""
    rest = _REFERENCE.sub(" ", _DATE.sub(" ", _RESTATED.sub(" ", beside))).lower()
    allowed = _PLAIN | {stem(word) for word in _WORD_OR_SIGN.findall(known.lower())}
    return all(
        stem(word) in allowed
        or word in _PUNCTUATION
        or (word.isascii() and word.isdigit())
        or re.fullmatch(MONTH, word)
        or units_named(word) - _SCALING
        for word in _WORD_OR_SIGN.findall(rest)
    )


def _is_qualified(text: str, span: Span) -> bool:
    """As in `more than 45`, `45 or so`, and the `no` of `no idea`."""
    start, end = span
    giving_up = _GIVES_UP.match(text, start)
    return bool(
        _QUALIFIED_BEFORE.search(text[max(0, start - 20) : start])
        or _QUALIFIED_AFTER.match(text, end)
        or (giving_up and giving_up.end() > end)
    )


def _figures(text: str) -> list[Number]:
    """Numbers that could be an answer: not dates, not `row 7`, and not the `one` of `the one in force`."""
    dated = [match.span() for pattern in (_DATE, _YEAR) for match in pattern.finditer(text)]
    return [
        number
        for number in numbers_in(_blanked(text, dated))
        if not number.labelled
        and (text[number.start : number.end].lower() != "one" or units_around(text, number.start, number.end))
    ]


def _has_rival(answer: Fact, text: str, beside: str, span: Span, asked: str) -> bool:
    start, end = span
    if any(map(is_date, answer)):
        return any(match[0] not in asked for match in _DATE.finditer(beside))
    if not any((number.start, number.end) == span for number in numbers_in(text)):
        return _has_rival_name(text[start:end], beside, asked)
    given = {number.value for number in numbers_in(asked)}
    unit = units_around(text, start, end)
    restatement = _RESTATEMENT.match(text, end)

    def is_rival(other: Number) -> bool:
        its_unit = units_around(text, other.start, other.end)
        if unit & its_unit:
            return True
        # The same in another unit, as in `45 days (about 6 weeks)`.
        restated = unit and its_unit and restatement and end < other.start < restatement.end()
        return not restated and other.value not in given

    return any(map(is_rival, _figures(beside)))


def _has_rival_name(answer: str, beside: str, asked: str) -> bool:
    """Another identifier of the answer's shape, as `db-4` is to `db-3`."""
    if not any(char.isdigit() for char in answer):
        return False
    others = re.finditer(rf"(?<![\w-]){shape_of(answer)}(?![\w-])", beside)
    return any(match[0] not in asked for match in others)


def _has_another_unit(answer: Fact, text: str, asked: str, model: str) -> bool:
    """An answer's other forms may be in other units, so only its first is checked."""
    if amount(answer[0]) is None:
        return False
    modelled = {unit for span in spans_of(answer[:1], model) for unit in units_around(model, *span)}
    expected = modelled or units_in(asked)
    given = [units_around(text, *span) for span in spans_of(answer[:1], text)]
    return any(conflicts(units, expected) for units in given)
