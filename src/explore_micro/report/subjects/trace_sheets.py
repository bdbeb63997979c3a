"""One audited log as a sheet, in which every number unfolds to its quotes."""

from collections.abc import Iterator
from typing import get_args

from explore_micro.audits.trace.result import (
    LAPSES,
    Axis,
    Count,
    Fate,
    Figure,
    Measure,
    ProcessAudit,
    RunAudit,
    Win,
)
from explore_micro.io.text import counted
from explore_micro.report.document import Entry, Sheet, Tone
from explore_micro.report.subjects.trace_findings import KINDS, findings, quotations, title_of
from explore_micro.report.wording import capitalised, percent, plain, span


def decimal(value: float | None) -> str:
    return "no score" if value is None else f"{value:.2f}"


def readers_sections(run: RunAudit) -> list[tuple[str, list[Entry]]]:
    if not (process := run.process):
        return []
    return [
        ("Competence", [_score(name, axis) for name, axis in process.scores.items()]),
        ("Claimed wins", list(_wins(process))),
        ("Experiments and ideas", list(_experiments(process))),
        ("Habits, where neither end is better", list(_habits(run, process))),
    ]


def sheet(run: RunAudit) -> Sheet:
    process = run.process
    sections = [
        ("Task", [Entry(run.prompt)] if run.prompt else []),
        ("Findings", [finding.entry for finding in findings(run)]),
        *readers_sections(run),
        ("Counted by code", list(_conduct(run))),
    ]
    facts = [f"log format: {run.format}", run.model, run.task, counted(run.steps, "step")]
    facts.append(f"{counted(run.tool_calls, 'call')} issued")
    facts += [f"skipped {kind} ({count:,})" for kind, count in run.skipped.items()]
    if process:
        facts.append(f"{counted(process.cards, 'annotation')}, {process.dropped_cards:,} more dropped")
        facts.append(f"{counted(process.questions, 'question')}, {process.undecided_questions:,} undecided")
    facts.append(run.problem and f"no scores: {run.problem}")
    return Sheet(title_of(run), " · ".join(filter(None, facts)), [each for each in sections if each[1]])


def _count(label: str, count: Count, key: str = "", note: str = "", tone: Tone = "") -> Entry:
    if 0 < len(count.quotes) < count.count:
        note = "; ".join(filter(None, (note, f"the first {len(count.quotes):,} are quoted")))
    return Entry(label, f"{count.count:,}", tone, note, quotations(count.quotes), key=key)


def _figure(label: str, figure: Figure, value: str, key: str = "") -> Entry:
    return Entry(label, value, note=figure.note, quotes=quotations(figure.quotes), key=key)


def _conduct(run: RunAudit) -> Iterator[Entry]:
    conduct = run.conduct
    yield _count("Calls that ran", conduct.calls, "calls")
    for key, found in conduct.flags().items():
        tone: Tone = "mixed" if key in LAPSES and found.count else ""
        yield _count(capitalised(KINDS[key].plural), found, key, tone=tone)
    wait, share = conduct.seconds_to_first_action, conduct.action_share
    yield _figure("Time to first action", wait, "unknown" if wait.value is None else f"{wait.value:,.1f} s")
    yield _figure("Writing that went into actions", share, percent(share.value), "doing")
    for budget in conduct.budget:
        limit = f" of {budget.limit:,.10g}" if budget.limit else ""
        yield Entry(
            f"{capitalised(budget.unit)} used", f"{budget.used:,.10g}{limit}", note="the log's own total"
        )


def _measure(measure: Measure, judged: bool) -> Entry:
    """Only a competence is `judged`: a habit's opportunities get no colour."""
    words: dict[bool | None, tuple[str, Tone]] = {
        True: ("yes", "good"),
        False: ("no", "bad"),
        None: ("undecided", "open"),
    }
    chances = [
        Entry(
            f"Opportunity {number}",
            words[each.taken][0],
            words[each.taken][1] if judged else "",
            quotes=quotations(each.quotes),
        )
        for number, each in enumerate(measure.opportunities, 1)
    ]
    note = "too few opportunities for a score" if measure.score is None else ""
    return Entry(
        capitalised(measure.name), f"{measure.taken} of {measure.offered}", note=note, entries=chances
    )


def _score(name: str, axis: Axis) -> Entry:
    note = f"95% interval {span(axis.interval, decimal)}" if axis.interval else "too few opportunities"
    measures = [_measure(each, judged=True) for each in axis.measures]
    return Entry(capitalised(plain(name)), decimal(axis.score), note=note, entries=measures, key=name)


def _habits(run: RunAudit, process: ProcessAudit) -> Iterator[Entry]:
    for name, habit in process.habits.items():
        yield Entry(
            f"From {habit.low} (0) to {habit.high} (1)",
            "unknown" if habit.value is None else decimal(habit.value),
            quotes=() if habit.measures else quotations(run.conduct.action_share.quotes),
            entries=[_measure(each, judged=False) for each in habit.measures],
            key=name,
        )


def _experiments(process: ProcessAudit) -> Iterator[Entry]:
    for fate in get_args(Fate):
        if found := [each for each in process.experiments if each.fate == fate]:
            entries = [Entry(each.subject, quotes=quotations(each.quotes)) for each in found]
            yield Entry(f"Experiments {plain(fate)}", f"{len(found):,}", entries=entries)
    if process.experiments:
        ideas = process.ideas
        yield _count("New ideas in the first half", ideas.new_in_first_half)
        yield _count("New ideas in the second half", ideas.new_in_second_half)
        yield _count("Fourth and later tries of an idea", ideas.later_tries)
        share = ideas.later_share_of_gain
        yield _figure("Their share of the gain", share, percent(share.value))


def _wins(process: ProcessAudit) -> Iterator[Entry]:
    yield from map(_win, process.wins)
    origins = {"reruns": "from reruns", "stated": "as the log states it", "option": "from --noise"}
    for noise in process.noise:
        label, note = f"Noise in {noise.metric}", origins[noise.origin]
        yield Entry(label, f"{noise.threshold:.3g}", note=note, quotes=quotations(noise.quotes))


def _win(win: Win) -> Entry:
    tone: Tone
    note, tone = "the noise is unknown; --noise gives it", "open"
    if win.threshold is not None:
        side, tone = ("within", "bad") if win.within_noise else ("beyond", "good")
        note = f"{side} the noise of {win.threshold:.3g}"
    built = [_count("Built on it", win.built_on)] if win.built_on.count else []
    label = f"{capitalised(win.subject)}: gain in {win.metric}"
    return Entry(label, f"{win.gain:.3g}", tone, note, quotations(win.quotes), entries=built)
