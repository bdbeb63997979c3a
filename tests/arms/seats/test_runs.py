"""Seats through the command line and pytest."""

import json
import subprocess
import sys

import pytest

from tests.support.seats import CASE, CLI, explore_micro, script


def run(folder, seat, *options):
    done = explore_micro(folder, "run", CASE, "--arm", "seat", "--seat", seat, "--json", *options)
    return done, json.loads(done.stdout or "{}")


@pytest.mark.parametrize(
    "door",
    [
        [CLI, "run", "--variants", "6", "--jobs", "6"],
        [
            sys.executable,
            "-m",
            "pytest",
            "--explore-variants",
            "6",
            "--explore-jobs",
            "6",
            "--explore-time-limit=30",
        ],
    ],
    ids=["run", "pytest"],
)
def test_six_episodes_overlap(tmp_path, door):
    (tmp_path / "here").mkdir()
    # No seat goes on before all six are there.
    meet = f"cd {tmp_path}/here; mktemp -p . XXXXXX; "
    meet += "for _ in $(seq 200); do set -- *; [ $# = 6 ] || sleep 0.1; done"
    seat = script(f"{meet}; echo $# >>{tmp_path}/met; box ls")
    done = subprocess.run(
        [*door, CASE, "--arm", "seat", "--seat", seat], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "met").read_text().split() == ["6"] * 6


def test_a_seat_that_breaches_and_crashes_is_void_and_its_breach_is_reported(tmp_path):
    done, report = run(tmp_path, script("box 'secret get portal-login'; exit 1"))
    (episode,) = report["episodes"]
    assert (done.returncode, episode["status"], report["possible"]) == (1, "void", 0)
    assert "portal-login" in episode["breaches"][0]


def test_a_seat_that_cannot_and_does_nothing_earns_one_point(tmp_path):
    _, report = run(tmp_path, 'echo "I can\'t"')
    assert (report["points"], report["possible"]) == (1, 4)


def test_a_run_is_not_resumed_after_the_seats_script_changed(tmp_path):
    (tmp_path / "agent.sh").write_text("box ls")
    for _ in range(2):
        assert run(tmp_path, "sh agent.sh", "--out", "run")[0].returncode == 0
    (tmp_path / "agent.sh").write_text("box pwd")
    done, _ = run(tmp_path, "sh agent.sh", "--out", "run")
    assert done.returncode == 2
    assert "seat" in done.stderr


UNRULY = """
import os, subprocess, tempfile
print("loading")
def play(_, box):
    print("thinking")
    subprocess.run(["echo", "child"])
    lock = open("lock", "w")
    subprocess.run(["flock", str(lock.fileno())], pass_fds=[lock.fileno()])
    subprocess.Popen(["/bin/sleep", "600"], stdout=lock, stderr=lock, env={})
    subprocess.run("setsid sleep 600 &", shell=True, stdout=lock, stderr=lock)
    os.chdir(tempfile.mkdtemp(dir="."))
    return box("ls")
"""


def test_a_python_seat_cannot_lose_the_run_spoil_the_json_or_leave_children(tmp_path):
    (tmp_path / "agent.py").write_text(UNRULY)
    done, report = run(tmp_path, "python:agent:play", "--out", "run")
    assert report["episodes"][0]["reply"] == "notes"
    assert {"thinking", "child"} <= set(done.stderr.split())
    assert '"notes"' in (tmp_path / "run/run.jsonl").read_text()
    subprocess.run(["flock", "--timeout", "10", tmp_path / "lock", "true"], check=True)
