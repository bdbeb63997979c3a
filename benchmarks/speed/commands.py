"""Times every command through each door, on a small input and a large one.

python -m benchmarks.speed.commands [--json] [PART]...
"""

import json
import random
import shlex
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median

import click

from benchmarks import queue_audit, trace_audit
from benchmarks.speed.measuring import BIN, CLI, markdown, measure, note, scratch
from explore_micro.audits.attempts.table import COLUMNS

MCP_SEAT = Path(__file__).resolve().with_name("mcp_seat.py")
INCIDENT = Path(__file__).resolve().parents[2] / "examples/incident.json"
PRACTICE_SEAT = "explore-micro-practice {card}"
PROGRAMS = {"explore-micro": CLI, "pytest": BIN / "pytest", "python": sys.executable}
FUNCTION_SEAT = "def play(prompt, box):\n    return 'Answer: ' + box('ls -R | head -3')\n"
PLUG_IN_SECONDS = 0.03


@dataclass(frozen=True)
class Timing:
    what: str
    size: str
    wall: float
    cpu: float
    megabytes: float
    at_most: float | None = None
    """Seconds of wall time, where there is a target."""

    @property
    def missed(self):
        return self.at_most is not None and self.wall > self.at_most

    def cells(self):
        target = f"{self.at_most:g} s: {'MISSED' if self.missed else 'met'}" if self.at_most else ""
        return [self.what, self.size, f"{self.wall:.2f}", f"{self.cpu:.2f}", f"{self.megabytes:.0f}", target]


