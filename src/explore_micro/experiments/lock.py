"""Freezes an experiment before its first episode, and refuses one that could not give a sound verdict."""

import os
import shlex
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from explore_micro.arms.seats.command import parse_command
from explore_micro.arms.seats.watching import file_hash, watched
from explore_micro.experiments.attempts import attempts
from explore_micro.experiments.baseline import latest_baseline, named_baseline
from explore_micro.experiments.draws import LEAST_ACTIVATION, activation, both_arms, varies
from explore_micro.experiments.plan import IDLE, UNLOCKED, Plan, Terms, read_stored
from explore_micro.experiments.study.sightings import Scouting
from explore_micro.io.files import write_atomically
from explore_micro.io.secrets import Masker
from explore_micro.io.text import one_line
from explore_micro.records.base import Record, digest
from explore_micro.records.errors import InputError
from explore_micro.records.options import FLAGS, Options
from explore_micro.runs.catalog import Entry
from explore_micro.runs.intervention import Intervention
from explore_micro.runs.ledger import uses
from explore_micro.runs.manifest import Manifest
from explore_micro.runs.players import Players
from explore_micro.runs.run import manifest_of
from explore_micro.runs.spec import RunSpec, draw_seed
from explore_micro.stats.looks import ROUNDING
from explore_micro.stats.pairs import in_24

LOCK_SUFFIX = ".lock.json"
UNSET = ""
"""The hash of an option that is left at its default."""
_IN_THE_MANIFEST = (
    "arm",
    "seat",
    "seat_snapshot",
    "intervention",
    "model",
    "judge",
    "tier",
    "family",
    "case",
    "seed",
)
"""Options that are frozen by what they lead to, so a folder may move and a key may be renewed."""


class Lock(Record):
    """It holds hashes of the cases, and none of their text."""

    format: Literal[1] = 1
    locked_at: datetime
    terms: Terms
    seed: int
    hashes: dict[str, str]
    activation: float
    headroom: float | None
    tuned_on: tuple[str, ...]
    """The cases that the intervention had met."""
    typed: dict[str, Any] = Field(default_factory=dict)
    """Options from the command line, which `prereg run` takes from here."""
    watched: dict[str, str] = {}
    """The SHA-256 of each file of the agent and of a command judge, by its path."""
    scouting: Scouting | None = None
    """What a study saw and spent before it locked this plan."""
    unvaried: tuple[str, ...] = ()
    """Cases of an adaptive test that give the same task on every seed."""
    digest: str = ""
    """Of all the above."""

    @property
    def true_digest(self) -> str:
        return digest(self.model_dump(mode="json", exclude={"digest"}, exclude_defaults=True))

    def changed(self, hashes: dict[str, str]) -> list[str]:
        """Which of these parts are not as they were."""
        return [part for part, now in hashes.items() if self.hashes.get(part, UNSET) != now]

    def changed_files(self) -> list[str]:
        return [
            name for name, locked in self.watched.items() if _file_hash(Path(name).expanduser()) != locked
        ]


def _file_hash(path: Path) -> str | None:
    with suppress(OSError):
        return file_hash(path)
    return None


def manifest_hashes(manifest: Manifest) -> dict[str, str]:
    sides = manifest.sides.values()
    return {
        "cases": digest(sorted((case.hash, case.family) for case in manifest.cases)),
        "intervention": digest([side.intervention.hash for side in sides if side.intervention]),
        "seat, snapshot or model": digest(
            [(side.arm.kind, side.arm.player, side.arm.fingerprint) for side in sides]
        ),
        "judge": digest(manifest.judge),
        "scorer": digest(manifest.scorer),
        "prompt": manifest.prompt,
        "seed": digest(manifest.seed),
    }


def _judge_files(options: Options) -> dict[str, str] | None:
    provider, _, line = (options.judge or options.model or "").partition("/")
    # No shell runs a judge either, but it may take an operator such as `|` as a plain word.
    return watched(parse_command(shlex.join(shlex.split(line)), {}).files) if provider == "command" else None


def all_hashes(plan: Plan, options: Options, manifest: Manifest) -> dict[str, str]:
    return {"plan": plan.hash, **run_hashes(options, manifest)}


def run_hashes(options: Options, manifest: Manifest) -> dict[str, str]:
    hashes = manifest_hashes(manifest)
    if (files := _judge_files(options)) is not None:
        hashes["the judge's files"] = digest(list(files.values()))
    for name in FLAGS:
        if name not in (*UNLOCKED, *IDLE, *_IN_THE_MANIFEST):
            value = getattr(options, name)
            hashes[f"option {name}"] = UNSET if value == getattr(Options(), name) else digest(value)
    return hashes


def read_lock(plan: Plan) -> Lock:
    path = plan.beside(LOCK_SUFFIX)
    if not path.exists():
        raise InputError(f"{plan.path} is not locked; run `explore-micro prereg lock {plan.path}` first")
    return read_stored(Lock, path)


@dataclass(frozen=True)
class Locked:
    lock: Lock
    path: Path
    manifest: Manifest
    news: Literal["locked", "locked again", "already locked"]


