"""Times `audit queue` on 10,000 and on 100,000 rows, with one evidence file for every ten rows.

python benchmarks/queue_audit.py
"""

import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import accumulate
from pathlib import Path

START = 1_770_000_000
COMMAND = [sys.executable, "-c", "from explore_micro.doors.cli.main import main; main()", "audit", "queue"]


def build(folder: Path, rows: int, vocabulary: int) -> list[set[int]]:
    """A fifth of the rows are closed, half of those with evidence. Returns the planted near duplicates."""
    chance = random.Random(0)
    words = ["".join(chance.choices("bcfhkmprtvz", k=7)) for _ in range(vocabulary)]
    # Words are as unevenly common as in real text, which crowds the index's buckets.
    weights = list(accumulate(1 / rank for rank in range(1, vocabulary + 1)))

    def sentence(length: int) -> str:
        return " ".join(chance.choices(words, cum_weights=weights, k=length))

    questions = [f"Why does the {sentence(10)}?" for _ in range(rows)]
    planted = [{row - 25, row} for row in range(49, rows, 50)]
    for older, newer in map(sorted, planted):
        questions[newer] = questions[older].replace("?", " lately?")
    with closing(sqlite3.connect(folder / "queue.db")) as store, store:
        store.execute("CREATE TABLE curiosity (id INTEGER PRIMARY KEY, topic, status, created, explored_at)")
        store.executemany(
            "INSERT INTO curiosity VALUES (?1, ?2, iif(?1 % 5, 'open', 'explored'), "
            "datetime(?3, 'unixepoch'), "
            "iif(?1 % 5, NULL, datetime(?3 + 9000 + ?1 % 977, 'unixepoch')))",
            ((row, question, START + 60 * row) for row, question in enumerate(questions)),
        )
    state = folder / "state"
    state.mkdir()
    for row in range(0, rows, 10):
        if row % 20:
            (state / f"a{row}.json").write_text(json.dumps({"curiosity_id": row, "finding": sentence(40)}))
        else:
            body = "\n".join(sentence(10) for _ in range(4))
            (state / f"a{row}.md").write_text(f"## Curiosity {row}\n\n{body}\n")
    return planted


def measure(rows: int, vocabulary: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        planted = build(Path(name), rows, vocabulary)
        began = time.perf_counter()
        options = ["queue.db", "--evidence", "state", "--json"]
        with subprocess.Popen([*COMMAND, *options], cwd=name, stdout=subprocess.PIPE) as child:
            output = child.stdout.read()
            usage = os.wait4(child.pid, 0)[2]
        wall = time.perf_counter() - began
    result, cpu = json.loads(output), usage.ru_utime + usage.ru_stime
    group_of = {row: number for number, group in enumerate(result["near_duplicates"]) for row in group}
    found = sum(group_of.get(one, -1) == group_of.get(other) for one, other in planted)
    print(
        f"{rows:>7,} rows from {vocabulary:>6,} words: {wall:4.1f} s, {cpu:4.1f} s of CPU, "
        f"{usage.ru_maxrss / 1024:.0f} MB; {result['verdicts']['supported']:,} of {rows // 10:,} findings, "
        f"{found:,} of {len(planted):,} planted near duplicates"
    )
    return cpu


if __name__ == "__main__":
    for vocabulary in (20_000, 200):
        small, large = (measure(rows, vocabulary) for rows in (10_000, 100_000))
        print(f"ten times the rows cost {large / small:.1f} times the CPU")
