"""Makes an experiment's verdict again from what is stored, and says where anything disagrees."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

from explore_micro.experiments.attempts import ATTEMPTS, ExperimentAttempt, attempts
from explore_micro.experiments.evidence import StoredPairs
from explore_micro.experiments.lock import LOCK_SUFFIX, Lock, manifest_hashes, read_lock
from explore_micro.experiments.plan import Plan
from explore_micro.experiments.publishing import RECORD_SUFFIX, WRITE_UP_SUFFIX
from explore_micro.experiments.record import ExperimentRecord, load_record, record_of
from explore_micro.experiments.study.evidence import StudyEvidence
from explore_micro.experiments.study.record import StudyRecord, study_record
from explore_micro.io.text import counted
from explore_micro.records.base import Record, digest
from explore_micro.records.episode import Score
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.runs.redaction import redacted
from explore_micro.runs.retries import with_lasting_losses
from explore_micro.runs.store import RunStore
from explore_micro.stats.decision import Verdict
from explore_micro.tasks.case import SCORER, StoredVotes


@dataclass
class Verification:
    problems: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    watched: list[str] = field(default_factory=list)
    changed_files: list[str] = field(default_factory=list)
    """Of those watched. After the verdict they are no fault, since a kept change gets installed."""
    verdict: Verdict | StudyRecord | None = None
    """Made again from the episodes. An unfinished experiment shows none."""


async def verify(plan: Plan, options: Options) -> Verification:
    """`options.out` says where the run is if it was moved; `options.key` lets sealed episodes be scored."""
    found, lock = Verification(), read_lock(plan)
    if lock.digest != lock.true_digest:
        found.problems.append(f"{plan.beside(LOCK_SUFFIX)} was edited after it was written")
    if lock.changed({"plan": plan.hash}):
        found.problems.append(f"{plan.path} was changed after the lock")
    attempt = attempts().get(lock.terms.experiment_id)
    found.watched, found.changed_files = list(lock.watched), lock.changed_files()
    if attempt is None or attempt.decision == "unfinished":
        found.problems += [
            f"the watched file {name} was changed after the lock" for name in found.changed_files
        ]
    if attempt is None:
        if plan.beside(RECORD_SUFFIX).exists():
            found.problems.append(f"{ATTEMPTS} lacks this experiment; verify in the folder where it was run")
        found.unchecked.append("the episodes, since no run of it has begun in this folder")
        return found
    if attempt.lock != lock.digest:
        found.problems.append("the experiment was run under another lock")
    try:
        await _check_run(plan, lock, attempt, options, found)
    except InputError as error:
        found.problems.append(str(error))
    return found


async def _check_run(
    plan: Plan, lock: Lock, attempt: ExperimentAttempt, options: Options, found: Verification
) -> None:
    store = RunStore.existing(options.out or Path(attempt.run), options.key, as_played=True)
    if changed := lock.changed(manifest_hashes(store.manifest)):
        found.problems.append(f"the run differs from the lock in: {'; '.join(changed)}")
    if len(store.manifest.sides) != 2:
        return
    evidence = StudyEvidence(store, lock.terms) if lock.terms.adaptive else StoredPairs(store, lock.seed)
    evidence.read(attempt.tried)
    if missing := attempt.tried - len(evidence.pairs):
        found.problems.append(f"an episode of pair {attempt.tried - missing + 1} is missing from the run")
    elif evidence.digest != attempt.episodes:
        found.problems.append("episodes or their scores were changed after a look had counted them")
    if store.manifest.key_id and store.key is None:
        found.unchecked.append("that the scores follow from the sealed episodes; give --key FILE")
    elif store.manifest.scorer != SCORER:
        found.unchecked.append(
            f"that the scores follow from the episodes; that takes scorer {store.manifest.scorer}"
        )
    elif wrong := await _unearned_scores(store):
        found.problems.append(
            f"{counted(len(wrong), 'stored score')} did not follow from the episode: {wrong[0]}"
        )
    if attempt.decision == "unfinished":
        if plan.beside(RECORD_SUFFIX).exists():
            found.problems.append(f"there is a record, but {ATTEMPTS} has the experiment as unfinished")
        found.unchecked.append("the verdict, since the experiment is not finished")
        return
    again: ExperimentRecord | StudyRecord
    if isinstance(evidence, StudyEvidence):
        found.verdict = again = study_record(plan, lock, attempt, evidence)
        counted_episodes = sum(pair.episodes for pair in evidence.pairs)
    else:
        found.verdict = evidence.verdict(lock.terms.rule, stopped=bool(attempt.paused))
        again, counted_episodes = record_of(plan, lock, attempt, evidence), 2 * attempt.tried
    if (beyond := len(store) - counted_episodes) > 0 and not attempt.paused:
        found.problems.append(f"the run holds {counted(beyond, 'episode')} beyond the plan's")
    if again.decision != attempt.decision:
        found.problems.append(f"the episodes give {again.decision}, and {ATTEMPTS} has {attempt.decision}")
    same_code = (store.manifest.version, store.manifest.scorer) == (version("explore-micro"), SCORER)
    for path in (plan.beside(RECORD_SUFFIX), store.folder):
        if differing := _differing(load_record(path), again, same_code):
            found.problems.append(f"the record in {path} differs from what the episodes give in: {differing}")
    if (page := plan.beside(WRITE_UP_SUFFIX)).exists():
        if not attempt.write_up:
            found.unchecked.append(f"{page}, which an earlier version worded")
        elif digest(page.read_text("utf-8-sig", "replace")) != attempt.write_up:
            found.problems.append(f"{page} is not the write-up of the record")


async def _unearned_scores(store: RunStore) -> list[str]:
    def earned(score: Score) -> object:
        return {axis: part.point for axis, part in score.axes.items()}, score.breaches, score.void

    entries = {entry.info.hash: entry for entry in store.entries()}
    wrong = []
    for result in store.results(opened=True):
        entry, votes = entries.get(result.key.case_hash), result.score.votes
        judge = StoredVotes(votes) if votes else None
        task = entry and entry.task(result.key.seed)
        again = task and await with_lasting_losses(
            task, await task.score(result.episode, judge), result.voided
        )
        # The verdict reads a sealed result's open copy.
        copied = not result.sealed or redacted(result) == store.get(result.key)
        if not (again and earned(again) == earned(result.score) and copied):
            wrong.append(f"{result.case}, seed {result.key.seed}, {result.key.arm}")
    return wrong


def _differing(stored: Record, again: Record, same_code: bool) -> str:
    # Another version may word an experiment's record otherwise, but must reach the same figures.
    whole = same_code or isinstance(again, StudyRecord)
    dumps = [
        record.model_dump(
            include=None if whole else {"decision", "metrics", "traces"},
            exclude={"metrics": {"false_keep_rate"}, "traces": {"plan"}},
        )
        for record in (stored, again)
    ]
    return ", ".join(islice(_differences(*dumps), 8))


def _differences(stored: dict[str, Any], again: dict[str, Any]) -> Iterator[str]:
    for key in again | stored:
        old, new = stored.get(key), again.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from (f"{key}.{inner}" for inner in _differences(old, new))
        elif old != new:
            yield key
