"""Gathers runs from tables, from this benchmark's runs, and from folders of either."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from explore_micro.audits.attempts.runs import AttemptSeries, Try
from explore_micro.audits.attempts.table import read_runs
from explore_micro.experiments.blinding import refuse_unfinished
from explore_micro.records.errors import InputError
from explore_micro.runs.store import RUN_FILE, RunStore, is_run
from explore_micro.tasks.attempts.attempt import attempts_in
from explore_micro.tasks.attempts.grading import AttemptMeasures
from explore_micro.tasks.attempts.source import FAMILY


@dataclass
class Gathered:
    runs: list[AttemptSeries] = field(default_factory=list)
    void: int = 0


def gather(paths: Sequence[Path], predictions: str, key: Path | None) -> Gathered:
    gathered = Gathered()
    files = {file.resolve(): file for path in paths for file in _files(path)}
    for file in files.values():
        if is_run(file):
            _add_episodes(RunStore.existing(file, key), gathered)
        else:
            gathered.runs += read_runs(file, predictions)
    if not gathered.runs:
        held = "only void episodes" if gathered.void else "no episode"
        raise InputError(
            f"{', '.join(map(str, paths))} holds {held} of family {FAMILY}; "
            f"play some with `explore-micro run --family {FAMILY}`"
        )
    return gathered


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    # Tables beside runs are their exports, not attempts.
    found = sorted(path.rglob(RUN_FILE)) or sorted(path.glob("*.[ctCT][sS][vV]"))
    if not found:
        raise InputError(f"{path} holds no run and no CSV file; give a run's folder or a table of attempts")
    return found


def _add_episodes(store: RunStore, gathered: Gathered) -> None:
    refuse_unfinished(store)
    for shown in store.results():
        if shown.family != FAMILY:
            continue
        if shown.score.void:
            gathered.void += 1
            continue
        result = (shown.sealed and store.get(shown.key, opened=True)) or shown
        side = store.manifest.sides[result.key.arm]
        player = side.arm.kind if side.arm.kind == "reference" else side.arm.player
        model = f"{player} + {side.intervention.name}" if side.intervention else player
        tries = [Try.of(n, attempt, None) for n, attempt in enumerate(attempts_in(result.episode), 1)]
        measures = AttemptMeasures.model_validate(result.score.measures)
        gathered.runs.append(AttemptSeries(model, result.case, tries, measures.committed, measures.floor))
