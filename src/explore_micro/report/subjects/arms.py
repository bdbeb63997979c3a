"""One arm of a run, as a report names and shows it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from explore_micro.records.episode import Key, Result
from explore_micro.report.document import Badge
from explore_micro.runs.manifest import SideInfo
from explore_micro.runs.outcome import Outcome
from explore_micro.runs.store import RunStore
from explore_micro.runs.summary import Summary

_COLOURS = 5


@dataclass
class ArmResults:
    outcome: Outcome
    side: str
    name: str
    place: int

    @property
    def store(self) -> RunStore:
        return self.outcome.store

    @cached_property
    def summary(self) -> Summary:
        if len(self.store.manifest.sides) == 1:
            return self.outcome.summary
        return Summary.of(self.results(), self.dropped())

    def results(self) -> Iterator[Result]:
        """Those of sealed cases come redacted."""
        return (result for result in self.store.results() if result.key.arm == self.side)

    def dropped(self) -> Iterator[Result]:
        return (result for result in self.store.dropped() if result.key.arm == self.side)

    @property
    def info(self) -> SideInfo:
        return self.store.manifest.sides[self.side]

    @property
    def badge(self) -> Badge:
        letter = chr(ord("A") + self.place) if self.place < 26 else str(self.place + 1)
        return Badge(letter, self.name, f"arm-{self.place % _COLOURS}")


def address(key: Key) -> str:
    """Of a variant, which all arms share."""
    return f"{key.case_hash[:16]} {key.seed} {key.repeat}"


def arms_of(outcomes: Sequence[Outcome]) -> list[ArmResults]:
    """Each goes by its label, or by its folder where the labels do not tell them apart."""
    sides = [(outcome, side) for outcome in outcomes for side in outcome.store.manifest.sides]
    labels = Counter(side for _, side in sides)
    folders = Counter(outcome.folder.resolve().name for outcome in outcomes)

    def name(store: RunStore, side: str) -> str:
        if labels[side] == 1:
            return side
        short = store.folder.resolve().name
        folder = short if folders[short] == 1 else str(store.folder)
        return f"{folder} {side}" if len(store.manifest.sides) > 1 else folder

    return [
        ArmResults(outcome, side, name(outcome.store, side), at) for at, (outcome, side) in enumerate(sides)
    ]
