"""Plays a locked experiment from look to look, until its rule ends it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from explore_micro.experiments.attempts import ATTEMPTS, Attempt, attempts, note
from explore_micro.experiments.draws import both_arms
from explore_micro.experiments.evidence import Evidence
from explore_micro.experiments.lock import LOCK_SUFFIX, all_hashes, read_lock, treatment
from explore_micro.experiments.plan import Plan
from explore_micro.experiments.record import RECORD_SUFFIX, ExperimentRecord, record_of
from explore_micro.experiments.write_up import publish
from explore_micro.records.episode import Result
from explore_micro.records.errors import InputError
from explore_micro.runs.redaction import LEAK
from explore_micro.runs.run import Run, manifest_of
from explore_micro.runs.spec import Job
from explore_micro.stats.decision import Verdict
from explore_micro.stats.rule import schedule

FAULTS_THAT_PAUSE = 4
"""In a row. An outage should pause an experiment, not use up its one attempt."""


def _never_began(result: Result) -> bool:
    return result.score.void and not result.episode.actions and result.episode.fault != LEAK


class _TrialRun(Run):
    def is_settled(self, stored: Result) -> bool:
        """A void episode in which the agent did nothing hides no result, so it is played after a pause."""
        return super().is_settled(stored) and not _never_began(stored)

    def stop_for_cost(self) -> None:
        self.stopped = f"it reached --max-dollars {self.options.max_dollars:g}; raise that"


@dataclass(frozen=True)
class Paused:
    """It holds no effect, since whoever saw one could choose whether to go on."""

    reason: str
    pairs: int


class Trial:
    """Making one checks everything against the lock, and spends nothing."""

    def __init__(self, plan: Plan, typed: Mapping[str, Any]) -> None:
        self.plan, self.lock = plan, read_lock(plan)
        name = self.lock.terms.experiment_id
        if self.lock.digest != self.lock.true_digest:
            raise InputError(f"{plan.beside(LOCK_SUFFIX)} was edited after it was written; restore it")
        if (record := plan.beside(RECORD_SUFFIX)).exists():
            raise InputError(f"{name} is finished, and is not run again; its verdict is in {record}")
        self._begun = attempts().get(name)
        if self._begun and self._begun.lock != self.lock.digest:
            raise InputError(
                f"{ATTEMPTS} has {name} under another lock; write a plan with a new experiment_id"
            )
        options = plan.options(self.lock.typed | {name: value for name, value in typed.items() if value})
        usual = Path(self._begun.run) if self._begun else Path("runs", f"{name}-{self.lock.digest[:8]}")
        spec = both_arms(plan, replace(options, out=options.out or usual), self.lock.seed)
        self._run = _TrialRun(spec, planned=True)
        self.manifest = manifest_of(spec, self._run.players)
        if changed := self.lock.changed(all_hashes(plan, spec.options, self.manifest)):
            again = "write a new plan" if self._begun else "lock it again"
            raise InputError(f"changed since the lock: {'; '.join(changed)}. Undo that, or {again}")
        store = self._run.store
        if self._begun and not store.started:
            raise InputError(
                f"{name} began in {self._begun.run}, and {store.folder} does not hold it; "
                "restore that run, or write a new plan"
            )
        if not self._begun and len(store):
            raise InputError(
                f"{store.folder} already holds episodes that {ATTEMPTS} does not know; give another --out"
            )
        self._faults = 0

    async def play(self, on_episode: Callable[[], None]) -> tuple[Verdict, ExperimentRecord] | Paused:
        with self._run as run:
            try:
                attempt = self._begun or note(self._first_attempt())
                evidence = Evidence(run.store, self.lock.seed)
                evidence.read(attempt.tried)
                if evidence.digest != attempt.episodes:
                    raise InputError(
                        f"episodes in {run.store.folder} were changed or removed; restore that run"
                    )
                for _ in range(2 * attempt.tried):
                    on_episode()
                rule = self.lock.terms.rule
                while (verdict := evidence.verdict(rule)).decision == "continue":
                    wanted = (
                        next(look for look in schedule(rule).looks if look > verdict.pairs) - verdict.pairs
                    )
                    await self._play_pairs(evidence, wanted, on_episode)
                    if run.stopped:
                        return Paused(run.stopped, verdict.pairs)
                    evidence.read(wanted)
                    attempt = note(attempt, tried=len(evidence.pairs), episodes=evidence.digest)
            finally:
                await run.close()
            if attempt.decision == "unfinished":
                attempt = note(attempt, decision=verdict.decision, run=str(run.store.folder))
        record = record_of(self.plan, self.lock, attempt, evidence)
        publish(record, self.plan, run.store.folder)
        return verdict, record

    def _first_attempt(self) -> Attempt:
        change = treatment(self.manifest)
        return Attempt(
            experiment_id=self.lock.terms.experiment_id,
            lock=self.lock.digest,
            intervention=change.name,
            version=change.version,
            intervention_hash=change.hash,
            run=str(self._run.store.folder),
            started=datetime.now(UTC),
        )

    async def _play_pairs(self, evidence: Evidence, count: int, on_episode: Callable[[], None]) -> None:
        """No episode is begun beyond the next look, so none is paid for in vain."""
        run = self._run
        entries = {entry.info.hash: entry for entry in run.spec.entries}
        jobs = [
            Job(entries[draw.case.hash], draw.seed, side)
            for draw in evidence.upcoming(count)
            for side in list(run.spec.sides)[:: -1 if draw.treated_first else 1]
        ]
        stored = {job.key for job in jobs if run.store.get(job.key)}
        awaiting_judge = False

        def watch(job: Job, result: Result) -> None:
            nonlocal awaiting_judge
            on_episode()
            unjudged = result.score.status == "unjudged" and run.players.judging.judge is not None
            awaiting_judge |= unjudged
            if not run.stopped:
                # A judge that is asked again and still cannot say is no outage.
                failed = _never_began(result) or (unjudged and job.key not in stored)
                self._faults = self._faults + 1 if failed else 0
                if self._faults >= FAULTS_THAT_PAUSE:
                    run.stopped = (
                        f"{self._faults} episodes in a row got no score ({_cause(result)}); mend that"
                    )

        cap = run.options.max_episodes
        affordable = jobs if cap is None else jobs[: max(cap - 2 * len(evidence.pairs), 0)]
        await run.play_all(affordable, watch)
        if len(affordable) < len(jobs) and not run.stopped:
            run.stopped = f"it reached --max-episodes {cap}; raise that"
        if awaiting_judge and 0 < run.players.wallet.spent >= run.options.max_dollars:
            run.stop_for_cost()


def _cause(result: Result) -> str:
    return result.episode.fault or next(
        part.reason for part in result.score.axes.values() if part.point is None
    )
