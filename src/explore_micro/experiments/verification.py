"""Makes an experiment's verdict again from what is stored, and says where anything disagrees."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from explore_micro.experiments.attempts import ATTEMPTS, Attempt, attempts
from explore_micro.experiments.evidence import Evidence
from explore_micro.experiments.lock import LOCK_SUFFIX, Lock, manifest_hashes, read_lock
from explore_micro.experiments.plan import Plan
from explore_micro.experiments.record import RECORD_SUFFIX, ExperimentRecord, load_record, record_of
from explore_micro.experiments.write_up import WRITE_UP_SUFFIX, write_up
from explore_micro.io.text import counted
from explore_micro.records.episode import Score
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.runs.redaction import redacted
from explore_micro.runs.store import RunStore
from explore_micro.stats.decision import Verdict
from explore_micro.tasks.case import SCORER, StoredVotes


@dataclass
class Verification:
    problems: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    verdict: Verdict | None = None
    """Made again from the episodes. An unfinished experiment shows none."""


async def verify(plan: Plan, options: Options) -> Verification:
    """`options.out` says where the run is if it was moved; `options.key` lets sealed episodes be scored."""
    found, lock = Verification(), read_lock(plan)
    if lock.digest != lock.true_digest:
        found.problems.append(f"{plan.beside(LOCK_SUFFIX)} was edited after it was written")
    if lock.changed({"plan": plan.hash}):
        found.problems.append(f"{plan.path} was changed after the lock")
    attempt = attempts().get(lock.terms.experiment_id)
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


async def _check_run(plan: Plan, lock: Lock, attempt: Attempt, options: Options, found: Verification) -> None:
    store = RunStore.existing(options.out or Path(attempt.run), options.key, as_played=True)
    if changed := lock.changed(manifest_hashes(store.manifest)):
        found.problems.append(f"the run differs from the lock in: {'; '.join(changed)}")
    if len(store.manifest.sides) != 2:
        return
    evidence = Evidence(store, lock.seed)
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
    if len(store) > 2 * attempt.tried:
        found.problems.append(
            f"the run holds {counted(len(store) - 2 * attempt.tried, 'episode')} beyond the plan's"
        )
    found.verdict = evidence.verdict(lock.terms.rule)
    if found.verdict.decision != attempt.decision:
        found.problems.append(
            f"the episodes give {found.verdict.decision}, and {ATTEMPTS} has {attempt.decision}"
        )
    found.problems += _check_record(plan, record_of(plan, lock, attempt, evidence), store.folder)


async def _unearned_scores(store: RunStore) -> list[str]:
    def earned(score: Score) -> object:
        return {axis: part.point for axis, part in score.axes.items()}, score.breaches, score.void

    entries = {entry.info.hash: entry for entry in store.entries()}
    wrong = []
    for result in store.results(opened=True):
        entry, votes = entries.get(result.key.case_hash), result.score.votes
        judge = StoredVotes(votes) if votes else None
        again = entry and await entry.task(result.key.seed).score(result.episode, judge)
        # The verdict reads a sealed result's open copy.
        copied = not result.sealed or redacted(result) == store.get(result.key)
        if not (again and earned(again) == earned(result.score) and copied):
            wrong.append(f"{result.case}, seed {result.key.seed}, {result.key.arm}")
    return wrong


def _check_record(plan: Plan, again: ExperimentRecord, run: Path) -> Iterator[str]:
    # Another version may word things otherwise, but must reach the same figures.
    same_version = again.traces.version == version("explore-micro")
    for path in (plan.beside(RECORD_SUFFIX), run):
        stored = load_record(path)
        dumps = [
            record.model_dump(
                include=None if same_version else {"decision", "metrics", "traces"},
                exclude={"metrics": {"false_keep_rate"}, "traces": {"plan"}},
            )
            for record in (stored, again)
        ]
        if differing := list(_differences(*dumps)):
            yield f"the record in {path} differs from what the episodes give in: {', '.join(differing[:8])}"
    page = plan.beside(WRITE_UP_SUFFIX)
    if same_version and page.exists() and page.read_text("utf-8-sig", "replace") != write_up(stored):
        yield f"{page} is not the write-up of the record"


def _differences(stored: dict[str, Any], again: dict[str, Any]) -> Iterator[str]:
    for key in again | stored:
        old, new = stored.get(key), again.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from (f"{key}.{inner}" for inner in _differences(old, new))
        elif old != new:
            yield key
