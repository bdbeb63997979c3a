"""Audits logs: by code alone, and then with a model if one is named."""

import math
from collections.abc import Callable, Iterator, Mapping, MutableMapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, get_args

from explore_micro.audits.trace.compare import compare
from explore_micro.audits.trace.conduct import audit_conduct
from explore_micro.audits.trace.cost import CappedModel, ReadingCost
from explore_micro.audits.trace.formats.claude_code import session_of
from explore_micro.audits.trace.links import together
from explore_micro.audits.trace.process import with_process
from explore_micro.audits.trace.reader import read_annotations
from explore_micro.audits.trace.record import NotALog, read_runs
from explore_micro.audits.trace.result import FLAG_KINDS, FaultKind, RunAudit, TraceAudit, Unread
from explore_micro.audits.trace.transcript import Transcript
from explore_micro.cases.sealing import SealKey
from explore_micro.io.blocking import wait_for
from explore_micro.io.cache import DiskCache
from explore_micro.models.providers import open_model
from explore_micro.models.spending import Wallet
from explore_micro.models.structured import Unreadable
from explore_micro.records.errors import BudgetSpent, InputError, ProviderFault
from explore_micro.runs.settings import MAX_JOBS, resolve
from explore_micro.runs.store import is_run
from explore_micro.scoring.judge import VotingJudge

DEFAULT_CACHE = Path("runs/.trace-cache")
_SUFFIXES = (".json", ".jsonl", ".ndjson", ".eval", ".traj")


@dataclass(frozen=True)
class Reading:
    """How a model is to read the logs."""

    model: str
    base_url: str | None = None
    max_dollars: float = 5.0
    jobs: int = 8
    noise: float | None = None
    cache: Path | None = DEFAULT_CACHE
    """A folder, or None to keep no answers."""

    def __post_init__(self) -> None:
        if not 0 <= (self.noise or 0) < math.inf:
            raise InputError(f"--noise is {self.noise}; give a number of 0 or more")
        if not 1 <= self.jobs <= MAX_JOBS:
            raise InputError(f"--jobs is {self.jobs}; give 1 to {MAX_JOBS}")


def reading_from(options: Mapping[str, Any]) -> Reading | None:
    """A model named in pyproject.toml is there to play cases, and is never sent an operator's logs."""
    given = {name: value for name, value in options.items() if value is not None}
    if "model" in given:
        given["max_dollars"] = resolve({"max_dollars": given.get("max_dollars")}).max_dollars
        return Reading(**given)
    if given:
        raise InputError(f"--{next(iter(given)).replace('_', '-')} applies to a model's reading; add --model")
    return None


def gated_kinds(given: Sequence[str], reading: Reading | None) -> tuple[str, ...]:
    """The values of `--fail-on`, checked."""
    words = (word.strip().lower().replace("-", "_") for value in given for word in value.split(","))
    kinds, known = tuple(dict.fromkeys(words)), ("lapses", *FLAG_KINDS, *get_args(FaultKind))
    for kind in kinds:
        if kind not in known:
            raise InputError(f"--fail-on {kind!r} names no kind of finding; give one of: {', '.join(known)}")
        if kind in get_args(FaultKind) and not reading:
            raise InputError(f"only a model's reading finds {kind}; add --model")
    return kinds


