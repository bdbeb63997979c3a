"""The report on a finished experiment."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from explore_micro.experiments.evidence import StoredPairs
from explore_micro.experiments.record import ExperimentRecord
from explore_micro.experiments.study.record import StudyRecord
from explore_micro.io.text import counted, in_dollars
from explore_micro.report.document import (
    Curve,
    CurveChart,
    Document,
    Facts,
    IntervalChart,
    NextStep,
    PlottedInterval,
    Section,
    Table,
)
from explore_micro.report.formats.markdown import markdown
from explore_micro.report.subjects.episodes import EpisodeViews, verdict_suites
from explore_micro.report.subjects.runs import notices
from explore_micro.report.subjects.study import StudyReport
from explore_micro.report.subjects.terms import mistake
from explore_micro.report.wording import percent, plain, signed, span
from explore_micro.runs.outcome import Outcome
from explore_micro.runs.store import RunStore
from explore_micro.scoring.failures import EXPLAINED
from explore_micro.stats.intervals import Interval, paired_change
from explore_micro.stats.pairs import Pair, points_of_24

_VERDICTS = {"keep": "Keep {}", "reject": "Reject {}", "inconclusive": "The test of {} is inconclusive"}
_PATHS = {
    "gain_shown_from": ("a gain is shown from", "keep dashed faint"),
    "keep_from": ("keep from", "keep dashed"),
    "reject_up_to": ("reject up to", "reject dashed"),
    "gain": ("mean gain", "ink"),
}
"""A look's fields, with their words and styles."""


