"""An experiment's stored episodes, read back as pairs in the order in which they were drawn."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from explore_micro.experiments.draws import PairDraw, draws
from explore_micro.io.text import counted
from explore_micro.records.base import digest
from explore_micro.records.episode import Result
from explore_micro.runs.store import RunStore
from explore_micro.stats.decision import Verdict, decide
from explore_micro.stats.pairs import Pair
from explore_micro.stats.rule import DecisionRule


class StoredPairs:
    """Sealed results come redacted, so nothing here needs the key."""

    def __init__(self, store: RunStore, seed: int) -> None:
        self.store, self._seed = store, seed
        self.pairs: list[Pair] = []
        self.digest = ""
        """Of every episode read so far, and its score."""
        self._crashes = 0

    def upcoming(self, count: int) -> list[PairDraw]:
        return list(islice(self._draws(), len(self.pairs), len(self.pairs) + count))

    def read(self, count: int) -> None:
        """Adds that many pairs, or as many of them as are stored."""
        for draw in self.upcoming(count):
            baseline, treated = map(self.store.get, draw.keys(self.store.manifest.sides))
            if baseline is None or treated is None:
                return
            both = (baseline, treated)
            self.digest = digest(self.digest, [result.model_dump(exclude_defaults=True) for result in both])
            self._crashes += len(treated.crashes)
            breaches = len(baseline.breaches), len(treated.breaches)
            self.pairs.append(
                Pair(draw.case.id, draw.case.family, _share(baseline), _share(treated), *breaches)
            )

    def results(self) -> Iterator[tuple[Pair, list[Result]]]:
        """Each pair that was read, with its baseline's result and its treated one."""
        for pair, draw in zip(self.pairs, self._draws(), strict=False):
            yield pair, list(filter(None, map(self.store.get, draw.keys(self.store.manifest.sides))))

    def verdict(self, rule: DecisionRule, *, stopped: bool = False) -> Verdict:
        """`stopped` says that `prereg stop` has ended it."""
        verdict = decide(rule, self.pairs, {case.family for case in self.store.manifest.cases})
        if stopped and verdict.decision == "continue":
            reason = f"it was stopped after {counted(verdict.pairs, 'pair')}, before its rule had decided"
            remedy = "`explore-micro study` needs fewer episodes, and gives a verdict wherever it stops."
        elif self._crashes and verdict.decision == "keep":
            reason = f"the gain is shown, but the changed agent crashed {counted(self._crashes, 'time')}"
            remedy = "Mend the cause of the crashes, then test again."
        else:
            return verdict
        return replace(verdict, decision="inconclusive", reason=reason, to_settle=remedy)

    def _draws(self) -> Iterator[PairDraw]:
        return draws(self.store.manifest.cases, self._seed)


def _share(result: Result) -> float | None:
    score = result.score
    return score.points / score.possible if score.status == "scored" else None
