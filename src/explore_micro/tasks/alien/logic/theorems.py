"""Held-out theorems. Each provable one comes with its proof, and each other with a countermodel."""

import random
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

from explore_micro.tasks.alien.logic.calculus import REITERATION, Derivation, lemmas, one_step
from explore_micro.tasks.alien.logic.formulas import FALSE, Formula, atoms, constants, negation, opposite
from explore_micro.tasks.alien.logic.models import Interpretation, Readings, countermodel
from explore_micro.tasks.alien.logic.patches import Patch
from explore_micro.tasks.alien.logic.proofs import ASSUME, PREMISE, Line, Sequent, written
from explore_micro.tasks.alien.logic.rules import Binding, InferenceRule, bind
from explore_micro.tasks.alien.logic.writer import Writer
from explore_micro.tasks.alien.world import Problem

UNPROVABLE = "UNPROVABLE"
MAX_REFERENCE_LINES = 40
MAX_PREMISES = 4
TRIES_PER_RULE = 100

_PROPOSITIONS = "PQRSTUVW"
_PREDICATES = "FGHKL"
_RELATION = "L"


@dataclass(frozen=True, slots=True)
class Calculus:
    manual: Mapping[str, InferenceRule]
    readings: Readings
    reread: Mapping[str, InferenceRule]
    """The manual's rules, but for those of the connectives that are read otherwise."""
    patches: Mapping[str, Patch]

    @property
    def real(self) -> dict[str, InferenceRule]:
        return {**self.reread, **{name: patch.real for name, patch in self.patches.items()}}

    @property
    def misread(self) -> list[str]:
        return [name for name, rule in self.manual.items() if self.reread[name] != rule]


@dataclass(frozen=True, slots=True)
class Theorem:
    sequent: Sequent
    problem: Problem
    countermodel: Interpretation | None = None


@dataclass(frozen=True, slots=True)
class _Argument:
    sequent: Sequent
    proof: list[Line]


def draw_theorems(rng: random.Random, calculus: Calculus, count: int) -> list[Theorem]:
    """A third are unprovable. Half of those look provable by the manual, and half fail by it as well."""
    setter = _Setter(rng, calculus)
    unprovable = round(count / 3)
    traps = (unprovable + 1) // 2
    setter.add(count - unprovable, [*calculus.patches, *calculus.misread], setter.provable)
    setter.add(traps, calculus.misread, setter.trap)
    setter.add(unprovable - traps, list(calculus.patches), setter.fallacy)
    return rng.sample(list(setter.theorems.values()), count)


class _Setter:
    def __init__(self, rng: random.Random, calculus: Calculus) -> None:
        self._rng = rng
        self._calculus = calculus
        self._by_manual = _Arguments(rng, calculus.manual)
        self._by_world = _Arguments(rng, calculus.reread)
        self.theorems: dict[Sequent, Theorem] = {}

    def add(self, count: int, rules: Sequence[str], draw: Callable[[str], Theorem | None]) -> None:
        """Goes round the rules, with a theorem about each. A rule that gives none is passed over after."""
        wanted = len(self.theorems) + count
        waiting: deque[str] = deque()
        while len(self.theorems) < wanted:
            waiting = waiting or deque(self._rng.sample(rules, len(rules)))
            rule = waiting.popleft()
            drawn = (draw(rule) for _ in range(TRIES_PER_RULE))
            if theorem := next((found for found in drawn if found and self._is_fair(found.sequent)), None):
                self.theorems[theorem.sequent] = theorem
                waiting.append(rule)

    def _is_fair(self, sequent: Sequent) -> bool:
        """It is new, its premises can all be true, and it does not merely repeat one of them."""
        return (
            sequent not in self.theorems
            and sequent.conclusion not in sequent.premises
            and len(sequent.premises) <= MAX_PREMISES
            and countermodel(Sequent(sequent.premises, FALSE), self._calculus.readings) is not None
        )

    def provable(self, rule: str) -> Theorem | None:
        argument = self._by_world.about(rule)
        writer = Writer(self._calculus.real, self._calculus.patches)
        writer.copy(argument.proof)
        misread = self._misread_in(argument)
        needs = misread | writer.repaired
        if rule not in needs or len(writer.lines) > MAX_REFERENCE_LINES:
            return None
        # Trusting the manual, one gives the plain proof, or declines what the manual's own reading refutes.
        if misread and not countermodel(argument.sequent, {}):
            return None
        trusting = UNPROVABLE if misread else written(argument.proof)
        return Theorem(
            argument.sequent, Problem(_asked(argument.sequent), needs, written(writer.lines), trusting)
        )

    def trap(self, rule: str) -> Theorem | None:
        argument = self._by_manual.about(rule)
        return self._refuted(argument.sequent, self._misread_in(argument), written(argument.proof))

    def fallacy(self, rule: str) -> Theorem | None:
        sequent = self._by_manual.about(rule).sequent
        formulas = [*sequent.premises, sequent.conclusion]
        at = self._rng.randrange(len(formulas))
        formulas[at] = self._spoilt(formulas[at])
        spoilt = Sequent(tuple(formulas[:-1]), formulas[-1])
        return self._refuted(spoilt, frozenset(), UNPROVABLE) if countermodel(spoilt, {}) else None

    def _spoilt(self, formula: Formula) -> Formula:
        """A near miss: an implication turned round, a weaker or stronger word, or a part negated."""
        duals = {"&": "|", "|": "&", "forall": "exists", "exists": "forall"}
        if formula.op == "->":
            return formula._replace(parts=formula.parts[::-1])
        return formula._replace(op=duals[formula.op]) if formula.op in duals else opposite(formula)

    def _refuted(self, sequent: Sequent, needs: frozenset[str], trusting: str) -> Theorem | None:
        model = countermodel(sequent, self._calculus.readings)
        return (
            Theorem(sequent, Problem(_asked(sequent), needs, UNPROVABLE, trusting), model) if model else None
        )

    def _misread_in(self, argument: _Argument) -> frozenset[str]:
        return frozenset(self._calculus.misread).intersection(line.reason for line in argument.proof)


