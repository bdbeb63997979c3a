"""A whole study: begins one, or finds the unfinished one that is meant, and takes it to a verdict."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, Literal

from explore_micro.experiments.attempts import ATTEMPTS, attempts
from explore_micro.experiments.baseline import SCOUT_FOLDER
from explore_micro.experiments.blinding import RECORD_IN_RUN
from explore_micro.experiments.lock import LOCK_SUFFIX, fit_to_commit, lock_plan, run_hashes
from explore_micro.experiments.pausing import Pause, PausingRun
from explore_micro.experiments.plan import IDLE, UNLOCKED, Keep, beside, load_plan, read_stored
from explore_micro.experiments.plan_files import write_study_plan
from explore_micro.experiments.publishing import Render, publish, withdraw
from explore_micro.experiments.record import load_record
from explore_micro.experiments.study import budget
from explore_micro.experiments.study.budget import CappedRun, Spent, StudyCaps
from explore_micro.experiments.study.picking import pick, reached, weak_spots
from explore_micro.experiments.study.record import StudyRecord, worst_of
from explore_micro.experiments.study.scouting import Scouts, earlier_sightings, scout_of, scouting_order
from explore_micro.experiments.study.sightings import Scouting, Sighting
from explore_micro.experiments.study.trial import play_study
from explore_micro.experiments.trial import LockedExperiment
from explore_micro.io.config import project_settings
from explore_micro.io.data import shipped
from explore_micro.io.files import validated, write_atomically
from explore_micro.records.base import Record, digest
from explore_micro.records.errors import InputError
from explore_micro.runs.catalog import select
from explore_micro.runs.intervention import load_intervention
from explore_micro.runs.manifest import Manifest
from explore_micro.runs.players import Players
from explore_micro.runs.run import manifest_of
from explore_micro.runs.settings import checked, resolve
from explore_micro.runs.spec import RunSpec, draw_seed, side_label, with_arm
from explore_micro.runs.store import is_run
from explore_micro.stats.adaptive import Why, guard_until

STUDY_FILE = "study.json"


class StudyRequest(Record):
    """What a study is of, apart from the options of `run`."""

    paths: tuple[str, ...] = ()
    library: bool = False
    saves: str | float | None = None
    margin: str | float | None = None


class _State(Record):
    """Kept in the study's folder, so that `--out` alone continues it."""

    format: Literal[1] = 1
    name: str
    seed: int
    hashes: dict[str, str]
    request: StudyRequest
    typed: dict[str, Any]
    earlier: tuple[Sighting, ...]
    seconds: float = 0
    """Of scouting."""


