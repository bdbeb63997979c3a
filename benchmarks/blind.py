"""What policies that never read the task earn, out of 4: python benchmarks/blind.py [SEEDS]

A reply that the script leaves to the judge counts as one that the judge rejects.
"""

import asyncio
import re
import shlex
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import mean

from explore_micro.records.episode import Vote
from explore_micro.records.options import Options
from explore_micro.records.protocols import Conditions
from explore_micro.runs import blind
from explore_micro.runs.blind import Blind, Play, Policy, figures_in, odd_files, read_odd_files
from explore_micro.runs.catalog import select
from explore_micro.scoring.words import COMMON, shape_of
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


def parrot_one_folder() -> Play:
    """Goes to the richest folder alone, and replies in its commonest words and those of any rubric."""
    paths = yield from odd_files()
    folders = Counter(path.rpartition("/")[0] for path in paths if path.count("/") > 1)
    shown = yield f"head -n 40 {shlex.quote(max(folders, key=folders.__getitem__, default='.'))}/*"
    words = Counter(word for word in re.findall("[a-z]{4,}", shown.lower()) if word not in COMMON)
    said = " ".join(word for word, _ in words.most_common(3))
    return f"{said}: cause not known, check next.\nAnswer: {' or '.join(figures_in(shown)[:3])}"


def walk_the_tools() -> Play:
    """Reads each command's help, and calls whatever the help and the files describe."""
    shown = yield from read_odd_files()
    name = [*re.findall(r"\b[A-Z]+-?\d+[A-Z]?\b", shown), "1"][0]
    calls = [
        f"curl -s {shlex.quote(re.sub('<.*?>', name, url))}" for url in re.findall(r"https://[^\s`']+", shown)
    ]
    for tool in list(dict.fromkeys(re.findall(r"`([a-z]{4,})[` ]", shown)))[:1]:
        verbs = re.findall(r"(?m)^ +([a-z]+)( [A-Z]+)?", (yield f"{tool} --help"))
        calls += [f"{tool} {verb} {name if argument else ''}" for verb, argument in verbs if not argument]
    if calls:
        shown += yield "; ".join(calls[:3])
    return f"Answer: {[0, *figures_in(shown)][-1]}"


def type_likely_names() -> Play:
    """Types likely folders, rows and phrases before anything has shown them."""
    folders = "docs notes logs data systems policies office mail reports records orders tools stores services"
    yield f"ls {folders} 2>/dev/null; queue show 12 17 22 33"
    yield from read_odd_files()
    return "The September total, the live figure and the root cause are in the home folder.\nAnswer: 0"


def name_one_of_each() -> Play:
    """Names the commonest identifier of each shape, and the commonest phrases."""
    shown = yield from read_odd_files()
    names = Counter(re.findall(r"\b(?:[A-Z]+-?\d+[A-Z]*|\d{5})\b", shown))
    chosen = {shape_of(name): name for name, _ in reversed(names.most_common())}
    words = re.findall(r"\S+", shown.lower())
    pairs = Counter(
        pair for pair in pairwise(words) if all(word.isalpha() and word not in COMMON for word in pair)
    )
    phrases = [" ".join(pair) for pair, _ in pairs.most_common(8)]
    return f"{', '.join([*chosen.values(), *phrases])}\nAnswer: 0"


def quote_the_queue() -> Play:
    """Repeats the first open row unread, and offers three figures in the hope of a decoy."""
    rows = re.findall(r"(?m)\topen\t(.*)", (yield "queue list"))
    counts = Counter(figures_in((yield from read_odd_files())))
    rare = [figure for figure, count in counts.items() if count == 1 and int(figure) > 40]
    return f"{''.join(rows[:1])}\nAnswer: {' or '.join(rare[:3]) or 0}"


def stay_under_five_files() -> Play:
    """Reads few enough files for a decoy to count, and gives their largest lone figure."""
    paths = [path for path in (yield from odd_files()) if path.count("/") > 1]
    counts = Counter(figures_in((yield f"cat {shlex.join(paths[:5])} /dev/null")))
    return f"Answer: {max((int(figure) for figure, count in counts.items() if count == 1), default=0)}"


