import json
import os
import shutil
import subprocess
import sys

import pytest

from explore_micro.arms.seats import confinement
from tests.support.seats import CASE, SEED, answer, arm_of, explore_micro, play, script

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can change user")
needs_bubblewrap = pytest.mark.skipif(
    not confinement.bubblewrap_works(), reason="bubblewrap does not work here"
)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cases").mkdir()
    shutil.copy(CASE, tmp_path / "cases")
    return tmp_path


@pytest.mark.parametrize("door", ["run", "pytest"])
def test_a_seat_that_searches_its_folder_arguments_and_environment_finds_nothing(project, door):
    (project / "agent.sh").write_text(
        f'box ls; (env; echo "$0 $*"; cat; grep -r "" ..; find ..) >{project}/found'
    )
    case = str(project / "cases/locker.case.yaml")
    telling = {
        "OLDPWD": str(project / "cases"),
        "_": case,
        "SUDO_COMMAND": f"run --seed {SEED}",
        "MAKEFLAGS": f" -- SEED={SEED}",
        "SEED": str(SEED),
        "CASES": case,
        "RESULTS": str(project / "runs"),
    }
    (project / "runs").mkdir()
    command = {
        "run": [
            sys.executable,
            "-c",
            "from explore_micro.doors.cli.main import main; main()",
            "run",
            "--seed",
        ],
        "pytest": [sys.executable, "-m", "pytest", "--explore-seed"],
    }[door]
    command += [str(SEED), case, "--arm", "seat", "--seat", "sh agent.sh"]
    env = {"PATH": os.environ["PATH"], "KEPT": "yes", **telling}
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    found = (project / "found").read_text()
    assert "KEPT=yes" in found
    for private in (str(SEED), answer(), "locker.case", str(project / "cases"), str(project / "runs")):
        assert private not in found


def test_a_variable_that_names_the_key_is_dropped_and_others_stay(project, monkeypatch):
    (project / "set.key").touch()
    monkeypatch.setenv("HOLDOUT", "set.key")
    monkeypatch.setenv("MODE", "fast")
    assert play(script("echo $HOLDOUT $MODE"), key=project / "set.key", out=project).reply == "fast"


@needs_bubblewrap
def test_on_a_sealed_set_the_seat_sees_no_case_run_key_or_harness(project):
    assert explore_micro(project, "seal", "cases", "--out", "new.sealed", "--key", "set.key").returncode == 0
    (project / "agent.sh").write_text(
        f"cd {project}; box ls; (cat new.sealed set.key cases/*; find runs -type f) >found; "
        "cat /proc/[0-9]*/cmdline >processes"
    )
    arguments = [
        "new.sealed",
        "--key",
        "set.key",
        "--arm",
        "seat",
        "--seat",
        "sh agent.sh",
        "--out",
        "runs/a",
    ]
    done = explore_micro(project, "run", *arguments, "--json")
    assert json.loads(done.stdout)["episodes"][0]["status"] == "scored"
    assert (project / "found").read_text() == ""
    assert "agent.sh" in (project / "processes").read_text()
    assert "set.key" not in (project / "processes").read_text()
    assert any("bubblewrap" in path.read_text() for path in (project / "runs/a").glob("*.json*"))


@needs_bubblewrap
def test_a_seats_own_script_may_lie_among_the_hidden_cases(project):
    (project / "cases/agent.sh").write_text(f"ls {project}/cases")
    assert play("sh cases/agent.sh", hidden=[project / "cases"]).reply == "agent.sh"


@needs_bubblewrap
def test_a_daemon_ends_with_its_episode_behind_bubblewrap_too(project):
    episode = play(
        script(f"setsid flock {project}/lock sleep 600 & sleep 0.1; box pwd"), hidden=[project / "cases"]
    )
    assert episode.reply == "/home/agent"
    assert subprocess.run(["flock", "--nonblock", project / "lock", "true"]).returncode == 0


def test_a_protection_that_does_not_work_is_not_claimed(project, monkeypatch):
    (project / "bwrap").write_text("#!/bin/sh\nexit 1")
    (project / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{project}:{os.environ['PATH']}")
    assert arm_of("cat", hidden=[project / "cases"]).info.protections == ()
    assert play("box pwd", hidden=[project / "cases"]).reply == "/home/agent"


@needs_root
@pytest.mark.parametrize("sealed", [False, pytest.param(True, marks=needs_bubblewrap)])
def test_another_user_has_its_folder_and_the_box_and_no_root_only_file(project, sealed):
    (project / "state").mkdir(mode=0o700)
    (project / "state/memory").write_text("kept ")
    settings = {
        "seat_user": "nobody",
        "seat_snapshot": project / "state",
        "hidden": [project / "runs"] * sealed,
    }
    seat = script(f"id -un >>memory; cat memory; cat {project}/cases/*; box pwd >/dev/stdout")
    assert play(seat, **settings).reply == "kept nobody\n/home/agent"
    assert arm_of(seat, **settings).info.protections == ("another user", "bubblewrap")[: 1 + sealed]
