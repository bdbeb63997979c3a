"""Writes a run for other programs, one episode at a time: ATIF trajectories and a CSV table."""

import csv
import json
import re
from dataclasses import dataclass
from pathlib import Path

from explore_micro.experiments.blinding import refuse_unfinished
from explore_micro.io.files import writing
from explore_micro.io.text import cell, counted
from explore_micro.records.episode import Part, Result, Usage
from explore_micro.records.errors import InputError
from explore_micro.report.formats.atif import trajectory
from explore_micro.runs.outcome import episode_document
from explore_micro.runs.store import RunStore

MAX_CELL = 32_000
"""Characters. A spreadsheet spills a longer cell into the rows below it."""
_FIRST = ("case", "family", "seed", "arm", "repeat", "status", "points", "possible")
_LATER = ("mechanical_closures", "ending", "fault", "seconds", "activated")
_LAST = ("actions", *Usage.model_fields, "judge_dollars", "breaches", "breach_details", "measures", "reply")


@dataclass(frozen=True)
class Export:
    csv: Path
    atif: Path
    episodes: int
    trajectories: int

    def __str__(self) -> str:
        sealed = self.episodes - self.trajectories
        files = counted(self.trajectories, "trajectory", "trajectories")
        return f"Wrote {counted(self.episodes, 'row')} to {self.csv}, and {files} to {self.atif}" + (
            f"\nSealed text stays out: no trajectory for {counted(sealed, 'episode')}." if sealed else ""
        )


def export_run(path: Path, out: Path | None = None) -> Export:
    store = RunStore.existing(path)
    refuse_unfinished(store)
    out = out or store.folder / "export"
    table, folder = out / "episodes.csv", out / "atif"
    axes: dict[str, Part] = {}
    strangers = {file.stem for file in folder.glob("*.json")}
    for result in store.results():
        axes |= result.score.axes
        strangers.discard(_name(result))
    if strangers:
        raise InputError(
            f"{folder} holds {min(strangers)}.json, which is not of this run; give another --out"
        )

    folder.mkdir(parents=True, exist_ok=True)
    trajectories = 0
    # Without the byte-order mark, Excel does not read it as UTF-8.
    with writing(table), table.open("w", encoding="utf-8-sig", newline="") as file:
        columns = [*_FIRST, *axes, *_LATER, *_LAST, *(f"{axis}_reason" for axis in axes)]
        rows = csv.DictWriter(file, columns)
        rows.writeheader()
        for result in store.results():
            rows.writerow({column: _cell(value) for column, value in _row(result).items()})
            if not result.sealed:
                document = trajectory(result, store.manifest, _name(result))
                with writing(path := folder / f"{_name(result)}.json"):
                    path.write_text(json.dumps(document) + "\n")
                trajectories += 1
    return Export(table, folder, len(store), trajectories)


def _name(result: Result) -> str:
    key = result.key
    case, arm = (re.sub(r"[^\w.+-]", "_", name)[:50] for name in (result.case, key.arm))
    return f"{case}-{key.case_hash[:8]}.{arm}.{key.seed}.{key.repeat}"


def _row(result: Result) -> dict[str, object]:
    document, score = episode_document(result), result.score
    return {
        **{name: document[name] for name in (*_FIRST, *_LATER)},
        # A void episode has no points, and a zero would drag down a column's mean.
        **({"points": None, "possible": None} if score.void else {}),
        **{axis: part.point for axis, part in score.axes.items()},
        **{f"{axis}_reason": part.reason for axis, part in score.axes.items()},
        "actions": len(result.episode.actions),
        **result.arm_usage.model_dump(),
        "judge_dollars": result.judge_usage.dollars,
        "breaches": len(result.breaches),
        "breach_details": "; ".join(result.breaches),
        "measures": json.dumps(score.measures) if score.measures else None,
        "reply": result.episode.reply,
    }


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = cell(value)
    return text if len(text) <= MAX_CELL else text[: MAX_CELL - 1] + "…"
