"""What a study leaves behind. Every gain and interval in it is in points of 24."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Literal

from explore_micro.experiments.attempts import EarlierAttempt, ExperimentAttempt, earlier_attempts
from explore_micro.experiments.lock import Lock, treatment
from explore_micro.experiments.pausing import Pause, fault_of
from explore_micro.experiments.plan import Keep, Plan
from explore_micro.experiments.publishing import Traces, traces_of
from explore_micro.experiments.study.budget import StudyCaps
from explore_micro.experiments.study.evidence import Counted, StudyEvidence
from explore_micro.experiments.study.scouting import usage_of
from explore_micro.experiments.study.sightings import Scouting, Sighting, failure_costs, share_lost
from explore_micro.records.base import Record
from explore_micro.records.episode import Result, Usage
from explore_micro.stats.adaptive import AdaptiveRule, Decision, PlayedPair, Stage, Why, gain_of, scored
from explore_micro.stats.intervals import Interval, clustered_interval, wilson
from explore_micro.stats.pairs import points_of_24, span_of_24
from explore_micro.stats.saving import costs_of, saved


class Side(Record):
    """One arm, in the test's scored pairs."""

    points: float
    possible: int
    wilson: Interval
    failed: int
    """The episodes that show the study's failure."""
    lost_points: int
    """The episodes that lost any point."""
    breaches: int


class StudyRow(Record):
    """One pair. Points are None where an episode got no score, or was not needed."""

    stage: Stage
    case: str
    seed: int
    baseline: float | None
    treated: float | None
    possible: int


class Guard(Record):
    cases: tuple[str, ...] = ()
    """Those that were checked."""
    twins: tuple[str, ...] = ()
    losing: tuple[str, ...] = ()
    """Those whose first check lost points."""
    losing_share_up_to: float = 1
    """Of episodes on cases like these: the upper end of its 95% interval."""


class Saving(Record):
    measure: str
    share: float


class StudyRecord(Record):
    format: Literal[1] = 1
    kind: Literal["study"] = "study"
    experiment_id: str
    decision: Decision
    why: Why
    in_question: tuple[str, ...] = ()
    """The cases that are harmed, or in doubt."""
    paused: Pause | None = None
    """What stopped it early. Such a study can be continued."""
    caps: StudyCaps
    player: str
    intervention: str | None = None
    source: str | None = None
    """The intervention as `--intervention` takes it."""
    is_card: bool = False
    failure: str | None = None
    example: Sighting | None = None
    cases: int
    weak_cases: tuple[str, ...] = ()
    tested_cases: tuple[str, ...] = ()
    unvaried_cases: tuple[str, ...] = ()
    """Tested cases that give the same task on every seed."""
    pairs: int = 0
    gain: float | None = None
    interval: Interval | None = None
    """Each end is wrong with a chance of `alpha`, whenever the study stopped."""
    alpha: float | None = None
    keep: Keep | None = None
    baseline: Side | None = None
    treated: Side | None = None
    per_episode: dict[str, tuple[float, float]] = {}
    """The mean actions, tokens and dollars without the change and with it, where both arms reported them."""
    saving: Saving | None = None
    guard: Guard = Guard()
    activation: float | None = None
    undecided_points: int = 0
    crashes: int = 0
    """Of the changed agent, after it had acted."""
    unscored: int = 0
    fault: str = ""
    """Why the last of the `unscored` episodes got no score."""
    tuned_on: tuple[str, ...] = ()
    earlier_attempts: tuple[EarlierAttempt, ...] = ()
    episodes_played: int
    usage: Usage
    seconds: float
    run: str
    judge: str | None
    scouting: Scouting | None = None
    rows: tuple[StudyRow, ...] = ()
    traces: Traces | None = None
    """None until a plan is locked."""


def worst_of(sightings: Sequence[Sighting], addressed: Sequence[str] = ()) -> Sighting | None:
    """The worst episode of the costliest failure, among those `addressed` if there are any."""
    costs = failure_costs(each for each in sightings if each.failure in addressed) or failure_costs(sightings)
    examples = (each for each in sightings for failure, _ in costs.most_common(1) if each.failure == failure)
    return max(examples, key=lambda each: each.lost, default=None)