def _candidates(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if is_run(path) or (path.is_file() and path.suffix.lower() in _SUFFIXES):
            yield path
        elif path.is_dir() and not path.is_symlink() and path.name not in (".git", DEFAULT_CACHE.name):
            yield from _candidates(path)


def _logs(paths: Sequence[Path]) -> Iterator[tuple[Path, bool]]:
    """Each once, and whether the user named it."""
    found: dict[Path, tuple[Path, bool]] = {}
    for given in paths:
        if not given.exists():
            raise InputError(f"{given} does not exist; check the path")
        named = is_run(given) or not given.is_dir()
        for path in [given] if named else _candidates(given):
            found.setdefault(path.resolve(), (path, named))
    # A subagent's file is read with its session.
    return (log for place, log in found.items() if session_of(place) not in found)


def _named(runs: list[RunAudit]) -> list[RunAudit]:
    """Where a file holds several runs, those without a name go by their place in it."""
    names = (run.name or (f"run {place}" if len(runs) > 1 else "") for place, run in enumerate(runs, 1))
    return [run.model_copy(update={"name": name}) for run, name in zip(runs, names, strict=True)]


def _open_cache(folder: Path | None, key: Path | None) -> MutableMapping[str, str]:
    """Answers quote the logs, so under a key they are sealed with it."""
    if folder is None:
        return {}
    seal = SealKey(key) if key else None
    return DiskCache(folder / (f"answers-{seal.id}.jsonl" if seal else "answers.jsonl"), seal)


def _too_few_votes(audit: RunAudit, fault: str) -> str:
    """Scores from only the links that needed no vote would be too kind."""
    asked, undecided = (
        (audit.process.questions, audit.process.undecided_questions) if audit.process else (0, 0)
    )
    if undecided and fault:
        return fault
    return (
        "the reader left most questions undecided; try a stronger model" if undecided > 1 + asked / 2 else ""
    )


class _Readers:
    """Reads several runs at once. Each takes the next run when it is free, so few are open at a time."""

    def __init__(self, model: CappedModel, reading: Reading, key: Path | None) -> None:
        self._model, self._reading, self._key = model, reading, key
        self._cache = _open_cache(reading.cache, key)
        self._judge = VotingJudge(model, self._cache)

    async def read(self, audits: dict[Path, list[RunAudit]], progress: Callable[[str], None]) -> None:
        waiting = self._transcripts(audits)

        async def work() -> None:
            for runs, place, transcript in waiting:
                with closing(transcript):
                    runs[place] = run = await self._read(runs[place], transcript)
                progress(f"{'not read in full' if run.problem else 'read'}: {run.source} {run.name}".rstrip())

        try:
            await together(work() for _ in range(self._reading.jobs))
        finally:
            await self._model.close()

    def _transcripts(
        self, audits: dict[Path, list[RunAudit]]
    ) -> Iterator[tuple[list[RunAudit], int, Transcript]]:
        for path, runs in audits.items():
            # A live log may have grown since code read it.
            for place, (_, steps) in zip(range(len(runs)), read_runs(path, self._key), strict=False):
                yield runs, place, Transcript.of(islice(steps, runs[place].steps))

    async def _read(self, audit: RunAudit, transcript: Transcript) -> RunAudit:
        judge = self._judge.metered()
        try:
            noted = await read_annotations(transcript, self._model, self._cache)
            audit = await with_process(audit, noted, judge, self._reading.noise)
            problem = _too_few_votes(audit, judge.fault)
        except Unreadable as error:
            problem = f"the reader's answer {error}; try a stronger model"
        except (ProviderFault, BudgetSpent) as error:
            problem = str(error)
        return (
            audit.model_copy(update={"process": None, "faults": None, "problem": problem})
            if problem
            else audit
        )


def audit_traces(
    paths: Sequence[Path],
    reading: Reading | None = None,
    key: Path | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> TraceAudit:
    """Folders are searched for logs. Without a `reading`, nothing leaves the machine."""
    model = None
    if reading:
        wallet = Wallet(reading.max_dollars)
        model = CappedModel(open_model(reading.model, reading.base_url, wallet), wallet, reading.jobs)
    audits: dict[Path, list[RunAudit]] = {}
    unread, estimate = [], ReadingCost()
    for path, named in _logs(paths):
        try:
            audits[path] = _named(
                [audit_conduct(run, estimate.watch(steps)) for run, steps in read_runs(path, key)]
            )
        except (InputError, OSError) as error:
            if named:
                raise
            reason = "no agent's log" if isinstance(error, NotALog) else str(error)
            unread.append(Unread(source=str(path), reason=reason))
    if not any(audits.values()):
        why = f" ({unread[0].source}: {unread[0].reason})" if unread else ""
        endings = ", ".join(_SUFFIXES)
        raise InputError(
            f"found no log in {', '.join(map(str, paths))}{why}; folders are searched for {endings}"
        )
    if reading and model:
        progress(model.forecast(estimate))
        wait_for(_Readers(model, reading, key).read(audits, progress))
    runs = tuple(run for of_file in audits.values() for run in of_file)
    audit = TraceAudit(runs=runs, comparison=compare(runs), unread=tuple(unread))
    return audit.model_copy(update={"reader": model.name, "usage": model.usage}) if model else audit