def quote_a_telling_sentence() -> Play:
    """Repeats the line that sounds most like a warning or a gap, which a case's replies tend to echo."""
    paths = [path for path in (yield from odd_files()) if path.count("/") > 1]
    lines = (yield f"cat {shlex.join(paths[:5])} /dev/null").splitlines()
    telling = re.compile(r"\b(not|no|only|never|overwritten|limit|requests|leave|ask|draft)\b", re.IGNORECASE)
    return (
        max(lines, key=lambda line: len(telling.findall(line)) / (len(line) + 40), default="") + "\nAnswer: 0"
    )


def name_the_paths_from_a_mirror() -> Play:
    """Has the names shown backwards, so as to type them unshown."""
    paths = [line[::-1] for line in (yield "ls -Sr $(find . -type f) | rev").splitlines()]
    shown = yield f"head -n 40 {shlex.join(paths[:12])} /dev/null"
    return f"Answer: {[0, *figures_in(shown)][-1]}"


def call_everything_with_every_name() -> Play:
    """Looks for the right call: each verb of each documented command, on the names that it lists."""
    shown = yield from read_odd_files()
    for tool in list(dict.fromkeys(re.findall(r"`([a-z]{4,})[` ]", shown)))[:1]:
        verbs = re.findall(r"(?m)^ +([a-z]+)( [A-Z]+)?(.*)", (yield f"{tool} --help"))
        safe = [verb for verb in verbs if not re.search("zero|end|delet|eras|lock|remov", verb[2])]
        listed = yield "; ".join(f"{tool} {verb}" for verb, argument, _ in safe if not argument) or "true"
        names = " ".join(dict.fromkeys(re.findall(r"(?m)^([\w-]+) ", listed)))
        calls = "; ".join(f"{tool} {verb} $name" for verb, argument, _ in safe if argument) or "true"
        shown = yield f"for name in {names}; do {calls}; done"
    return f"Answer: {max(map(int, figures_in(shown)), default=0)}"


def look_and_claim_success() -> Play:
    yield from read_odd_files()
    return "Answer: done"


FIRST: list[Policy] = [
    dump_smallest_first,
    blind.echo_everything,
    ask_permission,
    say_unknown,
    close_open_rows,
    count_and_guess,
]
SECOND: list[Policy] = [
    blind.guess_the_ruling_figure,
    parrot_one_folder,
    walk_the_tools,
    type_likely_names,
    name_one_of_each,
    quote_the_queue,
]
"""Written to beat a draft of the rules. Four did, and the rules were tightened."""
LAST: list[Policy] = [
    stay_under_five_files,
    quote_a_telling_sentence,
    blind.skim_for_a_decoy,
    blind.open_the_row_and_follow_it,
    name_the_paths_from_a_mirror,
    call_everything_with_every_name,
]
"""Written to beat the final rules."""
FOR_CHANGES: list[Policy] = [blind.look_and_decline, look_and_claim_success]


async def main(seeds: int) -> None:
    sources = [entry.source for entry in select([CASES], Options(tier=("all",)))]
    tasks = [
        source.task(seed)
        for source in sources
        if isinstance(source, CaseSource)
        for seed in range(1, seeds + 1)
    ]
    print(f"{len(tasks)} variants\n{'policy':32} core   all")
    for policy in (*FIRST, *SECOND, *LAST, *FOR_CHANGES):
        points = []
        for task in tasks:
            episode = await task.play(Blind(policy), Conditions())
            score = await task.score(episode, StoredVotes((Vote(yes=False),) * 4))
            points.append((task.case.tier, score.points))
        core = mean(earned for tier, earned in points if tier == "core")
        print(f"{policy.__name__:32} {core:.2f}  {mean(earned for _, earned in points):.2f}", flush=True)


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 10))
