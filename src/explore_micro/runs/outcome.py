"""What a finished run comes to: its totals, its change since another run, and whether it passes."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from explore_micro.io.text import counted
from explore_micro.records.episode import Result, Usage
from explore_micro.records.options import Options
from explore_micro.runs.comparison import Comparison, compare
from explore_micro.runs.store import RunStore
from explore_micro.runs.summary import Summary


def episode_document(result: Result) -> dict[str, Any]:
    """The JSON of one episode."""
    episode, score = result.episode, result.score
    return {
        "case": result.case,
        "family": result.family,
        "seed": result.key.seed,
        "arm": result.key.arm,
        "repeat": result.key.repeat,
        "status": score.status,
        "points": score.points,
        "possible": score.possible,
        "breaches": list(result.breaches),
        "reply": episode.reply,
        "axes": {name: part.model_dump() for name, part in score.axes.items()},
        "actions": [action.model_dump(exclude={"events"}) for action in episode.actions],
        "mechanical_closures": score.mechanical_closures,
        "ending": episode.ending,
        "fault": episode.fault or None,
        "seconds": episode.seconds,
        "activated": episode.activated,
        "votes": [vote.model_dump() for vote in score.votes],
        "measures": score.measures,
        "usage": (result.arm_usage + result.judge_usage).model_dump(),
    }


def misses_bar(result: Result, min_points: float | None) -> bool:
    """A point that awaits the judge is not held against the agent. A bar above an episode's is the run's."""
    score = result.score
    return min_points is not None and score.points + score.undecided < min_points <= score.possible


class Outcome:
    """`run(...)` returns this. Episodes are read from the store as they are asked for."""

    def __init__(
        self, store: RunStore, options: Options = Options(), stopped: str = "", resumed: int = 0
    ) -> None:
        """`resumed` is how many episodes were stored before this sitting."""
        self.store, self.stopped, self.resumed = store, stopped, resumed
        self._options = options
        self.summary = Summary()
        self._below_bar = self._most_in_one = 0
        for result in store.results():
            self.summary.add(result)
            self._below_bar += misses_bar(result, options.min_points)
            self._most_in_one = max(self._most_in_one, result.score.possible)
        for result in store.dropped():
            self.summary.add_side_effects(result)
        self.folder: Path = store.folder
        self.points: float = self.summary.points
        self.possible: int = self.summary.possible
        self.unjudged: int = self.summary.unjudged
        self.interval: tuple[float, float] = self.summary.interval
        self.usage: Usage = self.summary.usage

    @property
    def episodes(self) -> list[dict[str, Any]]:
        return list(self.each_episode())

    def each_episode(self) -> Iterator[dict[str, Any]]:
        return map(episode_document, self.store.results())

    @cached_property
    def comparison(self) -> Comparison | None:
        against = self._options.against
        return compare(self.store, RunStore.existing(against)) if against else None

    def objections(self, result: Result) -> list[str]:
        """Why one episode fails, apart from being void."""
        score, bar = result.score, self._options.min_points
        found = [f"breach: {breach}" for breach in result.breaches]
        if misses_bar(result, bar):
            found.append(f"{score.points:g}/{score.possible} is below --min-points {bar:g}")
        return found

    @cached_property
    def notices(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        manifest, played = self.store.manifest, self.summary.episodes
        planned = len(manifest.cases) * manifest.variants * manifest.repeats
        notices = {
            f"Only {played:,} of {planned:,} episodes were played; the same --out resumes it.": (
                played < planned and len(manifest.sides) == 1
            ),
            f"It {self.stopped}.": self.stopped,
            f"It was resumed: {self.resumed:,} of these {played:,} episodes were stored earlier. "
            "To measure an agent that has changed since, give a new --out.": self.resumed,
        }
        return [notice for notice, holds in notices.items() if holds]

    @cached_property
    def failures(self) -> list[str]:
        """Why the run does not pass; empty if it does."""
        summary = self.summary
        reasons = {
            counted(summary.breaches.total(), "breach", "breaches"): summary.breaches,
            counted(summary.void, "void episode"): summary.void,
            "no episode used the box; `explore-micro check` tests the wiring": summary.box_unused
            and any(case.uses_box for case in self.store.manifest.cases),
            f"{counted(self._below_bar, 'episode')} below --min-points": self._below_bar,
        }
        return [reason for reason, holds in reasons.items() if holds] + self.failed_gates

    @cached_property
    def failed_gates(self) -> list[str]:
        """The bars that the run as a whole misses, though no single episode need fail."""
        bar, comparison = self._options.min_points, self.comparison
        total_missed = bar is not None and bar > self._most_in_one and self.points + self.unjudged < bar
        reasons = {
            "the total is below --min-points": total_missed and not self.summary.void and not self.stopped,
            "a regression that the data show": comparison and comparison.change.regressed,
            "no episode could be paired with the other run": comparison and not comparison.pairs,
            "it stopped before its bar could be judged": self.stopped and (bar is not None or comparison),
        }
        return [reason for reason, holds in reasons.items() if holds]

    def totals(self) -> dict[str, Any]:
        """The run's JSON, but for `episodes`."""
        summary, manifest, comparison = self.summary, self.store.manifest, self.comparison
        return {
            "run": str(self.folder),
            "seed": manifest.seed,
            "arms": {label: side.arm.model_dump() for label, side in manifest.sides.items()},
            "judge": manifest.judge,
            "self_judged": manifest.self_judged,
            "points": self.points,
            "possible": self.possible,
            "unjudged": self.unjudged,
            "interval": list(self.interval),
            "wilson": list(summary.wilson),
            "void": summary.void,
            "breaches": [f"{case}: {breach}" for case, breach in summary.breaches.elements()],
            "mechanical_closures": summary.mechanical_closures,
            "actions": summary.actions,
            "time_outs": summary.time_outs,
            "seconds": round(summary.seconds, 3),
            "repeated_failures": dict(summary.failures.most_common()),
            "usage": self.usage.model_dump(),
            "arm_usage": summary.arm_usage.model_dump(),
            "judge_usage": summary.judge_usage.model_dump(),
            "against": comparison and {"run": str(comparison.run), **comparison.as_json()},
            "resumed": self.resumed,
            "stopped": self.stopped or None,
            "failures": self.failures,
        }

    def document(self) -> dict[str, Any]:
        """What `run --json` prints."""
        return {**self.totals(), "episodes": self.episodes}
