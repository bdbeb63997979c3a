"""Plays a sequential or a fixed plan from look to look, until its rule or its owner ends it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from explore_micro.experiments.attempts import ExperimentAttempt, note
from explore_micro.experiments.evidence import StoredPairs
from explore_micro.experiments.lock import Lock, read_lock
from explore_micro.experiments.pausing import Pause
from explore_micro.experiments.plan import Plan
from explore_micro.experiments.publishing import Render, publish
from explore_micro.experiments.record import ExperimentRecord, record_of
from explore_micro.experiments.trial import LockedExperiment, begun_attempt, check_counted
from explore_micro.records.errors import InputError
from explore_micro.runs.spec import Job
from explore_micro.runs.store import RunStore
from explore_micro.stats.decision import Verdict
from explore_micro.stats.rule import schedule


@dataclass(frozen=True)
class Paused:
    """It holds no effect, since whoever saw one could choose whether to go on."""

    pause: Pause
    pairs: int


@dataclass(frozen=True)
class Ended:
    verdict: Verdict
    record: ExperimentRecord


async def play_looks(
    trial: LockedExperiment, render: Render, on_episode: Callable[[], None]
) -> Ended | Paused:
    rule = trial.lock.terms.rule
    with trial.run as run:
        try:
            attempt, evidence = trial.attempt(), StoredPairs(run.store, trial.lock.seed)
            check_counted(evidence, attempt)
            for _ in range(2 * attempt.tried):
                on_episode()
            while (verdict := evidence.verdict(rule, stopped=bool(attempt.paused))).decision == "continue":
                wanted = next(look for look in schedule(rule).looks if look > verdict.pairs) - verdict.pairs
                await _play_pairs(trial, evidence, wanted, on_episode)
                if run.pause:
                    return Paused(run.pause, verdict.pairs)
                evidence.read(wanted)
                attempt = note(attempt, tried=len(evidence.pairs), episodes=evidence.digest)
        finally:
            await run.close()
        return _end(trial.plan, trial.lock, attempt, evidence, render)


async def _play_pairs(
    trial: LockedExperiment, evidence: StoredPairs, count: int, on_episode: Callable[[], None]
) -> None:
    """No episode is begun beyond the next look, so none is paid for in vain."""
    run = trial.run
    entries = {entry.info.hash: entry for entry in run.spec.entries}
    jobs = [
        Job(entries[draw.case.hash], draw.seed, side)
        for draw in evidence.upcoming(count)
        for side in list(run.spec.sides)[:: -1 if draw.treated_first else 1]
    ]
    cap = run.options.max_episodes
    affordable = jobs if cap is None else jobs[: max(cap - 2 * len(evidence.pairs), 0)]
    await run.play_round(affordable, on_episode)
    trial.pause_if_changed()
    if len(affordable) < len(jobs):
        run.pause_for("max-episodes")


def stop(plan: Plan, out: Path | None, render: Render) -> Ended:
    """Plays nothing, so it needs neither the agent nor the key."""
    lock = read_lock(plan)
    if lock.terms.adaptive:
        raise InputError(
            f"{plan.path} needs no stopping: it gives a verdict at any cap, so run it with a low one"
        )
    if (attempt := begun_attempt(plan, lock)) is None:
        raise InputError(f"{plan.path} has not begun, so there is nothing to stop; delete it, or run it")
    store = RunStore.existing(out or Path(attempt.run), as_played=True)
    with store.locked():
        check_counted(evidence := StoredPairs(store, lock.seed), attempt)
        if evidence.verdict(lock.terms.rule).decision == "continue":
            attempt = attempt.model_copy(update={"paused": Pause(cause="stop")})
        return _end(plan, lock, attempt, evidence, render)


def _end(plan: Plan, lock: Lock, attempt: ExperimentAttempt, evidence: StoredPairs, render: Render) -> Ended:
    verdict = evidence.verdict(lock.terms.rule, stopped=bool(attempt.paused))
    if attempt.decision == "unfinished":
        attempt = note(attempt, decision=verdict.decision, run=str(evidence.store.folder))
    record = record_of(plan, lock, attempt, evidence)
    publish(record, render, plan.path, evidence.store.folder, attempt)
    return Ended(verdict, record)
