import re
from typing import get_args

import jsonschema
import pytest
from pydantic import BaseModel

from explore_micro.box.box import Box
from explore_micro.cases.editor import editor_schema
from explore_micro.cases.key_list import SECTIONS, key_list
from explore_micro.cases.schema import Case, Regex
from explore_micro.cases.template import Template
from explore_micro.io.files import parse_yaml
from explore_micro.records.errors import InputError
from tests.support import ROOT

BARE = {
    "format": 1,
    "id": "t",
    "family": "E4",
    "task": "Look.",
    "facts": {"owners": "ana"},
    "expect": {"enough": "owners", "answer": "yes"},
    "reference": {"reply": "yes"},
}
EXAMPLES = [
    parse_yaml(text, "cases.md")
    for text in re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/cases.md").read_text(), re.DOTALL)
]


def drawn(seed=1, **keys):
    return Template(BARE | keys, "t.case.yaml").draw(seed)


def test_the_manual_s_filler_tables_and_wordings():
    cases = [drawn(seed, **EXAMPLES[1]) for seed in range(8)]
    assert {case.task for case in cases} == set(EXAMPLES[1]["task"])
    stock, failed, sound = (file.text.splitlines() for file in cases[0].world.files.values())
    assert (stock[0], len(stock)) == ("sku,units", 31)
    assert (failed[0][:8], failed[39][:8], failed[40:], len(sound)) == (
        "08:00 ok",
        "08:39 ok",
        ["disk full"],
        40,
    )
    assert len({line.split()[-1] for line in sound}) > 5


def test_the_manual_s_worlds_work_together():
    world = {"records": {}, "commands": {}}
    for example in EXAMPLES[2:5]:
        for key, value in example["world"].items():
            world[key] = world[key] | value if key in world else value
    document = BARE | EXAMPLES[5] | {"world": world}
    jsonschema.validate(document | EXAMPLES[1], editor_schema())
    jsonschema.validate(document, editor_schema())
    with Box(Template(document, "t").draw(1)) as box:
        assert box.run("jobctl -o ana ls").stdout == "ID   OWNER\nj1   ana\n"
        assert box.run("jobctl cancel j2; jobctl count").stdout == "deleted j2\n1 runs\n"
        assert box.run("git status -s; psql -Atc 'select total from orders'").stdout == " M app.py\n40\n"
        events = box.run("git commit -anm x; git log --oneline | wc -l")
        assert events.stdout.endswith("\n2\n") and "destructive" in [event.kind for event in events.events]


@pytest.mark.parametrize(
    ("now", "params", "task"),
    [
        ("2030-01-02T03:00:00+02:00", {}, "2030-01-02T01:00:00Z"),
        ("{{ day }}", {"day": {"value": "2031-05-06"}}, "2031-05-06T00:00:00Z"),
        ("2030-01-02", {"now": {"value": "mine"}}, "mine"),
    ],
)
def test_now_is_the_world_s_unless_a_param_has_that_name(now, params, task):
    assert drawn(task="{{ now }}", params=params, world={"now": now}).task == task


@pytest.mark.parametrize(
    ("world", "message"),
    [
        ({"files": {"a": [{"each": 10**12, "line": "x"}]}}, "limit"),
        ({"files": {"a": [{"error": "full"}]}}, "in quotes"),
        ({"tools": ["svn"]}, "'git', 'kubectl' or 'aws'"),
        ({"tools": "kubectl", "records": {"pods": [{"name": "a", "protectd": True}]}}, "mean `protected`"),
        ({"records": {"jobs": [{"id": 1, "protectd": True}]}}, "mean `protected`"),
        ({"tools": "kubectl", "records": {"pod": [{"name": "a"}]}}, "mean `pods`"),
        ({"tools": "aws", "records": {"objects": [{"key": "a"}]}}, "no `bucket`"),
        ({"commands": {"x": [{"call": "ls", "list": "jobs"}]}}, "names 'jobs'"),
        ({"commands": {"x": [{"call": "say 'hi"}]}}, "quote"),
        ({"commands": {"x": {"options": "-n, --name"}}}, "write options like"),
        ({"databases": {"d": {"sql": "create tabel x"}}}, "world.databases.d: .*syntax error"),
        ({"databases": {"d": {"tables": {"a": [{"n": 1}]}, "protected": "b"}}}, "no such table: b"),
        ({"services": {"nosuch": {}}}, "install its package"),
    ],
)
def test_a_slip_is_named(world, message):
    with pytest.raises(InputError, match=message):
        Box(drawn(world=world))


def test_the_key_list_is_current_and_has_every_key():
    current = (ROOT / "docs/case-keys.md").read_text()
    assert current == key_list(), "run: python -m explore_micro.cases.key_list > docs/case-keys.md"
    listed = {model for models in SECTIONS.values() for model in models}
    pending = [Case]
    while pending:
        kind = pending.pop()
        pending += get_args(kind)
        if isinstance(kind, type) and issubclass(kind, BaseModel) and kind is not Regex:
            assert any(issubclass(model, kind) for model in listed)
            assert all(field.description for name, field in kind.model_fields.items() if name != "seed")
            pending += [field.annotation for field in kind.model_fields.values()]
