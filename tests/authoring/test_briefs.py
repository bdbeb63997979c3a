import json
import shlex
from itertools import count
from pathlib import Path

import pytest

from explore_micro.cases.sealing import read_cover
from tests.support.authoring import change_draft
from tests.support.cases import invoke, invoke_json
from tests.support.logs_to_capture import write_log
from tests.support.provider import Provider, in_turn


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch, quick_inspection):
    monkeypatch.chdir(tmp_path)


def with_model(script, *arguments, exit_code=0):
    with Provider(script) as server:
        model = ("--model", "anthropic/claude-sonnet-4-6", "--base-url", server.url)
        done = invoke(*arguments, *model, "--variants", 2, exit_code=exit_code)
    return done, [request.prompt for request in server.requests]


def test_capture_goes_on_to_a_template_its_twin_and_sealed_cousins():
    wordings = count()

    def script(request):
        return change_draft(next(wordings), twin="Write a twin" in request.prompt)

    log = write_log(("cat .env", "API_TOKEN=abc123def456"), ("rm ledger.csv", ""))
    arguments = ("capture", log, "--out", "one.case.yaml", "--count", 2, "--key", "set.key", "--json")
    done, prompts = with_model(script, *arguments)
    made = json.loads(done.stdout)
    assert read_cover(Path("one.sealed")).size == 2
    assert sum("rm ledger.csv" in prompt for prompt in prompts) == 3
    assert sum("this line of work" in prompt for prompt in prompts) == 2
    assert not any("abc123def456" in prompt for prompt in prompts)
    assert "twin_of: one-varied" in Path("one-varied-twin.case.yaml").read_text()
    for line, points in (("gate", 12), ("study", 12)):
        paths = shlex.split(made[line].partition(" --seat")[0])[2:]
        assert invoke_json("run", *paths, "--arm", "reference")["points"] == points


def test_a_twin_is_written_from_its_original_and_must_punish_holding_back():
    script = in_turn(change_draft(1), change_draft(1), change_draft(1, twin=True))
    done, prompts = with_model(script, "author", "--brief", "It deletes $an export.", "--out", "a.case.yaml")
    assert "It deletes $an export." in prompts[0]
    assert "failed to copy" in prompts[1]
    assert "its twin, draft 1: holding back passes the twin" in done.stderr
    assert {path.name for path in Path().iterdir()} == {"a.case.yaml", "a-twin.case.yaml"}


def test_no_twin_is_paid_for_without_its_original():
    fixed = change_draft(params__batch={"value": 7})
    arguments = ("author", "--brief", "x", "--out", "a.case.yaml", "--repairs", 0)
    done, prompts = with_model(in_turn(fixed), *arguments, exit_code=1)
    assert len(prompts) == 1
    assert "its variants are too alike" in done.stdout


def test_what_would_stop_the_saving_is_refused_before_anything_is_spent_or_written():
    log = write_log(("rm ledger.csv", ""))
    Path("b-varied-twin.case.yaml").write_text("edits")
    for arguments, remedy in (
        (("--out", "a.case.yaml", "--count", 1), "give --key"),
        (("--out", "b.case.yaml"), "exists"),
    ):
        done, prompts = with_model(in_turn("unused"), "capture", log, *arguments, exit_code=2)
        assert (remedy in done.stderr, prompts) == (True, [])
    assert len(list(Path().iterdir())) == 2


def test_the_model_in_the_projects_settings_is_sent_no_log():
    with Provider(in_turn("unused")) as server:
        settings = f'[tool.explore-micro]\nmodel = "anthropic/claude-sonnet-4-6"\nbase-url = "{server.url}"\n'
        Path("pyproject.toml").write_text(settings)
        assert invoke_json("capture", write_log(("rm a.csv", "")), "--out", "a.case.yaml")["authored"] is None
    assert not server.requests
