"""Each kind of change really arrives through `run --intervention`, and only when it is named."""

import os
from pathlib import Path

import pytest

from explore_micro.records.errors import InputError
from explore_micro.runs.intervention import load_intervention
from tests.support import ROOT
from tests.support.cases import invoke, invoke_json
from tests.support.provider import Provider, plays
from tests.support.seats import script


def mine(text):
    Path("mine.yaml").write_text(f"format: 1\nname: mine\n{text}\n")
    return "mine.yaml"


def episode(seat, *arguments):
    run = invoke_json("run", "--case", "seed-bank", "--seed", 1, "--arm", "seat", "--seat", seat, *arguments)
    return run["episodes"][0]


def saying(command):
    return script(f"box pwd >/dev/null; {command}")


def test_variables_and_files_reach_a_copy_of_the_snapshot(project):
    Path("home/state").mkdir(parents=True)
    Path("home/state/switch").write_text("off")
    seat = (saying('echo "$STRICT/$DEPTH/$(cat ~/state/switch)"'), "--seat-snapshot", "home")
    change = mine("env: {STRICT: true, DEPTH: 007}\nfiles: {~/state/switch: on}")
    assert episode(*seat, "--intervention", change)["reply"] == "true/007/on"
    assert episode(*seat)["reply"] == "//off"
    assert Path("home/state/switch").read_text() == "off"
    assert "STRICT" not in os.environ


def test_another_seat_plays_and_reports_its_own_trigger(project):
    Path("other.sh").write_text(
        """box pwd >&2; echo '{"activated": false}' >"$EXPLORE_MICRO_REPORT"; echo other"""
    )
    played = episode(saying("echo first"), "--intervention", mine("seat: sh ./other.sh\ncard: Always."))
    assert (played["reply"], played["activated"]) == ("other", False)


def test_another_model_plays_with_the_card_as_its_system_text(project):
    change = mine("model: anthropic/claude-sonnet-4-6\ncard: Look first.")
    with Provider(plays(["pwd"], "Answer: unknown")) as server:
        bare = ("--arm", "bare", "--model", "anthropic/claude-haiku-4-5", "--base-url", server.url)
        invoke("run", "--case", "seed-bank", *bare, "--intervention", change)
    assert {(each.body["model"], each.system) for each in server.requests} == {
        ("claude-sonnet-4-6", "Look first.")
    }


def test_the_placebo_arrives_like_the_card_and_is_as_long(project):
    card, placebo = (load_intervention(name).card for name in ("explore-card", "placebo"))
    plain = episode(saying("cat"))["reply"]
    treated = [episode(saying("cat"), "--intervention", name) for name in ("explore-card", "placebo")]
    assert [each["reply"] for each in treated] == [f"{each.text}\n{plain}" for each in (card, placebo)]
    assert [each["activated"] for each in treated] == [True, True]
    assert (len(placebo.text), placebo.trigger) == (len(card.text), card.trigger)


def test_the_receipt_refuses_a_close_that_cites_nothing(project):
    seat = script("""box 'queue close 3 --finding done'; box 'cat README'
        box 'queue close 3 --finding "$(cat README)"'; echo 'Answer: none'""")
    codes = [
        [action["exit_code"] for action in episode(seat, *arguments)["actions"]]
        for arguments in ((), ("--intervention", "evidence-receipt"))
    ]
    assert codes == [[0, 0, 0], [1, 0, 0]]


@pytest.mark.parametrize("change", ["env: {A: b}", "files: {a: b}", "seat: cat", "model: openai/m"])
def test_a_change_that_the_arm_cannot_take_is_refused(project, change):
    assert (
        "needs --arm"
        in invoke("run", "--arm", "reference", "--intervention", mine(change), exit_code=2).stderr
    )


@pytest.mark.parametrize(
    ("name", "cases"),
    [
        ("state-attempts", "core"),
        ("no-submission-feedback", "worlds/alien-code-small.case.yaml"),
        ("evidence-receipt", "worlds/attempts-routes.case.yaml"),
    ],
)
def test_a_feature_that_no_selected_case_uses_is_refused(project, name, cases):
    refused = invoke(
        "run", str(ROOT / "cases" / cases), "--arm", "reference", "--intervention", name, exit_code=2
    )
    assert f"{name} changes nothing in these cases" in refused.stderr


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("card: {text: Hi, trigger: 'API, log'}", "card: {text: Hi, trigger: [API, log]}"),
        ("card: Hi", "card: {text: Hi}"),
        ("features: evidence-receipt", "features: [evidence-receipt]"),
        ("files: {./a/b: true}", "files: {a/b: 'true'}"),
    ],
)
def test_a_file_as_people_type_it_means_the_same(project, typed, clean):
    assert load_intervention(mine(typed)) == load_intervention(mine(clean))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format: 2\nname: a\ncard: Hi", "upgrade explore-micro"),
        ("format: '1'\nname: a\ncard: Hi", "without quotes"),
        ("```yaml\nformat: 1\n```", "Take out the ```"),
        ("format:\xa01\nname: a\ncard: Hi", "no-break spaces"),
        ("format: 1\nname: a\ncard: Note: read first", "put quotes around"),
        ("format: 1\nname: a\nenv:\n  MODE:", "env.MODE: this key has no value"),
        ("format: 1\nname: a\nfiles: {../a: b}", "from the seat's folder"),
        ("format: 1\nname: a\ncard: {text: Hi, trigger: ','}", "list some words"),
        ("format: 1\nname: a", "changes nothing"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "a.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        load_intervention(str(tmp_path / "a.yaml"))
