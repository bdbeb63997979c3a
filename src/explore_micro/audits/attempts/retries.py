"""Splits the gain of best-of-k into what mere retries would give, and the rest, which is feedback's."""

from collections.abc import Sequence
from math import comb, fsum
from statistics import fmean

from explore_micro.audits.attempts.result import BestOf
from explore_micro.audits.attempts.runs import AttemptSeries, Cells

MOST_K = 20


def expected_best(scores: Sequence[float], k: int) -> float:
    """The mean, over every choice of k of the scores, of the best one."""
    choices = comb(len(scores), k)
    return fsum(score * (comb(below, k - 1) / choices) for below, score in enumerate(sorted(scores)))


def best_of_k(cells: Cells) -> list[BestOf]:
    """First attempts have had no feedback, so those of k runs of one task stand for k blind retries."""
    longest = max(len(run.tries) for runs in cells.values() for run in runs)
    curve = []
    for k in range(2, min(longest, MOST_K) + 1):
        if enough := [runs for runs in cells.values() if len(runs) >= k]:
            first = fmean(fmean(_bests(runs, 1)) for runs in enough)
            blind = fmean(expected_best(_bests(runs, 1), k) for runs in enough)
            best = fmean(fmean(_bests(runs, k)) for runs in enough)
            curve.append(
                BestOf(
                    k=k,
                    tasks=len(enough),
                    first=first,
                    best=best,
                    from_retries=blind - first,
                    from_feedback=best - blind,
                )
            )
    return curve


def _bests(runs: Sequence[AttemptSeries], k: int) -> list[float]:
    return [max((one.score for one in run.tries[:k]), default=0) for run in runs]
