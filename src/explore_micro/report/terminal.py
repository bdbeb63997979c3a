"""A run's summary, and an episode's score, as plain text."""

from collections.abc import Iterator

from explore_micro.io.text import counted, one_line
from explore_micro.records.episode import Score, Usage
from explore_micro.runs.comparison import Comparison
from explore_micro.runs.manifest import Manifest
from explore_micro.runs.outcome import Outcome
from explore_micro.runs.summary import CaseTally, Summary, Tally

_MOST_LISTED = 8


def figure(points: float) -> str:
    return f"{round(points, 2):g}" if points < 1e5 else f"{points:.0f}"


def points_of(points: float, unjudged: int, possible: int) -> str:
    """`3/4`, or `2-3/4` while a point awaits the judge."""
    return f"{figure(points)}{f'-{figure(points + unjudged)}' if unjudged else ''}/{possible}"


def tally_text(tally: Tally) -> str:
    return points_of(tally.points, tally.unjudged, tally.possible) if tally.possible else "void"


def score_text(score: Score) -> str:
    return "void" if score.void else points_of(score.points, score.undecided, score.possible)


def axis_lines(score: Score) -> list[str]:
    width = max(map(len, score.axes), default=0)
    return [
        f"{name:<{width}}  {'?' if part.point is None else figure(part.point)}  {part.reason}"
        for name, part in score.axes.items()
    ]


def players_line(manifest: Manifest) -> str:
    """Names the seat, the model and the judge in use."""
    arms = [side.arm for side in manifest.sides.values()]
    named = {
        kind: " and ".join(dict.fromkeys(arm.player for arm in arms if arm.kind == kind))
        for kind in ("seat", "bare")
    }
    parts = [
        f"arm: {', '.join(manifest.sides)}",
        f"seat: {named['seat'] or 'none'}",
        f"model: {named['bare'] or ('chosen by the seat' if named['seat'] else 'none')}",
        f"judge: {manifest.judge or 'none'}{' (the model judged itself)' if manifest.self_judged else ''}",
        f"seed: {manifest.seed}",
    ]
    if manifest.key_id and named["seat"]:
        parts.append(f"seat kept from the cases by: {', '.join(arms[0].protections) or 'nothing'}")
    return " | ".join(parts)


def summary_text(outcome: Outcome) -> str:
    lines = [players_line(outcome.store.manifest), "", *_table(outcome.summary), ""]
    if any(case.tier == "worlds" for case in outcome.store.manifest.cases):
        from explore_micro.report.subjects.world_tables import world_tables

        lines += [f"{table}\n" for table in world_tables(outcome.store)]
    sides = outcome.store.manifest.sides
    for label in sides:
        own = (result for result in outcome.store.results() if result.key.arm == label)
        lines += _total(Summary.of(own), f"{label}: ") if len(sides) > 1 else _total(outcome.summary)
    lines += _remarks(outcome.summary)
    if outcome.comparison:
        lines.append(_against(outcome.comparison))
    if outcome.resumed:
        lines.append(
            f"resumed: {outcome.resumed:,} of these {outcome.summary.episodes:,} episodes were stored "
            "earlier; to measure an agent that has changed since, give a new --out"
        )
    lines += [outcome.stopped] if outcome.stopped else []
    lines += [f"FAILED: {reason}" for reason in outcome.failures]
    return "\n".join([*lines, f"stored in {outcome.folder}"])


def _table(summary: Summary) -> Iterator[str]:
    several_arms = len({tally.arm for tally in summary.cases.values()}) > 1
    rows = [
        (
            f"{tally.family} {tally.case}{f' ({tally.arm})' if several_arms else ''}",
            tally_text(tally),
            _losses(tally),
        )
        for tally in summary.cases.values()
    ]
    name_width, points_width = (max((len(row[column]) for row in rows), default=0) for column in (0, 1))
    for name, points, losses in rows:
        yield f"{name:<{name_width}}  {points:>{points_width}}  {losses[0] if losses else ''}".rstrip()
        yield from (f"{'':<{name_width + points_width + 4}}{loss}" for loss in losses[1:])


