import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from explore_micro.runs.store import RunStore
from tests.support.cases import program, write_case


def pytest_run(*arguments, exit_code=0):
    done = program("pytest", "-p", "no:hypothesispytest", *arguments)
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
        (seat("exit 3"), "2 errors"),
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


def test_messages_name_options_as_pytest_takes_them_and_a_resumed_run_says_so(project):
    assert "--arm bare needs a model, such as --explore-model" in pytest_run(
        "cases", "--arm", "bare", exit_code=2
    )
    first, second = (pytest_run("cases", "--arm", "reference", "--explore-out", "r") for _ in range(2))
    assert "resumed:" not in first
    assert "resumed: 2 of these 2 episodes were stored earlier" in second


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
    pytest_run("cases", "--arm", "reference", "--explore-out", "r", "--explore-variants", "3")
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