class Study:
    """Making one checks the options and takes a name, and spends nothing."""

    manifest: Manifest
    _hashes: dict[str, str]
    """All that must be the same for a command to continue a study."""

    def __init__(
        self, request: StudyRequest, typed: Mapping[str, Any], max_minutes: float | None = None
    ) -> None:
        typed = checked(typed, "options")
        if idle := [name for name in IDLE if name in typed]:
            raise InputError(f"a study chooses its own episodes and its own bar; drop {idle[0]}")
        if max_minutes is not None and not 0 < max_minutes < 1e9:
            raise InputError(f"--max-minutes is {max_minutes:g}; give more than 0")
        folder: Path | None = typed.pop("out", None)
        if state := _read_state(folder) if folder else None:
            request = state.request.model_copy(update=request.model_dump(exclude_defaults=True))
            typed = state.typed | typed
        elif folder and (folder.is_file() or is_run(folder)):
            raise InputError(f"{folder} is not a study's folder; give --out a new one")
        self._prepare(request, typed, max_minutes)
        if folder is None:
            folder, state = next(self._unfinished(), (None, None))
        elif state and (
            changed := [part for part in self._hashes if state.hashes.get(part) != self._hashes[part]]
        ):
            raise InputError(
                f"{folder} holds a study that differs in: {'; '.join(changed)}. "
                "Undo that, or give another --out"
            )
        self.continued = state is not None
        self._state = state or self._new_state(request)
        self.name = self._state.name
        self.manifest = self.manifest.model_copy(update={"seed": self._state.seed})
        self.folder = folder or Path("runs", self.name)
        self.plan = ATTEMPTS.with_name(f"{self.name}.plan.yaml")

    def _prepare(self, request: StudyRequest, typed: Mapping[str, Any], max_minutes: float | None) -> None:
        configured = checked(
            {name: value for name, value in project_settings().items() if name.startswith("max")}, ""
        )
        defaults = {
            "max_episodes": budget.DEFAULT_EPISODES,
            "max_dollars": budget.DEFAULT_DOLLARS,
            "tier": ["all"],
        }
        self._typed = defaults | configured | dict(typed)
        options = replace(
            with_arm(resolve(self._typed)), variants=1, repeats=1, against=None, min_points=None
        )
        self.caps = StudyCaps(
            max_episodes=options.max_episodes,
            max_dollars=options.max_dollars,
            max_minutes=max_minutes or budget.DEFAULT_MINUTES,
        )
        library = Path("cases") if Path("cases").is_dir() else shipped("cases")
        self._paths = (
            [*request.paths, str(library)] if request.library and request.paths else list(request.paths)
        )
        self._spec = RunSpec(options, select(self._paths, options), {side_label(options.arm, None): None}, 0)
        self._change = load_intervention(options.intervention) if options.intervention else None
        terms = {"gain": "1/24"} if request.saves is None else {}
        self._keep_terms = terms | request.model_dump(include={"saves", "margin"}, exclude_none=True)
        self.keep = validated(Keep, self._keep_terms, "options")
        if self.keep.saves is not None and not self._change:
            raise InputError("--saves needs --intervention: the change that makes the agent cheaper")
        if self._change:
            Players(replace(self._spec, sides={"treated": self._change}))
            if not any(reached(self._change, [entry]) for entry in self._spec.entries):
                raise InputError(
                    f"the card {self._change.name} fires on none of these cases; widen its trigger"
                )
        players = Players(self._spec)
        self.manifest, self.notes = manifest_of(self._spec, players), players.notes
        self.jobs = options.jobs or min(arm.default_jobs for arm in players.arms.values())
        self._hashes = run_hashes(options, self.manifest) | {
            "intervention": self._change.hash if self._change else "",
            "seed": digest(options.seed),
            "what it must save": digest(self.keep.saves, self.keep.saves and self.keep.margin),
        }

    def _unfinished(self) -> Iterator[tuple[Path, _State]]:
        for file in sorted(Path("runs").glob(f"*/{STUDY_FILE}")):
            with suppress(InputError):  # A damaged study that nobody named is no reason to stop.
                state = _read_state(file.parent)
                if state and state.hashes == self._hashes and not _final_record(file.parent):
                    yield file.parent, state

    def _new_state(self, request: StudyRequest) -> _State:
        seed = self._spec.options.seed
        pace = {name: self._typed[name] for name in ("jobs", "dollars_per_episode") if name in self._typed}
        return _State(
            earlier=earlier_sightings(self.manifest) if self.keep.saves is None else (),
            name=_claim_a_name(),
            seed=draw_seed() if seed is None else seed,
            hashes=self._hashes,
            request=request,
            typed=fit_to_commit(self._typed) | pace,
        )

    def ended(self) -> StudyRecord | None:
        """Its record, if there is nothing left to play."""
        return _final_record(self.folder)

    def play(
        self,
        render: Render,
        on_episode: Callable[[], None] = lambda: None,
        on_lock: Callable[[str], None] = lambda _: None,
    ) -> StudyRecord:
        self._save()
        if not beside(self.plan, LOCK_SUFFIX).exists() and (stopped := self._scout_and_lock(on_episode)):
            publish(stopped, render, self.plan, self.folder)
            if not stopped.paused:
                self.plan.unlink(missing_ok=True)
            return stopped
        plan = load_plan(self.plan)
        on_lock(plan.given["intervention"])
        trial = LockedExperiment(
            plan, self._typed | {"out": self.folder, "intervention": plan.given["intervention"]}
        )
        return play_study(trial, self.caps.max_minutes, render, on_episode)

    def _save(self, **changes: Any) -> None:
        self._state = self._state.model_copy(update=changes)
        write_atomically(self.folder / STUDY_FILE, self._state.model_dump_json(indent=2) + "\n")

    def _scout_and_lock(self, on_episode: Callable[[], None]) -> StudyRecord | None:
        """Gives a record if the study stops short of a lock."""
        name, design = self._spec.options.intervention, dict[str, Any]()
        scouting = Scouting()
        if self.keep.saves is None:
            cases = scouting_order(self._spec.entries, self._paths, self._state.seed)
            options = replace(self._spec.options, intervention=None, out=self.folder / SCOUT_FOLDER)
            with PausingRun(replace(self._spec, options=options, seed=self._state.seed)) as run:
                withdraw(self.plan, self.folder)
                scouts = Scouts(run, cases, self._state.earlier)
                sitting = CappedRun(run, self.caps, Spent(), self._state.seconds)
                paused = sitting.play(lambda: scouts.play(sitting, on_episode))
                self._save(seconds=sitting.seconds)
                scouting = scouts.found(sitting.seconds)
            scout = scout_of(cases, scouting.sightings)
            if paused or scouts.unwired or not scout.weak():
                why: Why = "unwired" if scouts.unwired else "scouting" if paused else "no weak spot"
                return self._unlocked_record(why, scouting, scout.weak(), paused)
            name = name or pick(self._spec, cases, scouting.sightings)
            weak = weak_spots(load_intervention(name), self._spec, cases, scouting.sightings) if name else []
            if not weak:
                return self._unlocked_record("no intervention", scouting, scout.weak(), None)
            until = guard_until(self.caps.max_episodes or 0, scouting.spent.episodes)
            design = {"weak": weak, "passed": scout.passed(), "guard_until": until}
        typed = self._typed | {"intervention": name, "arm": self._spec.options.arm}
        caps = {cap: typed[cap] for cap in UNLOCKED if cap.startswith("max")}
        plan = write_study_plan(self.plan, self._paths, fit_to_commit(typed) | caps, self._keep_terms, design)
        lock_plan(plan, typed, scouting)
        return None

    def _unlocked_record(
        self, why: Why, scouting: Scouting, weak: Sequence[str], paused: Pause | None
    ) -> StudyRecord:
        example = worst_of([each for each in scouting.sightings if each.case in weak and why != "unwired"])
        return StudyRecord(
            experiment_id=self.name,
            decision="inconclusive",
            why=why,
            paused=paused,
            caps=self.caps,
            player=next(iter(self.manifest.sides.values())).arm.player,
            intervention=self._change.name if self._change else None,
            failure=example.failure if example else None,
            example=example,
            cases=len(self.manifest.cases),
            weak_cases=tuple(weak) if example else (),
            undecided_points=scouting.undecided_points,
            episodes_played=scouting.spent.episodes,
            usage=scouting.usage,
            seconds=scouting.spent.seconds,
            run=str(self.folder),
            judge=self.manifest.judge,
            scouting=scouting,
        )


def _claim_a_name() -> str:
    """A stand-in for the plan holds it, so that studies which begin together get two."""
    ATTEMPTS.parent.mkdir(exist_ok=True)
    paths = [*ATTEMPTS.parent.iterdir(), *Path("runs").glob("*")]
    taken = {*attempts(), *(path.name.partition(".")[0] for path in paths)}
    for number in count(1):
        if (name := f"study-{number}") not in taken:
            with suppress(FileExistsError), ATTEMPTS.with_name(f"{name}.plan.yaml").open("x") as plan:
                plan.write("# The study writes its plan here once it has found a weak spot.\n")
                break
    return name


def _read_state(folder: Path) -> _State | None:
    return read_stored(_State, folder / STUDY_FILE) if (folder / STUDY_FILE).is_file() else None


def _final_record(folder: Path) -> StudyRecord | None:
    record = load_record(folder) if (folder / RECORD_IN_RUN).is_file() else None
    return record if isinstance(record, StudyRecord) and not record.paused else None
