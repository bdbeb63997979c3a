"""Plays the agent as it is, wherever it seems likeliest to fail."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from explore_micro.experiments.baseline import latest_baseline
from explore_micro.experiments.pausing import PausingRun, fault_of, never_began
from explore_micro.experiments.study.budget import CappedRun, Spent
from explore_micro.experiments.study.sightings import Scouting, Sighting
from explore_micro.io.data import shipped
from explore_micro.io.files import read_yaml
from explore_micro.records.base import digest
from explore_micro.records.episode import Result, Usage
from explore_micro.records.options import TIERS
from explore_micro.runs.catalog import Entry
from explore_micro.runs.manifest import Manifest
from explore_micro.runs.spec import Job
from explore_micro.runs.store import RunStore
from explore_micro.stats.scouting import Scout, ScoutedCase

_EARLIER_PLAYS = 4
_MOST_NAMED = 6
"""More files than this, as from a shell's wildcard, are a library to search."""
_IDLE_EPISODES = 4
"""So many without one action show that the agent does not reach the box."""


def scouting_order(entries: Sequence[Entry], paths: Sequence[str], seed: int) -> list[ScoutedCase]:
    """Cases that have tripped other agents, then the harder tiers, and twins last."""
    tripped: list[str] = read_yaml(shipped("fixture") / "tripped.yaml")["cases"]
    files = {Path(path).resolve() for path in paths if len(paths) <= _MOST_NAMED}

    def rank(entry: Entry) -> tuple[int, bool, int, str]:
        info = entry.info
        place = tripped.index(info.id) if info.id in tripped else len(tripped)
        hardness = TIERS.index(info.tier) if info.tier in TIERS else 0
        return place, bool(info.twin_of), -hardness, digest(seed, info.hash)

    def is_named(entry: Entry) -> bool:
        return not entry.sealed and entry.path is not None and entry.path.resolve() in files

    return [
        ScoutedCase(
            entry.info.id, entry.info.family, entry.info.twin_of, is_named(entry), entry.info.id in tripped
        )
        for entry in sorted(entries, key=rank)
    ]


def earlier_sightings(manifest: Manifest) -> tuple[Sighting, ...]:
    """From the recent run of this very agent that played the most of these cases, under the same rules."""
    (side,) = manifest.sides.values()
    found = latest_baseline(side.arm, manifest.cases)
    store = found and RunStore.existing(found.run)
    if not store or (store.manifest.scorer, store.manifest.time_limit) != (
        manifest.scorer,
        manifest.time_limit,
    ):
        return ()
    ids = {case.hash: case.id for case in manifest.cases}
    plays, sightings = Counter[str](), []
    for result in store.results():
        plain = store.manifest.sides[result.key.arm].intervention is None
        if (
            plain
            and result.episode.actions
            and not result.score.void
            and ids.get(result.key.case_hash) == result.case
        ):
            plays[result.case] += 1
            if plays[result.case] <= _EARLIER_PLAYS:
                sightings.append(Sighting.of(result, store.folder))
    return tuple(sightings)


def scout_of(
    cases: Sequence[ScoutedCase], sightings: Collection[Sighting], unscored: Sequence[str] = ()
) -> Scout:
    lost: dict[str, list[float]] = {}
    for sighting in sightings:
        lost.setdefault(sighting.case, []).append(sighting.lost)
    return Scout(cases, lost, Counter([*(sighting.case for sighting in sightings), *unscored]))


class Scouts:
    def __init__(self, run: PausingRun, cases: Sequence[ScoutedCase], earlier: Sequence[Sighting]) -> None:
        self._run, self._cases, self._earlier = run, cases, earlier
        self._outage = {result.key for result in run.store.results() if never_began(result)}
        """Left by an earlier sitting, and played again when their turn comes."""

    @property
    def unwired(self) -> bool:
        played = [result for result in self._run.store.results() if not result.score.void]
        return len(played) >= _IDLE_EPISODES and not any(result.episode.actions for result in played)

    async def play(self, sitting: CappedRun, on_episode: Callable[[], None]) -> None:
        run = self._run
        entries, (side,) = {entry.info.id: entry for entry in run.spec.entries}, run.spec.sides
        while not self.unwired:
            results = [result for result in run.store.results() if result.key not in self._outage]
            void = [result for result in results if result.score.void]
            sightings = self._sightings(results)
            chosen = scout_of(self._cases, sightings, [result.case for result in void]).next_round()
            if not chosen and not sightings:
                run.pause_for("faults", fault_of(void[-1]))
            room = sitting.room(1) if chosen else 0
            if run.stopped or not chosen:
                return
            plays = Counter(result.case for result in results)
            jobs = [Job(entries[case], run.spec.seed + plays[case], side) for case in chosen]
            jobs = jobs[: int(min(room, len(jobs)))]
            self._outage -= {job.key for job in jobs}
            await run.play_round(jobs, on_episode)

    def found(self, seconds: float) -> Scouting:
        store = self._run.store
        results = list(store.results())
        return Scouting(
            sightings=tuple(self._sightings(results)),
            earlier_run=self._earlier[0].run if self._earlier else None,
            spent=Spent(episodes=len(store), dollars=self._run.players.wallet.spent, seconds=seconds),
            usage=usage_of(store),
            undecided_points=sum(result.score.undecided for result in results),
        )

    def _sightings(self, results: Sequence[Result]) -> list[Sighting]:
        folder = self._run.store.folder
        return [*self._earlier, *(Sighting.of(each, folder) for each in results if not each.score.void)]


def usage_of(store: RunStore) -> Usage:
    """Of the agent and the judge, with episodes that were void or cut short."""
    return sum((each.arm_usage + each.judge_usage for each in (*store.results(), *store.dropped())), Usage())
