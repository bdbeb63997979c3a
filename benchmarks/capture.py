"""Captures every log in a folder, and measures the memory that huge logs take.

python benchmarks/capture.py [FOLDER]

A log with no flag is tried again with `--mistake`, on each of its last calls until one gives a case.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from trace_audit import CALL_BYTES, write_incident

from explore_micro.audits.trace.record import is_trace

CLI = Path(sys.executable).with_name("explore-micro")


class Outcome(NamedTuple):
    reason: str
    """Empty for a case."""
    cpu_seconds: float
    megabytes: float


def capture(log: Path, *options: str) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as errors:
        command = [CLI, "capture", log, "--out", f"{scratch}/one.case.yaml", *options]
        _, status, used = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors).pid, 0)
        errors.seek(0)
        reason = errors.read()
    if os.waitstatus_to_exitcode(status) not in (0, 2):
        sys.exit(f"capture crashed on {log}:\n{reason}")
    return Outcome(
        reason.replace(str(log), "LOG") if status else "",
        used.ru_utime + used.ru_stime,
        used.ru_maxrss / 1024,
    )


def survey(folder: Path) -> None:
    tally, slowest = Counter[str](), 0.0
    for log in sorted(filter(is_trace, folder.rglob("*.*"))):
        tries = [capture(log)]
        for options in re.findall(r"(?m)^  ((?:--run \d+ )?--mistake \d+):", tries[0].reason)[::-1]:
            if tries[-1].reason:
                tries.append(capture(log, *options.split()))
        slowest = max(slowest, *(one.cpu_seconds for one in tries))
        ending = "a reason" if tries[-1].reason else "a case with --mistake" if tries[1:] else "a case"
        tally[ending] += 1
        print(f"{log.name:45} {ending:22} {tries[-1].reason.partition(';')[0][7:150]}", flush=True)
    print(f"{tally.total()} logs: {dict(tally)}; the slowest took {slowest:.1f} s of CPU")


def huge(megabytes: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log.jsonl")
        write_incident(log, megabytes * 10**6 // CALL_BYTES)
        size, done = log.stat().st_size / 1e6, capture(log)
    used = f"{done.cpu_seconds:.1f} s of CPU, {done.megabytes:.0f} MB at the peak"
    print(f"{size:4.0f} MB: {done.reason or 'a case'}, {used}")


if __name__ == "__main__":
    if sys.argv[1:]:
        survey(Path(sys.argv[1]))
    for size in (20, 200):
        huge(size)
