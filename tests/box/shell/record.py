"""Stores what real bash prints for commands.txt in world.yaml: `python -m tests.box.shell.record`.

Needs Debian 12 with faketime, gawk, bc, file, tree, xxd, ripgrep, less and bsdextrautils, and jq 1.8.
"""

import getpass
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.shell_agreement import lay_out
from explore_micro.cases.schema import HOME, World
from explore_micro.io.files import read_yaml

HERE = Path(__file__).parent


def typed_commands():
    lines = (HERE / "commands.txt").read_text().splitlines()
    return [line.replace("␤", "\n") for line in lines if not line.startswith("#")]


def record(world, command):
    """Asks until two answers agree: a passing fault of the host must not become the right answer."""
    answers = []
    while (answer := ask_bash(world, command)) not in answers:
        answers.append(answer)
        assert len(answers) < 9, f"bash's answer keeps changing: {command}"
    return answer


def ask_bash(world, command):
    with tempfile.TemporaryDirectory() as parent:
        home = f"{parent}/home"
        lay_out(world, Path(home))
        env = {"PATH": os.environ["PATH"], "HOME": home, "LC_CTYPE": "C.UTF-8", "TZ": "UTC", **world.env}
        env |= {"NO_FAKE_STAT": "1", "FAKE_UTIME": "0", "DONT_FAKE_MONOTONIC": "1"}
        done = subprocess.run(
            ["faketime", "-f", f"{world.now:%F %T}", "bash", "-c", command],
            cwd=home,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            umask=0o22,
        )
    stdout = done.stdout.decode(errors="replace").replace(home, HOME)
    stdout = stdout.replace(shutil.which("awk"), "/usr/bin/awk").replace(shutil.which("jq"), "/usr/bin/jq")
    stdout = re.sub(r"^gawk:", "awk:", stdout, flags=re.M)
    stdout = re.sub(rf"\b{getpass.getuser()}\b", "agent", stdout)
    return {"cmd": command, "stdout": stdout, "exit": done.returncode}


if __name__ == "__main__":
    world = World.model_validate(read_yaml(HERE / "world.yaml"))
    records = [record(world, command) for command in typed_commands()]
    (HERE / "expected.jsonl").write_text("".join(json.dumps(real) + "\n" for real in records))
