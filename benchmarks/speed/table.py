"""The speed targets, measured beside Inspect AI. docs/figures.md gives the method.

python -m benchmarks.speed.table [--json] [PART]...
"""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import click

from benchmarks.speed.measuring import CLI, least, markdown, measure, note, scratch
from benchmarks.speed.scripts import ACTIONS, SEED, record, trivial
from benchmarks.speed.server import MODEL, ScriptedServer

HERE = Path(__file__).resolve().parent
INSPECT = HERE.parent.parent / ".venv-inspect/bin/python"
EPISODES, AT_ONCE, CROWD = 300, 16, 200
FEW, MANY = 1_000, 10_000
SLACK = 1.1
"""How far from level a figure may be that counts as linear or flat."""


@dataclass(frozen=True)
class Row:
    what: str
    readings: str
    value: float
    at_most: float
    unit: str = ""

    @property
    def met(self):
        return self.value <= self.at_most

    def cells(self):
        figures = (f"{figure:.3g}{self.unit}" for figure in (self.value, self.at_most))
        return [self.what, self.readings, *figures, "met" if self.met else "MISSED"]


def ratio(what, over, under, unit, at_most, other="Inspect"):
    return Row(what, f"{over:.1f} {unit}; {other} {under:.1f} {unit}", over / under, at_most)


class Bench:
    def __init__(self, folder):
        self.folder = folder

    @cached_property
    def transcripts(self):
        return record(EPISODES)

    def served(self, server, command, episodes, latency=0.0):
        server.reset(latency)
        cost = measure([word.format(url=server.url) for word in map(str, command)], self.folder)
        if server.requests != episodes * (ACTIONS + 1):
            raise SystemExit(f"{command[0]} made {server.requests} requests in {episodes} episodes")
        return cost

    def ours(self, server, episodes, jobs=AT_ONCE, latency=0.0):
        command = [CLI, "run", "--arm", "bare", "--model", MODEL, "--base-url", "{url}", "--jobs", jobs]
        # At list prices these episodes would pass the default cap.
        command += ["--max-dollars", 50, *first(episodes)]
        return self.served(server, command, episodes, latency)

    def inspect(self, server, episodes):
        path = self.folder / "transcripts.json"
        path.write_text(json.dumps([asdict(one) for one in server.transcripts[:episodes]]))
        return self.served(server, [INSPECT, HERE / "peer.py", path, MODEL, "{url}", AT_ONCE], episodes)

    def side_by_side(self, transcripts):
        """For one episode and for all, our cost and Inspect's."""
        with ScriptedServer(transcripts) as server:
            for episodes in (1, EPISODES):
                note(f"{episodes} at a go, here and in Inspect")
                pairs = [(self.ours(server, episodes), self.inspect(server, episodes)) for _ in range(3)]
                yield [least(side) for side in zip(*pairs, strict=True)]

    def peer(self):
        if not INSPECT.exists():
            raise click.UsageError("Inspect AI is not installed; `make bench` installs it")
        for actions, transcripts in (("trivial", record(EPISODES, trivial)), ("lifelike", self.transcripts)):
            cold, long = self.side_by_side(transcripts)
            further = [(b.cpu - a.cpu) / (EPISODES - 1) * 1e3 for a, b in zip(cold, long, strict=True)]
            yield ratio(f"CPU per further bare episode, six {actions} actions", *further, "ms", 1 / 6)
        yield ratio("CPU of one episode from a cold start", *(side.cpu for side in cold), "s", 1 / 2)
        yield ratio(f"Peak memory at {EPISODES} episodes", *(side.megabytes for side in long), "MB", 1 / 2)

    def start(self):
        play = ["play", "grain-bin-tonnage", "--seed", SEED, "-c", "ls -la"]
        for what, words, at_most in (("`--help`", ["--help"], 0.3), ("`play`", play, 0.7)):
            cost = least([measure([CLI, *words], self.folder) for _ in range(5)])
            readings = f"{cost.cpu:.2f} s of CPU in all"
            yield Row(f"{what} up to its first output", readings, cost.first_output, at_most, " s")

    def played_and_rescored(self, size, name):
        note(f"{size:,} reference episodes, and their rescoring")
        playing = [CLI, "run", "--arm", "reference", "--out", name, *first(size)]
        return [measure(command, self.folder) for command in (playing, [CLI, "rescore", name])]

    def scale(self):
        # The short run comes twice, so that a machine whose pace drifts does not pass for a trend.
        sizes = {"before": FEW, "long": MANY, "after": FEW}
        costs = [self.played_and_rescored(size, name) for name, size in sizes.items()]
        jobs = ("reference episodes", "episodes rescored")
        for job, before, many, after in zip(jobs, *costs, strict=True):
            what, other = f"{MANY:,} {job}", f"at {FEW:,},"
            each = (many.cpu / MANY * 1e3, (before.cpu + after.cpu) / 2 / FEW * 1e3)
            yield ratio(f"{what}: CPU for each", *each, "ms", SLACK, other)
            yield ratio(f"{what}: peak memory", many.megabytes, before.megabytes, "MB", SLACK, other)

    def crowd(self):
        note(f"1 and {CROWD} episodes at once, at 1 s a reply")
        with ScriptedServer(self.transcripts) as server:
            one, crowd = (
                least([self.ours(server, size, jobs=CROWD, latency=1.0) for _ in range(2)])
                for size in (1, CROWD)
            )
        yield ratio(f"{CROWD} episodes at once, at 1 s a reply", crowd.wall, one.wall, "s", 1.3, "one alone")


def first(episodes):
    """Options for the first so many episodes on the core cases."""
    return ["--seed", SEED, "--variants", episodes, "--max-episodes", episodes]


PARTS = ("peer", "start", "scale", "crowd")


@click.command(help="Measures the speed targets, and exits with 1 if one is missed.")
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
def main(parts, as_json):
    with scratch() as folder:
        bench = Bench(Path(folder))
        rows = [row for part in parts or PARTS for row in getattr(bench, part)()]
    if as_json:
        print(json.dumps({"rows": [asdict(row) | {"met": row.met} for row in rows]}, indent=2))
    else:
        print(markdown(["", "Readings", "Measured", "At most", ""], [row.cells() for row in rows]))
    raise SystemExit(not all(row.met for row in rows))


if __name__ == "__main__":
    main()
