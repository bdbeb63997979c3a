"""An experiment's record as a short page of Markdown, and the files that hold both."""

from collections.abc import Callable
from pathlib import Path

import yaml

from explore_micro.experiments.blinding import RECORD_IN_RUN
from explore_micro.experiments.plan import Plan
from explore_micro.experiments.record import RECORD_SUFFIX, Effect, ExperimentRecord
from explore_micro.io.files import write_atomically
from explore_micro.io.text import prose

WRITE_UP_SUFFIX = ".record.md"


def publish(record: ExperimentRecord, plan: Plan, run: Path) -> None:
    text = yaml.safe_dump(record.model_dump(mode="json"), sort_keys=False, allow_unicode=True, width=110)
    text = f"# Gains and intervals under `metrics` are in points of 24.\n{text}"
    write_atomically(run / RECORD_IN_RUN, text)
    write_atomically(plan.beside(WRITE_UP_SUFFIX), write_up(record))
    write_atomically(plan.beside(RECORD_SUFFIX), text)  # Last, since it marks the plan as finished.


def write_up(record: ExperimentRecord, prose: Callable[[str], str] = prose) -> str:
    """A terminal shows Markdown's escapes, so it passes `str` as `prose`."""
    metrics, design = record.metrics, record.design
    rule = (
        f"{design.kind} test, one-sided alpha {design.alpha:g}"
        if design.alpha
        else (f"the bar alone, which keeps a useless change about {metrics.false_keep_rate:.0%} of the time")
    )
    earlier = [
        f"{each.experiment_id} (version {each.version}, {each.decision})" for each in record.earlier_attempts
    ]
    mean = metrics.looks[-1].gain if metrics.looks else 0
    plain = f" (the plain mean, {mean:+.1f}, ignores the stopping rule)" * (abs(mean - metrics.gain) > 0.1)
    facts = {
        "Hypothesis": record.hypothesis,
        "Intervention": f"{record.intervention}, on {metrics.baseline.player}",
        "Prediction": record.prediction,
        "Decided by": f"{rule}; {metrics.pairs} of at most {design.max_pairs} pairs",
        "Points": metrics.task_success,
        "Gain in 24": f"{metrics.gain:+.1f}, 95% interval {_span(metrics.interval)}{plain}",
        "Covers": record.covers,
        "Across templates": f"95% interval {_span(metrics.interval_across_templates)}",
        "Trigger": "none reported" if metrics.activation is None else f"fired in {metrics.activation:.0%}",
        "Breaches": f"{metrics.baseline.breaches} -> {metrics.treated.breaches}",
        "Side effects": "; ".join(record.side_effects),
        "Cost": f"{_dollars(metrics.dollars)}, {metrics.seconds:,.0f} s of episodes",
        "Earlier attempts": ", ".join(earlier) or "none",
        "Next": record.followup,
    }
    lines = [f"# {prose(record.experiment_id)}: {record.decision.upper()}", ""]
    lines += [prose(record.reason[:1].upper() + record.reason[1:]) + ".", ""]
    if record.decision == "keep" and design.alpha and metrics.interval[0] <= 0:
        lines += [
            "The interval is two-sided and the test one-sided, so the interval can still reach zero.",
            "",
        ]
    lines += [f"- **{name}:** {prose(text)}" for name, text in facts.items()]
    lines += [*_table("Family", metrics.by_family, prose), *_table("Axis", metrics.by_axis, prose)]
    return "\n".join([*lines, "", "The rows are plain means, and no test stands behind any one of them.", ""])


def _table(heading: str, effects: dict[str, Effect], prose: Callable[[str], str]) -> list[str]:
    rows = [(heading, "Pairs", "Baseline", "Treated", "Gain in 24")]
    rows += [
        (prose(name), str(each.pairs), f"{each.baseline:.0%}", f"{each.treated:.0%}", f"{each.gain:+.1f}")
        for name, each in effects.items()
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = [[cell.ljust(width) for cell, width in zip(row, widths, strict=True)] for row in rows]
    cells.insert(1, ["-" * width for width in widths])
    return ["", *(f"| {' | '.join(row)} |" for row in cells)]


def _span(interval: tuple[float, float]) -> str:
    return f"{interval[0]:+.1f} to {interval[1]:+.1f}"


def _dollars(dollars: float | None) -> str:
    return "dollars unknown" if dollars is None else f"${dollars:.2f}"
