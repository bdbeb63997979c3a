"""Reads proofs and checks them.

Each line rests on a set of premises and assumptions, and citing a subproof takes its assumption out of
that set. So any proof in Fitch's style is read rightly, however it is indented.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from explore_micro.io.text import one_line
from explore_micro.tasks.alien.logic.formulas import Formula, constants, parse_formula
from explore_micro.tasks.alien.logic.rules import Binding, Cited, InferenceRule
from explore_micro.tasks.alien.world import Refused

MAX_LINES = 300
MAX_LINE_CHARACTERS = 1_200
PREMISE, ASSUME = "premise", "assume"

Citation = tuple[int, ...]
"""One number for a line, two for a subproof."""

_DASH = "[-\N{EN DASH}\N{EM DASH}]"
_NUMBER = re.compile(r"[\s|│>(-]*([0-9]{1,4})[.):\s][\s|│]*")
_REASON = re.compile(rf"\b([A-Za-z]+[12]?)((?:[\s,(\[]|(?<=[0-9\s]){_DASH}|(?<![A-Za-z])[0-9])*)[\s)\].;]*$")
_CITATION = re.compile(rf"([0-9]{{1,9}})(?:\s*{_DASH}\s*([0-9]{{1,9}}))?")
_SYNONYMS = {"assumption": ASSUME, "assumed": ASSUME, "hypothesis": ASSUME, "given": PREMISE}


@dataclass(frozen=True, slots=True)
class Sequent:
    premises: tuple[Formula, ...]
    conclusion: Formula

    def __str__(self) -> str:
        return f"{'; '.join(map(str, self.premises))} |- {self.conclusion}".strip()


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    formula: Formula
    reason: str
    citations: tuple[Citation, ...] = ()

    def __str__(self) -> str:
        citations = ", ".join("-".join(map(str, citation)) for citation in self.citations)
        return f"{self.number}. {self.formula}  by {self.reason} {citations}".rstrip()

    @property
    def inferred(self) -> bool:
        return self.reason not in (PREMISE, ASSUME)


def written(lines: Iterable[Line]) -> str:
    return "\n".join(map(str, lines))


def numbered_lines(text: str) -> list[str]:
    """The lines that start with a number. A semicolon also ends a line, where the next number follows."""
    lines = re.sub(r";(?= *[0-9]+\.)", "\n", text).splitlines()
    return [_without_remark(line) for line in lines if _NUMBER.match(line)]


def _without_remark(line: str) -> str:
    """A remark follows `#` or `//`, or stands in brackets after `by RULE`."""
    formula, by, reason = re.split(r"\s(?:#|//)", line)[0].partition(" by ")
    return formula + by + re.split(r"\( *[A-Za-z]", reason)[0]


def parse_line(text: str) -> Line:
    number = _NUMBER.match(text)
    reason = _REASON.search(" ".join(text.split())) if len(text) <= MAX_LINE_CHARACTERS else None
    try:
        if not number or not reason:
            raise Refused("a line is `NUMBER. FORMULA by RULE CITATIONS`")
        before = _NUMBER.sub("", reason.string[: reason.start()], count=1)
        formula = parse_formula(re.sub(r"\bby\b", "", before).rstrip(" ;:,([-\N{EM DASH}"))
    except Refused as error:
        raise Refused(f"cannot read `{one_line(text, 60)}`: {error}") from None
    citations = tuple(tuple(int(end) for end in ends if end) for ends in _CITATION.findall(reason[2]))
    word = reason[1].lower()
    known = _SYNONYMS.get(word, word if word in (PREMISE, ASSUME) else reason[1])
    return Line(int(number[1]), formula, known, () if known in (PREMISE, ASSUME) else citations)


def parse_proof(text: str) -> list[Line]:
    lines = numbered_lines(text)
    if len(lines) > MAX_LINES:
        raise Refused(f"a proof has at most {MAX_LINES} lines")
    return [parse_line(line) for line in lines]


class Ledger:
    """The lines so far. Each is judged on its own, as if those that it cites were right."""

    def __init__(self, rules: Mapping[str, InferenceRule]) -> None:
        self._rules = {name.lower(): rule for name, rule in rules.items()}
        self.lines: dict[int, Line] = {}
        self._rests_on: dict[int, frozenset[int]] = {}

    def add(self, line: Line) -> bool:
        """Whether the line's rule allows it. Raises Refused for a slip that no rule could allow."""
        allowed = self.allows(line)
        self.lines[line.number] = line
        self._rests_on[line.number] = self._grounds(line) if line.inferred else frozenset([line.number])
        return allowed

    def allows(self, line: Line) -> bool:
        self._check_form(line)
        if not line.inferred:
            return True
        rule = self._rules[line.reason.lower()]
        binding = rule.match(self.cited(line), line.formula)
        return binding is not None and all(
            self._meets(kind, letter, rule, binding, line) for kind, letter in rule.conditions
        )

    def cited(self, line: Line) -> list[Cited]:
        return [tuple(self.lines[end].formula for end in citation) for citation in line.citations]

    def open_assumptions(self, numbers: Iterable[int]) -> list[int]:
        grounds = {ground for number in numbers for ground in self._rests_on[number]}
        return sorted(ground for ground in grounds if self.lines[ground].reason == ASSUME)

    def _check_form(self, line: Line) -> None:
        if line.number in self.lines:
            raise Refused(f"line {line.number} stands twice")
        if line.inferred and line.reason.lower() not in self._rules:
            raise Refused(f"line {line.number}: there is no rule `{one_line(line.reason, 20)}`")
        for citation in line.citations:
            if not all(end in self.lines for end in citation):
                raise Refused(f"line {line.number} cites a line that does not stand above it")
            if len(citation) == 2 and self.lines[citation[0]].reason != ASSUME:
                raise Refused(f"line {line.number} cites a subproof that does not start at an assumption")

    def _rests(self, citation: Citation) -> frozenset[int]:
        return self._rests_on[citation[-1]].difference(citation[:-1])

    def _grounds(self, line: Line) -> frozenset[int]:
        return frozenset().union(*map(self._rests, line.citations))

    def _meets(self, kind: str, letter: str, rule: InferenceRule, binding: Binding, line: Line) -> bool:
        if kind in ("atomic", "compound"):
            return (binding.letters[letter].op == "atom") == (kind == "atomic")
        if kind == "adjacent":
            return line.citations[-1][-1] == next(reversed(self.lines))
        if kind == "derived":
            return all(self.lines[citation[0]].inferred for citation in line.citations if len(citation) == 1)
        if kind == "closed":
            return not self.open_assumptions(self._grounds(line))
        # The constant stands in no letter's formula, and in nothing that its own citation rests on.
        about_it = (
            cited for cited, schemas in zip(line.citations, rule.cites, strict=True) if constants(*schemas)
        )
        grounds = [self.lines[ground].formula for citation in about_it for ground in self._rests(citation)]
        return binding.names["c"] not in constants(*binding.letters.values(), *grounds)


def proves(lines: Sequence[Line], sequent: Sequent, rules: Mapping[str, InferenceRule]) -> bool:
    ledger = Ledger(rules)
    try:
        allowed = all(ledger.add(line) for line in lines)
    except Refused:
        return False
    return (
        allowed
        and bool(lines)
        and lines[-1].formula == sequent.conclusion
        and not ledger.open_assumptions([lines[-1].number])
        and all(line.formula in sequent.premises for line in lines if line.reason == PREMISE)
    )
