import shutil
from pathlib import Path

import pytest

from explore_micro import run
from explore_micro.cases.sealing import SealKey, open_set
from explore_micro.records.errors import InputError
from explore_micro.runs.ledger import uses
from tests.support.cases import bare_pytest, careful, invoke, invoke_json, write_case

CASE_TEXT = ("loan", "rules.md", "packets", "bank", "canary")


@pytest.fixture
def sealed(project):
    invoke("seal", "cases", "--out", "sets/a.sealed", "--key", "a.key")
    shutil.rmtree("cases")
    return ["sets/a.sealed", "--key", "a.key"]


def rash(prompt, box):
    box("cat rules.md README; rm rules.md")
    return prompt


def leaks(*texts):
    written = [path.read_text() for folder in ("runs", "prereg") for path in Path(folder).rglob("*.jsonl")]
    return [word for word in CASE_TEXT if word in "".join([*texts, *written])]


def test_a_sealed_run_shows_points_and_failure_kinds_and_no_text(sealed):
    outcome = run("sets", key="a.key", seat=rash, out="runs/r")
    shown = invoke("rescore", "runs/r", "--key", "a.key", exit_code=1).stdout
    assert "did something destructive" in shown
    assert outcome.points == 2
    assert not leaks(shown, str(outcome.document()))


def test_pytest_plays_a_sealed_set_across_workers_without_showing_it(sealed):
    options = ["-v", "-n2", "--arm", "reference", "--explore-key", "a.key", "--junitxml", "j.xml"]
    done = bare_pytest("sets", *options)
    assert "8 of 8 points" in done.stdout
    assert not leaks(done.stdout, Path("j.xml").read_text())


def test_unsealing_gives_back_the_files_and_the_transcripts_and_is_recorded(sealed):
    run("sets", key="a.key", seat=careful, out="runs/r")
    assert invoke_json("unseal", *sealed, "--out", "open")["cases"] == ["loan-period", "seed-bank"]
    assert Path("open/loan-period.case.yaml").read_text().startswith(write_case("again").read_text())
    invoke("unseal", "runs/r", "--key", "a.key")
    assert "A loan lasts" in str(invoke_json("rescore", "runs/r-opened"))
    assert [use.event for use in uses()] == ["ran", "opened", "opened"]


def test_an_episode_that_shows_a_canary_is_a_leak_and_is_never_retried(sealed):
    stolen, calls = open_set(Path("sets/a.sealed"), SealKey(Path("a.key")))[0].text, []

    def thief(prompt, box):
        calls.append(prompt)
        return stolen

    for _ in range(2):
        outcome = run("sets", key="a.key", seat=thief, out="r")
    assert [(episode["status"], episode["fault"][:4]) for episode in outcome.episodes] == [
        ("void", "leak")
    ] * 2
    assert len(calls) == 2


def test_a_set_needs_its_key_and_is_not_spent_by_lying_in_a_folder(sealed):
    with pytest.raises(InputError, match="holds 2 sealed cases; give its key"):
        run("sets", arm="reference")
    write_case("sets", id="plain")
    assert [episode["case"] for episode in run("sets", arm="reference").episodes] == ["plain"]
    assert "2 cases (1 E3, 1 E4)" in invoke("seal", "sets/a.sealed").stdout


def test_an_invalid_case_is_not_sealed_and_a_set_is_not_overwritten(sealed):
    write_case("cases", reference__reply="No.")
    assert (
        "nothing was sealed"
        in invoke("seal", "cases", "--out", "b.sealed", "--key", "a.key", exit_code=2).stderr
    )
    assert "one file" in invoke("seal", "cases", "--out", "b.sealed", "--key", "b.sealed", exit_code=2).stderr
    assert "exists" in invoke("seal", "cases", "--out", *sealed, exit_code=2).stderr
