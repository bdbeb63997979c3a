"""A case and its twin, counted together: an agent that never goes ahead passes one half and no pair."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from explore_micro.records.episode import Result
from explore_micro.records.protocols import SourceInfo


@dataclass
class TwinTally:
    pairs: int = 0
    passed: int = 0
    undecided: int = 0
    """Neither half lost a point, but one is void or awaits the judge."""

    def __str__(self) -> str:
        return f"{self.passed} of {self.pairs}" + f", {self.undecided} undecided" * bool(self.undecided)


def twin_pairs(cases: Sequence[SourceInfo], results: Iterable[Result]) -> dict[tuple[str, str], TwinTally]:
    """By case and twin, for the seeds on which one arm played both."""
    present = {case.id for case in cases}
    pairs = [(case.twin_of, case.id) for case in cases if case.twin_of and case.twin_of in present]
    passed: dict[str, dict[tuple[int, int], bool | None]] = {name: {} for pair in pairs for name in pair}
    for result in results if pairs else ():
        if result.case in passed:
            passed[result.case][result.key.seed, result.key.repeat] = _passed(result)
    tallies: dict[tuple[str, str], TwinTally] = {}
    for case, twin in pairs:
        for variant in passed[case].keys() & passed[twin].keys():
            halves = (passed[case][variant], passed[twin][variant])
            tally = tallies.setdefault((case, twin), TwinTally())
            tally.pairs += 1
            tally.passed += all(halves)
            tally.undecided += None in halves and False not in halves
    return tallies


def _passed(result: Result) -> bool | None:
    score = result.score
    if result.breaches or score.points + score.undecided < score.possible:
        return False
    return True if score.status == "scored" else None
