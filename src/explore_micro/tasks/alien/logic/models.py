"""Truth in small finite models: the sound argument behind each "unprovable".

If every rule of a world keeps truth under its truth tables, then so does every proof, and a sequent that is
false in one model has none.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from operator import and_, or_

from explore_micro.tasks.alien.logic.formulas import QUANTIFIERS, Formula, atoms, constants
from explore_micro.tasks.alien.logic.proofs import Sequent
from explore_micro.tasks.alien.logic.rules import InferenceRule

DOMAINS = (1, 2)
"""Two things are enough to tell all that a rule with one predicate of one place can say."""
MAX_FACTS = 16

Fact = tuple[str, tuple[int, ...]]
Readings = Mapping[str, int]
"""The connectives that a world reads with one side negated: 0 for the left, 1 for the right."""

# Truth values are the bits of an integer, one for each valuation, so one pass tries them all.
_TABLES: dict[str, Callable[[int, int], int]] = {
    "&": and_,
    "|": or_,
    "->": lambda p, q: ~p | q,
    "<->": lambda p, q: ~(p ^ q),
    "xor": lambda p, q: p ^ q,
    "nand": lambda p, q: ~(p & q),
    "nor": lambda p, q: ~(p | q),
}


@dataclass(frozen=True, slots=True)
class Interpretation:
    size: int
    names: Mapping[str, int]
    true: frozenset[Fact]

    def refutes(self, sequent: Sequent, readings: Readings) -> bool:
        frame = _Frame(self.size, self.names, dict.fromkeys(self.true, -1), readings)
        return bool(frame.against(sequent))


@dataclass(frozen=True, slots=True)
class _Frame:
    size: int
    names: Mapping[str, int]
    columns: Mapping[Fact, int]
    readings: Readings

    def against(self, sequent: Sequent) -> int:
        return reduce(and_, map(self.truth, sequent.premises), ~self.truth(sequent.conclusion))

    def truth(self, formula: Formula, bound: tuple[int, ...] = ()) -> int:
        if formula.op == "atom":
            things = (bound[term] if isinstance(term, int) else self.names[term] for term in formula.terms)
            return self.columns.get((formula.name, tuple(things)), 0)
        if formula.op in QUANTIFIERS:
            cases = (self.truth(formula.parts[0], (thing, *bound)) for thing in range(self.size))
            return reduce(and_ if formula.op == "forall" else or_, cases)
        parts = [self.truth(part, bound) for part in formula.parts]
        if len(parts) < 2:
            return ~parts[0] if parts else 0
        if formula.op in self.readings:
            parts[self.readings[formula.op]] ^= -1
        return _TABLES[formula.op](*parts)


def countermodel(sequent: Sequent, readings: Readings) -> Interpretation | None:
    """None shows nothing: only small models are tried."""
    for frame in _frames([*sequent.premises, sequent.conclusion], readings):
        if found := frame.against(sequent) & ((1 << (1 << len(frame.columns))) - 1):
            valuation = found.bit_length() - 1
            true = frozenset(fact for fact, column in frame.columns.items() if column >> valuation & 1)
            return Interpretation(frame.size, frame.names, true)
    return None


def is_sound(rule: InferenceRule, readings: Readings) -> bool:
    """A subproof counts as an implication, and what is shown of a fresh constant as shown of all things."""
    cited = (formulas[0] if len(formulas) == 1 else Formula("->", formulas) for formulas in rule.cites)
    premises = tuple(
        Formula("forall", (_over_all(premise),)) if rule.fresh and constants(premise) else premise
        for premise in cited
    )
    return countermodel(Sequent(premises, rule.yields), readings) is None


def _over_all(formula: Formula, depth: int = 0) -> Formula:
    inner = depth + (formula.op in QUANTIFIERS)
    return formula._replace(
        parts=tuple(_over_all(part, inner) for part in formula.parts),
        terms=tuple(depth if isinstance(term, str) else term for term in formula.terms),
    )


def _frames(formulas: Sequence[Formula], readings: Readings) -> Iterator[_Frame]:
    predicates = {(atom.name, len(atom.terms)): 0 for atom in atoms(*formulas)}
    names = constants(*formulas)
    for size in DOMAINS:
        facts = [
            (name, things) for name, places in predicates for things in product(range(size), repeat=places)
        ]
        if len(facts) > MAX_FACTS:
            return
        columns = dict(zip(facts, _columns(len(facts)), strict=True))
        for things in product(range(size), repeat=len(names)):
            yield _Frame(size, dict(zip(names, things, strict=True)), columns, readings)


def _columns(count: int) -> list[int]:
    """The columns of a truth table with so many letters."""
    columns: list[int] = []
    for letters in range(count):
        rows = 1 << letters
        columns = [*(column | column << rows for column in columns), ((1 << rows) - 1) << rows]
    return columns
