"""Rules of inference: how they are written, compared and matched."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from explore_micro.tasks.alien.logic.formulas import (
    Formula,
    atoms,
    constants,
    filled,
    opened,
    parse_formula,
    subformulas,
)
from explore_micro.tasks.alien.world import Refused

Cited = tuple[Formula, ...]
"""One formula for a line; the assumption and the result for a subproof."""

FRESH = "fresh"
# Each condition, as it is written and as it is recognised in a report. {} stands for a letter.
CONDITIONS = {
    "atomic": ("{} is atomic", r"\b([A-Z]\w*) is (?:an )?atom"),
    "compound": ("{} is compound", r"\b([A-Z]\w*) is (?:compound|not atomic)"),
    "adjacent": ("adjacent", r"\badjacent"),
    "derived": ("derived", r"\bderived"),
    "closed": ("closed", r"\bclosed"),
    FRESH: ("c is fresh", r"\bfresh"),
}
_REMARK = re.compile(r" [-\N{EN DASH}\N{EM DASH}]+ |#|//|\((?!if |only |forall|exists|false)[a-z]{2}")
_UNNAMED = "?"
"""A constant that no proof can write, for a quantifier that binds nothing."""


@dataclass(frozen=True, slots=True)
class Binding:
    letters: dict[str, Formula] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)

    def fill(self, schema: Formula) -> Formula:
        return filled(schema, self.letters, self.names)


@dataclass(frozen=True, slots=True)
class InferenceRule:
    cites: tuple[Cited, ...]
    yields: Formula
    conditions: frozenset[tuple[str, str]] = frozenset()
    """Each with its letter, if it has one."""

    def __str__(self) -> str:
        cites = "; ".join(f"[{c[0]} ... {c[1]}]" if len(c) == 2 else str(c[0]) for c in self.cites)
        conditions = " and ".join(
            CONDITIONS[kind][0].format(letter) for kind, letter in sorted(self.conditions)
        )
        return f"{cites} |- {self.yields}{' if ' * bool(conditions)}{conditions}".strip()

    @property
    def formulas(self) -> list[Formula]:
        return [*(formula for cited in self.cites for formula in cited), self.yields]

    @property
    def fresh(self) -> bool:
        return (FRESH, "") in self.conditions

    def uses(self, op: str) -> bool:
        return any(part.op == op for formula in self.formulas for part in subformulas(formula))

    def mapped(self, change: Callable[[Formula], Formula]) -> "InferenceRule":
        cites = tuple(tuple(map(change, cited)) for cited in self.cites)
        return replace(self, cites=cites, yields=change(self.yields))

    def canonical(self) -> "InferenceRule":
        """The same for two ways to write one rule. No world changes freshness, so a report may omit it."""
        order = {atom.name: atom for atom in atoms(*self.formulas)}
        renamed = {name: f"L{number}" for number, name in enumerate(order)}
        letters = {
            name: Formula("atom", name=renamed[name], terms=(0,) * bool(atom.terms))
            for name, atom in order.items()
        }
        names = {name: f"c{number}" for number, name in enumerate(constants(*self.formulas))}
        conditions = {
            (kind, renamed.get(letter, letter)) for kind, letter in self.conditions if kind != FRESH
        }
        return replace(self.mapped(Binding(letters, names).fill), conditions=frozenset(conditions))

    def match(self, cites: Sequence[Cited], yields: Formula) -> Binding | None:
        if list(map(len, cites)) != list(map(len, self.cites)):
            return None
        return bind(self.formulas, [*(formula for cited in cites for formula in cited), yields])


def bind(schemas: Sequence[Formula], targets: Sequence[Formula]) -> Binding | None:
    """What the letters, and the one constant, must stand for to turn the schemas into the targets."""
    letters: dict[str, Formula] = {}
    instances: list[tuple[Formula, Formula]] = []

    def fits(schema: Formula, target: Formula) -> bool:
        if schema.op != "atom":
            return schema.op == target.op and all(map(fits, schema.parts, target.parts))
        if schema.terms and isinstance(schema.terms[0], str):
            instances.append((schema, target))
            return True
        return letters.setdefault(schema.name, target) == target

    if not all(map(fits, schemas, targets)):
        return None
    if not instances:
        return Binding(letters)
    for constant in (_UNNAMED, *constants(instances[0][1])):
        if all(opened(letters[schema.name], constant) == target for schema, target in instances):
            return Binding(letters, {str(instances[0][0].terms[0]): constant})
    return None


def parse_rule(text: str) -> InferenceRule:
    """`A | B; [A ... C]; [B ... C] |- C if CONDITION`. A remark may follow, after a dash or in brackets."""
    left, *right = re.split(r"\|-|⊢", text, maxsplit=1)
    if not right:
        raise Refused("a rule needs `|-`")
    stated = _REMARK.split(right[0])[0]
    yields, *said = re.split(r"[,;(\[]? ?\b(?:only )?(?:if|when|provided)\b", stated.rstrip(" ."), maxsplit=1)
    conditions = frozenset(
        (kind, "".join(found.groups()))
        for kind, (_, pattern) in CONDITIONS.items()
        for found in re.finditer(pattern, "".join(said))
    )
    if said and not conditions:
        raise Refused("the condition is none of those that the manual lists")
    cites = tuple(
        tuple(map(parse_formula, re.split(r"\.\.+|…", cited.strip(" []"), maxsplit=1)))
        for cited in re.split("[;,]", left)
        if cited.strip()
    )
    return InferenceRule(cites, parse_formula(yields), conditions)
