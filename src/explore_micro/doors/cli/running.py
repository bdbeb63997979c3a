"""Plays a spec from the command line, and prints what came of it."""

import asyncio
import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any, NoReturn

from explore_micro.doors.cli import INTERRUPTED
from explore_micro.doors.cli.progress import Progress
from explore_micro.doors.cli.shared import finish, note
from explore_micro.report.document import Document
from explore_micro.report.formats.terminal import terminal
from explore_micro.report.subjects.runs import run_document
from explore_micro.report.wording import players_line
from explore_micro.runs.outcome import Outcome
from explore_micro.runs.run import Run
from explore_micro.runs.spec import RunSpec


def play_spec(spec: RunSpec) -> Outcome:
    total = len(spec.jobs())
    # What a Python seat prints must not land in the result.
    with redirect_stdout(sys.stderr), Run(spec) as run:
        resumed = f", {len(run.store):,} already stored" if len(run.store) else ""
        note(f"playing {total:,}{resumed} | {players_line(run.store.manifest)}")
        if run.store.counted and spec.options.gated:
            note("a resumed run passes no gate; for that, give a new --out")
        for remark in run.players.notes:
            note(remark)
        try:
            with Progress(total, "episodes") as progress:
                asyncio.run(run.finish(progress.advance))
        except KeyboardInterrupt:
            note(f"interrupted; to go on, run the same command with {run.out_to_go_on}")
            raise SystemExit(INTERRUPTED) from None
    return run.outcome()


def finish_run(
    outcome: Outcome,
    as_json: bool,
    more: dict[str, Any] | None = None,
    document: Callable[[Outcome], Document] = run_document,
) -> NoReturn:
    """`more` is what a command adds to a run's JSON."""
    if not as_json:
        finish(False, None, terminal(document(outcome)), failed=bool(outcome.failures))
    # Episode by episode, since a long run's JSON is larger than all else in memory.
    head = json.dumps(outcome.totals() | (more or {}), indent=2).removesuffix("\n}")
    sys.stdout.write(f'{head},\n  "episodes": [')
    for index, episode in enumerate(outcome.each_episode()):
        sys.stdout.write(f"{',' if index else ''}\n    {json.dumps(episode)}")
    sys.stdout.write("\n  ]\n}\n")
    raise SystemExit(int(bool(outcome.failures)))
