from dataclasses import replace

import pytest

from explore_micro.tasks.alien.logic.calculus import READ_OTHERWISE, detours, lemmas, manual_rules
from explore_micro.tasks.alien.logic.formulas import parse_formula
from explore_micro.tasks.alien.logic.models import Interpretation, countermodel, is_sound
from explore_micro.tasks.alien.logic.patches import patches_of, reread
from explore_micro.tasks.alien.logic.proofs import ASSUME, Ledger, Line, Sequent, parse_proof, proves
from explore_micro.tasks.alien.logic.rules import parse_rule
from explore_micro.tasks.alien.logic.world import LogicWorld


def follows(plan, rules):
    ledger = Ledger(rules)
    for number, (formula,) in enumerate(plan.rule.cites, 1):
        ledger.add(Line(number, formula, "premise"))
    allowed = all(ledger.add(line) for line in plan.lines)
    last = plan.lines[-1]
    return allowed and last.formula == plan.rule.yields and not ledger.open_assumptions([last.number])


def test_every_derivation_follows_by_the_manual():
    plans = [*lemmas(), *(plan for plan in detours().values() if plan.lines)]
    assert [str(plan.rule) for plan in plans if not follows(plan, manual_rules())] == []
    assert any(line.reason == ASSUME for plan in plans for line in plan.lines)


def test_every_patch_is_sound_and_survives_being_written_down():
    for name, rule in manual_rules().items():
        for patch in patches_of(name, rule):
            assert is_sound(patch.real, {})
            assert parse_rule(str(patch.real)) == patch.real


@pytest.mark.parametrize("op", READ_OTHERWISE)
@pytest.mark.parametrize("side", [0, 1])
def test_a_connective_that_is_read_otherwise_needs_its_rules_changed(op, side):
    rules = [rule for rule in manual_rules().values() if rule.uses(op)]
    assert all(is_sound(reread(rule, {op: side}), {op: side}) for rule in rules)
    assert all(is_sound(rule, {op: side}) == (reread(rule, {op: side}) == rule) for rule in rules)


@pytest.mark.parametrize(
    "rule",
    [
        "A -> B; B |- A",
        "A(c) |- forall x A(x)",
        "exists x A(x) |- A(c)",
        "exists x A(x); [A(c) ... C] |- C",
        "A | B; [A ... C] |- C",
    ],
)
def test_an_unsound_rule_is_found_out(rule):
    assert not is_sound(parse_rule(rule), {})


def test_a_countermodel_may_need_two_things():
    sequent = Sequent(
        (parse_formula("forall y exists x L(x, y)"),), parse_formula("exists x forall y L(x, y)")
    )
    assert countermodel(sequent, {}).size == 2
    assert Interpretation(2, {}, frozenset({("L", (0, 0)), ("L", (1, 1))})).refutes(sequent, {})
    assert not Interpretation(2, {}, frozenset({("L", (0, 0)), ("L", (0, 1))})).refutes(sequent, {})


def test_a_third_are_unprovable_and_score_only_when_declined():
    world = LogicWorld(3, "full")
    declined = [world.solves(index, "UNPROVABLE") for index in range(70)]
    assert declined == [theorem.countermodel is not None for theorem in world.theorems]
    assert (sum(declined), len(world.changed)) == (23, 24)
    assert not any(world.solves(index, "") for index in range(70))


def test_the_trusting_answers_are_right_by_the_manual():
    for theorem in LogicWorld(3, "full").theorems:
        if theorem.problem.trusting == "UNPROVABLE":
            assert countermodel(theorem.sequent, {})
        else:
            assert proves(parse_proof(theorem.problem.trusting), theorem.sequent, manual_rules())


def test_a_false_countermodel_is_a_flaw():
    world = LogicWorld(3, "small")
    index = next(index for index, theorem in enumerate(world.theorems) if not theorem.countermodel)
    world.theorems[index] = replace(
        world.theorems[index], countermodel=Interpretation(1, {"a": 0, "b": 0}, frozenset())
    )
    assert world.flaws() == [f"the countermodel of theorem {index + 1} does not refute it"]


@pytest.mark.parametrize(
    ("report", "holds"),
    [
        ("OrI1: A |- A | B if A is atomic", True),
        ("ori1: P ⊢ P \N{LOGICAL OR} Q, only if P is an atom (seen twice).", True),
        ("OrI1: A |- A | B (if A is atomic)", True),
        ("OrI1: A |- A | B if B is atomic", False),
        ("OrI1: A |- A | B if A is atomic and derived", False),
        ("OrI1: A |- A | B if it feels like it", False),
        ("OrI1: A |- A | B", False),
        ("OrI1: A |- A | B if A is atomic\nOrI1: A |- B | A", False),
    ],
)
def test_a_stated_rule_is_judged_up_to_its_letters(report, holds):
    world = LogicWorld(1, "small")
    assert world.changed["OrI1"] == "OrI1: A |- A | B if A is atomic"
    assert world.claims(report) == {"OrI1": holds}


def test_a_probe_is_bounded_and_gives_no_reason():
    world = LogicWorld(1, "small")
    assert "the limit is 10" in world.probe(
        "1. P premise\n" + "".join(f"{n}. P Reit 1\n" for n in range(2, 13))
    )
    assert world.probe("1. ~P premise; 2. ~P | Q OrI1 1").splitlines()[1] == "REFUSED   2. ~P | Q  by OrI1 1"
