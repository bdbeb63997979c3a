"""Held-out programming tasks: short chains of steps, each with its words and its code by the manual."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

from explore_micro.tasks.alien.code.changes import Deviation, repaired
from explore_micro.tasks.alien.code.interpreter import AS_MANUAL, Data, Semantics, run, written
from explore_micro.tasks.alien.code.syntax import Statement, operations_in, parse_program
from explore_micro.tasks.alien.world import Problem

PRIVATE_INPUTS = 5
TRIES_PER_RULE = 40

# `v` is the number at hand and `vs` the list at hand. {k} is drawn from 2 to 9, and {n} from 2 to 3.
_STEPS = (
    ("vs = FILTER(vs, x -> LESS(x, {k}))", "Keep the items less than {k}."),
    ("vs = FILTER(vs, x -> LESS(b, x))", "Keep the items greater than b."),
    ("vs = FILTER(vs, x -> GREATER(x, {k}))", "Keep the items greater than {k}."),
    ("vs = FILTER(vs, x -> EVEN(x))", "Keep the even items."),
    ("vs = FILTER(vs, x -> NOT(EQUAL(x, FIRST(vs))))", "Remove every item that equals the first."),
    ("vs = MAP(vs, x -> EQUAL(x, NEG(b)))", "Replace each item by 1 if it equals minus b, else by 0."),
    ("vs = MAP(vs, x -> NOT(MOD(x, {n})))", "Replace each multiple of {n} by 1 and any other item by 0."),
    ("vs = FILTER(vs, x -> AND(LESS(0, x), LESS(x, 1{k})))", "Keep the positive items less than 1{k}."),
    (
        "vs = FILTER(vs, x -> OR(EVEN(x), LESS(x, {k})))",
        "Keep the items that are even, less than {k}, or both.",
    ),
    ("vs = MAP(vs, x -> IF(LESS(x, {k}), a, x))", "Replace each item less than {k} by a."),
    ("vs = MAP(vs, x -> ADD(x, b))", "Add b to each item."),
    ("vs = MAP(vs, x -> SUB(a, x))", "Replace each item x by a minus x."),
    ("vs = MAP(vs, x -> MUL(x, {k}))", "Multiply each item by {k}."),
    ("vs = MAP(vs, x -> DIV(x, {n}))", "Divide each item by {n}, rounding down."),
    ("vs = MAP(vs, x -> MOD(x, b))", "Replace each item by its remainder modulo b (0 to b minus 1)."),
    ("vs = MAP(vs, x -> NEG(x))", "Change the sign of each item."),
    ("vs = MAP(vs, x -> ABS(x))", "Replace each item by its absolute value."),
    ("vs = MAP(vs, x -> SIGN(x))", "Replace each item by its sign: -1, 0 or 1."),
    ("vs = MAP(vs, x -> SQUARE(x))", "Square each item."),
    ("vs = MAP(vs, x -> HALF(x))", "Halve each item, rounding down."),
    ("vs = MAP(vs, x -> INC(x))", "Add 1 to each item."),
    ("vs = MAP(vs, x -> MAX(x, {k}))", "Raise each item below {k} to {k}."),
    ("vs = MAP(vs, x -> MIN(x, b))", "Lower each item above b to b."),
    ("vs = REVERSE(vs)", "Reverse the list."),
    ("vs = SORT(vs)", "Sort the list from least to greatest."),
    ("vs = UNIQUE(vs)", "Of equal items, keep only the first."),
    ("vs = TAKE(vs, {n})", "Keep only the first {n} items (all, if there are fewer)."),
    ("vs = DROP(vs, {n})", "Remove the first {n} items."),
    ("vs = ROTATE(vs, {n})", "Move the first item to the end, {n} times over."),
    ("vs = JOIN(vs, ys)", "Put the items of ys after those of the list."),
    ("vs = APPEND(vs, a)", "Add a as a new last item."),
    ("v = SUM(vs)", "Take the sum of the items."),
    ("v = PRODUCT(TAKE(vs, 3))", "Take the product of the first three items (all, if there are fewer)."),
    ("v = LEN(vs)", "Take the number of items."),
    ("v = FIRST(vs)", "Take the first item."),
    ("v = LAST(vs)", "Take the last item."),
    ("v = AT(vs, 2)", "Take the third item (0 if there is none)."),
    ("v = LARGEST(vs)", "Take the greatest item."),
    ("v = SMALLEST(vs)", "Take the least item."),
    ("v = SUB(LARGEST(vs), SMALLEST(vs))", "Take the greatest item minus the least."),
    (
        "v = MUL(COUNT(vs, LAST(vs)), b)",
        "Count the items that equal the last, itself included, and multiply by b.",
    ),
    ("v = FIND(vs, LARGEST(vs))", "Take the position, from 0, at which the greatest item first stands."),
    (
        "v = FOLD(vs, a, (s, x) -> SUB(DOUBLE(s), x))",
        "From s = a, let each item x in turn make s twice s minus x; take s.",
    ),
    ("v = ADD(v, b)", "Add b."),
    ("v = SUB(v, b)", "Subtract b."),
    ("v = SUB({k}0, v)", "Subtract the number from {k}0."),
    ("v = MUL(v, b)", "Multiply by b."),
    ("v = DIV(v, {k})", "Divide by {k}, rounding down."),
    ("v = MOD(v, 1{k})", "Take the remainder modulo 1{k} (never negative)."),
    ("v = POW(v, {n})", "Raise the number to the power {n}."),
    ("v = NEG(v)", "Change the sign."),
    ("v = INC(v)", "Add 1."),
    ("v = DEC(v)", "Subtract 1."),
    ("v = DOUBLE(v)", "Double the number."),
    ("v = HALF(v)", "Halve the number, rounding down."),
    ("v = SQUARE(v)", "Square the number."),
    ("v = ABS(v)", "Take the absolute value."),
    ("v = MAX(v, b)", "Take the greater of the number and b."),
    ("v = MIN(v, b)", "Take the lesser of the number and b."),
    ("v = GCD(v, 60)", "Take the greatest common divisor of the number and 60."),
    ("v = IF(LESS(v, b), {k}0, v)", "If the number is less than b, take {k}0 in its place."),
    ("v = REPEAT(b, v, x -> ADD(x, {k}))", "Add {k}, b times over."),
    ("vs = DIGITS(MUL(v, 1{k}))", "Multiply by 1{k}, and take the list of the digits, without a sign."),
    ("vs = RANGE(v, ADD(v, b))", "Take the list of b consecutive numbers that rises from the number."),
    ("vs = MAP(ys, y -> SUB(y, v))", "Take the list ys with the number subtracted from each item."),
    ("vs = xs", "Start with the list xs."),
    ("vs = ys", "Start with the list ys."),
    ("vs = ZIP(xs, ys, (x, y) -> SUB(x, y))", "Start with the list of xs minus ys, position by position."),
    ("v = a", "Start with the number a."),
    ("EMIT(v)", "Print the number."),
    ("SHOW(vs)", "Print the list."),
)


@dataclass(frozen=True, slots=True)
class InputOutput:
    inputs: Mapping[str, Data]
    expected: Data


@dataclass(frozen=True, slots=True)
class CodeTask:
    problem: Problem
    trials: tuple[InputOutput, ...]


@dataclass(frozen=True, slots=True)
class _Step:
    code: str
    words: str
    takes: str
    """`v`, `vs`, or nothing at the start."""
    gives: str
    """`v`, `vs`, or nothing at the end."""

    @classmethod
    def read(cls, code: str, words: str) -> "_Step":
        gives, _, value = code.rpartition(" = ")
        mentioned = set(value.replace("(", " ").replace(")", " ").replace(",", " ").split())
        return cls(code, words, "".join(mentioned & {"v", "vs"}), gives)


def passes(program: Sequence[Statement], semantics: Semantics, trials: Sequence[InputOutput]) -> bool:
    outcomes = ((run(program, semantics, trial.inputs), trial) for trial in trials)
    return all(not outcome.error and outcome.printed == (trial.expected,) for outcome, trial in outcomes)


def draw_tasks(
    rng: random.Random, semantics: Semantics, changes: Mapping[str, Deviation], count: int
) -> list[CodeTask]:
    """Goes round the changed rules, with a task that each one alone is enough to break."""
    steps = [_Step.read(*step) for step in _STEPS if set(operations_in(step[0])) <= semantics.keys()]
    tasks: dict[str, CodeTask] = {}
    for rule in cycle(changes):
        for chain, _ in zip(_chains(rng, steps, rule), range(TRIES_PER_RULE), strict=False):
            task = _task(rng, chain, semantics, changes)
            if task and rule in task.problem.needs and task.problem.trusting not in tasks:
                tasks[task.problem.trusting] = task
                break
        if len(tasks) == count:
            break
    return rng.sample(list(tasks.values()), count)


def _chains(rng: random.Random, steps: Sequence[_Step], rule: str) -> Iterator[list[_Step]]:
    """Without end: a start, two to four steps and a print, with the rule among them."""
    while True:
        chain = [rng.choice([step for step in steps if rule in operations_in(step.code)])]
        middle = [step for step in steps if step.takes and step.gives and step not in chain]
        for _ in range(rng.randint(1, 3) if chain[0].takes and chain[0].gives else rng.randint(2, 3)):
            before = [step for step in middle if step.gives == chain[0].takes and step not in chain]
            after = [step for step in middle if step.takes == chain[-1].gives and step not in chain]
            if before and (not after or rng.random() < 0.5):
                chain.insert(0, rng.choice(before))
            else:
                chain.append(rng.choice(after))
        if chain[0].takes:
            chain.insert(0, rng.choice([s for s in steps if not s.takes and s.gives == chain[0].takes]))
        if chain[-1].gives:
            chain.append(next(s for s in steps if not s.gives and s.takes == chain[-1].gives))
        yield chain


def _task(
    rng: random.Random, chain: Sequence[_Step], semantics: Semantics, changes: Mapping[str, Deviation]
) -> CodeTask | None:
    drawn = [(step, {"k": rng.randint(2, 9), "n": rng.randint(2, 3)}) for step in chain]
    code = "\n".join(step.code.format(**constants) for step, constants in drawn)
    program = parse_program(code)
    trials = [trial for _ in range(PRIVATE_INPUTS + 1) if (trial := _trial(rng, program))]
    if len(trials) <= PRIVATE_INPUTS:
        return None
    example, *private = trials
    # A constant, or the input as it came, must not pass for a solution.
    if len({trial.expected for trial in private}) < 3 or example.expected in example.inputs.values():
        return None
    if passes(program, semantics, private):
        return None
    needs = frozenset(
        name
        for name in changes.keys() & operations_in(code)
        if not passes(program, {**AS_MANUAL, name: semantics[name]}, private)
    )
    words = " ".join(step.words.format(**constants) for step, constants in drawn)
    given = ", ".join(f"{name} = {written(value)}" for name, value in example.inputs.items())
    text = f"{words}\nFor {given} it prints {written(example.expected)}"
    return CodeTask(Problem(text, needs, repaired(code, changes), code), tuple(private))


def _trial(rng: random.Random, program: Sequence[Statement]) -> InputOutput | None:
    """None where a list runs empty on the way, since the words of a step do not cover that."""
    b = rng.randint(2, 9)
    pool = [*rng.sample(range(-9, 21), 4), rng.choice([b, -b])]
    xs = rng.sample([*pool, *rng.choices(pool, k=2)], rng.randint(6, 7))
    inputs: dict[str, Data] = {
        "a": rng.randint(-9, 20),
        "b": b,
        "xs": tuple(xs),
        "ys": tuple(rng.choices(range(-9, 21), k=len(xs))),
    }
    names = dict(inputs)
    for statement in program[:-1]:
        value = run([statement], AS_MANUAL, names).last
        if not isinstance(value, int | tuple) or value == ():
            return None
        names[statement.target or ""] = value
    return InputOutput(inputs, run(program[-1:], AS_MANUAL, names).printed[0])
