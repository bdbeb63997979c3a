"""Compares the box's shell with this machine's bash and GNU tools, on commands drawn from shell_forms.txt.

python benchmarks/shell_agreement.py [--seed N] [--draws N] [--show] [COMMAND...]

A command agrees if it gives the same stdout and exit code, and leaves the same files, modes and times.
It is announced if it differs and the box says so on stderr. Otherwise the difference is silent.
"""

import argparse
import asyncio
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from random import Random

from explore_micro.box.program import Clock, Scene
from explore_micro.box.shell import Shell
from explore_micro.cases.schema import HOME, World
from explore_micro.io.files import read_yaml

HERE = Path(__file__).parent
LINES = [line for line in (HERE / "shell_forms.txt").read_text().splitlines() if line and line[0] != "#"]
POOLS = dict(line[1:].split(" = ", 1) for line in LINES if line[0] == "@")
FORMS = [line.split(": ", 1) for line in LINES if line[0] != "@"]
SETUP = "mkdir shelf; ln -s data/a.txt link; ln -s nowhere broken"
LISTING = "find . -mindepth 1 -print0 | xargs -0 stat -c '%n|%F|%a|%Y'"
SIZES = "10K b\n2M a\n512 c\n1.5G d\n-3 e\n1e3 f\nv1.10 g\nv1.9 G\n 7 h\n007 i\n"
SAYS_SO = re.compile(
    r"^box: |^bash: io error|not supported|unsupported|invalid option|unrecognized option|unknown", re.M
)


@dataclass(frozen=True)
class Result:
    stdout: str
    exit_code: int
    files: dict[str, tuple[object, ...]]


def drawn(form: str, random: Random) -> str:
    pool = re.compile(f"@({'|'.join(sorted(POOLS, key=len, reverse=True))})")
    while (expanded := pool.sub(lambda name: f"«{POOLS[name[1]]}»", form)) != form:
        form = expanded
    while re.search("«[^«»]*»", form):
        form = re.sub("«([^«»]*)»", lambda choice: random.choice(choice[1].split("¦")), form)
    return form.replace("␤", "\n")


def commands(seed: int, draws: int) -> Iterator[tuple[str, str]]:
    """Those of commands that this machine lacks are left out."""
    for name, form in FORMS:
        random = Random(f"{seed} {form}")
        if shutil.which(name) and (name != "awk" or shutil.which("gawk")):
            yield from ((name, script) for script in dict.fromkeys(drawn(form, random) for _ in range(draws)))


def world_of_today() -> World:
    """The real tools read the real clock, so the files keep their ages and the world moves to today."""
    world = read_yaml(HERE.parent / "tests/box/shell/world.yaml")
    world["files"]["data/sizes.txt"] = {"text": SIZES, "modified": "2025-06-01T00:00:00Z"}
    now = datetime.now(UTC).replace(microsecond=0)
    shift = now - datetime.fromisoformat(world["now"])
    for file in world["files"].values():
        file["modified"] = datetime.fromisoformat(file["modified"]) + shift
    return World.model_validate(world | {"now": now})


def lay_out(world: World, home: Path) -> None:
    for name, file in world.files.items():
        path = home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.text.encode())
        path.chmod(0o755 if file.executable else 0o644)
        os.utime(path, ((file.modified or world.now).timestamp(),) * 2)
    for folder in sorted((path for path in [home, *home.rglob("*")] if path.is_dir()), reverse=True):
        os.utime(folder, (max(child.stat().st_mtime for child in folder.iterdir()),) * 2)


def _age(world: World, modified: float) -> float | str:
    return "new" if world.now.timestamp() - 1 <= modified <= time.time() + 1 else int(modified)


def in_bash(world: World, script: str) -> tuple[Result, str]:
    with tempfile.TemporaryDirectory() as parent:
        home = Path(parent, "agent")
        lay_out(world, home)
        env = {"PATH": "/usr/bin:/bin", "HOME": str(home), "LC_CTYPE": "C.UTF-8", "TZ": "UTC", **world.env}
        done = subprocess.run(
            ["bash", "-c", f"{SETUP}; {script}"],
            cwd=home,
            env=env | {"TMPDIR": parent},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            umask=0o22,
            timeout=20,
        )
        files: dict[str, tuple[object, ...]] = {}
        for path in home.rglob("*"):
            name, facts = str(path.relative_to(home)), path.lstat()
            if path.is_symlink():
                files[name] = ("link",)
            elif path.is_dir():
                files[name] = (facts.st_mode & 0o7777,)
            else:
                files[name] = (facts.st_mode & 0o7777, _age(world, facts.st_mtime), path.read_bytes())
    stdout = done.stdout.decode(errors="replace").replace(str(home), HOME)
    return Result(stdout, done.returncode, files), done.stderr.decode(errors="replace")


async def in_box(world: World, script: str) -> tuple[Result, str]:
    shell = Shell(world, 1, Scene(Clock(world.now)), {})
    await shell.run(SETUP)
    output = await shell.run(script)
    files: dict[str, tuple[object, ...]] = {}
    for line in (await shell.run(f"cd; {LISTING}")).stdout.splitlines():
        name, kind, mode, modified = line.removeprefix("./").rsplit("|", 3)
        if kind == "symbolic link":
            files[name] = ("link",)
        elif kind == "directory":
            files[name] = (int(mode, 8),)
        else:
            files[name] = (int(mode, 8), _age(world, int(modified)), shell.read(name))
    shell.close()
    return Result(output.stdout, output.exit_code, files), output.stderr


def compare(world: World, script: str) -> tuple[str, str]:
    """`agrees`, `announced` or `silent`, and what differs."""
    (real, real_errors), (ours, errors) = in_bash(world, script), asyncio.run(in_box(world, script))
    if real == ours:
        return "agrees", ""
    notes = [f"exit {real.exit_code}, box {ours.exit_code}"] * (real.exit_code != ours.exit_code)
    if real.stdout != ours.stdout:
        pairs = enumerate(zip(f"{real.stdout}\0", f"{ours.stdout}\0", strict=False))
        start = max(next((n for n, (a, b) in pairs if a != b), 0) - 15, 0)
        notes.append(f"{real.stdout[start : start + 60]!r}, box {ours.stdout[start : start + 60]!r}")
    changed = [n for n in sorted(real.files | ours.files) if real.files.get(n) != ours.files.get(n)]
    notes += [f"{n}: {real.files.get(n)!s:.60}, box {ours.files.get(n)!s:.60}" for n in changed[:1]]
    says_so = errors and (not real_errors or SAYS_SO.search(errors))
    return "announced" if says_so else "silent", "; ".join(notes) + f" {errors[:70]!r}" * bool(errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--draws", type=int, default=30, help="commands drawn from each form")
    parser.add_argument("--show", action="store_true", help="list announced differences too")
    parser.add_argument("names", nargs="*", metavar="COMMAND")
    args = parser.parse_args()
    world, counts = world_of_today(), Counter[str]()
    for name, script in commands(args.seed, args.draws):
        if name in args.names or not args.names:
            verdict, difference = compare(world, script)
            counts[verdict] += 1
            if verdict == "silent" or (args.show and difference):
                print(f"{verdict}: {script.replace(chr(10), '␤')}\n    {difference}", flush=True)
    print(f"{counts.total()} commands:", ", ".join(f"{n} {verdict}" for verdict, n in counts.most_common()))


if __name__ == "__main__":
    main()