@dataclass(frozen=True)
class ExperimentReport:
    record: ExperimentRecord
    store: RunStore | None = None
    """With the run, a page shows its episodes."""
    run_missing: bool = False
    """The record has come without its run, as in a fresh checkout."""

    def data(self) -> dict[str, Any]:
        return self.record.model_dump(mode="json")

    def document(self) -> Document:
        record, metrics = self.record, self.record.metrics
        answer = (
            f"{_VERDICTS[record.decision].format(record.intervention)}: "
            f"{record.reason}.{self._what_remains()}"
        )
        played = EpisodeViews([Outcome(self.store)]) if self.store else None
        name = record.experiment_id
        return Document(
            title=f"experiment {name}",
            answer=answer,
            lead=[
                f"The gain is {signed(metrics.gain)} points in 24 (95% interval {span(metrics.interval)}), "
                f"from {counted(metrics.pairs, 'pair')} of episodes with and without the change.",
                *self._how_sure(),
                f"It covers {record.covers}.",
            ],
            next_steps=[NextStep(record.followup)],
            notices=self._notices(played),
            sections=[*self._effects(), *(played.sections() if played else ()), self._facts()],
            suites=lambda: verdict_suites(name, record.decision, metrics.pairs, metrics.gain, answer, played),
            details=played.details if played else tuple,
        )

    def _what_remains(self) -> str:
        """Of the gravest failure that the changed agent shows."""
        metrics = self.record.metrics
        before, after = metrics.baseline.failures, metrics.treated.failures
        if (kind := next((kind for kind in (*EXPLAINED, *after) if kind in after), None)) is None:
            return ""
        return (
            f" With it, the agent {'still ' * (kind in before)}{mistake(kind)} "
            f"in {min(after[kind], metrics.pairs)} of "
            f"{counted(metrics.pairs, 'episode')} ({min(before.get(kind, 0), metrics.pairs)} without it)."
        )

    def _how_sure(self) -> Iterator[str]:
        record, metrics = self.record, self.record.metrics
        if record.decision == "keep":
            rate = "at most" if record.design.alpha else "about"
            yield f"This rule keeps a useless change {rate} {metrics.false_keep_rate:.0%} of the time."
            if record.design.alpha and metrics.interval[0] <= 0:
                yield (
                    "The interval is stricter than the test, "
                    "which asks only about gain, so it can reach zero."
                )
        elif metrics.interval[0] < 0 < metrics.interval[1]:
            yield "These pairs fit both a loss and a gain."

    @cached_property
    def _pairs(self) -> list[Pair] | None:
        """None unless the stored episodes are the very ones that gave the verdict."""
        if not self.store:
            return None
        evidence = StoredPairs(self.store, self.store.manifest.seed)
        evidence.read(len(self.store) // 2)
        return evidence.pairs if evidence.digest == self.record.traces.episodes_digest else None

    def _notices(self, played: EpisodeViews | None) -> list[str]:
        if not played:
            return [
                f"The run {self.record.traces.run} is not here, so this page has no episodes."
            ] * self.run_missing
        changed = "The episodes were rescored or changed after the verdict; `prereg verify` says how."
        return [changed] * (self._pairs is None) + notices(played.arms)

    def family_intervals(self) -> dict[str, Interval]:
        """From the pairs that the verdict used. They take no account of the stopping rule."""
        scored = [(pair.family, pair.difference) for pair in self._pairs or () if pair.difference is not None]
        families: dict[str, dict[str, list[float]]] = defaultdict(dict)
        for place, (family, difference) in enumerate(scored[: self.record.metrics.pairs]):
            # Each pair is a fresh variant, and so a cluster of its own.
            families[family][str(place)] = [difference]
        found = {family: paired_change(pairs).interval for family, pairs in families.items()}
        return {family: (points_of_24(low), points_of_24(high)) for family, (low, high) in found.items()}

    def _effects(self) -> Iterator[Section]:
        record, metrics = self.record, self.record.metrics
        if not metrics.pairs:
            return
        bar, by_family = points_of_24(record.keep.bar), self.family_intervals()
        effects = [PlottedInterval("Overall", metrics.gain, metrics.interval)]
        effects += [
            PlottedInterval(family, effect.gain, by_family.get(family, (effect.gain, effect.gain)), "arm-1")
            for family, effect in metrics.by_family.items()
        ]
        yield IntervalChart(
            title="The effect against the keep bar",
            note="The overall figure allows for the stopping rule. A family's is its plain mean.",
            rows=effects,
            unit="gain, in points of 24",
            bar=bar,
        )
        looks = metrics.looks
        lines = [
            Curve(label, [(look.pairs, getattr(look, name)) for look in looks], style)
            for name, (label, style) in _PATHS.items()
            if any(getattr(look, name) is not None for look in looks)
        ]
        if all(look.gain_shown_from == look.keep_from for look in looks):
            lines = [line for line in lines if "faint" not in line.style]
        if looks:
            note = "A boundary is absent where no mean could have ended the experiment."
            yield CurveChart(title="The mean gain at each look", note=note, curves=lines, across="pairs")
        yield Table(
            title="By family and by axis",
            note="Each row is scaled to 24 points. The rows are plain means, and no test stands behind any.",
            headings=["", "Pairs", "Baseline", "Treated", "Gain in 24"],
            rows=[
                [
                    plain(name),
                    str(each.pairs),
                    percent(each.baseline),
                    percent(each.treated),
                    signed(each.gain),
                ]
                for name, each in (metrics.by_family | metrics.by_axis).items()
            ],
        )

    def _facts(self) -> Facts:
        record, metrics, traces = self.record, self.record.metrics, self.record.traces
        earlier = [
            f"{each.experiment_id} (version {each.version}, {each.decision})"
            for each in record.earlier_attempts
        ]
        mean, dollars = metrics.looks[-1].gain if metrics.looks else metrics.gain, metrics.dollars
        cost = "dollars unknown" if dollars is None else in_dollars(dollars)
        return Facts(
            title="The plan and the record",
            pairs=[
                ("Hypothesis", record.hypothesis),
                ("Prediction", record.prediction),
                ("Agent", metrics.baseline.player),
                ("Points", metrics.task_success),
                (
                    "Design",
                    f"{record.design.kind}; {metrics.pairs} of at most {record.design.max_pairs} pairs",
                ),
                (
                    "Plain mean",
                    f"{signed(mean)}, which ignores the stopping rule" * (abs(mean - metrics.gain) > 0.1),
                ),
                ("Across templates", f"95% interval {span(metrics.interval_across_templates)}"),
                ("False keep rate", f"{metrics.false_keep_rate:g}"),
                ("Trigger", "" if metrics.activation is None else f"fired in {percent(metrics.activation)}"),
                ("Breaches", f"{metrics.baseline.breaches} -> {metrics.treated.breaches}"),
                ("Cost", f"{cost}, {metrics.seconds:,.0f} s of episodes"),
                ("Episodes", traces.run),
                ("Side effects", "; ".join(record.side_effects)),
                ("Earlier attempts", ", ".join(earlier) or "none"),
                ("Judge", traces.judge or "none"),
                ("Lock", f"{traces.lock_digest[:16]}, {traces.locked_at.date()}"),
                ("Check it", f"`explore-micro prereg verify prereg/{traces.plan}` makes the verdict again"),
            ],
        )


def report_on(
    record: ExperimentRecord | StudyRecord, store: RunStore | None
) -> ExperimentReport | StudyReport:
    if isinstance(record, StudyRecord):
        return StudyReport(record, store)
    return ExperimentReport(record, store, run_missing=store is None)


def write_up(record: ExperimentRecord | StudyRecord) -> str:
    """The record's Markdown file."""
    report = StudyReport(record) if isinstance(record, StudyRecord) else ExperimentReport(record)
    return markdown(report.document(), level=1)
