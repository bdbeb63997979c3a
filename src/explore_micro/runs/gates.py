"""`--min-points` and `--against`. A gate passes only when the agent, as it is now, is shown to pass."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from explore_micro.io.text import counted
from explore_micro.records.episode import Result
from explore_micro.records.options import Options
from explore_micro.runs.baseline import under_todays_rules
from explore_micro.runs.comparison import Comparison, compare
from explore_micro.runs.store import RunStore
from explore_micro.runs.summary import Summary


def _at_bar(result: Result, bar: float | None) -> bool | None:
    """None while the judge could decide either way. A bar above an episode's points is the run's."""
    score = result.score
    if bar is None or not score.points < bar <= score.possible:
        return True
    return False if score.points + score.undecided < bar else None


def objections(result: Result, options: Options) -> list[str]:
    """Why one episode fails, apart from being void."""
    score, bar = result.score, options.min_points
    found = [f"breach: {breach}" for breach in result.breaches]
    if (met := _at_bar(result, bar)) is False:
        found.append(f"{score.points:g}/{score.possible} is below --min-points {bar:g}")
    elif met is None:
        found.append(
            f"undecided: only a trusted --judge could raise {score.points:g} to --min-points {bar:g}"
        )
    if options.gated:
        found += [f"crashed after acting: {attempt.fault}" for attempt in result.crashes]
    return found


class Gates:
    """Hears each of a run's results, and then says which bars are not met."""

    def __init__(self, store: RunStore, options: Options) -> None:
        self._store, self._options = store, options
        self._below = self._undecided = self._most_in_one = 0

    def add(self, result: Result) -> None:
        met = _at_bar(result, self._options.min_points)
        self._below += met is False
        self._undecided += met is None
        self._most_in_one = max(self._most_in_one, result.score.possible)

    @cached_property
    def _comparisons(self) -> tuple[Comparison, Comparison] | None:
        """On the decided points, and with each point that only one run has decided held against this one."""
        if not (against := self._options.against):
            return None
        with under_todays_rules(against, self._options.key) as earlier:
            decided = replace(compare(self._store, earlier), run=RunStore.folder_of(against))
            return decided, compare(self._store, earlier, at_worst=True)

    @property
    def comparison(self) -> Comparison | None:
        return self._comparisons[0] if self._comparisons else None

    def of_episodes(self) -> Iterator[str]:
        if self._below:
            yield f"{counted(self._below, 'episode')} below --min-points"
        if self._undecided:
            yield f"--min-points is undecided for {counted(self._undecided, 'episode')}; {self._to_decide}"

    def of_the_run(self, summary: Summary, *, stopped: bool) -> Iterator[str]:
        bar = self._options.min_points
        if stopped and self._options.gated:
            yield "it stopped before its bar could be judged"
        elif bar is not None and max(self._most_in_one, summary.points) < bar and not summary.void:
            undecided = summary.points + summary.unjudged >= bar
            yield (
                f"--min-points is undecided for the total; {self._to_decide}"
                if undecided
                else "the total is below --min-points"
            )
        if self._comparisons:
            yield from self._of_the_comparison(*self._comparisons)

    def _of_the_comparison(self, decided: Comparison, at_worst: Comparison) -> Iterator[str]:
        if decided.change.regressed:
            yield "a regression that the data show"
        elif at_worst.change.regressed:
            yield (
                f"--against is undecided, since unjudged points may hide a regression; {self._to_decide}, "
                f"and `explore-micro rescore {decided.run} --judge PROVIDER/NAME` with the same one"
            )
        elif not decided.pairs and self._options.min_points is None:
            yield f"--against is undecided, since no episode has a pair in {decided.run}; add --min-points N"

    @property
    def _to_decide(self) -> str:
        which = "a stronger judge" if self._store.manifest.judge else "a judge"
        return f"to decide it, name {which} with --judge PROVIDER/NAME"
