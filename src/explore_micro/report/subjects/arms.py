"""One arm of a run, added up for a report: by case and axis, and by kind of failure."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from explore_micro.io.text import counted
from explore_micro.records.episode import Result
from explore_micro.records.errors import InputError
from explore_micro.report.terminal import figure
from explore_micro.report.wording import percent, share_text, span
from explore_micro.runs.intervention import Intervention, intervention_files, load_intervention
from explore_micro.runs.manifest import SideInfo
from explore_micro.runs.store import RunStore
from explore_micro.runs.summary import Summary, Tally

_COLOURS = 5


@dataclass(frozen=True, slots=True)
class Failing:
    kind: str
    episodes: int
    remedy: str | None
    """An intervention that aims at it, and that the arm did not have."""


@dataclass
class Arm:
    store: RunStore
    side: str
    name: str
    place: int
    summary: Summary = field(default_factory=Summary)
    axes: dict[str, dict[str, Tally]] = field(default_factory=dict)
    """By case, then axis."""

    def __post_init__(self) -> None:
        for result in self.results():
            self.summary.add(result)
            by_axis = self.axes.setdefault(result.case, {})
            for axis, part in result.score.axes.items():
                alone = result.score.model_copy(update={"axes": {axis: part}})
                by_axis.setdefault(axis, Tally()).add(result.model_copy(update={"score": alone}))

    def results(self) -> Iterator[Result]:
        """Those of sealed cases come redacted, since the store is never given a key."""
        return (result for result in self.store.results() if result.key.arm == self.side)

    @property
    def info(self) -> SideInfo:
        return self.store.manifest.sides[self.side]

    @property
    def letter(self) -> str:
        return chr(ord("A") + self.place) if self.place < 26 else str(self.place + 1)

    @property
    def style(self) -> str:
        return f"arm-{self.place % _COLOURS}"

    @cached_property
    def failings(self) -> list[Failing]:
        """The commonest first, and of those that are as common, one with a remedy."""
        had = self.info.intervention and self.info.intervention.name
        remedies = [each for each in _interventions() if each.name != had]
        found = [
            Failing(kind, count, next((each.name for each in remedies if kind in each.addresses), None))
            for kind, count in self.summary.failures.most_common()
        ]
        return sorted(found, key=lambda each: (-each.episodes, each.remedy is None))

    @property
    def points(self) -> str:
        summary = self.summary
        most = f" to {figure(summary.points + summary.unjudged)}" if summary.unjudged else ""
        return f"{figure(summary.points)}{most} of {summary.possible:,}"

    @property
    def certainty(self) -> str:
        return f"{share_text(self.summary)}; 95% interval {span(self.summary.interval, percent)}"

    def worst(self) -> str:
        """A clause on the failure that repeats most."""
        if not self.failings:
            return "it lost no point" + (" that is decided" if self.summary.unjudged else "")
        worst = self.failings[0]
        where = f"{worst.episodes:,} of {counted(self.summary.counted, 'episode')}"
        clause = f"its commonest failure is “{worst.kind}” ({where})"
        addressed = next((each for each in self.failings if each.remedy), None)
        if addressed is worst:
            return f"{clause}, which {worst.remedy} addresses"
        if addressed:
            return f"{clause}, and {addressed.remedy} addresses “{addressed.kind}” ({addressed.episodes:,})"
        return clause


def _interventions() -> list[Intervention]:
    """A file that does not load is passed over: `run --intervention` says what is wrong with it."""
    found = []
    for name in intervention_files():
        with suppress(InputError):
            found.append(load_intervention(name).model_copy(update={"name": name}))
    return found


def arms_of(stores: Sequence[RunStore]) -> list[Arm]:
    """Each goes by its label, or by its folder where the labels do not tell them apart."""
    sides = [(store, side) for store in stores for side in store.manifest.sides]
    labels = Counter(side for _, side in sides)
    folders = Counter(store.folder.resolve().name for store in stores)

    def name(store: RunStore, side: str) -> str:
        if labels[side] == 1:
            return side
        short = store.folder.resolve().name
        folder = short if folders[short] == 1 else str(store.folder)
        return f"{folder} {side}" if len(store.manifest.sides) > 1 else folder

    return [Arm(store, side, name(store, side), place) for place, (store, side) in enumerate(sides)]
