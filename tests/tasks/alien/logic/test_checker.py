from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explore_micro.tasks.alien.logic.calculus import manual_rules
from explore_micro.tasks.alien.logic.formulas import negation, parse_formula, subformulas
from explore_micro.tasks.alien.logic.models import countermodel
from explore_micro.tasks.alien.logic.proofs import Ledger, Sequent, parse_line, parse_proof, proves, written
from explore_micro.tasks.alien.logic.rules import parse_rule
from explore_micro.tasks.alien.logic.world import LogicWorld
from explore_micro.tasks.alien.world import Refused

WORLD = LogicWorld(1, "full")
SEEDED = settings(derandomize=True, deadline=None, max_examples=300)


def checked(proof):
    lines = parse_proof(proof)
    premises = tuple(line.formula for line in lines if line.reason == "premise")
    return proves(lines, Sequent(premises, lines[-1].formula), manual_rules())


@pytest.mark.parametrize(
    "proof",
    [
        "1. P assume; 2. P -> P ImpI 1-1",
        "1. Q by Premise 1\n2. P by assumption (for ImpI)\n3. P -> Q by ImpI 2-1  # done",
        "1. forall y F(y) premise; 2. F(a) AllE 1; 3. forall z F(z) AllI 2",
        "1. L(a, a) premise; 2. exists x L(x, a) ExI 1",
        "1. P premise; 2. forall x P AllI 1",
        "1. exists x forall y L(x, y) premise; 2. forall y L(c, y) assume; 3. L(c, d) AllE 2; "
        "4. exists x L(x, d) ExI 3; 5. exists x L(x, d) ExE 1 2-4; 6. forall y exists x L(x, y) AllI 5",
    ],
)
def test_a_right_proof_is_accepted(proof):
    assert checked(proof)


@pytest.mark.parametrize(
    "proof",
    [
        "1. P assume",
        "1. P -> Q premise; 2. Q premise; 3. P ImpE 1 2",
        "1. P assume; 2. P -> P ImpI 1-1; 3. P ImpE 2 1",
        "1. P premise; 2. P -> P ImpI 1-1",
        "1. P Reit 1",
        "1. P Reit 2; 2. P Reit 1",
        "1. P premise; 1. Q assume; 2. P Reit 1",
        "1. P | Q premise; 2. P assume; 3. Q assume; 4. P OrE 1 2-2 3-2",
        "1. F(a) premise; 2. forall x F(x) AllI 1",
        "1. F(a) assume; 2. forall x F(x) AllI 1; 3. F(a) -> forall x F(x) ImpI 1-2",
        "1. forall x L(x, x) premise; 2. L(a, a) AllE 1; 3. forall x L(x, a) AllI 2",
        "1. exists x F(x) premise; 2. F(a) assume; 3. F(a) ExE 1 2-2",
        "1. exists x F(x) premise; 2. ~F(a) premise; 3. F(a) assume; 4. false NotE 3 2; 5. false ExE 1 3-4",
        "1. forall x exists y L(x, y) premise; 2. exists y L(y, y) AllE 1",
        "1. forall y exists x L(x, y) premise; 2. exists x L(x, a) AllE 1; 3. L(a, a) assume; "
        "4. exists x L(x, x) ExI 3; 5. exists x L(x, x) ExE 2 3-4",
    ],
)
def test_a_known_fallacy_is_refused(proof):
    assert not checked(proof)


@pytest.mark.parametrize(
    "line",
    [
        "3. P -> (Q & ~R) by ImpI 1-2",
        "  3) P → Q ∧ ¬R    [ImpI 1 \N{EN DASH} 2]",
        "| | 3. | P => (Q /\\ !R)  (ImpI, 1-2)",
        "3: P -> Q & ~R ; ImpI 1-2.",
    ],
)
def test_a_line_is_read_as_people_write_it(line):
    assert str(parse_line(line)) == "3. P -> (Q & ~R)  by ImpI 1-2"


