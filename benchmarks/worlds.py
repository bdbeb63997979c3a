"""Draws and validates alien worlds, and prints a table of them.

python benchmarks/worlds.py [--seeds N]
"""

import argparse
import time
from statistics import median
from typing import get_args

from explore_micro.tasks.alien.plan import world_of
from explore_micro.tasks.alien.validation import examine
from explore_micro.tasks.alien.world import Kind, Size


def row(kind: Kind, size: Size, seeds: range) -> str:
    seconds, findings, needed = [], [], []
    for seed in seeds:
        started = time.process_time()
        world = world_of(kind, size, seed)
        problems, _ = world.problems, world.manual()
        seconds.append(time.process_time() - started)
        needed.append(len(set().union(*(problem.needs for problem in problems))))
        findings.append(examine(kind, size, seed))
    cells = (
        f"{kind}, {size}",
        f"{sum(not found.problems for found in findings)} of {len(seeds)}",
        f"{min(found.reference for found in findings):.0%}",
        f"{max(found.manual_only for found in findings):.0%}",
        str(max(found.probes for found in findings)),
        f"{min(needed)} of {findings[0].rules}",
        f"{median(seconds):.2f} / {max(seconds):.2f}",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=50)
    seeds = range(1, parser.parse_args().seeds + 1)
    print(
        "| World | Valid | Reference, least | Manual only, most | Probes in the script | "
        "Changed rules that a task needs, fewest | CPU seconds to draw, median / most |"
    )
    print("|---" * 7 + "|")
    for kind in get_args(Kind):
        for size in get_args(Size):
            print(row(kind, size, seeds), flush=True)


if __name__ == "__main__":
    main()
