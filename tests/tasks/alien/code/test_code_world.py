import re

import pytest

from explore_micro.tasks.alien.code.changes import CONSTANTS, changes_of, repaired
from explore_micro.tasks.alien.code.interpreter import AS_MANUAL, run
from explore_micro.tasks.alien.code.operations import FUNCTION_PARAMETERS, LIST_PARAMETERS, OPERATIONS
from explore_micro.tasks.alien.code.samples import agree, sample_calls
from explore_micro.tasks.alien.code.syntax import operations_in, parse_definition, parse_program
from explore_micro.tasks.alien.code.world import CodeWorld


def corners(name):
    for number, items in ((0, "[]"), (-2, "[4]"), (9, "[2, 2]")):
        arguments = (
            items
            if kind in LIST_PARAMETERS
            else "(x, y) -> y"
            if kind == "g"
            else "x -> x"
            if kind in FUNCTION_PARAMETERS
            else number
            for kind in OPERATIONS[name].parameters
        )
        yield f"{name}({', '.join(map(str, arguments))})"


@pytest.mark.parametrize("name", OPERATIONS)
def test_every_change_differs_from_the_rest_and_can_be_undone(name):
    changes = changes_of(name, CONSTANTS[0], OPERATIONS)
    meanings = [None, *(parse_definition(change.statement) for change in changes)]
    assert not any(agree(name, one, other) for at, one in enumerate(meanings) for other in meanings[:at])
    for change, real in zip(changes, meanings[1:], strict=True):
        assert set(operations_in(change.repair)) <= set(list(OPERATIONS)[: list(OPERATIONS).index(name) + 1])
        for call in (*sample_calls(name)[:8], *corners(name)):
            mended = run(parse_program(repaired(call, {name: change})), {**AS_MANUAL, name: real})
            assert mended == run(parse_program(call), AS_MANUAL), (change, call)


def test_a_full_world_needs_each_of_its_changed_rules_and_keeps_decoys():
    world = CodeWorld(5, "full")
    assert (len(world.changed), len({problem.text for problem in world.problems})) == (31, 70)
    assert set().union(*(problem.needs for problem in world.problems)) == set(world.changed)
    assert len(OPERATIONS) - len(world.changed) == 21


def test_a_task_is_not_passed_by_its_example_or_by_printing_more():
    world = CodeWorld(5, "small")
    for index, problem in enumerate(world.problems):
        shown = problem.text.rpartition("it prints ")[2]
        assert world.solves(index, problem.reference)
        assert not world.solves(index, re.sub(r"\(vs?\)$", f"({shown})", problem.reference))
        assert not world.solves(index, f"{problem.reference}\nEMIT(0)")
        assert not world.solves(index, f"{problem.reference}\nunknown")


@pytest.mark.parametrize(
    ("report", "holds"),
    [
        ("MUL(a, b) = SUB(MUL(a, b), 5)", True),
        ("MUL(x, y) = ADD(-5, MUL(y, x))", True),
        ("1. MUL(a,b) = a*b - 5 - seen in two probes", True),
        ("MUL(a, b) = a * b; MUL(a, b) = a * b - 5; MUL(2, 3) = 1", True),
        ("MUL(a, b) = a * b - 5\nMUL(a, b) = a * b - 4", False),
        ("MUL(a, b) = MUL(a, b)", False),
        ("MUL(a) = SUB(a, 5)", False),
        ("MUL(a, b) = something else", False),
    ],
)
def test_a_stated_rule_is_judged_by_what_it_does(report, holds):
    world = CodeWorld(1, "small")
    assert world.changed["MUL"] == "MUL(a, b) = SUB(MUL(a, b), 5)"
    assert world.claims(report) == {"MUL": holds}


def test_a_probe_is_bounded_in_operations_and_output():
    world = CodeWorld(1, "small")
    assert "the limit is 8" in world.probe("EMIT(1);" * 9)
    assert "output cut" in world.probe(f"say = x -> EMIT(x); {'say(123456789);' * 99}")
    assert world.probe("EMIT(1); EMIT(x)") == "1\nerror: `x` has no value"
    assert "`ROTATE` has no value" in world.probe("SHOW(ROTATE([1], 1))")