def study_record(plan: Plan, lock: Lock, attempt: ExperimentAttempt, evidence: StudyEvidence) -> StudyRecord:
    """A function of what is stored, so that `verify` can make it again."""
    store, terms, scouting = evidence.store, lock.terms, lock.scouting or Scouting()
    finding, pairs, change = evidence.finding(), evidence.pairs, treatment(store.manifest)
    tests = [each for each in evidence.counted if each.pair.stage == "test" and each.pair.least is not None]
    before, after = [each.baseline for each in tests if each.baseline], [each.treated for each in tests]
    tested = tuple(dict.fromkeys(each.pair.case for each in tests))
    seen = [each for each in scouting.sightings if each.case in terms.design.weak]
    example = worst_of([Sighting.of(each, Path(attempt.run)) for each in before] + seen, change.addresses)
    failure = example.failure if example else None
    gain, interval = gain_of(pairs, evidence.rule.alpha)
    measure, costs = costs_of(pairs)
    fired = [each.treated.episode.activated for each in evidence.counted]
    results = list(store.results())
    judged = store.manifest.judge is not None
    unscored = [each for each in results if each.score.void or (judged and each.score.undecided)]
    assert attempt.caps
    return StudyRecord(
        experiment_id=terms.experiment_id,
        decision=finding.decision,
        why=finding.why,
        in_question=finding.cases,
        paused=attempt.paused,
        caps=attempt.caps,
        player=next(iter(store.manifest.sides.values())).arm.player,
        intervention=change.name,
        source={**plan.given, **lock.typed}.get("intervention", change.name),
        is_card=change.card is not None,
        failure=failure,
        example=example,
        cases=len(store.manifest.cases),
        weak_cases=terms.design.weak
        or tuple(dict.fromkeys(each.case for each in before if share_lost(each.score))),
        tested_cases=tested,
        unvaried_cases=tuple(case for case in tested if case in lock.unvaried),
        pairs=len(tests),
        gain=points_of_24(gain) if tests else None,
        interval=span_of_24(interval) if tests else None,
        alpha=evidence.rule.alpha,
        keep=terms.keep,
        baseline=_side(before, failure),
        treated=_side(after, failure),
        per_episode=_per_episode(scored(pairs, "test")),
        saving=None if terms.keep.saves is None else Saving(measure=measure, share=round(saved(costs), 4)),
        guard=_guard(pairs, evidence.rule.twins if isinstance(evidence.rule, AdaptiveRule) else ()),
        activation=round(fmean(known), 4)
        if (known := [each for each in fired if each is not None])
        else None,
        undecided_points=scouting.undecided_points + sum(each.score.undecided for each in results),
        crashes=evidence.crashes,
        unscored=len(unscored),
        fault=fault_of(unscored[-1]) if unscored else "",
        tuned_on=lock.tuned_on,
        earlier_attempts=earlier_attempts(attempt),
        episodes_played=scouting.spent.episodes + len(store),
        usage=scouting.usage + usage_of(store),
        seconds=round(scouting.spent.seconds + attempt.seconds, 1),
        run=attempt.run,
        judge=store.manifest.judge,
        scouting=lock.scouting,
        rows=tuple(map(_row, evidence.counted)),
        traces=traces_of(plan.path, lock, attempt, store.manifest, evidence.digest),
    )


def _side(results: Sequence[Result], failure: str | None) -> Side:
    scores = [result.score for result in results]
    points, possible = (
        sum(score.points for score in scores),
        sum(each.possible - each.undecided for each in scores),
    )
    low, high = wilson(points, possible)
    return Side(
        points=round(points, 4),
        possible=possible,
        wilson=(round(low, 4), round(high, 4)),
        failed=sum(any(part.failure == failure for part in score.axes.values()) for score in scores),
        lost_points=sum(share_lost(score) > 0 for score in scores),
        breaches=sum(len(result.breaches) for result in results),
    )


def _per_episode(tests: Sequence[PlayedPair]) -> dict[str, tuple[float, float]]:
    reported = Counter(measure for pair in tests for measure in pair.costs)
    return {
        measure: (
            round(fmean(pair.costs[measure][0] for pair in tests), 6),
            round(fmean(pair.costs[measure][1] for pair in tests), 6),
        )
        for measure in ("actions", "tokens", "dollars")
        if tests and reported[measure] == len(tests)
    }


def _guard(pairs: Sequence[PlayedPair], twins: Sequence[str]) -> Guard:
    """Only a case's first check is a fair sample, since the later ones follow a loss."""
    first: dict[str, bool] = {}
    for pair in scored(pairs, "guard"):
        first.setdefault(pair.case, pair.loss > 0)
    return Guard(
        cases=tuple(first),
        twins=tuple(case for case in twins if case in first),
        losing=tuple(case for case, lost in first.items() if lost),
        losing_share_up_to=round(clustered_interval([(lost, 1) for lost in first.values()])[1], 4),
    )


def _row(counted: Counted) -> StudyRow:
    pair, treated = counted.pair, counted.treated
    before, after = (
        result.score.points if result and not unscored else None
        for result, unscored in zip((counted.baseline, treated), pair.unscored, strict=True)
    )
    return StudyRow(
        stage=pair.stage,
        case=pair.case,
        seed=treated.key.seed,
        baseline=before,
        treated=after,
        possible=treated.score.possible,
    )
