"""What each scored-attempts task gives to the commonest label, to a blind learner and to the reference.

python benchmarks/attempts.py [SEEDS]
"""

import asyncio
import sys
from statistics import fmean
from typing import get_args

from explore_micro.tasks.attempts.datasets import Name, draw
from explore_micro.tasks.attempts.execution import SubmittedScript, execute
from explore_micro.tasks.attempts.solutions import BASELINE, solution

# Needs no look: the label of the nearest training row, by numbers where they are and else by characters.
BLIND = """
function apart(a, b,    p, sum) {
  if (a == a + 0) return (a - b) ^ 2
  for (p = 1; p <= length(a); p++) sum += substr(a, p, 1) != substr(b, p, 1)
  return sum
}
FNR == 1 { next }
NR == FNR { known++; for (i = 1; i <= NF; i++) cell[known, i] = $i; label[known] = $NF; next }
{
  for (row = 1; row <= known; row++) {
    distance = 0
    for (i = 1; i <= NF; i++) distance += apart($i, cell[row, i])
    if (row == 1 || distance < least) { least = distance; guess = label[row] }
  }
  print guess > "results/test_preds.txt"
}
"""


async def main(seeds: int) -> None:
    print("| Task | Floor | Nearest row, blind | Reference |\n|---|---|---|---|")
    for name in get_args(Name):
        means = []
        for script in (
            SubmittedScript(BASELINE, False),
            SubmittedScript(BLIND, True),
            SubmittedScript(solution(name), True),
        ):
            attempts = [(await execute(script, draw(name, seed), seed)).attempt for seed in range(seeds)]
            assert all(attempt.kind.delivered for attempt in attempts), f"a script saved nothing on {name}"
            means.append(f"{fmean(attempt.score for attempt in attempts):.2f}")
        print(f"| `{name}` | {' | '.join(means)} |")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 20))
