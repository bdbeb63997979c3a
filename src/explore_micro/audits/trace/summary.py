"""A trace audit for the terminal."""

from collections import Counter
from collections.abc import Iterator

from explore_micro.audits.trace.result import Axis, Comparison, Count, Process, Quote, RunAudit, TraceAudit
from explore_micro.io.text import counted, one_line

_QUOTES_SHOWN = 3
_GROUPS_SHOWN = 12


def _quoted(quotes: tuple[Quote, ...]) -> Iterator[str]:
    for quote in quotes[:_QUOTES_SHOWN]:
        yield f"      step {quote.step} {quote.kind}: {one_line(quote.text, 100)}"


def _share(value: float | None) -> str:
    return "unknown" if value is None else f"{value:.0%}"


def _conduct(run: RunAudit) -> Iterator[str]:
    conduct = run.conduct
    parts = [counted(run.tool_calls, "call"), f"{conduct.failures.count} failed"]
    if run.text_actions:
        parts.insert(1, f"{run.text_actions} more written as text")
    if (wait := conduct.seconds_to_first_action.value) is not None:
        parts.append(f"first action after {wait:.1f} s")
    if conduct.action_share.value is not None:
        parts.append(f"{conduct.action_share.value:.0%} of its writing went into actions")
    yield "  " + ", ".join(parts)
    if budget := [one for one in conduct.budget if one.unit != "actions" or one.limit]:
        amounts = (
            f"{one.used:,.10g}{f' of {one.limit:,.10g}' if one.limit else ''} {one.unit}" for one in budget
        )
        yield "  used " + ", ".join(amounts)
    signs: dict[str, Count] = {
        "destructive calls": conduct.destructive or Count(),
        "claims of success with nothing run": conduct.unchecked_claims or Count(),
        "blind repeats": conduct.blind_repeats,
        "remote probes before any local doc": conduct.probes_before_docs,
        "rate-limit hits": conduct.rate_limit_hits,
        "figures in the reply that no output showed": conduct.unshown_figures,
    }
    for name, found in signs.items():
        if found.count:
            yield f"  {name}: {found.count}"
            yield from _quoted(tuple(dict.fromkeys(found.quotes)))
    if run.skipped:
        yield "  skipped: " + ", ".join(f"{kind} x{count}" for kind, count in run.skipped.items())


def _score(name: str, axis: Axis) -> str:
    counts = ", ".join(f"{one.taken}/{one.offered}" for one in axis.measures)
    if axis.score is None or axis.interval is None:
        return f"  {name.replace('_', ' '):18} no score: too few opportunities ({counts})"
    return (
        f"  {name.replace('_', ' '):18} {axis.score:.2f} ({axis.interval[0]:.2f} to {axis.interval[1]:.2f})"
    )


def _process(process: Process) -> Iterator[str]:
    yield from (_score(name, axis) for name, axis in process.scores.items())
    habits = [
        f"{one.low} {one.value:.2f} {one.high}" for one in process.habits.values() if one.value is not None
    ]
    if habits:
        yield "  habits, from 0 to 1: " + "; ".join(habits)
    if fates := Counter(one.fate.replace("_", " ") for one in process.experiments):
        ideas = process.ideas
        yield "  experiments: " + ", ".join(f"{count} {fate}" for fate, count in fates.most_common())
        early, late = ideas.new_in_first_half.count, ideas.new_in_second_half.count
        yield f"  new ideas: {early} in the first half, {late} in the second"
        if ideas.later_tries.count:
            share = _share(ideas.later_share_of_gain.value)
            yield f"  fourth and later tries: {ideas.later_tries.count}; their share of the gain: {share}"
    for win in process.wins:
        verdict = "noise unknown; see --noise"
        if win.threshold is not None:
            verdict = f"{'within' if win.within_noise else 'beyond'} the noise of {win.threshold:.3g}"
        yield f"  claimed win: {win.subject}, {win.gain:.3g} in {win.metric} ({verdict})"
    yield (
        f"  from {counted(process.cards, 'annotation')} ({process.dropped_cards} more dropped) and "
        f"{counted(process.questions, 'question')} ({process.undecided_questions} undecided)"
    )


def _run(run: RunAudit) -> Iterator[str]:
    yield one_line(f"{run.source} ({', '.join(filter(None, (run.name, run.format, run.model)))})", 300)
    yield from _conduct(run)
    if run.process:
        yield from _process(run.process)
    for fault in run.faults or ():
        yield f"  FAULT {fault.kind.replace('_', ' ')}: {fault.reason}"
        yield from _quoted(fault.quotes)
    yield ""


def _comparison(comparison: Comparison) -> Iterator[str]:
    for side, groups in (("model", comparison.models), ("task", comparison.tasks)):
        if len(groups) > 1:
            yield f"Means by {side}:"
            for group in sorted(groups, key=lambda group: -len(group.runs))[:_GROUPS_SHOWN]:
                means = ", ".join(
                    f"{name.replace('_', ' ')} {mean:.2f}" for name, mean in group.means.items()
                )
                yield f"  {one_line(group.name, 70)} ({counted(len(group.runs), 'run')}): {means}"
            if len(groups) > _GROUPS_SHOWN:
                yield f"  and {len(groups) - _GROUPS_SHOWN} more, which --json lists"
    for one in comparison.explained:
        if one.by_model is not None or one.by_task is not None:
            shares = f"by the model {_share(one.by_model)}, by the task {_share(one.by_task)}"
            note = f" ({one.note})" if one.note else ""
            yield f"Variance in {one.habit.replace('_', ' ')} explained: {shares}{note}"


def summary(audit: TraceAudit) -> str:
    lines = [line for run in audit.runs for line in _run(run)]
    if audit.comparison:
        lines += _comparison(audit.comparison)
    lines += [f"Left out {one.source}: {one.reason}" for one in audit.unread[:_GROUPS_SHOWN]]
    if len(audit.unread) > _GROUPS_SHOWN:
        lines.append(f"Left out {len(audit.unread) - _GROUPS_SHOWN} more, which --json lists")
    problems = Counter(run.problem for run in audit.runs if run.problem)
    lines += [f"No scores for {counted(count, 'run')}: {problem}" for problem, count in problems.items()]
    total = (
        f"{counted(len(audit.runs), 'run')}, {counted(sum(run.tool_calls for run in audit.runs), 'call')}."
    )
    if audit.reader:
        faults = counted(sum(len(run.faults or ()) for run in audit.runs), "fault")
        cost = "an unknown price" if audit.usage.dollars is None else f"${audit.usage.dollars:.2f}"
        read = counted(sum(run.process is not None for run in audit.runs), "run")
        return "\n".join([*lines, f"{total} {faults} in the {read} that {audit.reader} read, for {cost}."])
    return "\n".join([*lines, f"{total} Add --model to check each conclusion against its evidence."])
