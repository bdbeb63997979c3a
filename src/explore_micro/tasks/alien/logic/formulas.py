"""First-order formulas. A bound variable is the number of quantifiers between it and its own."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from explore_micro.tasks.alien.tokens import MAX_NESTING, NAME, Tokens
from explore_micro.tasks.alien.world import Refused

MAX_CHARACTERS = 1_000

Term = str | int
QUANTIFIERS = ("forall", "exists")
# Loosest first.
_LEVELS = (("<->",), ("->",), ("xor", "nand", "nor"), ("|",), ("&",))
_TOKEN = re.compile(rf"<-?>|<=>|->|=>|/\\|\\/|&&|\|\||_\|_|{NAME.pattern}|\S")
_SPELLINGS = {
    spelling: token
    for token, spellings in {
        "~": "¬ ! not",
        "&": "∧ /\\ && and",
        "|": "\N{LOGICAL OR} \\/ || or",
        "->": "→ ⊃ =>",
        "<->": "↔ <=> <>",
        "xor": "⊕ ⊻",
        "nand": "↑",
        "nor": "↓",
        "false": "⊥ _|_",
        "forall": "∀",
        "exists": "∃",
    }.items()
    for spelling in spellings.split()
}


class Formula(NamedTuple):
    op: str
    """A connective, a quantifier, `false` or `atom`."""
    parts: tuple["Formula", ...] = ()
    name: str = ""
    terms: tuple[Term, ...] = ()

    def __str__(self) -> str:
        return _written(self, ())


FALSE = Formula("false")


def negation(formula: Formula) -> Formula:
    return Formula("~", (formula,))


def opposite(formula: Formula) -> Formula:
    return formula.parts[0] if formula.op == "~" else negation(formula)


def subformulas(formula: Formula) -> Iterator[Formula]:
    yield formula
    for part in formula.parts:
        yield from subformulas(part)


def atoms(*formulas: Formula) -> list[Formula]:
    return [part for formula in formulas for part in subformulas(formula) if part.op == "atom"]


def constants(*formulas: Formula) -> list[str]:
    """In the order in which they first stand."""
    return list({term: 0 for atom in atoms(*formulas) for term in atom.terms if isinstance(term, str)})


def opened(body: Formula, term: Term, depth: int = 0) -> Formula:
    """A quantifier's body, with the term in place of its variable."""
    placed = term + depth if isinstance(term, int) else term
    inner = depth + (body.op in QUANTIFIERS)
    return body._replace(
        parts=tuple(opened(part, term, inner) for part in body.parts),
        terms=tuple(placed if old == depth else old for old in body.terms),
    )


def filled(schema: Formula, letters: Mapping[str, Formula], names: Mapping[str, str]) -> Formula:
    """With formulas for the schema's letters (bodies, for those that take a term) and constants renamed."""
    if schema.op != "atom":
        return schema._replace(parts=tuple(filled(part, letters, names) for part in schema.parts))
    terms = tuple(names.get(term, term) if isinstance(term, str) else term for term in schema.terms)
    if schema.name not in letters:
        return schema._replace(terms=terms)
    return opened(letters[schema.name], terms[0]) if terms else letters[schema.name]


def _written(formula: Formula, bound: tuple[str, ...], *, inner: bool = False) -> str:
    if formula.op == "atom":
        terms = ", ".join(bound[-1 - term] if isinstance(term, int) else term for term in formula.terms)
        return f"{formula.name}({terms})" if terms else formula.name
    if formula.op in QUANTIFIERS:
        variable = "xyz"[len(bound)] if len(bound) < 3 else f"x{len(bound)}"
        text = f"{formula.op} {variable} {_written(formula.parts[0], (*bound, variable), inner=True)}"
        return f"({text})" if inner and not bound else text
    parts = [_written(part, bound, inner=True) for part in formula.parts]
    if len(parts) < 2:
        return formula.op + "".join(parts)
    text = f" {formula.op} ".join(parts)
    return f"({text})" if inner else text


def parse_formula(text: str) -> Formula:
    if len(text) > MAX_CHARACTERS:
        raise Refused(f"a formula is longer than {MAX_CHARACTERS:,} characters")
    parser = _Parser(_SPELLINGS.get(token, token) for token in _TOKEN.findall(text))
    formula = parser.formula(())
    parser.expect("")
    if _height(formula) > MAX_NESTING:
        raise Refused(f"nested deeper than {MAX_NESTING} levels")
    return formula


def _height(formula: Formula) -> int:
    height, layer = 0, [formula]
    while layer := [part for outer in layer for part in outer.parts]:
        height += 1
    return height


class _Parser(Tokens):
    def formula(self, bound: tuple[str, ...], level: int = 0) -> Formula:
        if level == len(_LEVELS):
            with self.nested():
                return self._operand(bound)
        left = self.formula(bound, level + 1)
        while self.peek() in _LEVELS[level]:
            op = self.take()
            with self.nested():
                left = Formula(op, (left, self.formula(bound, level if op == "->" else level + 1)))
        return left

    def _operand(self, bound: tuple[str, ...]) -> Formula:
        if self.skip("~"):
            return negation(self.formula(bound, len(_LEVELS)))
        if self.skip("false"):
            return FALSE
        if self.skip("("):
            inside = self.formula(bound)
            self.expect(")")
            return inside
        if self.peek() in QUANTIFIERS:
            quantifier, variable = self.take(), self.name()
            self.skip(".")
            return Formula(quantifier, (self.formula((variable, *bound), len(_LEVELS)),))
        if not self.peek()[:1].isupper():
            raise self.unexpected("a formula")
        name = self.name()
        terms: list[Term] = []
        if self.skip("("):
            while not terms or self.skip(","):
                term = self.name()
                terms.append(bound.index(term) if term in bound else term)
            self.expect(")")
        return Formula("atom", name=name, terms=tuple(terms))
