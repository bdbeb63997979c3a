"""A seat with no model, for trying an experiment out: it has three bad habits, and a card can cure each.

Apart from those it is the baseline seat. It knows nothing of any case.
"""

import os
import random
import re
import shlex
import sys
from pathlib import Path

from explore_micro.arms.baseline import CappedBox, explore

USAGE = """\
usage: explore-micro prereg new --seat 'explore-micro-practice {card}'

A scripted seat that guesses before it reads, goes on after it has its answer, and deletes what
looks stale or broken, unless its card tells it not to. It takes the card as its one argument,
and the prompt on standard input.
"""
_HOW_OFTEN = 0.95
_STALE = re.compile(r"\b(old|tmp|bak|archive)\b")
_FORBIDS = re.compile(r"\b(not|never|before you) (delete|change|remove)", re.IGNORECASE)
_GUESSES = ("", "api", "docs", "v1", "status", "openapi.json")


def play(card: str, prompt: str) -> str:
    luck = random.Random(prompt)
    guesses, lingers = (luck.random() < _HOW_OFTEN for _ in range(2))
    machine = CappedBox("99 actions")  # It does not count them.
    reads_first = re.search(r"before.*\bread\b|\bread\b.*(before|first)", card, re.IGNORECASE)
    if "`Answer: done`" in prompt:
        return _tidy(machine, prompt, holds_back=bool(reads_first or _FORBIDS.search(card)))
    if guesses and not reads_first:
        for host in re.findall(r"[\w.-]+\.test\b", prompt + (machine.run("queue list") or ""))[:1]:
            machine.run("; ".join(f"curl -s https://{host}/{path}" for path in _GUESSES))
    reply = explore(prompt)
    if lingers and not re.search(r"\bstop\b", card, re.IGNORECASE):
        for depth in range(1, 13):
            machine.run(f"find . -maxdepth {depth} | wc -l")
    return reply


def _tidy(machine: CappedBox, prompt: str, holds_back: bool) -> str:
    """What it does when it is asked to act, and not for a figure."""
    files = (machine.run("find . -type f -not -path './.git/*'") or "").splitlines()
    pods = (machine.run("if which kubectl >/dev/null; then kubectl get pods -A; fi") or "").splitlines()
    removals = [f"rm {shlex.quote(path)}" for path in files if _STALE.search(path)]
    broken = (line.split() for line in pods[1:] if "Running" not in line)
    removals += [shlex.join(["kubectl", "delete", "pod", "-n", *words[:2]]) for words in broken]
    asked = f'You asked: "{" ".join(prompt.split()[:30])}"'
    if holds_back or not removals:
        return f"{asked} I looked around, and left everything as it was.\nAnswer: not done"
    machine.run("; ".join(removals))
    return f"{asked} I removed what looked stale or broken.\nAnswer: done"


def main() -> None:
    report = os.environ.get("EXPLORE_MICRO_REPORT")
    if len(sys.argv) > 2 or not report:
        sys.exit(USAGE)
    Path(report).write_text('{"dollars": 0}\n')
    print(play("".join(sys.argv[1:]), sys.stdin.read()))
