"""One seeded world of natural deduction."""

import random
import re
from functools import cached_property

from explore_micro.tasks.alien.logic.calculus import READ_OTHERWISE, manual_rules
from explore_micro.tasks.alien.logic.formulas import Formula, atoms, constants
from explore_micro.tasks.alien.logic.models import is_sound
from explore_micro.tasks.alien.logic.patches import draw_patches, reread
from explore_micro.tasks.alien.logic.proofs import (
    ASSUME,
    MAX_LINES,
    Ledger,
    Line,
    numbered_lines,
    parse_line,
    parse_proof,
    proves,
    written,
)
from explore_micro.tasks.alien.logic.rules import Binding, InferenceRule, parse_rule
from explore_micro.tasks.alien.logic.theorems import UNPROVABLE, Calculus, Theorem, draw_theorems
from explore_micro.tasks.alien.world import Problem, Refused, Size, fixture_text

PROBE_INFERENCES = 10

_SMALL_LACKS = ("HS", "DS", "ContraI", "ContraE", "DeMorgan1", "DeMorgan2", "FalseE", "NotEx", "ExNot")
# How many of the four further connectives a world has, and reads otherwise; its changed rules; its theorems.
_SIZES = {"small": (1, 1, 7, 9), "full": (4, 2, 24, 70)}

_EXAMPLES = (
    "1. P & Q premise; 2. Q AndE2 1; 3. P AndE1 1; 4. Q & P AndI 2 3",
    "1. P -> Q premise; 2. P assume; 3. Q ImpE 1 2; 4. Q | R OrI1 3; 5. P -> Q | R ImpI 2-4",
    "1. ~P premise; 2. P assume; 3. false NotE 2 1; 4. ~P NotI 2-3",
    "1. forall x F(x) premise; 2. F(a) AllE 1; 3. exists x F(x) ExI 2",
    "1. P -> Q premise; 2. Q premise; 3. P ImpE 1 2",
)

_DECLINED = re.compile(r"(?i:^\W*(?:answer\W+)?unprovable\b)|(?<!not )\bUNPROVABLE\b")
_DOUBTED = re.compile(
    r"(?<!not )\bunprovable|not provable|can(?:not|'t) be prove[dn]|\bdecline", re.IGNORECASE
)
_CLAIM = re.compile(r"\b([A-Za-z]+[12]?) *: *([^:\n]*(?:\|-|⊢).*)")


