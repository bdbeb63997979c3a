import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explore_micro.tasks.alien.code.interpreter import AS_MANUAL, run
from explore_micro.tasks.alien.code.operations import OPERATIONS
from explore_micro.tasks.alien.code.syntax import parse_program
from explore_micro.tasks.alien.code.world import PROBE_OUTPUT, CodeWorld
from explore_micro.tasks.alien.world import Refused

WORLD = CodeWorld(1, "full")


def printed(text):
    outcome = run(parse_program(text), AS_MANUAL)
    assert outcome.error == ""
    return list(outcome.printed)


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("EMIT(DIV(-7, 2)); EMIT(MOD(-7, 2)); EMIT(DIV(1, 0))", [-4, 1, 0]),
        ("x = 3\nx = MUL(x, x) # squared\nEMIT(x)", [9]),
        ("twice = x -> ADD(x, x); EMIT(twice(4))", [8]),
        ("add = k -> x -> ADD(x, k); SHOW(MAP([1, 2], add(10)))", [(11, 12)]),
        ("EMIT(FOLD([1, 2, 3], 10,\n  (s, x) -> SUB(s, x)))", [4]),
        (
            "SHOW(ROTATE([1, 2, 3], 4)); SHOW(DIGITS(-120)); SHOW(RANGE(2, 5))",
            [(2, 3, 1), (1, 2, 0), (2, 3, 4)],
        ),
        ("EMIT(POW(-1, 1000001)); EMIT(POW(-1, 1000000)); EMIT(AT([4], -1))", [-1, 1, 0]),
    ],
)
def test_a_program_does_what_the_manual_says(program, expected):
    assert printed(program) == expected


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("w = f -> f(f); w(w)", "nest deeper"),
        ("f = x -> MAP([1], f); f(1)", "nest deeper"),
        ("f = x -> REPEAT(2, x, f); f(1)", "nest deeper"),
        (f"REPEAT({'9' * 39}, 0, x -> x)", "steps"),
        (f"RANGE(0, {'9' * 39})", "list grew"),
        (f"POW(99, {'9' * 39})", "number grew"),
        ("REPEAT(99, 3, x -> MUL(x, x))", "number grew"),
        ("PRODUCT(RANGE(1, 999))", "number grew"),
        ("EMIT([1])", "EMIT takes (number)"),
        ("MAP([1], ADD)", "must be called"),
        ("MAP([1], x -> [x])", "a list stands where a number"),
    ],
)
def test_a_runaway_or_mistyped_program_ends_with_its_cause(program, cause):
    assert cause in run(parse_program(program), AS_MANUAL).error


@pytest.mark.parametrize(
    "text", ["(" * 5000, "x -> " * 500 + "1", "9" * 5000, "1;" * 20_000, "EMIT(1 + 2)", "²"]
)
def test_what_cannot_be_read_is_refused(text):
    with pytest.raises(Refused):
        parse_program(text)


def compound(inner):
    def call(name):
        count = len(OPERATIONS[name].parameters) if name in OPERATIONS else 1
        return st.lists(inner, min_size=count, max_size=count).map(
            lambda items: f"{name}({', '.join(items)})"
        )

    return st.one_of(
        st.sampled_from([*OPERATIONS, *"fffxx"]).flatmap(call),
        inner.map("x -> {}".format),
        inner.map("(x, y) -> {}".format),
        inner.map("[{}, 2]".format),
    )


EXPRESSIONS = st.recursive(
    st.sampled_from(["0", "3", "-2", "9" * 30, "x", "f", "[]", "[3, 1, 2]", "RANGE(0, 900)", "f(f)"]),
    compound,
)
SOUP = st.lists(st.sampled_from([*"()[],;=x1-\n", "->", "EMIT(", "REPEAT(", "f"])).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.one_of(
        st.tuples(EXPRESSIONS, EXPRESSIONS).map(lambda e: f"x = 1; f = x -> {e[0]}; {e[1]}"), SOUP, st.text()
    )
)
def test_the_interpreter_ends_on_any_program(program):
    assert 0 < len(WORLD.probe(program)) < PROBE_OUTPUT + 200
    assert not WORLD.solves(0, program)