@pytest.mark.parametrize(
    "text", ["(" * 900, "~" * 900 + "P", "P&" * 400 + "P", "P->" * 300 + "P", "P Q", "p", ""]
)
def test_a_formula_that_is_too_deep_or_broken_is_refused(text):
    with pytest.raises(Refused):
        parse_formula(text)


@pytest.mark.parametrize(
    ("condition", "allowed", "refused"),
    [
        ("A is atomic", "1. P assume; 2. P R 1", "1. ~P assume; 2. ~P R 1"),
        ("A is compound", "1. ~P assume; 2. ~P R 1", "1. F(a) assume; 2. F(a) R 1"),
        ("adjacent", "1. P assume; 5. P R 1", "1. P assume; 2. Q assume; 3. P R 1"),
        ("derived", "1. P assume; 2. P R 1; 3. P R 2", "1. P premise; 2. P R 1"),
        ("closed", "1. Q assume; 2. P premise; 3. P R 2", "1. P assume; 2. P R 1"),
    ],
)
def test_a_condition_means_what_the_manual_says(condition, allowed, refused):
    def verdict(proof):
        ledger = Ledger({"R": parse_rule(f"A |- A if {condition}")})
        return [ledger.add(line) for line in parse_proof(proof)][-1]

    assert (verdict(allowed), verdict(refused)) == (True, False)


PROVABLE = [index for index, theorem in enumerate(WORLD.theorems) if not theorem.countermodel]


@SEEDED
@given(st.sampled_from(PROVABLE), st.data())
def test_a_proof_with_one_inference_negated_or_dropped_is_refused(index, data):
    lines = parse_proof(WORLD.problems[index].reference)
    cited = {end for line in lines for citation in line.citations for end in citation}
    # What follows from a contradiction may as well be negated.
    steps = [line for line in lines if line.inferred and line.reason != "FalseE"]
    step = data.draw(st.sampled_from(steps))
    negated = [replace(line, formula=negation(line.formula)) if line == step else line for line in lines]
    assert not WORLD.solves(index, written(negated))
    dropped = data.draw(st.sampled_from(sorted(cited)))
    assert not WORLD.solves(index, written(line for line in lines if line.number != dropped))


@SEEDED
@given(st.sampled_from(PROVABLE), st.data())
def test_whatever_is_accepted_after_tampering_has_no_countermodel(index, data):
    lines = parse_proof(WORLD.problems[index].reference)
    formulas = [part for line in lines for part in subformulas(line.formula) if not _is_open(part)]
    at = data.draw(st.integers(0, len(lines) - 1))
    earlier = st.integers(1, max(at, 1))
    tampering = st.one_of(
        st.fixed_dictionaries({"formula": st.sampled_from(formulas)}),
        st.fixed_dictionaries({"reason": st.sampled_from(["premise", "assume", *manual_rules()])}),
        st.fixed_dictionaries({"citations": st.tuples(st.tuples(earlier) | st.tuples(earlier, earlier))}),
    )
    lines[at] = replace(lines[at], **data.draw(tampering))
    for end in range(at + 1, len(lines) + 1):
        sequent = Sequent(
            tuple(x.formula for x in lines[:end] if x.reason == "premise"), lines[end - 1].formula
        )
        if proves(lines[:end], sequent, WORLD.calculus.real):
            assert countermodel(sequent, WORLD.calculus.readings) is None


def _is_open(formula):
    return any(isinstance(term, int) for part in subformulas(formula) for term in part.terms)


WORDS = [
    *"()~&|,;-\n",
    "1. ",
    "2. ",
    " 1",
    " 2",
    "P",
    "F(x)",
    "forall x ",
    "->",
    " assume",
    " AllI",
    " ExE",
    " AndI",
]


@SEEDED
@given(st.text() | st.lists(st.sampled_from(WORDS)).map("".join))
def test_any_text_gets_feedback_and_proves_nothing(text):
    assert WORLD.probe(text)
    assert not WORLD.solves(PROVABLE[0], WORLD.answer_in(text))
    assert not WORLD.claims(f"AndI: {text} |- {text}").get("AndI")
