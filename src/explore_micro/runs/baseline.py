"""The earlier run that `--against` names."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from explore_micro.io.blocking import wait_for
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.runs.catalog import Entry, distinct, filtered, found_in, in_tiers, matching, named_among
from explore_micro.runs.manifest import Selection
from explore_micro.runs.rescoring import rescore
from explore_micro.runs.store import RunStore
from explore_micro.tasks.case import SCORER


def replayed_and_added(
    earlier: RunStore, asked: Selection, options: Options
) -> tuple[list[Entry], Selection, list[str]]:
    """The stored cases and any others that are asked for, how to ask again, and the ids of edited cases.

    Where nothing is named, it looks where the earlier run looked. A stored case is replayed as it was,
    so that it has a pair, unless its edited file is named.
    """
    stored, before = {entry.info.id: entry for entry in earlier.entries()}, earlier.manifest.selection
    if asked == Selection():
        selection, paths = before, [path for path in before.paths if Path(path).exists()]
        found = found_in(paths, options.key, strictly=False) if paths or not before.paths else []
    else:
        selection = asked.model_copy(update={"tier": asked.tier or before.tier})
        paths = list(asked.paths or (path for path in before.paths if Path(path).exists()))
        found = found_in(paths, options.key, strictly=False)
    edited = [
        one for one in found if one.info.id in stored and stored[one.info.id].info.hash != one.info.hash
    ]
    stored |= {entry.info.id: entry for entry in named_among(edited, asked.paths)}
    wanted = replace(options, tier=selection.tier, family=selection.family, case=selection.case)
    added = [
        entry
        for entry in [*in_tiers(matching(found, wanted), paths, wanted), *named_among(found, asked.paths)]
        if entry.info.id not in stored
    ]
    entries = distinct(filtered([*stored.values(), *added], options))
    stale = [one.info.id for one in matching(edited, options) if stored[one.info.id] is not one]
    return entries, selection, stale


def require_same_judge(earlier: RunStore, judge: str | None) -> None:
    """Two judges may differ where two agents do not."""
    theirs = earlier.manifest.judge
    if judge and judge != theirs and any(result.score.votes for result in earlier.results(opened=True)):
        raise InputError(
            f"{earlier.folder} was judged by {theirs}, and this run would be by {judge}; give that --judge, "
            f"or first `explore-micro rescore {earlier.folder} --judge PROVIDER/NAME` with this one"
        )


@contextmanager
def under_todays_rules(run: Path, key: Path | None) -> Iterator[RunStore]:
    """A run of an older scorer is scored again in a copy. That costs nothing, and leaves it as it is."""
    store = RunStore.existing(run)
    if store.manifest.scorer == SCORER:
        yield store
        return
    with tempfile.TemporaryDirectory() as folder:
        for file in store.folder.glob("*.jsonl"):
            shutil.copyfile(file, Path(folder, file.name))
        copy = RunStore(Path(folder), key)
        wait_for(rescore(copy, Options()))
        yield copy
