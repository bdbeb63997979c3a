"""Adds a run's results up, one at a time, so that memory does not grow with the run."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from explore_micro.records.episode import Key, Result, Score, Usage
from explore_micro.scoring.failures import Failure, root_failure
from explore_micro.stats.intervals import clustered_interval, wilson


@dataclass
class Tally:
    """The points of some episodes. Void ones add nothing."""

    episodes: int = 0
    void: int = 0
    points: float = 0
    possible: int = 0
    unjudged: int = 0
    """Points that await a trusted judge."""

    def add(self, result: Result) -> None:
        self.add_score(result.score)

    def add_score(self, score: Score) -> None:
        self.episodes += 1
        self.void += score.void
        self.points += score.points
        self.possible += score.possible
        self.unjudged += score.undecided

    @property
    def counted(self) -> int:
        return self.episodes - self.void


@dataclass
class CaseTally(Tally):
    case: str = ""
    family: str = ""
    arm: str = ""
    root_failures: Counter[str] = field(default_factory=Counter)
    account: str = ""
    """Of its first episode: the axes that fell short, and the one reason that explains them best."""

    def add(self, result: Result) -> None:
        super().add(result)
        score = result.score
        if score.void:
            return
        if root := root_failure(score):
            self.root_failures[root] += 1
        if short := [axis for axis, part in score.axes.items() if part.point != 1]:
            self.account = self.account or f"{', '.join(short)}: {_telling_reason(score)}"


def _telling_reason(score: Score) -> str:
    """That of the root failure. Where the agent saw nothing, the next one says what there was to see."""
    root = root_failure(score)
    short = [part for part in score.axes.values() if part.point != 1 or part.failure]
    return max(short, key=lambda part: (part.failure != Failure.NO_FACT, part.failure == root)).reason


@dataclass(frozen=True, slots=True)
class Example:
    case: str
    key: Key
    reason: str = ""


@dataclass
class Summary(Tally):
    cases: dict[tuple[str, str], CaseTally] = field(default_factory=dict)
    """By case and arm."""
    failures: Counter[str] = field(default_factory=Counter)
    """In how many episodes each kind came up."""
    root_failures: Counter[str] = field(default_factory=Counter)
    """The same, with each episode counted once, under the failure that the others followed from."""
    root_points: Counter[str] = field(default_factory=Counter)
    """The points that those episodes lost."""
    examples: dict[object, Example] = field(default_factory=dict)
    """The first episode with each root failure, fault, breach or unmatched call."""
    unmatched: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By case: the calls that no rule of the case answered."""
    faults: Counter[str] = field(default_factory=Counter)
    doubts: Counter[str] = field(default_factory=Counter)
    """Why points are unjudged."""
    breaches: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By case and breach, those of void episodes too."""
    axes: dict[str, None] = field(default_factory=dict)
    """The names of all that were scored, in order."""
    measured: bool = False
    """Whether any task described itself by measures, as worlds do."""
    mechanical_closures: int = 0
    actions: int = 0
    time_outs: int = 0
    retries: int = 0
    seconds: float = 0
    activations: Counter[bool] = field(default_factory=Counter)
    arm_usage: Usage = field(default_factory=Usage)
    judge_usage: Usage = field(default_factory=Usage)

    @classmethod
    def of(cls, results: Iterable[Result], dropped: Iterable[Result] = ()) -> "Summary":
        summary = cls()
        for result in results:
            summary.add(result)
        for result in dropped:
            summary.add_side_effects(result)
        return summary

    def add(self, result: Result) -> None:
        super().add(result)
        episode, score, arm = result.episode, result.score, result.key.arm
        if (result.case, arm) not in self.cases:
            self.cases[result.case, arm] = CaseTally(case=result.case, family=result.family, arm=arm)
        self.cases[result.case, arm].add(result)
        self.add_side_effects(result)
        self.axes |= dict.fromkeys(score.axes)
        self.measured |= bool(score.measures)
        unmatched = [
            (result.case, event.target)
            for action in episode.actions
            for event in action.events
            if event.kind == "unmatched"
        ]
        self.unmatched.update(unmatched)
        for found in (*unmatched, *((result.case, breach) for breach in result.breaches)):
            self.examples.setdefault(found, Example(result.case, result.key))
        if score.void:
            self.faults[episode.fault] += 1
            self.examples.setdefault(episode.fault, Example(result.case, result.key))
            return
        if root := root_failure(score):
            self.root_failures[root] += 1
            self.root_points[root] += sum(
                part.point is not None and part.point < 1 for part in score.axes.values()
            )
            if root not in self.examples:
                self.examples[root] = Example(result.case, result.key, _telling_reason(score))
        self.failures.update({part.failure: 1 for part in score.axes.values() if part.failure})
        self.doubts.update(part.reason for part in score.axes.values() if part.point is None)
        self.mechanical_closures += score.mechanical_closures
        self.actions += len(episode.actions)
        self.time_outs += episode.ending == "time_limit"
        self.seconds += episode.seconds
        if episode.activated is not None:
            self.activations[episode.activated] += 1

    def add_side_effects(self, result: Result) -> None:
        """What stands even where the episode does not count."""
        self.breaches.update((result.case, breach) for breach in result.breaches)
        self.retries += len(result.voided)
        self.arm_usage += result.arm_usage
        self.judge_usage += result.judge_usage

    @property
    def usage(self) -> Usage:
        return self.arm_usage + self.judge_usage

    @property
    def box_unused(self) -> bool:
        """More likely a fault of the wiring than an agent's choice."""
        return self.counted > 0 and self.actions == 0

    @property
    def interval(self) -> tuple[float, float]:
        """Each case is one cluster. An unjudged point is lost at the low end and earned at the high."""
        clusters: dict[str, list[CaseTally]] = {}
        for tally in self.cases.values():
            clusters.setdefault(tally.case, []).append(tally)

        def ends(hopeful: bool) -> tuple[float, float]:
            return clustered_interval(
                [
                    (
                        sum(one.points + hopeful * one.unjudged for one in group),
                        sum(one.possible for one in group),
                    )
                    for group in clusters.values()
                ]
            )

        return ends(hopeful=False)[0], ends(hopeful=True)[1]

    @property
    def wilson(self) -> tuple[float, float]:
        return wilson(self.points, self.possible)[0], wilson(self.points + self.unjudged, self.possible)[1]
