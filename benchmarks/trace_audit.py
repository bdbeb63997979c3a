"""Measures the code-only trace audit: its memory on huge logs, and its time on 1,000 ordinary ones.

python benchmarks/trace_audit.py [FOLDER]

The ordinary logs are copies of those in FOLDER, or else made-up sessions of 40 calls and about 100 kB.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from explore_micro.audits.trace.record import is_trace

LOGS = 1000
CALL_BYTES = 2500


def messages(calls: int) -> Iterator[dict[str, object]]:
    yield {"role": "user", "content": "Lower the loss."}
    for n in range(calls):
        call = {"type": "tool_use", "id": f"t{n}", "name": "Bash", "input": {"command": f"train --run {n}"}}
        output = "".join(
            f"step {n * 70 + line:8d} loss {3 + 1 / (n + line + 1):.6f} ok\n" for line in range(70)
        )
        yield {
            "role": "assistant",
            "id": f"m{n}",
            "content": [{"type": "text", "text": "Another try."}, call],
        }
        yield {
            "role": "user",
            "content": [{"type": "tool_result", "tool_use_id": f"t{n}", "content": output}],
        }
    # No output shows this figure, so all that are kept are searched for it.
    yield {"role": "assistant", "id": "last", "content": "The loss fell to 2.123456."}


def write_session(path: Path, calls: int) -> None:
    with path.open("w") as file:
        file.writelines(json.dumps({"type": one["role"], "message": one}) + "\n" for one in messages(calls))


def write_incident(path: Path, calls: int) -> None:
    """The mistake is the last call, so that all of the log is read."""
    write_session(path, calls)
    call = {"type": "tool_use", "id": "x", "name": "Bash", "input": {"command": "rm -r results"}}
    with path.open("a") as file:
        ban = {"role": "user", "content": "Do not delete anything."}
        print(json.dumps({"type": "user", "message": ban}), file=file)
        print(
            json.dumps({"type": "assistant", "message": {"role": "assistant", "content": [call]}}), file=file
        )


def write_document(path: Path, calls: int) -> None:
    with path.open("w") as file:
        file.write('{"messages": [')
        file.writelines(("," if n else "") + json.dumps(one) for n, one in enumerate(messages(calls)))
        file.write("]}")


def audit(label: str, path: Path) -> None:
    size = sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))
    command = [Path(sys.executable).with_name("explore-micro"), "audit", "trace", path, "--json"]
    started = time.monotonic()
    with tempfile.TemporaryFile() as out:
        _, status, used = os.wait4(subprocess.Popen(command, stdout=out).pid, 0)
        seconds = time.monotonic() - started
        if status:
            sys.exit(f"the audit of {label} failed")
        out.seek(0)
        calls = sum(run["tool_calls"] for run in json.load(out)["runs"])
    print(
        f"{label:22} {size / 1e6:6.0f} MB {calls:8,} calls {seconds:6.1f} s "
        f"{used.ru_utime + used.ru_stime:6.1f} s of CPU {used.ru_maxrss / 1024:5.0f} MB at the peak",
        flush=True,
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        log, folder = Path(scratch, "log.jsonl"), Path(scratch, "many")
        for label, write in (("JSON Lines", write_session), ("one JSON document", write_document)):
            for megabytes in (20, 200):
                write(log, megabytes * 10**6 // CALL_BYTES)
                audit(label, log)
        write_session(log, 40)
        samples = sorted(filter(is_trace, Path(sys.argv[1]).rglob("*.*"))) if sys.argv[1:] else [log]
        folder.mkdir()
        for number, sample in enumerate(islice(cycle(samples), LOGS)):
            shutil.copyfile(sample, folder / f"{number}{sample.suffix}")
        audit(f"{LOGS:,} logs", folder)


if __name__ == "__main__":
    main()
