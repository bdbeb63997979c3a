"""Which episodes a run consists of."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from explore_micro.records.episode import Key
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.runs.baseline import replayed_and_added
from explore_micro.runs.catalog import Entry, select
from explore_micro.runs.intervention import Intervention, load_intervention
from explore_micro.runs.manifest import Selection
from explore_micro.runs.store import RunStore, is_run

MAX_EPISODES = 1_000_000


@dataclass(frozen=True, slots=True)
class Job:
    entry: Entry
    seed: int
    side: str
    repeat: int = 0

    @property
    def key(self) -> Key:
        return Key(case_hash=self.entry.source.info.hash, seed=self.seed, arm=self.side, repeat=self.repeat)


@dataclass(frozen=True)
class RunSpec:
    options: Options
    entries: Sequence[Entry]
    sides: dict[str, Intervention | None]
    """By label: the arm as it is, or with an intervention. An experiment has two."""
    seed: int
    selection: Selection = Selection()
    edited: Sequence[str] = ()
    """Cases that `--against` replays as they were, though their files have changed."""

    @property
    def size(self) -> int:
        return len(self.entries) * self.options.variants * self.options.repeats * len(self.sides)

    def jobs(self) -> list[Job]:
        """Round by round, so that a run which stops early has still played every case."""
        if self.size > MAX_EPISODES:
            raise InputError(f"{self.size:,} episodes pass the limit of {MAX_EPISODES:,}; lower --variants")
        jobs = (
            Job(entry, self.seed + variant, side, repeat)
            for repeat in range(self.options.repeats)
            for variant in range(self.options.variants)
            for entry in self.entries
            for side in self.sides
        )
        return list(islice(jobs, self.options.max_episodes))


def side_label(arm: str | None, intervention: Intervention | None) -> str:
    return f"{arm}+{intervention.name}" if intervention else str(arm)


def draw_seed() -> int:
    return secrets.randbelow(10**9)


def run_spec(paths: Sequence[str | Path], options: Options, entries: Sequence[Entry] = ()) -> RunSpec:
    """A run of one arm on the cases at `paths`, or on `entries` where those are given."""
    options = with_arm(options)
    case = tuple(entry.info.id for entry in entries) or options.case
    selection = Selection(paths=tuple(map(str, paths)), tier=options.tier, family=options.family, case=case)
    edited: Sequence[str] = ()
    if options.against:
        earlier = RunStore.existing(options.against, options.key)
        if options.out and options.out.resolve() == earlier.folder.resolve():
            raise InputError("--against and --out name one run; give another --out")
        if options.seed not in (None, earlier.manifest.seed):
            raise InputError(f"--against replays the seed {earlier.manifest.seed}; drop --seed")
        if entries:
            entries = earlier.entries()
        else:
            entries, selection, edited = replayed_and_added(earlier, selection, options)
        kept = earlier.manifest.model_dump(include={"seed", "variants", "repeats"})
        options = replace(options, **kept, time_limit=options.time_limit or earlier.manifest.time_limit)
    entries = entries or select(paths, options)
    intervention = load_intervention(options.intervention) if options.intervention else None
    sides = {side_label(options.arm, intervention): intervention}
    return RunSpec(options, entries, sides, _seed(options), selection, edited)


def with_arm(options: Options) -> Options:
    """With the arm filled in, where only one could be meant."""
    if options.arm:
        return options
    if bool(options.seat) == bool(options.model):
        raise InputError("say who plays: --arm seat (your agent), --arm bare (a model) or --arm reference")
    return replace(options, arm="seat" if options.seat else "bare")


def _seed(options: Options) -> int:
    if options.seed is not None:
        return options.seed
    if options.out and is_run(options.out) and (store := RunStore(options.out)).started:
        return store.manifest.seed
    return draw_seed()
