"""Who plays what: an experiment's two arms, and its pairs in the order that its seed fixes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import TypeVar

from explore_micro.experiments.plan import Plan
from explore_micro.records.base import digest
from explore_micro.records.episode import Key
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.records.protocols import SourceInfo
from explore_micro.runs.catalog import Entry, select
from explore_micro.runs.intervention import Intervention, load_intervention
from explore_micro.runs.spec import RunSpec, side_label, with_arm
from explore_micro.tasks.case import CaseTask

Item = TypeVar("Item")

LEAST_ACTIVATION = 0.8
_VARIANTS_TRIED = 10


def intervention_of(plan: Plan, options: Options) -> Intervention:
    if not options.intervention:
        raise InputError(
            f"{plan.path} names nothing to test; add a line such as `intervention: explore-card`"
        )
    return load_intervention(options.intervention)


def both_arms(plan: Plan, options: Options, seed: int) -> RunSpec:
    """The baseline's side comes first."""
    options = replace(with_arm(options), variants=1, repeats=1, against=None, min_points=None)
    change = intervention_of(plan, options)
    sides = {side_label(options.arm, side): side for side in (None, change)}
    return RunSpec(options, select(plan.terms.cases, options), sides, seed)


def activation(change: Intervention, entry: Entry) -> float:
    """The share of its variants on which the trigger fires. A change without a trigger is always on."""
    if change.card is None or not change.card.trigger:
        return 1.0
    fired = [change.card.fires_on(entry.task(seed).statement) for seed in range(_VARIANTS_TRIED)]
    return sum(fired) / len(fired)


def varies(entry: Entry) -> bool:
    """A case that draws nothing, as one captured from an incident may, is the same task on every seed."""

    def drawn(seed: int) -> object:
        task = entry.task(seed)
        return task.case.model_dump(exclude={"seed"}) if isinstance(task, CaseTask) else seed

    first = drawn(0)
    return any(drawn(seed) != first for seed in range(1, _VARIANTS_TRIED))


def first_variant(seed: int) -> int:
    """Far above the seeds that people type or that `run` draws, so nobody has seen these variants."""
    return 10**9 + int(digest(seed, "variants")[:8], 16)


def weights(cases: Sequence[SourceInfo]) -> list[float]:
    """Each case's share of the pairs: the families count alike, and so do the cases of one family."""
    sizes = Counter(case.family for case in cases)
    return [1 / len(sizes) / sizes[case.family] for case in cases]


@dataclass(frozen=True, slots=True)
class PairDraw:
    """One variant for both arms."""

    case: SourceInfo
    seed: int
    treated_first: bool

    def keys(self, sides: Iterable[str]) -> list[Key]:
        return [Key(case_hash=self.case.hash, seed=self.seed, arm=side) for side in sides]


def draws(cases: Sequence[SourceInfo], seed: int) -> Iterator[PairDraw]:
    """Without end. Each round holds every family once, and a family's cases take turns.

    Chance comes from hashes, so the order is the same on every machine and version of Python.
    """
    by_hash = {case.hash: case for case in cases}
    families: dict[str, list[str]] = {}
    for case in cases:
        families.setdefault(case.family, []).append(case.hash)
    seeds = count(first_variant(seed))
    for turn in count():
        for family in _shuffled(families, seed, turn):
            lap, place = divmod(turn, len(families[family]))
            case = by_hash[_shuffled(families[family], seed, lap)[place]]
            variant = next(seeds)
            yield PairDraw(case, variant, treated_first=digest(seed, variant) < "8")


def _shuffled(items: Iterable[Item], *chance: int) -> list[Item]:
    return sorted(items, key=lambda item: digest(chance, item))
