"""What an experiment leaves behind. Every gain and interval in it is in points of 24."""

from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Literal

from explore_micro.experiments.attempts import EarlierAttempt, ExperimentAttempt, earlier_attempts
from explore_micro.experiments.blinding import RECORD_IN_RUN
from explore_micro.experiments.draws import LEAST_ACTIVATION
from explore_micro.experiments.evidence import StoredPairs
from explore_micro.experiments.lock import Lock, treatment
from explore_micro.experiments.plan import POINTS, Design, Keep, Plan, Terms, check_format
from explore_micro.experiments.publishing import Traces, traces_of
from explore_micro.experiments.study.record import StudyRecord
from explore_micro.io.files import read_yaml, validated
from explore_micro.records.base import Record
from explore_micro.runs.summary import Summary
from explore_micro.stats.decision import Decision, Verdict
from explore_micro.stats.pairs import in_24, points_of_24, span_of_24
from explore_micro.stats.simulation import Population, SimulatedCase, prospects


class GroupEffect(Record):
    """On one family, case or axis. The two scores are shares of its points."""

    pairs: int
    baseline: float
    treated: float
    gain: float


class RecordedLook(Record):
    """The plain mean gain at one look. A level is null where no mean could have ended it that way."""

    pairs: int
    gain: float
    keep_from: float | None
    """With the bar and the guards."""
    reject_up_to: float | None
    gain_shown_from: float | None
    """The efficacy boundary alone."""


class ArmTotals(Record):
    """Points, actions and failures are of the scored pairs; the rest is of every episode."""

    label: str
    player: str
    points: float
    possible: int
    actions: int
    failures: dict[str, int]
    breaches: int
    mechanical_closures: int
    void_or_unjudged: int


class Metrics(Record):
    task_success: str
    pairs: int
    gain: float
    interval: tuple[float, float]
    """95%, for these templates, allowing for the stopping rule."""
    interval_across_templates: tuple[float, float]
    sd: float | None
    """Of a pair's difference, in points of 4."""
    false_keep_rate: float
    """Alpha or, where the bar alone decides, that rule's rate in simulation."""
    activation: float | None
    """The share of treated episodes in which the trigger fired; null where there is none to report."""
    dollars: float | None
    seconds: float
    baseline: ArmTotals
    treated: ArmTotals
    by_family: dict[str, GroupEffect]
    by_axis: dict[str, GroupEffect]
    by_case: dict[str, GroupEffect]
    looks: tuple[RecordedLook, ...]


class ExperimentRecord(Record):
    format: Literal[1] = 1
    component: int | str | None
    experiment_id: str
    hypothesis: str
    baseline_cases: tuple[str, ...]
    intervention: str
    prediction: str
    decision: Decision
    reason: str
    followup: str
    covers: str
    tuned_on: tuple[str, ...]
    earlier_attempts: tuple[EarlierAttempt, ...]
    side_effects: tuple[str, ...]
    keep: Keep
    design: Design
    """This and `keep` are the plan's, so their gains are shares."""
    metrics: Metrics
    traces: Traces


def load_record(path: Path) -> ExperimentRecord | StudyRecord:
    """From a record's file, or from the folder of an experiment's run."""
    path = path / RECORD_IN_RUN if path.is_dir() else path
    document = read_yaml(path)
    check_format(document, path)
    if document.get("kind") == "study":
        return validated(StudyRecord, document, path)
    return validated(ExperimentRecord, document, path)


def record_of(plan: Plan, lock: Lock, attempt: ExperimentAttempt, evidence: StoredPairs) -> ExperimentRecord:
    """A function of what is stored, so that `verify` can make it again."""
    terms, manifest = lock.terms, evidence.store.manifest
    verdict, change = evidence.verdict(terms.rule, stopped=bool(attempt.paused)), treatment(manifest)
    metrics = _metrics(terms, verdict, evidence)
    these = f"these {len(manifest.cases)} templates" if manifest.cases[1:] else "this template"
    covers = f"fresh variants of {these}, and no other task"
    if lock.tuned_on or terms.tuned_on_these_cases:
        covers += "; the intervention was tuned on these cases, so the gain may not carry over"
    return ExperimentRecord(
        component=terms.component,
        experiment_id=terms.experiment_id,
        hypothesis=terms.hypothesis,
        baseline_cases=tuple(case.id for case in manifest.cases),
        intervention=f"{change.name} {change.version}",
        prediction=_prediction(terms),
        decision=verdict.decision,
        reason=verdict.reason,
        followup=_followup(verdict, metrics),
        covers=covers,
        tuned_on=lock.tuned_on,
        earlier_attempts=earlier_attempts(attempt),
        side_effects=tuple(_side_effects(metrics)),
        keep=terms.keep,
        design=terms.design,
        metrics=metrics,
        traces=traces_of(plan.path, lock, attempt, manifest, evidence.digest),
    )


_FOLLOWUP = {
    "keep": "Install it yourself, behind a switch; `explore-micro card` does that for a card.",
    "reject": "Do not install it. Read the losses by axis before you try another version, on fresh cases.",
}


