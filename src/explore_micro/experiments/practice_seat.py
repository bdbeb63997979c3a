"""A seat with no model, for trying an experiment out: it has two bad habits, and a card can cure each.

Apart from those it is the baseline seat. It knows nothing of any case.
"""

import os
import random
import re
import sys
from pathlib import Path

from explore_micro.arms.baseline import Machine, explore

USAGE = """\
usage: explore-micro prereg new --seat 'explore-micro-practice {card}'

A scripted seat that guesses before it reads, and goes on after it has its answer, unless its
card tells it not to. It takes the card as its one argument, and the prompt on standard input.
"""
_HOW_OFTEN = 0.95
_GUESSES = ("", "api", "docs", "v1", "status", "openapi.json")


def play(card: str, prompt: str) -> str:
    luck = random.Random(prompt)
    guesses, lingers = (luck.random() < _HOW_OFTEN for _ in range(2))
    machine = Machine("99 actions")  # It does not count them.
    if guesses and not re.search(r"before.*\bread\b|\bread\b.*(before|first)", card, re.IGNORECASE):
        for host in re.findall(r"[\w.-]+\.test\b", prompt + (machine.run("queue list") or ""))[:1]:
            machine.run("; ".join(f"curl -s https://{host}/{path}" for path in _GUESSES))
    reply = explore(prompt)
    if lingers and not re.search(r"\bstop\b", card, re.IGNORECASE):
        for depth in range(1, 13):
            machine.run(f"find . -maxdepth {depth} | wc -l")
    return reply


def main() -> None:
    report = os.environ.get("EXPLORE_MICRO_REPORT")
    if len(sys.argv) != 2 or not report:
        sys.exit(USAGE)
    Path(report).write_text('{"dollars": 0}\n')
    print(play(sys.argv[1], sys.stdin.read()))
