"""Two runs of the same variants, pair by pair."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from explore_micro.runs.store import RunStore
from explore_micro.stats.intervals import PairedChange, paired_change


@dataclass(frozen=True)
class Comparison:
    run: Path
    pairs: int
    change: PairedChange


def compare(store: RunStore, earlier: RunStore) -> Comparison:
    """Pairs each episode with the same variant and repeat, on the points that both have decided."""
    arm = next(iter(earlier.manifest.sides))
    differences = defaultdict(list)
    for result in store.results():
        before = earlier.get(result.key.model_copy(update={"arm": arm}))
        if before is None or before.score.void or result.score.void:
            continue
        points = [(part.point, before.score.axes[name].point) for name, part in result.score.axes.items()]
        change = sum(new - old for new, old in points if new is not None and old is not None)
        differences[result.case].append(change / len(points))
    return Comparison(earlier.folder, sum(map(len, differences.values())), paired_change(differences))