def _followup(verdict: Verdict, metrics: Metrics) -> str:
    if metrics.pairs and not metrics.baseline.actions + metrics.treated.actions:
        return "No episode used the box, so the change was not put to a test; run `explore-micro check`."
    return verdict.to_settle or _FOLLOWUP.get(verdict.decision, "")


def _prediction(terms: Terms) -> str:
    keep, alpha = terms.keep, terms.design.alpha
    parts = [f"a gain of at least {in_24(keep.bar)} in 24"]
    parts += [f"above zero at one-sided alpha {alpha:g}"] if alpha else []
    parts += [f"no family losing {keep.family_loss:.0%} of its points"] if keep.family_loss else []
    limit = "the baseline's" if keep.breaches == "baseline" else keep.breaches
    return ", ".join([*parts, f"breaches not above {limit}"])


Shares = dict[str, list[tuple[float, float]]]


def _metrics(terms: Terms, verdict: Verdict, evidence: StoredPairs) -> Metrics:
    every, scored = (Summary(), Summary()), (Summary(), Summary())
    families, cases, axes = (Shares() for _ in range(3))
    for place, (pair, results) in enumerate(evidence.results()):
        used = place < verdict.losses.tried and pair.difference is not None
        for arm, result in enumerate(results):
            every[arm].add(result)
            if used:
                scored[arm].add(result)
        if used and pair.baseline is not None and pair.treated is not None:
            families.setdefault(pair.family, []).append((pair.baseline, pair.treated))
            cases.setdefault(pair.case, []).append((pair.baseline, pair.treated))
            before, after = (result.score.axes for result in results)
            for axis in before:
                axes.setdefault(axis, []).append((before[axis].point or 0, after[axis].point or 0))
    baseline, treated = (
        ArmTotals(
            label=label,
            player=side.arm.player,
            points=round(scored[arm].points, 4),
            possible=scored[arm].possible,
            actions=scored[arm].actions,
            failures=dict(sorted(scored[arm].failures.items())),
            breaches=every[arm].breaches.total(),
            mechanical_closures=every[arm].mechanical_closures,
            void_or_unjudged=sum((pair.baseline, pair.treated)[arm] is None for pair in evidence.pairs),
        )
        for arm, (label, side) in enumerate(evidence.store.manifest.sides.items())
    )
    fired, dollars = every[1].activations, (every[0].usage + every[1].usage).dollars
    return Metrics(
        task_success=f"{baseline.points:g} -> {treated.points:g} of {baseline.possible}",
        pairs=verdict.pairs,
        gain=points_of_24(verdict.gain),
        interval=span_of_24(verdict.interval),
        interval_across_templates=span_of_24(verdict.across_templates),
        sd=verdict.sd and round(verdict.sd * POINTS, 3),
        false_keep_rate=terms.design.alpha or _false_keep_rate(terms, len(families), scored[0]),
        activation=round(fired[True] / fired.total(), 4) if fired else None,
        dollars=dollars and round(dollars, 4),
        seconds=round(every[0].seconds + every[1].seconds, 1),
        baseline=baseline,
        treated=treated,
        by_family=_effects(dict(sorted(families.items()))),
        by_axis=_effects(axes),
        by_case=_effects(dict(sorted(cases.items()))),
        looks=tuple(
            RecordedLook(
                pairs=look.pairs,
                gain=points_of_24(look.mean),
                keep_from=look.keep_from and points_of_24(look.keep_from),
                reject_up_to=look.reject_up_to and points_of_24(look.reject_up_to),
                gain_shown_from=look.gain_shown_from and points_of_24(look.gain_shown_from),
            )
            for look in verdict.looks
        ),
    )


def _effects(groups: Shares) -> dict[str, GroupEffect]:
    effects = {}
    for name, shares in groups.items():
        old, new = map(fmean, zip(*shares, strict=True))
        effects[name] = GroupEffect(
            pairs=len(shares), baseline=round(old, 4), treated=round(new, 4), gain=points_of_24(new - old)
        )
    return effects


def _false_keep_rate(terms: Terms, families: int, baseline: Summary) -> float:
    """At the planned spread, since a few pairs say little of it."""
    share = (baseline.points + 1) / (baseline.possible + 2)
    population = Population(
        [SimulatedCase(family, share) for family in range(max(families, 1))], terms.rule.sd
    )
    return round(prospects(terms.rule, population, 0).keep, 2)


def _side_effects(metrics: Metrics) -> Iterable[str]:
    yield "nothing was installed"
    before, after = metrics.baseline, metrics.treated
    for name in ("breaches", "mechanical_closures", "actions", "void_or_unjudged"):
        if (old := getattr(before, name)) != (new := getattr(after, name)):
            yield f"{name.replace('_', ' ')}: {old} -> {new}"
    for name, effect in (metrics.by_family | metrics.by_axis).items():
        if effect.gain < 0:
            yield f"{name} fell from {effect.baseline:.0%} to {effect.treated:.0%}"
    if metrics.activation is not None and metrics.activation < LEAST_ACTIVATION:
        yield f"the trigger fired in only {metrics.activation:.0%} of the treated episodes"
