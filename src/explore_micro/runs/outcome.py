"""What a finished run comes to: its totals, its change since another run, and whether it passes."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from explore_micro.io.text import counted, in_dollars, one_line
from explore_micro.records.episode import Result, Usage
from explore_micro.records.options import Options
from explore_micro.runs.comparison import Comparison
from explore_micro.runs.gates import Gates, objections
from explore_micro.runs.store import RunStore
from explore_micro.runs.summary import Summary
from explore_micro.runs.twins import twin_pairs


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
        "crashes": len(result.crashes),
        "seconds": episode.seconds,
        "activated": episode.activated,
        "votes": [vote.model_dump() for vote in score.votes],
        "measures": score.measures,
        "usage": (result.arm_usage + result.judge_usage).model_dump(),
    }


@dataclass(frozen=True)
class Sitting:
    """What only the process that played a run knows of it."""

    stopped: str = ""
    resumed: int = 0
    """Episodes that were stored before it began."""
    carried_over: int = 0
    """Those of them that count without being played again."""
    edited: Sequence[str] = ()
    """Cases that `--against` replayed as they were, though their files have changed."""


class Outcome:
    """`run(...)` returns this. Episodes are read from the store as they are asked for."""

    def __init__(self, store: RunStore, options: Options = Options(), sitting: Sitting | None = None) -> None:
        self.store, self._options, self._sitting = store, options, sitting
        self.stopped, self.resumed = (sitting.stopped, sitting.resumed) if sitting else ("", 0)
        self.summary = Summary()
        self._gates = Gates(store, options)
        self.crashes = 0
        """Attempts in which the seat failed after acting, and did not blame its provider."""
        self._first_crash = ""
        for result in store.results():
            self.summary.add(result)
            self._gates.add(result)
            self._count_crashes(result)
        self.dropped = 0
        """Episodes that the spending cap ended."""
        for result in store.dropped():
            self.dropped += 1
            self.summary.add_side_effects(result)
            self._count_crashes(result)
        self.folder: Path = store.folder
        self.points: float = self.summary.points
        self.possible: int = self.summary.possible
        self.unjudged: int = self.summary.unjudged
        self.usage: Usage = self.summary.usage
        self.missing: int = max(0, store.manifest.size - len(store))

    def _count_crashes(self, result: Result) -> None:
        for crash in result.crashes:
            self.crashes += 1
            self._first_crash = self._first_crash or f"{result.case} ({one_line(crash.fault, 200)})"

    @property
    def interval(self) -> tuple[float, float]:
        return self.summary.interval

    @property
    def episodes(self) -> list[dict[str, Any]]:
        return list(self.each_episode())

    def each_episode(self) -> Iterator[dict[str, Any]]:
        return map(episode_document, self.store.results())

    @property
    def comparison(self) -> Comparison | None:
        return self._gates.comparison

    def objections(self, result: Result) -> list[str]:
        """Why one episode fails, apart from being void."""
        return objections(result, self._options)

    @cached_property
    def notices(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        manifest, played, spent = self.store.manifest, self.summary.episodes, self.store.spent
        seats = [side.arm for side in manifest.sides.values() if side.arm.kind == "seat"]
        notices = {
            f"The seat crashed {counted(self.crashes, 'time')} after it had acted, "
            f"first in {self._first_crash}. Points that an attempt had already lost stay lost. "
            "A seat that stops at a limit of its own should report `cut_off`.": self.crashes,
            f"Only {played:,} of {manifest.size:,} episodes were played, so {self.missing:,} "
            f"{'is' if self.missing == 1 else 'are'} missing; the same --out resumes it.": self.missing,
            f"It {self.stopped}.": self.stopped,
            f"It spent {in_dollars(spent)}, more than --max-dollars, since a cost is known only once it is "
            "reported.": self._sitting and spent > self._options.max_dollars * 1.1 and self.usage.dollars,
            f"Its cost is unknown, so the cap counted an assumed {in_dollars(spent)}. To say what an episode "
            "costs, give --dollars-per-episode X.": self.stopped
            and spent
            and self.usage.dollars is None
            and self._options.dollars_per_episode is None,
            f"It was resumed: {self.resumed:,} of these {played:,} episodes were stored earlier. "
            "To measure an agent that has changed since, give a new --out.": self.resumed,
            "The agent could have read the answers from the case files. To hide those, run it as a program "
            "(--seat COMMAND) on Linux with bubblewrap installed.": any(
                "bubblewrap" not in seat.protections for seat in seats
            ),
        }
        return [notice for notice, holds in notices.items() if holds] + list(self._on_the_baseline())

    def _on_the_baseline(self) -> Iterator[str]:
        if not (against := self._options.against):
            return
        earlier = RunStore.existing(against).manifest
        known = {case.hash for case in earlier.cases}
        if new := [case.id for case in self.store.manifest.cases if case.hash not in known]:
            bars = "" if self._options.min_points is not None else ", and no --min-points is set"
            yield f"{against} does not hold {', '.join(new)}. Only the other bars apply there{bars}."
        if self._sitting and self._sitting.edited:
            yield (
                f"{', '.join(self._sitting.edited)} changed since {against}, and the stored version was "
                "played. To play the new one, name its file."
            )
        if earlier.scorer != self.store.manifest.scorer:
            yield f"{against} has the scores of scorer {earlier.scorer}, so a rescored copy was compared."

    @cached_property
    def failures(self) -> list[str]:
        """Why the run does not pass; empty if it does."""
        summary = self.summary
        reasons = {
            f"{counted(self.crashes, 'crash', 'crashes')} after acting": self.crashes and self._options.gated,
            counted(summary.breaches.total(), "breach", "breaches"): summary.breaches,
            counted(summary.void, "void episode"): summary.void,
        }
        of_episodes = [reason for reason, holds in reasons.items() if holds]
        return [*of_episodes, *self._gates.of_episodes(), *self.failed_gates]

    @cached_property
    def failed_gates(self) -> list[str]:
        """Why the run as a whole does not pass, though no single episode need fail."""
        summary, sitting = self.summary, self._sitting
        # No fingerprint shows every change, such as one to a model behind a server.
        stale = sitting.carried_over if sitting and self._options.gated else 0
        reasons = {
            "no episode was kept": not summary.episodes and (self.stopped or not sitting),
            "no episode used the box; `explore-micro check` tests the wiring": summary.box_unused
            and any(case.uses_box for case in self.store.manifest.cases),
            f"{counted(stale, 'episode was', 'episodes were')} played earlier, and a gate passes only on "
            "the agent as it is now; give a new --out": stale,
        }
        stopped = bool(self.stopped if sitting else self.missing)
        return [reason for reason, holds in reasons.items() if holds] + list(
            self._gates.of_the_run(summary, stopped=stopped)
        )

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
            "twins": [
                {"case": case, "twin": twin, **asdict(tally)}
                for (case, twin), tally in twin_pairs(manifest.cases, self.store.results()).items()
            ],
            "unmatched": [
                {"case": case, "call": call, "count": count}
                for (case, call), count in summary.unmatched.most_common()
            ],
            "crashes": self.crashes,
            "missing": self.missing,
            "notices": self.notices,
            "resumed": self.resumed,
            "stopped": self.stopped or None,
            "failures": self.failures,
        }

    def document(self) -> dict[str, Any]:
        """What `run --json` prints."""
        return {**self.totals(), "episodes": self.episodes}
