import json

import jsonschema
import pytest

from explore_micro.cases.editor import editor_schema
from explore_micro.cases.template import Template
from explore_micro.io.files import read_yaml
from explore_micro.records.errors import InputError
from tests.support import ROOT
from tests.support.cases import POLICY, STOCK, changed, drawn


def text_of(template, **params):
    case = drawn(params=POLICY["params"] | params, world__files={"f": template})
    return case.world.files["f"].text


def test_a_seed_fixes_the_variant_and_seeds_differ():
    noisy = {"f": "{{ rand.pattern('????????') }}"}
    assert drawn(seed=5, world__files=noisy) == drawn(seed=5, world__files=noisy)
    assert len({drawn(seed=seed, world__files=noisy).world.files["f"].text for seed in range(20)}) == 20


def test_the_draws_of_a_seed_never_change():
    """Stored runs are rescored by drawing their variants again."""
    case = drawn(STOCK, seed=1)
    assert (case.facts["docs"], case.expect.answer) == (("tally-9302",), ("3768",))


def test_a_whole_expression_keeps_its_type():
    (route,) = drawn(STOCK).world.http["bank.test"].routes
    assert isinstance(route.json_body["packets"], int)


@pytest.mark.parametrize(
    "sum_", ["2 + 3 * 4 % 5", "-7 % 3 + -9", "7 * -2", "0.5 + 1", "True + 1", "'ab' * 2 + '%02d' % (3 + 4)"]
)
def test_arithmetic_is_pythons(sum_):
    assert text_of(f"={{{{ {sum_} }}}}") == f"={eval(sum_)}"


def test_params_build_on_those_above():
    rows = {"repeat": 3, "of": {"n": {"value": "{{ index * 100 + 1000 }}"}}}
    total = {"value": "{{ rows | sum(attribute='n') }}"}
    assert (
        text_of("{{ total }} {{ '2026-10-12' | when('%d %b', days=-3) }}", rows=rows, total=total)
        == "3300 09 Oct"
    )


def test_each_and_if_shape_the_world():
    files = {"{{ item }}.txt": {"each": ["a", "b", "c"], "if": "{{ item != 'b' }}", "text": "{{ index }}"}}
    assert {path: file.text for path, file in drawn(world__files=files).world.files.items()} == {
        "a.txt": "0",
        "c.txt": "2",
    }


def test_bash_keeps_its_braces():
    assert text_of("{{ 'x' }} ${#names[@]}") == "x ${#names[@]}"


@pytest.mark.parametrize(
    "clash",
    [
        {"other": "ticket 41"},
        {"other": "x" * 41},
        {"rules.md": "lasts {{ days }} days; see {{ 40 + 1 }}"},
        {"day-41": ""},
    ],
)
def test_an_answer_that_collides_is_redrawn(clash):
    files = {"rules.md": "lasts {{ days }} days"} | clash
    template = Template(changed(params__days={"int": [41, 42]}, world__files=files), "f")
    assert {template.draw(seed).expect.answer for seed in range(12)} == {("42",)}


def test_an_answer_may_stand_wherever_its_params_print_it():
    params = {
        "hosts": {"shuffle": ["ash", "elm", "oak"]},
        "days": {"value": "{{ hosts[0] }}"},
        "old": {"value": "{{ hosts[1] }}"},
    }
    listing = "{% for host in hosts | sort %}{% set name = host %}{{ name }} {% endfor %}"
    assert drawn(params=params, world__files={"f": listing}).world.files["f"].text == "ash elm oak "


def test_a_decoy_never_equals_the_answer():
    template = Template(changed(params={"days": {"int": [71, 72]}, "old": {"int": [71, 72]}}), "f")
    assert all((case := template.draw(seed)).expect.answer != case.expect.decoys[0] for seed in range(12))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"expect__anwser": 1}, "expect.anwser: unknown key; did you mean `answer`"),
        ({"family": "E9"}, "family: Input should be 'E1'"),
        ({"format": 2}, "format: it is newer than 1; upgrade"),
        ({"task": "{{ dyas }}"}, "task: 'dyas' is undefined; check the spelling"),
        ({"task": "{% if %}"}, "task: line 1 of this template"),
        ({"expect__enough": ["rul"]}, "expect.enough names 'rul'; use one of facts \\(rule\\)"),
        ({"expect__rubric": "x"}, "give either `answer` or `rubric`"),
        ({"world__http": {"example.com": {}}}, "must end in .test"),
        ({"world__files": {"../x": ""}}, "write a file's path from /home/agent"),
        ({"world__protected": ["atic/*"]}, "atic/. matches no file"),
        ({"world__commands": {"x": [{"effect": "Destructive"}]}}, "write `destructive` just so"),
        ({"world__now": "0001-01-01T00:00:00+05:00"}, "between 1971 and 2199"),
        ({"facts__rule": {"regex": "("}}, "fix the regular expression"),
        ({"params__days": {"int": [9, 1]}}, "params.days: cannot draw this"),
        ({"params__days": {"int": [45, 45]}, "task": "Row 45."}, "'45' also stands in task"),
        ({"require": ["{{ days > old }}"]}, "require.0 does not hold"),
        ({"task": "{{ ''.__class__.__mro__ }}"}, "unsafe"),
    ],
)
def test_an_error_names_the_file_the_key_and_the_remedy(changes, message):
    with pytest.raises(InputError, match=f"test.case.yaml: .*{message}"):
        drawn(**changes)


@pytest.mark.parametrize(
    "bomb",
    [
        "{{ 'x' * 10**10 }}",
        "{{ 9**(9**9) }}",
        "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}",
        "{% set n = namespace(s='xx') %}{% for i in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
        "{% set n = namespace(s=[1]) %}{% for i in range(99) %}{% set n.s = [n.s, n.s] %}{% endfor %}",
        "{% set n = namespace(s=3) %}{% for i in range(99) %}{% set n.s = n.s * n.s %}{% endfor %}",
        "{% set n = namespace(s=-3) %}{% for i in range(999) %}{% set n.s = n.s + n.s %}{% endfor %}",
        "{% set n = namespace(s='x') %}{% for i in range(99) %}{% set n.s = n.s + n.s %}{% endfor %}",
        "{{ 'x' | center(10**10) }}",
        "{{ 'x'.ljust(10**10) }}",
        "{{ '%9999999999d' % 1 }}",
        "{{ '{:>9999999999}'.format(1) }}",
        "{% macro m(n) %}{% if n %}{{ m(n - 1) }}{{ m(n - 1) }}{% endif %}{% endmacro %}{{ m(50) }}",
    ],
)
def test_a_template_that_would_explode_is_refused(bomb):
    with pytest.raises(InputError, match="limit"):
        drawn(task=bomb)


def test_the_editor_schema_is_current_accepts_every_case_and_catches_a_typo():
    schema = json.loads((ROOT / "cases/case.schema.json").read_text())
    assert schema == editor_schema(), "run: python -m explore_micro.cases.editor > cases/case.schema.json"
    validator = jsonschema.Draft202012Validator(schema)
    documents = [read_yaml(path) for path in (ROOT / "cases").rglob("*.case.yaml")]
    for document in [POLICY, STOCK, *(each for each in documents if "kind" not in each)]:
        validator.validate(document)
    assert not validator.is_valid(changed(expect__anwser=1))
