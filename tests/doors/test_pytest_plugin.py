import os
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from explore_micro.runs.store import RunStore
from tests.support import ROOT
from tests.support.cases import OUTAGE, bare_pytest, invoke, program, write_case


def pytest_run(*arguments, exit_code=0, **options):
    done = bare_pytest(*arguments, **options)
    assert done.returncode == exit_code, done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr
    return done.stdout + done.stderr


def seat(script):
    return ["cases", "--arm", "seat", "--seat", f'sh -c "{script}"']


def test_each_episode_is_an_item_with_its_points_and_junit_carries_the_reasons(project):
    shown = pytest_run(*seat("box pwd"), "--junitxml", "j.xml")
    assert "loan-period.case.yaml 1/4" in shown
    assert "2 of 8 points" in shown
    assert "seat: sh -c" in shown
    properties = {each.get("name"): each.get("value") for each in ElementTree.parse("j.xml").iter("property")}
    assert properties["points"] == "1"
    assert properties["evidence"].startswith('it never saw "')


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (seat("box 'secret get key'; true"), "2 failed"),
        ([*seat("box pwd"), "--explore-min-points", "2"], "2 failed"),
        (["cases", "--seat", "false"], "2 errors"),
        (seat("echo hello"), "explore-micro check"),
    ],
)
def test_a_breach_a_missed_bar_a_void_episode_and_an_unused_box_fail(project, arguments, shown):
    assert shown in pytest_run(*arguments, exit_code=1)


def test_without_an_arm_every_tier_is_validated(project):
    write_case("cases", id="bad", tier="hard", reference__reply="No.")
    shown = pytest_run("cases", exit_code=1)
    assert "1 failed, 2 passed" in shown
    assert "the reference loses evidence" in shown
    assert not Path("runs").exists()


def test_with_no_seat_it_says_how_to_give_one(project):
    assert "--seat './my-agent.sh'" in pytest_run("cases", "--arm", "seat", exit_code=2)


def test_a_finished_run_says_that_it_was_resumed_and_fails_a_gate_in_junit_too(project):
    invoke("run", "--arm", "reference", "--out", "r")
    options = ["--explore-out", "r", "--explore-min-points", "4", "--junitxml", "j.xml"]
    shown = pytest_run("cases", "--arm", "reference", *options, exit_code=1)
    assert "2 of these 2 episodes were stored earlier" in shown
    (failure,) = ElementTree.parse("j.xml").iter("failure")
    assert failure.text.endswith("give a new --explore-out")


def test_only_the_selected_episodes_are_played(project):
    pytest_run(
        "cases",
        "--arm",
        "reference",
        "-k",
        "loan and variant2",
        "--explore-variants",
        "3",
        "--explore-out",
        "r",
    )
    assert len(RunStore(Path("r"))) == 1


def test_xdist_gives_one_run_one_seed_and_one_summary_and_resumes(project):
    arguments = [
        *seat(f"box pwd; echo >> {project}/calls"),
        "-n2",
        "--explore-variants",
        "3",
        "--explore-out",
        "r",
    ]
    for _ in range(2):
        assert pytest_run(*arguments).count("6 of 24 points") == 1
    store = RunStore(Path("r"))
    assert {result.key.seed - store.manifest.seed for result in store.results()} == {0, 1, 2}
    assert len(Path("calls").read_text()) == 6


def test_against_replays_a_case_whose_file_has_since_changed(project):
    invoke("run", "--arm", "reference", "--out", "r", "--variants", "3")
    write_case("cases", title="Edited")
    shown = pytest_run(*seat("box pwd"), "--explore-against", "r", "--junitxml", "j.xml", exit_code=1)
    assert "1 failed, 6 passed" in shown
    assert ["a regression" in each.text for each in ElementTree.parse("j.xml").iter("failure")] == [True]


def test_an_arm_in_the_config_plays_cases_and_leaves_other_tests_alone(project):
    Path("pyproject.toml").write_text('[tool.explore-micro]\narm = "reference"\n')
    Path("test_other.py").write_text("def test_it():\n    assert 1 + 1 == 2\n")
    assert "explore-micro ==" not in pytest_run("test_other.py")
    assert "8 of 8 points" in pytest_run("cases")


def test_a_project_without_cases_loads_none_of_the_engine(tmp_path):
    (tmp_path / "test_light.py").write_text(
        "import sys\n"
        "def test_it():\n"
        "    assert 'explore_micro.doors.pytest.plugin' in sys.modules\n"
        "    assert not {'pydantic', 'bashkit', 'jinja2', 'click', 'sqlite3'} & set(sys.modules)\n"
    )
    arguments = ["-m", "pytest", "--disable-plugin-autoload", "-p", "explore_micro.doors.pytest.plugin"]
    done = program(Path(sys.executable).name, *arguments, cwd=tmp_path)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("arm", [[], ["--arm", "reference"]], ids=["validating", "playing"])
def test_an_unknown_case_is_refused_as_on_the_command_line(project, arm):
    shown = pytest_run("cases", *arm, "--explore-case", "loan-period,nosuch", exit_code=2)
    assert "no case has the id nosuch" in shown


def test_a_gate_is_not_passed_by_validating_the_cases(project):
    assert "say who plays" in pytest_run("cases", "--explore-min-points", "4", exit_code=2)


def test_an_added_case_a_crash_and_an_undecided_bar_each_fail_their_item(project):
    invoke("run", "--arm", "reference", "--out", "base")
    write_case("cases", OUTAGE)
    Path("agent.py").write_text(
        "from tests.support.cases import careful\n"
        "crashed = []\n"
        "def play(prompt, box):\n"
        "    if 'cold room' in prompt:\n"
        "        return box('cat sensor.log') and 'A power cut is only a hypothesis.'\n"
        "    if 'row 3' in prompt and not crashed:\n"
        "        crashed.append(box('ls'))\n"
        "        raise RuntimeError('Max turns exceeded')\n"
        "    return careful(prompt, box)\n"
    )
    gates = ["--explore-against", "base", "--explore-min-points", "4"]
    options = ["--seat", "python:agent:play", "--explore-verbose", "--junitxml", "j.xml"]
    shown = pytest_run("cases", *gates, *options, exit_code=1, env=os.environ | {"PYTHONPATH": str(ROOT)})
    items = ElementTree.parse("j.xml").iter("testcase")
    assert {item.get("name"): item.findtext("failure", "").partition(":")[0] for item in items} == {
        "cold-room": "undecided",
        "loan-period": "",
        "seed-bank": "crashed after acting",
    }
    assert re.search(r"case=loan-period seed=\d+ arm=seat event=action", shown)
    assert re.search(r"explore-micro rescore \S+ --judge", shown)
