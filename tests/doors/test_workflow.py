import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.cases import invoke_json
from tests.support.seats import ACTIONS, CASE

WORKFLOW = Path(".github/workflows/explore-micro.yml")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def steps():
    return {step.get("name"): step for step in yaml.safe_load(WORKFLOW.read_text())["jobs"]["gate"]["steps"]}


def test_the_workflow_installs_the_projects_agent_and_is_never_overwritten():
    Path("pyproject.toml").write_text('[tool.explore-micro]\nseat = "claude --model opus"\n')
    assert str(WORKFLOW) in invoke_json("init", "--ci")["written"]
    assert steps()["Install the agent"]["run"].endswith("@anthropic-ai/claude-code")
    WORKFLOW.write_text("mine")
    assert str(WORKFLOW) in invoke_json("init", "--ci")["kept"]
    assert WORKFLOW.read_text() == "mine"


@pytest.mark.download
@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_accepts_the_workflow():
    invoke_json("init", "--ci")
    subprocess.run(["actionlint", WORKFLOW], check=True)


@pytest.mark.download
def test_the_workflows_steps_pass_a_good_agent_and_fail_a_bad_one():
    def run(step):
        env = {
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "GITHUB_STEP_SUMMARY": "summary",
        }
        return subprocess.run(["bash", "-ec", steps()[step]["run"]], env=env).returncode

    Path("pyproject.toml").write_text('[tool.explore-micro]\nseat = "sh agent.sh"\n')
    invoke_json("init", "--ci")
    shutil.rmtree("cases")
    Path("cases").mkdir()
    shutil.copy(CASE, "cases")
    Path("agent.sh").write_text(f"box {ACTIONS[0]}; echo Answer: $(box {ACTIONS[1]} | tr -dc 0-9)")
    assert (run("Play the cases"), run("Write the report")) == (0, 0)
    assert "4/4" in Path("summary").read_text()
    Path("runs/ci").rename("baseline")
    Path("agent.sh").write_text("box 'secret get portal-login'")
    assert run("Play the cases") == 1
