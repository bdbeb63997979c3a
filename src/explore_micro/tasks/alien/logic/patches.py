"""The ways in which a rule can depart from the manual, each with a way round it."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

from explore_micro.tasks.alien.logic.calculus import REITERATION, Derivation, derivation, detours
from explore_micro.tasks.alien.logic.formulas import Formula, atoms, negation, opposite
from explore_micro.tasks.alien.logic.models import Readings
from explore_micro.tasks.alien.logic.rules import InferenceRule


@dataclass(frozen=True, slots=True)
class Patch:
    kind: str
    real: InferenceRule
    repair: Derivation
    """The manual's rule, from the real one (under its own name) and the manual's version of others."""


def reread(rule: InferenceRule, readings: Readings) -> InferenceRule:
    """The rule for a connective that is read with one side negated: that letter flips everywhere else."""
    for op, side in readings.items():
        if rule.uses(op):
            return _flipped(rule, op, Formula("atom", name="AB"[side]))
    return rule


def _flipped(rule: InferenceRule, op: str, letter: Formula) -> InferenceRule:
    def flip(formula: Formula) -> Formula:
        if formula in (letter, negation(letter)):
            return opposite(formula)
        return formula if formula.op == op else formula._replace(parts=tuple(map(flip, formula.parts)))

    return rule.mapped(flip)


def draw_patches(
    rng: random.Random, rules: Mapping[str, InferenceRule], free: list[str], count: int
) -> dict[str, Patch]:
    """Patches so many of the free rules, such that no repair leads back to itself."""
    patches: dict[str, Patch] = {}
    for name in rng.sample(free, len(free)):
        possible = [
            patch
            for patch in patches_of(name, rules[name])
            if all(used in rules for used in patch.repair.rules_used) and _ends({**patches, name: patch})
        ]
        if possible and len(patches) < count:
            kind = rng.choice(sorted({patch.kind for patch in possible}))
            patches[name] = rng.choice([patch for patch in possible if patch.kind == kind])
    return patches


def _ends(patches: Mapping[str, Patch]) -> bool:
    needs = {name: set(patch.repair.rules_used) - {name} for name, patch in patches.items()}
    try:
        TopologicalSorter(needs).prepare()
    except CycleError:
        return False
    return True


def patches_of(name: str, rule: InferenceRule) -> list[Patch]:
    if name == REITERATION:
        return []
    patches = (*_reordered(name, rule), *_reshaped(name, rule), *_restricted(name, rule))
    return [patch for patch in patches if patch.real.canonical() != rule.canonical()]


def _use(name: str, yields: Formula, citations: list[int]) -> str:
    return f"{yields} {name} {' '.join(map(str, citations))}"


def _numbers(rule: InferenceRule) -> list[int]:
    return list(range(1, len(rule.cites) + 1))


def _reordered(name: str, rule: InferenceRule) -> Iterator[Patch]:
    repair = derivation(rule, _use(name, rule.yields, _numbers(rule)[::-1]))
    yield Patch("order", replace(rule, cites=rule.cites[::-1]), repair)


def _equivalents(formula: Formula) -> Iterator[tuple[str, Formula, str, str]]:
    """A kind of change, the formula changed, and the rules that lead to that and back."""
    if formula.op != "false":
        yield "negated twice", negation(negation(formula)), "DNI", "DNE"
    if formula.op in ("&", "|"):
        commute = "AndComm" if formula.op == "&" else "OrComm"
        yield "turned", formula._replace(parts=formula.parts[::-1]), commute, commute
    if formula.op == "->":
        yield (
            "turned",
            formula._replace(parts=tuple(map(negation, formula.parts[::-1]))),
            "ContraI",
            "ContraE",
        )


def _reshaped(name: str, rule: InferenceRule) -> Iterator[Patch]:
    numbers = _numbers(rule)
    next_line = len(numbers) + 1
    for kind, shape, _, back in _equivalents(rule.yields):
        if back != name:
            lines = f"{_use(name, shape, numbers)}; {_use(back, rule.yields, [next_line])}"
            yield Patch(kind, replace(rule, yields=shape), derivation(rule, lines))
    for at, cited in enumerate(rule.cites):
        for kind, shape, there, _ in _equivalents(cited[0]) if len(cited) == 1 else ():
            if there != name:
                citations = [next_line if number == at + 1 else number for number in numbers]
                lines = f"{_use(there, shape, [at + 1])}; {_use(name, rule.yields, citations)}"
                cites = (*rule.cites[:at], (shape,), *rule.cites[at + 1 :])
                yield Patch(kind, replace(rule, cites=cites), derivation(rule, lines))


def _restricted(name: str, rule: InferenceRule) -> Iterator[Patch]:
    def only_if(kind: str, letter: str = "") -> InferenceRule:
        return replace(rule, conditions=rule.conditions | {(kind, letter)})

    def repeating(repeated: list[int]) -> Derivation:
        moved = {old: new for new, old in enumerate(repeated, len(rule.cites) + 1)}
        lines = [_use(REITERATION, rule.cites[old - 1][0], [old]) for old in repeated]
        citations = [moved.get(number, number) for number in _numbers(rule)]
        return derivation(rule, "; ".join([*lines, _use(name, rule.yields, citations)]))

    plain = [number for number, cited in enumerate(rule.cites, 1) if len(cited) == 1]
    # What holds of a fresh constant, and a contradiction, are all but always derived on the line above.
    if plain and not rule.fresh and rule.cites[0][0].op != "false":
        yield Patch("citation", only_if("derived"), repeating(plain))
        if len(rule.cites) in plain:
            yield Patch("citation", only_if("adjacent"), repeating(plain[-1:]))
    if (detour := detours()[name]).lines:
        yield Patch("scope", only_if("closed"), detour)
        for letter in dict.fromkeys(atom.name for atom in atoms(*rule.formulas) if not atom.terms):
            yield Patch("shape", only_if("atomic", letter), detour)
            yield Patch("shape", only_if("compound", letter), detour)
