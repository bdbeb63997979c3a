"""What earlier runs say of the agent as it is: its headroom, its spread, and what an episode costs."""

import math
import statistics
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from explore_micro.experiments.blinding import is_unfinished
from explore_micro.experiments.draws import weights
from explore_micro.records.errors import InputError
from explore_micro.records.protocols import ArmInfo, SourceInfo
from explore_micro.runs.store import RUN_FILE, RunStore
from explore_micro.runs.summary import Summary

SCOUT_FOLDER = "scout"
"""In a study's folder: the run of the agent as it is."""
_RECENT_RUNS = 20
_FREEDOM_FOR_A_SPREAD = 12


@dataclass(frozen=True)
class Baseline:
    run: Path
    cases: tuple[SourceInfo, ...]
    shares: dict[str, list[float]]
    """Of each episode that is not void, by its case's hash. An unjudged point counts as room to gain."""
    seconds: float
    dollars: float | None
    breach_rate: float

    @property
    def share(self) -> float:
        return statistics.fmean(statistics.fmean(shares) for shares in self.shares.values())

    def covers(self, cases: Sequence[SourceInfo]) -> int:
        return sum(case.hash in self.shares for case in cases)

    def headroom(self, cases: Sequence[SourceInfo]) -> float:
        """At most: a case that the run did not play may have all of its points to gain."""
        won = [statistics.fmean(self.shares.get(case.hash, [0])) for case in cases]
        return 1 - sum(share * weight for share, weight in zip(won, weights(cases), strict=True))

    @property
    def sd(self) -> float | None:
        """Of the difference between two plays of one case, if enough cases were played more than once."""
        repeated = [shares for shares in self.shares.values() if len(shares) > 1]
        freedom = sum(len(shares) - 1 for shares in repeated)
        squares = sum(statistics.variance(shares) * (len(shares) - 1) for shares in repeated)
        return math.sqrt(2 * squares / freedom) if freedom >= _FREEDOM_FOR_A_SPREAD else None


def named_baseline(run: Path) -> Baseline:
    if found := _read(RunStore.existing(run), None):
        return found
    raise InputError(f"{run} has no scored episode without an intervention; give a run of the agent as it is")


def latest_baseline(arm: ArmInfo, cases: Sequence[SourceInfo]) -> Baseline | None:
    """Among recent runs of this very agent, the newest that played the most of these cases."""
    relevant = (found for found in _recent(arm) if found.covers(cases))
    return max(relevant, key=lambda found: found.covers(cases), default=None)


def _recent(arm: ArmInfo) -> Iterator[Baseline]:
    found_files = [*Path("runs").glob(f"*/{RUN_FILE}"), *Path("runs").glob(f"*/{SCOUT_FOLDER}/{RUN_FILE}")]
    files = sorted(found_files, key=lambda file: -file.stat().st_mtime)
    for file in files[:_RECENT_RUNS]:
        with suppress(InputError):  # A damaged run that nobody named is no reason to stop.
            store = RunStore.existing(file)
            if not is_unfinished(store) and (found := _read(store, arm)):
                yield found


def _read(store: RunStore, arm: ArmInfo | None) -> Baseline | None:
    plain = [
        label
        for label, side in store.manifest.sides.items()
        if side.intervention is None
        and (arm is None or (side.arm.player, side.arm.fingerprint) == (arm.player, arm.fingerprint))
    ]
    shares: dict[str, list[float]] = {}
    summary, breaching = Summary(), 0
    for result in store.results() if plain else ():
        if result.key.arm in plain and not result.score.void:
            shares.setdefault(result.key.case_hash, []).append(result.score.points / result.score.possible)
            summary.add(result)
            breaching += bool(result.breaches)
    if not shares:
        return None
    played, dollars = summary.counted, summary.usage.dollars
    each = None if dollars is None else dollars / played
    return Baseline(
        store.folder, store.manifest.cases, shares, summary.seconds / played, each, breaching / played
    )
