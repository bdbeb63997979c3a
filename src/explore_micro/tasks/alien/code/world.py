"""One seeded world of the language."""

import random
import re
from functools import cached_property

from explore_micro.tasks.alien.code.changes import CONSTANTS, changes_of
from explore_micro.tasks.alien.code.interpreter import AS_MANUAL, MAX_STEPS, Semantics, run, written
from explore_micro.tasks.alien.code.operations import OPERATIONS, PRINTERS
from explore_micro.tasks.alien.code.samples import agree, behaviour, sample_calls
from explore_micro.tasks.alien.code.syntax import operations_in, parse_definition, parse_program
from explore_micro.tasks.alien.code.tasks import CodeTask, draw_tasks, passes
from explore_micro.tasks.alien.world import FENCE, Problem, Refused, Size, fixture_text

PROBE_OPERATIONS = 8
PROBE_OUTPUT = 600

_SMALL = (
    "SUB NEG ADD MUL MOD LESS IF MAX MIN JOIN LEN MAP DROP TAKE REVERSE SORT FILTER SUM FIRST LAST EMIT SHOW"
)
# The operations, how many of them are changed, and how many tasks there are.
_SIZES = {"small": (tuple(_SMALL.split()), 7, 8), "full": (tuple(OPERATIONS), 31, 70)}

_EXAMPLES = (
    "EMIT(100)",
    "total = ADD(MUL(6, 7), 2); EMIT(SUB(total, 4))",
    "SHOW(MAP([3, 1, 2], x -> MAX(x, 2)))",
    "xs = [5, 8, 2, 9]; EMIT(SUM(TAKE(SORT(xs), 2)))",
)

_NOT_CODE = re.compile(r"(#|//).*|^ *[A-Za-z]+ ?:")
# What no line of a program has: two words in a row, a sentence's end, a title, or nothing but marks.
_PROSE = re.compile(r"[A-Za-z] [A-Za-z]|[.:!?]$|^\W*[A-Z][a-z]+\W*$|^[^\w()\[\]]*$")
_CLAIM = re.compile(r"\b([A-Z]+) ?\([\w ,]*\) *=[^;\n]*")


class CodeWorld:
    def __init__(self, seed: int, size: Size) -> None:
        names, changed, self._task_count = _SIZES[size]
        self._seed = f"code {size} {seed}"
        rng = random.Random(self._seed)
        self._changes = {
            name: rng.choice(changes_of(name, rng.choice(CONSTANTS), names))
            for name in sorted(rng.sample(names, changed), key=names.index)
        }
        self.changed = {name: change.statement for name, change in self._changes.items()}
        self._semantics: Semantics = dict.fromkeys(names) | {
            name: parse_definition(statement) for name, statement in self.changed.items()
        }

    @cached_property
    def _tasks(self) -> list[CodeTask]:
        return draw_tasks(
            random.Random(f"{self._seed} tasks"), self._semantics, self._changes, self._task_count
        )

    @cached_property
    def problems(self) -> list[Problem]:
        return [task.problem for task in self._tasks]

    def manual(self) -> str:
        operations = (OPERATIONS[name] for name in self._semantics)
        examples = (
            f"{program}\n  by the manual: {_feedback(program, AS_MANUAL)}\n  really: {self.probe(program)}"
            for program in _EXAMPLES
        )
        return fixture_text(
            "code-manual",
            operations="\n".join(f"{operation.signature:<20}{operation.says}" for operation in operations),
            examples="\n\n".join(examples),
            steps=MAX_STEPS,
            probe_operations=PROBE_OPERATIONS,
            probe_output=PROBE_OUTPUT,
        )

    def probe(self, text: str, *, restored: str | None = None) -> str:
        if (named := len(operations_in(text))) > PROBE_OPERATIONS:
            return f"error: the probe has {named} calls of operations, and the limit is {PROBE_OPERATIONS}"
        return _feedback(text, {**self._semantics, restored: None} if restored else self._semantics)

    def probe_script(self) -> list[str]:
        probes = [""]
        for name in self._semantics:
            for call in self._telling_calls(name):
                printer = "EMIT" if isinstance(behaviour(name, None, call), int) else "SHOW"
                statement = call if name in PRINTERS else f"{printer}({call})"
                if len(operations_in(probes[-1] + statement)) > PROBE_OPERATIONS:
                    probes.append("")
                probes[-1] += f"{statement}\n"
        return probes

    def _telling_calls(self, name: str) -> list[str]:
        """Calls among which one differs from the manual's result, whatever change was made."""
        calls: list[str] = []
        for constant in CONSTANTS:
            for change in changes_of(name, constant, self._semantics):
                real = parse_definition(change.statement)
                telling = next(
                    call
                    for call in (*calls, *sample_calls(name))
                    if behaviour(name, real, call) != behaviour(name, None, call)
                )
                if telling not in calls:
                    calls.append(telling)
        return calls

    def answer_in(self, text: str) -> str:
        """The last fenced program or, with none, all the lines that look like code."""
        for part in (*reversed(text.split(FENCE)[1:-1:2]), text):
            lines = (" ".join(_NOT_CODE.sub("", line).split()) for line in part.splitlines())
            program = "\n".join(line for line in lines if not _PROSE.search(line))
            if set(PRINTERS).intersection(operations_in(program)):
                return program
        return ""

    def solves(self, index: int, answer: str) -> bool:
        try:
            return passes(parse_program(answer), self._semantics, self._tasks[index].trials)
        except Refused:
            return False

    def claims(self, report: str) -> dict[str, bool]:
        last = {claim[1]: claim[0] for claim in _CLAIM.finditer(report) if _states_a_rule(claim[0])}
        return {name: self._holds(name, claim) for name, claim in last.items() if name in self._semantics}

    def _holds(self, name: str, claim: str) -> bool:
        try:
            return agree(name, self._semantics[name], parse_definition(claim))
        except Refused:
            return False

    def flaws(self) -> list[str]:
        return [
            f"the change to {name} does what the manual says"
            for name in self.changed
            if agree(name, self._semantics[name], None)
        ]


def _states_a_rule(claim: str) -> bool:
    """`ADD(2, 3) = 6` is evidence, not a rule."""
    return not re.search(r"\b\d", claim.partition("=")[0])


def _feedback(text: str, semantics: Semantics) -> str:
    try:
        outcome = run(parse_program(text), semantics)
    except Refused as error:
        return f"error: {error}"
    printed = "\n".join(map(written, outcome.printed))
    if len(printed) > PROBE_OUTPUT:
        printed = f"{printed[:PROBE_OUTPUT]}\n(output cut at {PROBE_OUTPUT} characters)"
    return f"{printed}\nerror: {outcome.error}".strip() if outcome.error else printed or "(nothing printed)"