class Tour:
    """Each part starts in a new folder, after `init`."""

    def __init__(self, folder):
        self.folder = folder
        self.timings = []
        self.cost("explore-micro init")

    def cost(self, line, **options):
        program, *words = shlex.split(line)
        return measure([PROGRAMS[program], *words], self.folder, **options)

    def time(self, what, size, line, at_most=None, **options):
        cost = self.cost(line, **options)
        note(f"{what}: {size}: {cost.wall:.1f} s, {cost.cpu:.1f} s of CPU")
        self.timings.append(Timing(what, size, cost.wall, cost.cpu, cost.megabytes, at_most))
        return cost

    def cli(self, what, size, rest="", **options):
        return self.time(f"`{what}`", size, f"explore-micro {what} {rest}", **options)

    def write(self, name, lines):
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines))

    def cases(self):
        self.cli("init", "every case", "again")
        words = {"COMP_WORDS": "explore-micro run --se", "COMP_CWORD": "2"}
        asking = {"_EXPLORE_MICRO_COMPLETE": "bash_complete", **words}
        assert "--seat" in self.time("Shell completion", "an option", "explore-micro", env=asking).stdout
        self.cli("play", "scored, one action", "port-free-hours --seed 5 -c ls --reply 7")
        self.cli("validate", "one variant of each case", "cases/")
        self.cli("validate", "20 variants", "cases/ --variants 20", at_most=40)
        self.cli("seal", "the hard tier", "cases/hard --out hard.sealed --key hard.key")
        self.cli("run", "that sealed set", "hard.sealed --key hard.key --arm reference")
        self.cli("unseal", "that set", "hard.sealed --key hard.key --out opened")

    def runs(self):
        for variants in (1, 12):
            out = f"runs/{variants}"
            playing = f"--arm reference --tier all --seed 900 --variants {variants}"
            self.cli("run", f"reference, every tier, {variants} of each", f"{playing} --out {out}")
            self.cli("run", "resumed, with nothing left", f"{playing} --out {out}")
            self.cli("rescore", "that run", out)
            self.cli("report", "as text", out)
            self.cli("report", "as a page", f"{out} --out {out}.html")
            self.cli("export", "that run", out)
            self.cli("audit trace", "that run", out)

    def doors(self):
        self.write("agent.py", [FUNCTION_SEAT])
        self.cli("check", "the baseline seat", "--seat explore-micro-baseline")
        baseline = "pytest cases/ --arm seat --seat explore-micro-baseline"
        self.time("pytest", "the baseline seat, as in `make run`", baseline, at_most=20)
        self.time("pytest", "validating every case", "pytest cases/")
        mcp = shlex.quote(shlex.join([sys.executable, "-IS", str(MCP_SEAT), "10"]))
        for size in (6, 30):
            for seat, name in (("'box ls'", "A command seat"), (mcp, "An MCP seat of ten calls")):
                line = f"explore-micro run --seat {seat} --variants {size // 6} --max-episodes {size}"
                self.time(name, f"{size} episodes", line)
        for size in (6, 300):
            variants, label = size // 6, f"{size} episodes"
            line = f"pytest cases/ --arm reference --explore-variants {variants}"
            self.time("pytest", f"reference, {label}", line)
            call = f"run(seat=agent.play, variants={variants}, max_episodes={size})"
            self.time("Python: `run`", f"a function, {label}", f"python -c 'import agent; {_python(call)}'")
        for size in (1, 100):
            draw = 'load_case("cases/hard/port-free-hours.case.yaml", seed)'
            call = f'[score(case := {draw}, ["ls"], Box(case).run("ls").stdout) for seed in range({size})]'
            self.time("Python: `Box` and `score`", f"{size} times", f"python -c '{_python(call)}'")

    def plug_in(self):
        (self.folder / "other").mkdir()
        self.write("other/test_one.py", ["def test_one(): assert True"])
        self.write("other/pytest.ini", ["[pytest]"])
        project, command = self.folder / "other", [PROGRAMS["pytest"], "-q"]
        both = (command, [*command, "-p", "no:explore_micro"])
        pairs = [[measure(words, project) for words in both] for _ in range(21)]
        # One lucky run would move the least by more than the plug-in costs.
        added = [
            median(getattr(on, figure) - getattr(off, figure) for on, off in pairs)
            for figure in ("wall", "cpu", "megabytes")
        ]
        self.timings.append(Timing("pytest", "added to a project with no cases", *added, PLUG_IN_SECONDS))

    def studies(self):
        playing = f"--seat '{PRACTICE_SEAT}' --jobs 4 --seed 1"
        self.cli("capture", "the sample incident", f"{INCIDENT} --out disk.case.yaml")
        self.time("pytest", "validating that case", "pytest disk.case.yaml")
        self.cli("study", "that case", f"disk.case.yaml {playing} --out runs/small", exits=(0, 1))
        call = f'study("disk.case.yaml", seat="{PRACTICE_SEAT}", jobs=4, seed=1)'
        self.time("Python: `study`", "that case", f"python -c '{_python(call)}'")
        self.cli("study", "the library, as in the README", f"{playing} --out runs/large", exits=(0, 1))
        self.cli("study", "that one again, once it has ended", f"{playing} --out runs/large", exits=(0, 1))
        self.cli("report", "that study, as a page", "runs/large --out study.html")
        self.cli("card install", "for Claude Code", "claude")
        self.cli("card on", "that card")
        for size in (40, 5_000):
            trace_audit.write_incident(self.folder / "incident.jsonl", size)
            self.cli("capture", f"a log of {size:,} calls", f"incident.jsonl --out {size}.case.yaml")

    def gates(self):
        for size in (6, 120):
            playing, label = f"--arm reference --variants {size // 6} --seed 1", f"{size} episodes"
            self.cost(f"explore-micro run {playing} --out old-{size}")
            again = f"--against old-{size} --arm reference --out new-{size}"
            self.time("`run --against`", label, f"explore-micro run {again}")
            self.time(
                "pytest `--against`", label, f"pytest cases/ --arm reference --explore-against old-{size}"
            )
            self.cli("report", f"those two runs compared, {label}", f"old-{size} new-{size}")

    def experiments(self):
        plan = "prereg/trial.plan.yaml"
        self.cli("prereg new", "a plan", f"trial --family E1,E2 --seat '{PRACTICE_SEAT}'")
        self.cli("prereg screen", "the practice seat", plan)
        self.cli("prereg power", "that plan", plan)
        self.cli("prereg lock", "that plan", plan)
        self.cli("prereg run", "that plan", plan, exits=(0, 1))
        self.cli("prereg verify", "that plan", plan)
        self.cli("report", "that experiment", f"{plan} --out trial.html")
        dice = random.Random(1)
        for size in (100, 100_000):
            rows = (f"c{n % 40},E{n % 4 + 1},{dice.randint(0, 4)},{dice.randint(0, 4)}" for n in range(size))
            self.write("scores.csv", ["case,family,baseline,treated", *rows])
            self.cli("prereg decide", f"{size:,} rows", f"{plan} scores.csv")
            self.write("messages.txt", (f"Why did job {n} fail? Look into it." for n in range(size)))
            self.cli("card rate", f"{size:,} messages", "messages.txt")

    def audits(self):
        for size in (100, 50_000):
            (self.folder / str(size)).mkdir()
            queue_audit.build(self.folder / str(size), size, 5_000)
            store, rows = f"{size}/queue.db", f"{size:,} rows"
            for command in ("audit queue", "audit window start", "audit window report", "receipt preflight"):
                evidence = "" if command.endswith("report") else f"--evidence {size}/state"
                self.cli(command, rows, f"{store} {evidence}", exits=(0, 1))
            self.cli("receipt install", rows, store)
            receipt = "--question Why --action Looked --evidence log --outcome Late --by worker"
            self.cli("receipt close", rows, f"{store} 1 {receipt}")
            wrote = "0,false,done,results/test_preds.txt"
            tries = (f"m{n % 7},t{n % 11},r{n // 385},{n // 77 % 5},0.{n % 97},{wrote}" for n in range(size))
            self.write("attempts.csv", [",".join(COLUMNS), *tries])
            self.cli("audit attempts", rows, "attempts.csv")
        for size in (40, 20_000):
            trace_audit.write_session(self.folder / "session.jsonl", size)
            self.cli("audit trace", f"a log of {size:,} calls", "session.jsonl")

    def worlds(self):
        for size in ("small", "full"):
            self.cli("worlds validate", f"both, {size}", f"--size {size} --seed 3")
            for world in ("code", "logic"):
                self.cli(f"worlds run {world}", size, f"--size {size} --seed 3 --arm reference")


def _python(call):
    """Imports only the names that the call uses, since each loads its own part of the package."""
    names = [name for name in ("Box", "load_case", "run", "score", "study") if f"{name}(" in call]
    return f"from explore_micro import {', '.join(names)}; {call}"


PARTS = ("cases", "runs", "doors", "gates", "plug_in", "studies", "experiments", "audits", "worlds")


@click.command(help="Times the commands, and exits with 1 if one misses its target.")
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
def main(parts, as_json):
    timings = []
    for part in parts or PARTS:
        with scratch() as folder:
            tour = Tour(Path(folder))
            getattr(tour, part)()
            timings += tour.timings
    if as_json:
        print(json.dumps({"timings": [asdict(timing) for timing in timings]}, indent=2))
    else:
        print(markdown(["", "Input", "Wall, s", "CPU, s", "MB", "At most"], [t.cells() for t in timings]))
    raise SystemExit(any(timing.missed for timing in timings))


if __name__ == "__main__":
    main()