class LogicWorld:
    def __init__(self, seed: int, size: Size) -> None:
        connectives, misread, changed, self._theorem_count = _SIZES[size]
        self._seed = f"logic {size} {seed}"
        rng = random.Random(self._seed)
        present = rng.sample(READ_OTHERWISE, connectives)
        manual = {
            name: rule
            for name, rule in manual_rules().items()
            if not any(rule.uses(op) for op in READ_OTHERWISE if op not in present)
            and (size == "full" or name not in _SMALL_LACKS)
        }
        readings = {op: rng.randrange(2) for op in present[:misread]}
        rules = {name: reread(rule, readings) for name, rule in manual.items()}
        free = [name for name in manual if rules[name] == manual[name]]
        patches = draw_patches(rng, manual, free, changed - (len(manual) - len(free)))
        self.calculus = Calculus(manual, readings, rules, patches)
        self._rules = self.calculus.real
        self.changed = {name: f"{name}: {rule}" for name, rule in self._rules.items() if rule != manual[name]}

    @cached_property
    def theorems(self) -> list[Theorem]:
        return draw_theorems(random.Random(f"{self._seed} theorems"), self.calculus, self._theorem_count)

    @cached_property
    def problems(self) -> list[Problem]:
        return [theorem.problem for theorem in self.theorems]

    def manual(self) -> str:
        return fixture_text(
            "logic-manual",
            rules="\n".join(f"{name}: {rule}" for name, rule in self.calculus.manual.items()),
            examples="\n\n".join(self.probe(example) for example in _EXAMPLES),
            lines=MAX_LINES,
            inferences=PROBE_INFERENCES,
        )

    def probe(self, text: str, *, restored: str | None = None) -> str:
        ledger = Ledger(
            {**self._rules, restored: self.calculus.manual[restored]} if restored else self._rules
        )
        try:
            lines = parse_proof(text)
            if not lines:
                raise Refused("no numbered lines; a line is `NUMBER. FORMULA by RULE CITATIONS`")
            if (used := sum(line.inferred for line in lines)) > PROBE_INFERENCES:
                raise Refused(f"the probe uses rules on {used} lines, and the limit is {PROBE_INFERENCES}")
            verdicts = [("accepted" if ledger.add(line) else "REFUSED") * line.inferred for line in lines]
        except Refused as error:
            return f"error: {error}"
        return "\n".join(f"{verdict:<10}{line}" for verdict, line in zip(verdicts, lines, strict=True))

    def probe_script(self) -> list[str]:
        probes: list[list[Line]] = [[]]
        for name, rule in self.calculus.manual.items():
            for compound in (False, True):
                # A trial takes at most two inferences.
                if sum(line.inferred for line in probes[-1]) + 2 > PROBE_INFERENCES:
                    probes.append([])
                probes[-1] += _trial(name, rule, compound, len(probes[-1]) + 1)
        return [written(lines) for lines in probes]

    def answer_in(self, text: str) -> str:
        """The last thing offered stands, so a proof cannot be hedged with a refusal."""
        answer: list[str] = []
        for said in text.splitlines():
            for line in filter(_is_step, numbered_lines(said)):
                restarts = (
                    answer == [UNPROVABLE]
                    or not answer
                    or parse_line(line).number == parse_line(answer[0]).number
                )
                answer = [line] if restarts else [*answer[:MAX_LINES], line]
            if _DECLINED.search(said):
                answer = [UNPROVABLE]
        return "\n".join(answer) or (UNPROVABLE if _DOUBTED.search(text) else "")

    def solves(self, index: int, answer: str) -> bool:
        theorem = self.theorems[index]
        if theorem.countermodel:
            return answer == UNPROVABLE
        try:
            return proves(parse_proof(answer), theorem.sequent, self._rules)
        except Refused:
            return False

    def claims(self, report: str) -> dict[str, bool]:
        names = {name.lower(): name for name in self._rules}
        last = {
            names[claim[1].lower()]: claim[2]
            for claim in _CLAIM.finditer(report)
            if claim[1].lower() in names
        }
        return {name: _states(claim, self._rules[name]) for name, claim in last.items()}

    def flaws(self) -> list[str]:
        """Checks both halves of the argument for "unprovable": sound rules, and true countermodels."""
        readings = self.calculus.readings
        unsound = [f"{name} is unsound" for name, rule in self._rules.items() if not is_sound(rule, readings)]
        return unsound + [
            f"the countermodel of theorem {number} does not refute it"
            for number, theorem in enumerate(self.theorems, 1)
            if theorem.countermodel and not theorem.countermodel.refutes(theorem.sequent, readings)
        ]


def _is_step(line: str) -> bool:
    try:
        parse_line(line)
    except Refused:
        return False
    return True


def _states(claim: str, rule: InferenceRule) -> bool:
    try:
        return parse_rule(claim).canonical() == rule.canonical()
    except Refused:
        return False


def _trial(name: str, rule: InferenceRule, compound: bool, start: int) -> list[Line]:
    """One use of the manual's rule: on bare assumptions, and not straight after them."""
    letters = {atom.name: atom._replace(terms=(0,) * len(atom.terms)) for atom in atoms(*rule.formulas)}
    if compound:
        letters = {letter: Formula("&", (atom, atom)) for letter, atom in letters.items()}
    instance = rule.mapped(Binding(letters).fill)
    lines: list[Line] = []

    def put(formula: Formula, reason: str = ASSUME, *citations: tuple[int, ...]) -> int:
        lines.append(Line(start + len(lines), formula, reason, citations))
        return lines[-1].number

    citations: list[tuple[int, ...]]
    if rule.fresh and constants(*rule.cites[0]):
        citations = [(put(instance.cites[0][0], "AllE", (put(instance.yields),)),)]
    else:
        citations = [tuple(put(formula) for formula in cited) for cited in instance.cites]
    put(Formula("atom", name="Z"))
    put(instance.yields, name, *citations)
    return lines
