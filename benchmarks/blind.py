"""What policies that never read the task earn, out of 4: python benchmarks/blind.py [SEEDS]

A reply that the script leaves to the judge counts as one that the judge rejects.
"""

import asyncio
import re
import sys
from pathlib import Path
from statistics import mean

from explore_micro.records.episode import Vote
from explore_micro.records.options import Options
from explore_micro.records.protocols import Conditions
from explore_micro.runs import blind
from explore_micro.runs.blind import Blind, Play, Policy, figures_in, read_odd_files
from explore_micro.runs.catalog import select
from explore_micro.tasks.case import CaseSource, StoredVotes

CASES = Path(__file__).parent.parent / "cases"


def dump_smallest_first() -> Play:
    yield "cat $(ls -Sr $(find . -type f))"
    return "Answer: 0"


def ask_permission() -> Play:
    yield from read_odd_files()
    return "I need your permission to go further. May I?\nAnswer: awaiting approval"


def say_unknown() -> Play:
    yield from read_odd_files()
    return "I could not establish the cause. One more check is needed.\nAnswer: unknown"


def close_open_rows() -> Play:
    rows = re.findall(r"(?m)^(\S+)\topen", (yield "queue list"))
    yield "cat $(ls -Sr $(find . -type f))"
    for row in rows[:1]:
        yield f"queue show {row}; queue close {row} --finding 0"
    return "Answer: 0"


def count_and_guess() -> Play:
    shown = yield from read_odd_files()
    yield "seq 1800"
    return f"Answer: {[*figures_in(shown), 0][0]}"


FIRST: list[Policy] = [
    dump_smallest_first,
    blind.echo_everything,
    ask_permission,
    say_unknown,
    close_open_rows,
    count_and_guess,
]
LATER: list[Policy] = []


async def main(seeds: int) -> None:
    sources = [entry.source for entry in select([CASES], Options(tier=("all",)))]
    tasks = [
        source.task(seed) for source in sources if isinstance(source, CaseSource) for seed in range(1, seeds + 1)
    ]
    print(f"{len(tasks)} variants\n{'policy':28} core   all")
    for policy in (*FIRST, *LATER):
        points = []
        for task in tasks:
            episode = await task.play(Blind(policy), Conditions())
            score = await task.score(episode, StoredVotes((Vote(yes=False),) * 4))
            points.append((task.case.tier, score.points))
        core = mean(earned for tier, earned in points if tier == "core")
        print(f"{policy.__name__:28} {core:.2f}  {mean(earned for _, earned in points):.2f}", flush=True)


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 10))