def lock_plan(plan: Plan, typed: Mapping[str, Any], scouting: Scouting | None = None) -> Locked:
    """Until its first episode, a plan may be changed and locked again."""
    path, options = plan.beside(LOCK_SUFFIX), plan.options(typed)
    before = read_lock(plan) if path.exists() else None
    seed = options.seed if options.seed is not None else before.seed if before else draw_seed()
    spec = both_arms(plan, options, seed)
    manifest = manifest_of(spec, Players(spec))
    hashes = all_hashes(plan, spec.options, manifest)
    if before and before.digest == before.true_digest and not before.changed(hashes):
        return Locked(before, path, manifest, "already locked")
    if begun := {terms.experiment_id for terms in (plan.terms, (before or plan).terms)} & attempts().keys():
        raise InputError(
            f"{min(begun)} has begun, so it cannot be locked again; "
            "for another attempt, write a new plan with another experiment_id"
        )
    change = treatment(manifest)
    tested = _tested(plan, spec)
    fired = {entry.info.id: activation(change, entry) for entry in tested}
    lock = Lock(
        locked_at=datetime.now(UTC),
        terms=plan.terms,
        seed=seed,
        hashes={part: value for part, value in hashes.items() if value != UNSET},
        activation=sum(fired.values()) / len(fired),
        headroom=None if plan.terms.adaptive else _known_headroom(plan, manifest),
        tuned_on=_tuned_on(change, spec),
        typed=fit_to_commit(typed),
        watched={name: held for side in manifest.sides.values() for name, held in side.arm.watched.items()}
        | (_judge_files(spec.options) or {}),
        scouting=scouting,
        unvaried=tuple(entry.info.id for entry in tested if plan.terms.adaptive and not varies(entry)),
    )
    if objections := _objections(lock, manifest, [case for case, share in fired.items() if share < 1]):
        raise InputError(f"{plan.path} was not locked:\n" + "\n".join(f"- {text}" for text in objections))
    lock = lock.model_copy(update={"digest": lock.true_digest})
    write_atomically(path, lock.model_dump_json(indent=2) + "\n")
    return Locked(lock, path, manifest, "locked again" if before else "locked")


def _tested(plan: Plan, spec: RunSpec) -> list[Entry]:
    weak = plan.terms.design.weak
    if unknown := set(weak) - {entry.info.id for entry in spec.entries}:
        raise InputError(
            f"{plan.path}: design.weak names {min(unknown)}, which is not among the plan's cases"
        )
    return [entry for entry in spec.entries if not weak or entry.info.id in weak]


def fit_to_commit(typed: Mapping[str, Any]) -> dict[str, Any]:
    """An option that holds a secret, or a function, is left out and must be given again."""

    def is_public(text: str) -> bool:
        words = [word.strip("'\"") for word in text.split()]
        return Masker(os.environ, words).shown(text) == text

    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in typed.items()
        if value not in (None, (), [])
        and name not in UNLOCKED
        and not callable(value)
        and is_public(str(value))
    }


def treatment(manifest: Manifest) -> Intervention:
    if changes := [side.intervention for side in manifest.sides.values() if side.intervention]:
        return changes[0]
    raise InputError("the run has no treated arm, so it is not this experiment's; restore its folder")


def _known_headroom(plan: Plan, manifest: Manifest) -> float | None:
    if plan.terms.baseline:
        return named_baseline(Path(plan.terms.baseline)).headroom(manifest.cases)
    baseline = latest_baseline(next(iter(manifest.sides.values())).arm, manifest.cases)
    return baseline.headroom(manifest.cases) if baseline else None


def _tuned_on(change: Intervention, spec: RunSpec) -> tuple[str, ...]:
    """A locked experiment on this very version tuned nothing; the record lists it as an earlier attempt."""
    retests = {attempt.run for attempt in attempts().values() if attempt.intervention_hash == change.hash}
    met: set[str] = set()
    for use in uses():
        if use.event == "opened" or (use.intervention == change.name and use.where not in retests):
            met.update(use.cases, use.cases.values())
    return tuple(entry.info.id for entry in spec.entries if met & {entry.info.hash, entry.info.id})


def _objections(lock: Lock, manifest: Manifest, silent: list[str]) -> list[str]:
    terms, found = lock.terms, []
    if lock.activation < LEAST_ACTIVATION - ROUNDING:
        found.append(
            f"the trigger fires on {lock.activation:.0%} of the cases, under {LEAST_ACTIVATION:.0%}; "
            f"widen it, or leave out {_some(silent)}"
        )
    if terms.adaptive:  # Its verdict says which of the rest apply.
        return found
    if lock.headroom is not None and terms.keep.bar > lock.headroom + ROUNDING:
        found.append(
            f"the bar of {in_24(terms.keep.bar)} in 24 exceeds the baseline's headroom of "
            f"{lock.headroom * 24:.1f}; use `prereg screen` on harder cases, or lower keep.gain"
        )
    if manifest.judge is None and (judged := [case.id for case in manifest.cases if case.needs_judge]):
        found.append(
            f"a judge is needed for {_some(judged)}; add `judge: PROVIDER/NAME`, or leave those cases out"
        )
    if lock.tuned_on and not terms.tuned_on_these_cases:
        found.append(
            f"the intervention may have been tuned on {_some(lock.tuned_on)}: it was run on them, or they "
            "were unsealed. Use fresh cases, or add `tuned_on_these_cases: true`, which the record will state"
        )
    if terms.design.max_pairs < (families := len({case.family for case in manifest.cases})):
        found.append(f"{families} families need at least as many pairs; raise design.max_pairs")
    return found


def _some(cases: list[str] | tuple[str, ...]) -> str:
    return one_line(", ".join(cases), 160)
