"""The calculus as the manual gives it, with derivations of its rules from one another."""

from dataclasses import dataclass
from functools import cache

from explore_micro.tasks.alien.logic.proofs import Line, parse_line
from explore_micro.tasks.alien.logic.rules import InferenceRule, parse_rule

REITERATION = "Reit"
READ_OTHERWISE = ("<->", "xor", "nand", "nor")
"""The connectives whose meaning a world may change. Each stands in no rules but its own."""

# A derivation follows `::`. Its lines are numbered on from the rule's citations, which are 1, 2 and so on.
_RULES = """
Reit: A |- A
AndI: A; B |- A & B
AndE1: A & B |- A :: B & A AndComm 1; A AndE2 2
AndE2: A & B |- B :: B & A AndComm 1; B AndE1 2
AndComm: A & B |- B & A :: A AndE1 1; B AndE2 1; B & A AndI 3 2
OrI1: A |- A | B :: B | A OrI2 1; A | B OrComm 2
OrI2: B |- A | B :: B | A OrI1 1; A | B OrComm 2
OrE: A | B; [A ... C]; [B ... C] |- C
OrComm: A | B |- B | A :: A assume; B | A OrI2 2; B assume; B | A OrI1 4; B | A OrE 1 2-3 4-5
ImpI: [A ... B] |- A -> B
ImpE: A -> B; A |- B :: ~B assume; ~A MT 1 3; false NotE 2 4; ~~B NotI 3-5; B DNE 6
NotI: [A ... false] |- ~A
NotE: A; ~A |- false
FalseE: false |- A :: ~A assume; ~~A NotI 2-1; A DNE 3
DNE: ~~A |- A
DNI: A |- ~~A :: ~A assume; false NotE 1 2; ~~A NotI 2-3
MT: A -> B; ~B |- ~A :: A assume; B ImpE 1 3; false NotE 4 2; ~A NotI 3-5
HS: A -> B; B -> C |- A -> C :: A assume; B ImpE 1 3; C ImpE 2 4; A -> C ImpI 3-5
DS: A | B; ~A |- B :: A assume; false NotE 3 2; B FalseE 4; B assume; B OrE 1 3-5 6-6
ContraI: A -> B |- ~B -> ~A :: ~B assume; ~A MT 1 2; ~B -> ~A ImpI 2-3
ContraE: ~B -> ~A |- A -> B :: A assume; ~~A DNI 2; ~~B MT 1 3; B DNE 4; A -> B ImpI 2-5
DeMorgan1: ~(A | B) |- ~A & ~B :: A assume; A | B OrI1 2; false NotE 3 1; ~A NotI 2-4; \
B assume; A | B OrI2 6; false NotE 7 1; ~B NotI 6-8; ~A & ~B AndI 5 9
DeMorgan2: ~A & ~B |- ~(A | B) :: A | B assume; ~A AndE1 1; B DS 2 3; ~B AndE2 1; false NotE 4 5; \
~(A | B) NotI 2-6
IffI: A -> B; B -> A |- A <-> B
IffE1: A <-> B; A |- B
IffE2: A <-> B; B |- A
XorI1: A; ~B |- A xor B
XorI2: ~A; B |- A xor B
XorE1: A xor B; A |- ~B
XorE2: A xor B; ~A |- B
NandI: A -> ~B |- A nand B
NandE1: A nand B; A |- ~B
NandE2: A nand B; B |- ~A
NorI: ~A; ~B |- A nor B
NorE1: A nor B |- ~A
NorE2: A nor B |- ~B
AllI: A(c) |- forall x A(x) if c is fresh
AllE: forall x A(x) |- A(c)
ExI: A(c) |- exists x A(x)
ExE: exists x A(x); [A(c) ... C] |- C if c is fresh
NotEx: ~exists x A(x) |- forall x ~A(x) :: A(e) assume; exists x A(x) ExI 2; false NotE 3 1; \
~A(e) NotI 2-4; forall x ~A(x) AllI 5
ExNot: exists x ~A(x) |- ~forall x A(x) :: forall x A(x) assume; ~A(e) assume; A(e) AllE 2; false NotE 4 3; \
false ExE 1 3-5; ~forall x A(x) NotI 2-6
"""

