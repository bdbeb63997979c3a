"""The page of runs, and the parts of it that an experiment's page shares."""

from collections.abc import Sequence
from typing import Any

from explore_micro.records.episode import Usage
from explore_micro.report.formats import charts
from explore_micro.report.formats.page import Packs, render
from explore_micro.report.subjects.arms import Arm
from explore_micro.report.subjects.grid import Grid
from explore_micro.report.subjects.learning import learning_curves
from explore_micro.report.terminal import cost_text
from explore_micro.runs.summary import Summary


def run_page(arms: Sequence[Arm], answer: str, notices: Sequence[str], comparisons: Sequence[str]) -> str:
    scores = [
        charts.PlottedInterval(
            arm.letter if len(arms) > 1 else "",
            100 * arm.summary.points / arm.summary.possible,
            (100 * arm.summary.interval[0], 100 * arm.summary.interval[1]),
            arm.style,
        )
        for arm in arms
        if arm.summary.possible
    ]
    return render(
        "runs.html",
        answer=answer,
        notices=notices,
        comparisons=comparisons,
        scores=charts.intervals(scores, "% of points") if scores else None,
        **episode_parts(arms),
    )


def episode_parts(arms: Sequence[Arm]) -> dict[str, Any]:
    """What `episodes.html` needs."""
    packs = Packs()
    remedies: dict[str, str | None] = {}
    for failing in (failing for arm in arms for failing in arm.failings):
        remedies[failing.kind] = remedies.get(failing.kind) or failing.remedy
    return {
        "script": "episodes.js",
        "packs": packs,
        "arms": arms,
        "grid": Grid(arms, packs),
        "failures": remedies,
        "effort": _effort(arms),
        "curves": learning_curves(arms),
    }


def _effort(arms: Sequence[Arm]) -> list[tuple[str, list[str]]]:
    """A row for each figure. Those that are seldom above zero are shown only when they are."""
    summaries = [arm.summary for arm in arms]

    def mean(total: float, summary: Summary, unit: str = "") -> str:
        return f"{total / summary.counted:,.1f}{unit}" if summary.counted else "none"

    rows = {
        "Episodes counted": [f"{each.counted:,}" for each in summaries],
        "Actions per episode": [mean(each.actions, each) for each in summaries],
        "Time per episode": [mean(each.seconds, each, " s") for each in summaries],
        "Cost of the agent": [cost_text(each.arm_usage) for each in summaries],
    }
    if any(each.judge_usage != Usage() for each in summaries):
        rows["Cost of the judge"] = [cost_text(each.judge_usage) for each in summaries]
    if any(each.activations for each in summaries):
        fired = [each.activations for each in summaries]
        rows["The trigger fired"] = [f"{each[True]:,} of {each.total():,}" if each else "" for each in fired]
    rows["Breaches"] = [f"{each.breaches.total():,}" for each in summaries]
    seldom = {"mechanical_closures": "Mechanical closures", "time_outs": "Time-outs", "retries": "Retries"}
    for name, label in seldom.items():
        if any(counts := [getattr(each, name) for each in summaries]):
            rows[label] = [f"{count:,}" for count in counts]
    return list(rows.items())
