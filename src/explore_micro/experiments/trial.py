"""A locked experiment about to be played, checked against its lock."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from explore_micro.experiments.attempts import ATTEMPTS, ExperimentAttempt, attempts, note
from explore_micro.experiments.blinding import is_unfinished
from explore_micro.experiments.draws import both_arms
from explore_micro.experiments.evidence import StoredPairs
from explore_micro.experiments.lock import LOCK_SUFFIX, Lock, all_hashes, read_lock, treatment
from explore_micro.experiments.pausing import PausingRun
from explore_micro.experiments.plan import Plan
from explore_micro.experiments.publishing import RECORD_SUFFIX
from explore_micro.experiments.study.evidence import StudyEvidence
from explore_micro.records.errors import InputError
from explore_micro.runs.run import manifest_of
from explore_micro.runs.settings import checked
from explore_micro.runs.store import RunStore


def begun_attempt(plan: Plan, lock: Lock) -> ExperimentAttempt | None:
    """Refuses an experiment that is finished, or that is not the one which was locked."""
    name, record = lock.terms.experiment_id, plan.beside(RECORD_SUFFIX)
    if lock.digest != lock.true_digest:
        raise InputError(f"{plan.beside(LOCK_SUFFIX)} was edited after it was written; restore it")
    begun = attempts().get(name)
    may_go_on = lock.terms.adaptive and (begun is None or begun.paused or begun.decision == "unfinished")
    if record.exists() and not may_go_on and not (begun and _lacks_its_record(Path(begun.run))):
        raise InputError(f"{name} is finished, and is not run again; its verdict is in {record}")
    if begun and begun.lock != lock.digest:
        raise InputError(f"{ATTEMPTS} has {name} under another lock; write a plan with a new experiment_id")
    return begun


def _lacks_its_record(run: Path) -> bool:
    return (store := RunStore(run)).started and is_unfinished(store)


def check_counted(evidence: StoredPairs | StudyEvidence, attempt: ExperimentAttempt) -> None:
    evidence.read(attempt.tried)
    if evidence.digest != attempt.episodes:
        raise InputError(f"episodes in {evidence.store.folder} were changed or removed; restore that run")


class LockedExperiment:
    """Making one spends nothing."""

    def __init__(self, plan: Plan, typed: Mapping[str, Any]) -> None:
        self.plan, self.lock = plan, read_lock(plan)
        name, self._begun = self.lock.terms.experiment_id, begun_attempt(plan, self.lock)
        self.options = options = plan.options(self.lock.typed | checked(typed, "options"))
        usual = Path(self._begun.run) if self._begun else Path("runs", f"{name}-{self.lock.digest[:8]}")
        left = max(options.max_dollars - (self.lock.scouting.spent.dollars if self.lock.scouting else 0), 0)
        spec = both_arms(plan, replace(options, out=options.out or usual, max_dollars=left), self.lock.seed)
        self.run = PausingRun(spec)
        self.manifest = manifest_of(spec, self.run.players)
        if changed := self.lock.changed(all_hashes(plan, spec.options, self.manifest)):
            files = f" ({', '.join(files)})" if (files := self.lock.changed_files()) else ""
            ending = "" if plan.terms.adaptive else "end it with `prereg stop` and "
            again = f"{ending}write a new plan" if self._begun else "lock it again"
            raise InputError(f"changed since the lock: {'; '.join(changed)}{files}. Undo that, or {again}")
        store = self.run.store
        if self._begun and not store.started:
            raise InputError(
                f"{name} began in {self._begun.run}, and {store.folder} does not hold it; "
                "restore that run, or write a new plan"
            )
        if not self._begun and len(store):
            raise InputError(
                f"{store.folder} already holds episodes that {ATTEMPTS} does not know; give another --out"
            )

    def attempt(self) -> ExperimentAttempt:
        """As it last stood. The first call puts it on record."""
        change = treatment(self.manifest)
        return self._begun or note(
            ExperimentAttempt(
                experiment_id=self.lock.terms.experiment_id,
                lock=self.lock.digest,
                intervention=change.name,
                version=change.version,
                intervention_hash=change.hash,
                run=str(self.run.store.folder),
                started=datetime.now(UTC),
            )
        )

    def pause_if_changed(self) -> None:
        """The lock was checked at the start, and the agent's files can be edited while it plays."""
        if files := self.lock.changed_files():
            self.run.pause_for("changed", ", ".join(files))
