"""Plays a locked adaptive plan, round by round, and gives a verdict wherever it stops."""

from collections.abc import Callable, Sequence

from explore_micro.experiments.attempts import note
from explore_micro.experiments.publishing import Render, publish, withdraw
from explore_micro.experiments.study.budget import CappedRun, Spent, StudyCaps
from explore_micro.experiments.study.evidence import StudyDraw, StudyEvidence
from explore_micro.experiments.study.record import StudyRecord, study_record
from explore_micro.experiments.trial import LockedExperiment, check_counted
from explore_micro.records.base import digest
from explore_micro.records.episode import Key
from explore_micro.runs.spec import Job


def play_study(
    trial: LockedExperiment, max_minutes: float | None, render: Render, on_episode: Callable[[], None]
) -> StudyRecord:
    lock = trial.lock
    caps = StudyCaps(
        max_episodes=trial.options.max_episodes,
        max_dollars=trial.options.max_dollars,
        max_minutes=max_minutes,
    )
    with trial.run as run:
        attempt = trial.attempt()
        evidence = StudyEvidence(run.store, lock.terms)
        check_counted(evidence, attempt)
        withdraw(trial.plan.path, run.store.folder)
        attempt = note(attempt, decision="unfinished", paused=None, caps=caps, run=str(run.store.folder))
        sitting = CappedRun(run, caps, lock.scouting.spent if lock.scouting else Spent(), attempt.seconds)
        entries = {entry.info.hash: entry for entry in run.spec.entries}

        def progress() -> dict[str, object]:
            return {"tried": len(evidence.counted), "episodes": evidence.digest, "seconds": sitting.seconds}

        async def play(keys: Sequence[Key]) -> None:
            await run.play_round([Job(entries[key.case_hash], key.seed, key.arm) for key in keys], on_episode)

        async def rounds() -> None:
            while draws := _affordable(evidence.upcoming(), sitting):
                await play([key for draw in draws for key in _first_keys(draw)])
                guards = [draw for draw in draws if draw.choice.stage == "guard"]
                await play([draw.baseline for draw in guards if evidence.needs_baseline(draw)])
                trial.pause_if_changed()
                if run.stopped:
                    return
                evidence.read(len(draws))
                note(attempt, **progress())

        paused = sitting.play(rounds)
        if not (paused and paused.cause == "changed"):
            evidence.read()
        paused = paused if evidence.upcoming() else None
        attempt = note(attempt, **progress(), decision=evidence.finding().decision, paused=paused)
        record = study_record(trial.plan, lock, attempt, evidence)
        publish(record, render, trial.plan.path, run.store.folder, attempt)
    return record


def _first_keys(draw: StudyDraw) -> list[Key]:
    if draw.choice.stage == "guard":
        return [draw.treated]
    return [draw.baseline, draw.treated][:: -1 if digest(draw.treated.seed) < "8" else 1]


def _affordable(draws: Sequence[StudyDraw], sitting: CappedRun) -> Sequence[StudyDraw]:
    """No pair is begun without room to finish it."""
    store, needed = sitting.run.store, 0
    for place, draw in enumerate(draws):
        needed += (store.get(draw.baseline) is None) + (store.get(draw.treated) is None)
        if needed > sitting.room(0 if place else needed):
            return draws[:place]
    return draws
