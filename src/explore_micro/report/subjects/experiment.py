"""The report on a finished experiment."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from explore_micro.experiments.evidence import Evidence
from explore_micro.experiments.record import ExperimentRecord
from explore_micro.experiments.write_up import write_up
from explore_micro.report.formats.junit import Check, Suite
from explore_micro.report.subjects.runs import Runs
from explore_micro.report.wording import signed, span
from explore_micro.runs.store import RunStore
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
class Experiment:
    record: ExperimentRecord
    store: RunStore | None
    """None where the record has come without its run, as in a fresh checkout."""

    def answer(self) -> str:
        record = self.record
        return f"{_VERDICTS[record.decision].format(record.intervention)}: {record.reason}."

    def text(self) -> str:
        return write_up(self.record).rstrip()

    def document(self) -> dict[str, Any]:
        return self.record.model_dump(mode="json")

    def markdown(self) -> str:
        return write_up(self.record)

    def suites(self) -> Iterator[Suite]:
        record, metrics = self.record, self.record.metrics
        figures = {"decision": record.decision, "pairs": metrics.pairs, "gain_in_24": metrics.gain}
        details = f"{self.answer()}\nGain in 24: {signed(metrics.gain)} ({span(metrics.interval)})"
        name, kept = record.experiment_id, record.decision == "keep"
        verdict = Check(name, "verdict", None if kept else "failure", self.answer(), details, figures)
        yield Suite(name, [verdict])
        if self.store:
            yield from Runs([self.store]).suites()

    @cached_property
    def _pairs(self) -> list[Pair] | None:
        """None unless the stored episodes are the very ones that gave the verdict."""
        if not self.store:
            return None
        evidence = Evidence(self.store, self.store.manifest.seed)
        evidence.read(len(self.store) // 2)
        return evidence.pairs if evidence.digest == self.record.traces.episodes_digest else None

    def _notices(self, runs: Runs | None) -> list[str]:
        if not runs:
            return [f"The run {self.record.traces.run} is not here, so this page has no episodes."]
        changed = "The episodes were rescored or changed after the verdict; `prereg verify` says how."
        return [changed] * (self._pairs is None) + runs.notices()

    def family_intervals(self) -> dict[str, Interval]:
        """From the pairs that the verdict used. They take no account of the stopping rule."""
        scored = [(pair.family, pair.difference) for pair in self._pairs or () if pair.difference is not None]
        families: dict[str, dict[str, list[float]]] = defaultdict(dict)
        for place, (family, difference) in enumerate(scored[: self.record.metrics.pairs]):
            # Each pair is a fresh variant, and so a cluster of its own.
            families[family][str(place)] = [difference]
        found = {family: paired_change(pairs).interval for family, pairs in families.items()}
        return {family: (points_of_24(low), points_of_24(high)) for family, (low, high) in found.items()}

    def page(self) -> str:
        from explore_micro.report.formats import charts
        from explore_micro.report.formats.page import render
        from explore_micro.report.run_page import episode_parts

        record, metrics = self.record, self.record.metrics
        bar, by_family = points_of_24(record.keep.gain), self.family_intervals()
        effects = [charts.PlottedInterval("Overall", metrics.gain, metrics.interval, "ink")]
        effects += [
            charts.PlottedInterval(
                family, effect.gain, by_family.get(family, (effect.gain, effect.gain)), "arm-1"
            )
            for family, effect in metrics.by_family.items()
        ]
        looks = metrics.looks
        lines = [
            charts.Curve(label, [(look.pairs, getattr(look, name)) for look in looks], style)
            for name, (label, style) in _PATHS.items()
            if any(getattr(look, name) is not None for look in looks)
        ]
        if all(look.gain_shown_from == look.keep_from for look in looks):
            lines = [line for line in lines if "faint" not in line.style]
        runs = Runs([self.store]) if self.store else None
        return render(
            "experiment.html",
            record=record,
            answer=self.answer(),
            notices=self._notices(runs),
            bar=bar,
            by_family=by_family,
            effects=charts.intervals(effects, "gain, in points of 24", bar),
            lines=lines,
            path=charts.curves(lines, "pairs", "The mean gain at each look") if looks else None,
            **(episode_parts(runs.arms) if runs else {"arms": ()}),
        )
