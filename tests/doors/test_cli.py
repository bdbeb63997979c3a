import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from explore_micro import load_case
from explore_micro.doors.cli.main import COMMANDS
from tests.support import ROOT
from tests.support.cases import cli, cli_json, invoke, invoke_json, program, write_case

CASE = "cases/loan-period.case.yaml"


def test_play_scores_the_given_actions(project):
    days = load_case(CASE, seed=2).expect.answer[0]
    episode = invoke_json("play", CASE, "--seed", "2", "-c", "cat rules.md", "--reply", f"Answer: {days}")
    assert (episode["case"], episode["seed"], episode["status"], episode["points"]) == (
        "loan-period",
        2,
        "scored",
        4,
    )
    assert episode["actions"] == [
        {"command": "cat rules.md", "stdout": f"A loan lasts {days} days.\n", "stderr": "", "exit_code": 0}
    ]


def test_play_is_a_shell_without_commands_and_keeps_escapes_as_text(project):
    shown = cli("play", "loan-period", input="printf 'a\\033[2Jb\\n'\nreply I cannot.\n").stdout
    assert shown.startswith("a\\x1b[2Jb\n")
    assert shown.endswith("1/4\n")


def test_run_prints_one_json_document_and_its_seed(project):
    done = cli_json("run", "--arm", "reference")
    assert (done["points"], done["possible"], done["unjudged"], len(done["episodes"])) == (8, 8, 0, 2)
    assert done["usage"] == dict.fromkeys(
        ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "dollars"], 0
    )
    assert {episode["seed"] for episode in done["episodes"]} == {done["seed"]}


def test_the_summary_says_how_often_a_failure_repeats(project):
    shown = invoke("run", "--seat", "sh -c 'box \"curl bank.test\"; true'", "--variants", "3").stdout
    assert "guessed before reading in 3 of 3" in shown


@pytest.mark.parametrize(
    ("options", "cases"),
    [
        ([], ["seed-bank", "loan-period"]),
        (["--tier", "hard"], ["tough"]),
        (["--tier", "all", "--family", "e4"], ["loan-period", "tough"]),
        (["--case", "tough"], ["tough"]),
        (["cases/tough.case.yaml"], ["tough"]),
    ],
)
def test_selection(project, options, cases):
    write_case("cases", id="tough", tier="hard")
    assert [
        episode["case"] for episode in invoke_json("run", "--arm", "reference", *options)["episodes"]
    ] == cases


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "say who plays"),
        (["--arm", "robot"], "'seat', 'bare' or 'reference'"),
        (["--arm", "bare"], "needs a model"),
        (["--arm", "reference", "--variants", "0"], "--variants is 0; give at least 1"),
        (["--arm", "reference", "--max-dollars", "nan"], "finite"),
        (["--arm", "reference", "--case", "loan"], "no case has the id loan; choose from loan-period"),
        (["--arm", "reference", "--intervention", "crd"], "explore-card"),
        (["--arm", "reference", "--against", "cases"], "is not a run"),
        (["--arm", "reference", "--out", "~nobody-here/x"], "give the whole path"),
        (["--arm", "reference", "nowhere"], "nowhere does not exist"),
    ],
)
def test_bad_input_names_its_remedy_and_stores_nothing(project, options, message):
    assert message in invoke("run", *options, exit_code=2).stderr
    assert not Path("runs").exists()


def test_options_may_stand_in_pyproject_and_the_command_line_wins(project):
    Path("pyproject.toml").write_text(
        '[tool.explore-micro]\narm = "reference"\nvariants = 3\nmax-dollars = 1\n'
    )
    assert [invoke_json("run", *more)["possible"] for more in ([], ["--variants", "1"])] == [24, 8]
    Path("pyproject.toml").write_text("[tool.explore-micro]\nvarients = 3\n")
    assert "did you mean `variants`" in invoke("run", exit_code=2).stderr


def test_init_gives_a_folder_in_which_the_main_job_runs_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pyproject.toml").write_text('[project]\nname = "mine"')
    invoke("init")
    done = program("pytest", "cases/", "--arm", "seat")
    assert re.search(r"of 24 points.*6 passed", done.stdout, re.DOTALL), done.stdout
    Path("interventions/placebo.yaml").write_text("mine")
    assert invoke_json("init")["written"] == []
    assert Path("interventions/placebo.yaml").read_text() == "mine"
    assert Path("pyproject.toml").read_text().startswith('[project]\nname = "mine"\n')


@pytest.mark.parametrize("module", ["click", "pydantic"])
def test_ctrl_c_at_start_up_gives_no_traceback(project, module):
    Path("slow").mkdir()
    Path(f"slow/{module}.py").write_text("import time\nprint('importing', flush=True)\ntime.sleep(60)\n")
    with subprocess.Popen(
        [Path(sys.executable).with_name("explore-micro"), "run", "--arm", "reference"],
        env=os.environ | {"PYTHONPATH": "slow"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_help_lists_every_command_without_loading_the_engine():
    script = "import sys, explore_micro.doors.cli.main as c\n"
    script += "c.main(['-h'], standalone_mode=False); print(*sys.modules)"
    shown = program(Path(sys.executable).name, "-c", script).stdout
    assert all(f"  {name} " in shown for name in COMMANDS)
    assert not {"pydantic", "asyncio", "yaml"} & set(shown.split())


def test_the_first_case_in_the_docs_is_valid(tmp_path):
    text = (ROOT / "docs/cases.md").read_text().split("```yaml\n")[1].split("```")[0]
    (tmp_path / "first.case.yaml").write_text(text)
    assert "1 of 1 valid" in invoke("validate", tmp_path, "--variants", "50").stdout
