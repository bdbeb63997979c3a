"""Seats through the command line and pytest."""

import json
import subprocess
import sys

import pytest

from tests.support.seats import CASE, CLI, alive, eventually, explore_micro, script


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


PARENT = """
import os, subprocess, time
from concurrent.futures import ProcessPoolExecutor
import psutil
helper = subprocess.Popen(["sleep", "600"])
pool, earlier = ProcessPoolExecutor(1), []
def play(_, box):
    box("ls")
    psutil.wait_procs(earlier, timeout=5)
    left = sum(each.is_running() for each in earlier)
    earlier.extend(psutil.Popen(["/bin/sleep", "600"], env=env) for env in (None, {}))
    return f"{left} left, helper {helper.poll()}, pool {pool.submit(abs, -1).result()}"
def hangs(_, box):
    subprocess.run(f"setsid sleep 600 & echo $! {helper.pid} >begun; mv begun pids", shell=True)
    time.sleep(600)
"""


def test_a_python_seats_children_end_with_their_episode_but_for_its_pool_and_those_of_its_import(tmp_path):
    (tmp_path / "agent.py").write_text(PARENT)
    _, report = run(tmp_path, "python:agent:play", "--repeats", "2")
    assert [each["reply"] for each in report["episodes"]] == ["0 left, helper None, pool 1"] * 2


def test_a_python_seats_children_end_when_the_harness_is_killed(tmp_path):
    (tmp_path / "agent.py").write_text(PARENT)
    with subprocess.Popen([CLI, "run", CASE, "--seat", "python:agent:hangs"], cwd=tmp_path) as harness:
        try:
            eventually((tmp_path / "pids").exists)
            assert len(alive(tmp_path / "pids")) == 2
        finally:
            harness.kill()
    eventually(lambda: not alive(tmp_path / "pids"))


def test_the_end_of_one_episode_spares_the_children_of_another(tmp_path):
    (tmp_path / "agent.py").write_text(
        "import itertools, subprocess\nwaits = itertools.cycle(['0.1', '0.8'])\n"
        "def play(_, box):\n    box('ls')\n    return str(subprocess.call(['sleep', next(waits)]))\n"
    )
    _, report = run(tmp_path, "python:agent:play", "--repeats", "4", "--jobs", "2")
    assert [each["reply"] for each in report["episodes"]] == ["0"] * 4