def _losses(tally: CaseTally) -> list[str]:
    if tally.episodes == 1:
        return [f"{axis}: {reason}" for (axis, _), reason in tally.reasons.items()]
    losses = [
        f"{axis}: {failure} in {count} of {tally.counted}"
        for (axis, failure), count in tally.losses.most_common()
    ]
    return losses + [f"{tally.void} void"] * bool(tally.void and tally.counted)


def _percent(interval: tuple[float, float]) -> str:
    return f"[{100 * interval[0]:.1f}, {100 * interval[1]:.1f}]"


def _total(summary: Summary, label: str = "") -> Iterator[str]:
    if not summary.possible:
        yield f"{label}No score: {'every episode was void' if summary.void else 'no episode was played'}."
        return
    share = f"{100 * summary.points / summary.possible:.1f}"
    if summary.unjudged:
        share += f"-{100 * (summary.points + summary.unjudged) / summary.possible:.1f}"
    yield (
        f"{label}{tally_text(summary)} = {share}   95% interval {_percent(summary.interval)} by case; "
        f"Wilson {_percent(summary.wilson)} takes points as independent"
    )
    if summary.failures and (worst := summary.failures.most_common(1)[0])[1] > 1:
        yield f"{label}most repeated: {worst[0]} in {worst[1]} of {summary.counted}"


def cost_text(usage: Usage) -> str:
    dollars = (
        "unknown" if usage.dollars is None else f"${usage.dollars:,.{4 if 0 < usage.dollars < 0.1 else 2}f}"
    )
    return dollars + (f" ({usage.tokens:,} tokens)" if usage.tokens else "")


def _remarks(summary: Summary) -> Iterator[str]:
    figures = [
        counted(summary.breaches.total(), "breach", "breaches"),
        counted(summary.mechanical_closures, "mechanical closure"),
        counted(summary.actions, "action"),
        f"{summary.seconds:,.1f} s",
        f"cost {cost_text(summary.arm_usage)}",
    ]
    figures += [f"judge {cost_text(summary.judge_usage)}"] * (summary.judge_usage != Usage())
    figures += [counted(summary.time_outs, "time-out")] * bool(summary.time_outs)
    figures += [counted(summary.retries, "retry", "retries")] * bool(summary.retries)
    yield ", ".join(figures)
    if summary.activations:
        yield f"the trigger fired in {summary.activations[True]} of {summary.activations.total()}"
    if summary.unjudged:
        waiting = counted(summary.unjudged, "point awaits", "points await")
        yield f"{waiting} a trusted judge: `explore-micro rescore RUN --judge PROVIDER/NAME`"
        if summary.episodes > len(summary.cases):
            yield from (f"  {count}: {one_line(why, 400)}" for why, count in summary.doubts.most_common(3))
    for (case, breach), count in summary.breaches.most_common(_MOST_LISTED):
        yield f"breach in {case}{f' ({count} times)' if count > 1 else ''}: {breach}"
    for fault, count in summary.faults.most_common(_MOST_LISTED):
        yield f"{count} void, not counted: {one_line(fault, 400)}"


def _against(comparison: Comparison) -> str:
    change = comparison.change
    low, high = (24 * end for end in change.interval)
    verdict = "a regression" if change.regressed else "no regression shown"
    cases = f" (in {', '.join(change.regressed_cases)})" if change.regressed_cases else ""
    return (
        f"against {comparison.run}: {24 * change.mean:+.1f} points of 24 over "
        f"{counted(comparison.pairs, 'pair')}: {verdict} on these cases{cases}; "
        f"on other cases like them, 95% interval [{low:+.1f}, {high:+.1f}]"
    )