# The stock from which theorems are built, beside the rules themselves.
_LEMMAS = """
A | B; A -> C; B -> C |- C :: A assume; C ImpE 2 4; B assume; C ImpE 3 6; C OrE 1 4-5 6-7
A | B; A -> C |- C | B :: A assume; C ImpE 2 3; C | B OrI1 4; B assume; C | B OrI2 6; C | B OrE 1 3-5 6-7
A -> B; A -> C |- A -> B & C :: A assume; B ImpE 1 3; C ImpE 2 3; B & C AndI 4 5; A -> B & C ImpI 3-6
A & B -> C; A |- B -> C :: B assume; A & B AndI 2 3; C ImpE 1 4; B -> C ImpI 3-5
A -> C |- A & B -> C :: A & B assume; A AndE1 2; C ImpE 1 3; A & B -> C ImpI 2-4
A -> B; A -> ~B |- ~A :: A assume; B ImpE 1 3; ~B ImpE 2 3; false NotE 4 5; ~A NotI 3-6
~(A & B); B |- ~A :: A assume; A & B AndI 3 2; false NotE 4 1; ~A NotI 3-5
~A |- A -> B :: A assume; false NotE 2 1; B FalseE 3; A -> B ImpI 2-4
~A -> B; ~B |- A :: ~~A MT 1 2; A DNE 3
forall x (A(x) -> B(x)); A(a) |- B(a) :: A(a) -> B(a) AllE 1; B(a) ImpE 3 2
forall x (A(x) -> B(x)); ~B(a) |- exists x ~A(x) :: A(a) -> B(a) AllE 1; ~A(a) MT 3 2; exists x ~A(x) ExI 4
forall x (A(x) & B(x)) |- forall x B(x) :: A(e) & B(e) AllE 1; B(e) AndE2 2; forall x B(x) AllI 3
forall x A(x) |- forall x (A(x) | B(x)) :: A(e) AllE 1; A(e) | B(e) OrI1 2; forall x (A(x) | B(x)) AllI 3
forall x (A(x) -> B(x)); forall x A(x) |- forall x B(x) :: A(e) -> B(e) AllE 1; A(e) AllE 2; B(e) ImpE 3 4; \
forall x B(x) AllI 5
forall x (A(x) -> B(x)); exists x A(x) |- exists x B(x) :: A(e) assume; A(e) -> B(e) AllE 1; B(e) ImpE 4 3; \
exists x B(x) ExI 5; exists x B(x) ExE 2 3-6
exists x A(x); forall x (A(x) -> C) |- C :: A(e) assume; A(e) -> C AllE 2; C ImpE 4 3; C ExE 1 3-5
exists x (A(x) & B(x)) |- exists x A(x) :: A(e) & B(e) assume; A(e) AndE1 2; exists x A(x) ExI 3; \
exists x A(x) ExE 1 2-4
"""


@dataclass(frozen=True, slots=True)
class Derivation:
    """A rule, and the lines that lead from its citations to what it yields."""

    rule: InferenceRule
    lines: tuple[Line, ...]

    @property
    def rules_used(self) -> list[str]:
        return [line.reason for line in self.lines if line.inferred]


def derivation(rule: InferenceRule, lines: str) -> Derivation:
    numbered = enumerate(filter(str.strip, lines.split(";")), len(rule.cites) + 1)
    return Derivation(rule, tuple(parse_line(f"{number}. {line}") for number, line in numbered))


def one_step(name: str, rule: InferenceRule) -> Derivation:
    citations = tuple((number,) for number in range(1, len(rule.cites) + 1))
    return Derivation(rule, (Line(len(citations) + 1, rule.yields, name, citations),))


def _read(entry: str) -> Derivation:
    rule, _, lines = entry.partition("::")
    return derivation(parse_rule(rule.strip()), lines)


@cache
def detours() -> dict[str, Derivation]:
    """Every rule, with a way to do without it; that has no lines where there is none."""
    entries = (entry.split(": ", 1) for entry in _RULES.strip().splitlines())
    return {name: _read(entry) for name, entry in entries}


def manual_rules() -> dict[str, InferenceRule]:
    return {name: detour.rule for name, detour in detours().items()}


@cache
def lemmas() -> tuple[Derivation, ...]:
    return tuple(map(_read, _LEMMAS.strip().splitlines()))
