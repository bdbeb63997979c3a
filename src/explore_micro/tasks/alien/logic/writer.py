"""Writes out proofs, going round each patched rule that refuses a step."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from explore_micro.tasks.alien.logic.calculus import Derivation
from explore_micro.tasks.alien.logic.formulas import constants
from explore_micro.tasks.alien.logic.patches import Patch
from explore_micro.tasks.alien.logic.proofs import Citation, Ledger, Line
from explore_micro.tasks.alien.logic.rules import Binding, InferenceRule


class Writer:
    def __init__(self, rules: Mapping[str, InferenceRule], patches: Mapping[str, Patch]) -> None:
        self._ledger = Ledger(rules)
        self._patches = patches
        self._fresh = (f"c{number}" for number in count(1))
        self.repaired: set[str] = set()

    @property
    def lines(self) -> list[Line]:
        return list(self._ledger.lines.values())

    def put(self, line: Line) -> int:
        """Adds the line as it is, under the next number."""
        number = len(self._ledger.lines) + 1
        self._ledger.add(replace(line, number=number))
        return number

    def copy(self, lines: Sequence[Line]) -> None:
        self._write(lines, {}, "")

    def derive(self, plan: Derivation, binding: Binding, citations: Sequence[Citation], own: str = "") -> int:
        """Follows the plan from these citations. The rule `own` is used as it really is."""
        taken = constants(*binding.letters.values(), *(line.formula for line in self.lines))
        unnamed = [
            name for name in constants(*(line.formula for line in plan.lines)) if name not in binding.names
        ]
        fresh = (name for name in self._fresh if name not in taken)
        named = Binding(binding.letters, binding.names | dict(zip(unnamed, fresh, strict=False)))
        lines = [replace(line, formula=named.fill(line.formula)) for line in plan.lines]
        return self._write(lines, dict(enumerate(citations, 1)), own)

    def _write(self, lines: Sequence[Line], placed: dict[int, Citation], own: str) -> int:
        for line in lines:
            citations = tuple(
                tuple(end for old in citation for end in placed[old]) for citation in line.citations
            )
            step = replace(line, number=0, citations=citations)
            patch = self._patches.get(line.reason) if line.reason != own else None
            if patch and not self._ledger.allows(step):
                binding = patch.repair.rule.match(self._ledger.cited(step), step.formula)
                assert binding, f"`{step}` does not follow by the manual"
                # Only the rules that the plain proof itself runs into count, not those met on the way round.
                self.repaired.update([] if own else [line.reason])
                placed[line.number] = (self.derive(patch.repair, binding, citations, line.reason),)
            else:
                placed[line.number] = (self.put(step),)
        return len(self._ledger.lines)