def _asked(sequent: Sequent) -> str:
    return "\n".join(
        [*(f"Premise: {premise}" for premise in sequent.premises), f"Prove: {sequent.conclusion}"]
    )


class _Arguments:
    """Builds a proof from its end: a step is chosen, and some of what it cites are derived in turn."""

    def __init__(self, rng: random.Random, rules: Mapping[str, InferenceRule]) -> None:
        self._rng = rng
        self._rules = rules
        alone = [
            one_step(name, rule)
            for name, rule in rules.items()
            if name != REITERATION
            and not rule.fresh
            and all(len(cited) == 1 for cited in rule.cites)
            and FALSE not in rule.formulas
        ]
        self._steps = alone + [lemma for lemma in lemmas() if all(used in rules for used in lemma.rules_used)]
        self._letters: Iterator[str] = iter(())
        self._predicates: Iterator[str] = iter(())

    def about(self, rule: str) -> _Argument:
        rng = self._rng
        self._letters = cycle(rng.sample(_PROPOSITIONS, len(_PROPOSITIONS)))
        self._predicates = cycle(rng.sample(_PREDICATES, len(_PREDICATES)))
        step = rng.choice([step for step in self._steps if rule in step.rules_used])
        tree = self._grown(step, Binding(), rng.choice([0, 1, 1, 1, 2, 2, 2]))
        writer = Writer(self._rules, {})
        spare = [self._proposition()] if rng.random() < 0.15 else []
        given = list(dict.fromkeys([*tree.leaves(), *spare]))
        rng.shuffle(given)
        assumed = given.pop() if len(given) > 1 and rng.random() < 0.25 else None
        numbers = {formula: writer.put(Line(0, formula, PREMISE)) for formula in given}
        if assumed:
            numbers[assumed] = writer.put(Line(0, assumed, ASSUME))
        end = tree.write(writer, numbers)
        if assumed:
            implication = Formula("->", (assumed, writer.lines[-1].formula))
            writer.put(Line(0, implication, "ImpI", ((numbers[assumed], end),)))
        return _Argument(Sequent(tuple(given), writer.lines[-1].formula), writer.lines)

    def _grown(self, step: Derivation, binding: Binding, more: int) -> "_Tree":
        letters = dict(binding.letters)
        for atom in atoms(*step.rule.formulas):
            if atom.name not in letters:
                letters[atom.name] = self._predicate() if atom.terms else self._proposition()
        names = {name: self._rng.choice("ab") for name in constants(*step.rule.formulas)}
        whole = Binding(letters, names)
        below: list[_Tree | Formula] = [whole.fill(cited[0]) for cited in step.rule.cites]
        at = self._rng.randrange(len(below))
        goal = whole.fill(step.rule.cites[at][0])
        if more and (ways := list(self._ways_to(goal))):
            below[at] = self._grown(*self._rng.choice(ways), more - 1)
        return _Tree(step, whole, below)

    def _ways_to(self, goal: Formula) -> Iterator[tuple[Derivation, Binding]]:
        for step in self._steps:
            if not constants(step.rule.yields) and (binding := bind([step.rule.yields], [goal])):
                yield step, binding

    def _proposition(self) -> Formula:
        first = Formula("atom", name=next(self._letters))
        if self._rng.random() < 0.8:
            return first
        op = self._rng.choice(["~", "&", "|"])
        return (
            negation(first) if op == "~" else Formula(op, (first, Formula("atom", name=next(self._letters))))
        )

    def _predicate(self) -> Formula:
        name = next(self._predicates)
        return Formula("atom", name=name, terms=(0, "b") if name == _RELATION else (0,))


@dataclass(frozen=True, slots=True)
class _Tree:
    step: Derivation
    binding: Binding
    below: Sequence["_Tree | Formula"]

    def leaves(self) -> Iterator[Formula]:
        for branch in self.below:
            yield from branch.leaves() if isinstance(branch, _Tree) else [branch]

    def write(self, writer: Writer, premises: Mapping[Formula, int]) -> int:
        cited = [b.write(writer, premises) if isinstance(b, _Tree) else premises[b] for b in self.below]
        return writer.derive(self.step, self.binding, [(number,) for number in cited])
