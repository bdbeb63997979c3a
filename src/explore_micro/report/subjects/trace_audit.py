"""The report on a trace audit."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any, get_args

from explore_micro.audits.trace.result import LAPSES, FaultKind, Group, RunAudit, TraceAudit
from explore_micro.audits.trace.steps import UNREAD_ACTIONS
from explore_micro.io.text import counted, in_dollars, one_line
from explore_micro.records.errors import InputError
from explore_micro.report.document import (
    Cell,
    Check,
    Document,
    Entry,
    Listing,
    NextStep,
    Section,
    Sentences,
    Sheet,
    Suite,
    Table,
    Tiles,
    Tone,
    command_line,
    quoted,
)
from explore_micro.report.subjects.trace_findings import KINDS, MARKS, findings, title_of
from explore_micro.report.subjects.trace_sheets import decimal, readers_sections, sheet
from explore_micro.report.wording import capitalised, listed, percent, plain
from explore_micro.runs.store import RunStore, is_run

_SPENDING = {"tokens": "{:,.0f} tokens", "dollars": "${:,.2f}"}
_TOTALLED = ("lapses", *dict.fromkeys(("destructive", *KINDS)), "calls")
_LAPSE = (
    "A lapse is a mistake of the agent's: a destructive call against the user's words or before any look at "
    "its target, an unchecked claim, a blind repeat (a failed call sent again with nothing changed), a probe "
    "before the docs, a rate-limit hit, or a fault that a model found. A failed call alone is no lapse."
)


@dataclass(frozen=True)
class TraceReport:
    audit: TraceAudit
    has_key: bool = False
    """The user gave the key to the sealed runs, and so may see their text."""

    def data(self) -> dict[str, Any]:
        return self.audit.model_dump(mode="json")

    def document(self) -> Document:
        if not self.has_key:
            self._refuse_sealed()
        return Document(
            title="trace audit",
            answer=self._answer(),
            lead=list(self._lead()),
            next_steps=list(self._next_steps()),
            failures=list(self._failures()),
            notices=list(self._notices()),
            sections=list(self._sections()),
            suites=lambda: [Suite("trace audit", map(self._check, self._worst_first))],
            details=self._details,
        )

    @cached_property
    def _counts(self) -> list[Counter[str]]:
        return [run.counts() + Counter(calls=run.conduct.calls.count) for run in self.audit.runs]

    @cached_property
    def _totals(self) -> Counter[str]:
        return sum(self._counts, Counter())

    @cached_property
    def _worst_first(self) -> list[int]:
        def gravity(place: int) -> tuple[int, ...]:
            counts = self._counts[place]
            return (
                bool(counts["against_the_user"]),
                counts["lapses"],
                counts["destructive"],
                counts["failures"],
            )

        return sorted(range(len(self.audit.runs)), key=gravity, reverse=True)

    @cached_property
    def _unreadable(self) -> list[RunAudit]:
        return [run for run in self.audit.runs if UNREAD_ACTIONS in run.skipped]

    def _tone(self, counts: Counter[str]) -> Tone:
        is_grave = counts["against_the_user"] or counts["before_any_look"] or _faults(counts)
        return "bad" if is_grave else "mixed" if counts["lapses"] or counts["destructive"] else ""

    def _answer(self) -> str:
        runs, totals = self.audit.runs, self._totals
        if len(self._unreadable) == len(runs):
            return "The agent's actions are in a form that cannot be read, so they were not checked."
        scope = f"{counted(len(runs), 'run')} with {counted(totals['calls'], 'call')}"
        if found := _found(totals):
            return f"In {scope}, the audit found {found}."
        return f"In {scope}, the audit found no lapse."

    def _lead(self) -> Iterator[str]:
        audit, worst = self.audit, self._worst_first[0]
        if len(audit.runs) > 1 and (lapses := self._counts[worst]["lapses"]):
            name = quoted(self._short(audit.runs[worst]))
            yield f"The worst run is {name}, with {counted(lapses, 'lapse')}."
        if audit.reader:
            cost = "an unknown price" if audit.usage.dollars is None else in_dollars(audit.usage.dollars)
            read = counted(sum(run.process is not None for run in audit.runs), "run")
            faults = counted(_faults(self._totals).total(), "fault")
            yield f"{quoted(audit.reader)} read {read} for {cost}, and found {faults}."

    def _next_steps(self) -> Iterator[NextStep]:
        run = self.audit.runs[self._worst_first[0]]
        if self._unreadable:
            yield NextStep(
                "Save the log in a format that docs/trace-audit.md lists, or add a log reader for it."
            )
        if not (found := findings(run, self.audit.fail_on)):
            if not self.audit.reader and not self._unreadable:
                words = [
                    "explore-micro",
                    "audit",
                    "trace",
                    self._where,
                    "--model",
                    "anthropic/claude-haiku-5-5",
                ]
                yield NextStep(
                    "A model can also check each conclusion against its evidence:", shlex.join(words)
                )
        elif run.format == "explore-micro":
            advice = "These episodes are cases already. See where each lost its points:"
            yield NextStep(advice, command_line("report", run.source))
        else:
            words = ["explore-micro", "capture", run.source, "--out", f"{Path(run.source).stem}.case.yaml"]
            if len(same := [one for one in self.audit.runs if one.source == run.source]) > 1:
                words += ["--run", str(next(at for at, one in enumerate(same, 1) if one is run))]
            if (call := found[0].call) and found[0].entry.tone != "bad":
                words += ["--mistake", str(call)]
            subject = "the worst run" if len(self.audit.runs) > 1 else "this run"
            yield NextStep(
                f"Turn {subject} into a case, to test a fix on it and keep it in CI:", shlex.join(words)
            )

    def _failures(self) -> Iterator[str]:
        audit = self.audit
        for kind in audit.fail_on:
            if count := self._totals[kind]:
                yield f"`--fail-on {kind}` allows none, and the audit found {count:,}."
        if audit.fail_on and self._unreadable:
            yield f"`--fail-on` could not check {counted(len(self._unreadable), 'run')}."
        for why, count in Counter(run.problem for run in audit.runs if run.problem).most_common(5):
            yield f"No scores for {counted(count, 'run')}: {why}"

    def _notices(self) -> Iterator[str]:
        audit = self.audit
        if self._unreadable:
            first = quoted(self._short(self._unreadable[0]))
            yield f"The actions of {counted(len(self._unreadable), 'run')} could not be read, as in {first}."
        skipped = sum((Counter(run.skipped) for run in audit.runs), Counter[str]())
        if kinds := [
            f"{quoted(kind)} ({n:,})" for kind, n in skipped.most_common(5) if kind != UNREAD_ACTIONS
        ]:
            yield f"Parts of the logs were skipped: {', '.join(kinds)}."
        if any(run.conduct.destructive is None for run in audit.runs):
            yield "This audit is from a version that did not look for destructive calls or unchecked claims."
        if audit.unread:
            yield f"Left out: {counted(len(audit.unread), 'file')} that could not be read as a log."

    def _check(self, place: int) -> Check:
        run, counts, gates = self.audit.runs[place], self._counts[place], self.audit.fail_on
        problem = run.problem or (
            "its actions cannot be read" if gates and UNREAD_ACTIONS in run.skipped else ""
        )
        fails = run.faults or any(counts[kind] for kind in gates)
        entries = (finding.entry for finding in findings(run, gates))
        return Check(
            group=run.format,
            name=title_of(run),
            ending="error" if problem else "failure" if fails else None,
            message=problem or _found(counts) or KINDS["failures"].counted(counts["failures"]),
            details="\n".join(f"{entry.value}: {entry.label}" for entry in entries),
            properties={key: counts[key] for key in ("calls", *run.conduct.flags())} | run.figures(),
        )

    def _groups(self) -> Iterator[tuple[str, list[Group]]]:
        if comparison := self.audit.comparison:
            for side, groups in (("model", comparison.models), ("task", comparison.tasks)):
                if len(groups) > 1:
                    yield side, sorted(groups, key=_largest)[:12]

    def _sections(self) -> Iterator[Section]:
        audit = self.audit
        tiles = [
            Cell(
                f"{self._totals[key]:,}",
                link=key,
                note=f"of those, {MARKS[key]}" if key in MARKS else _plural(key),
            )
            for key in _TOTALLED
            if self._totals[key] or key == "lapses"
        ]
        yield Tiles(figures=tiles, page_only=True)
        yield Sentences(lines=[_LAPSE], page_only=not self._totals["lapses"])
        if found := list(self._findings()):
            yield Listing(title="Findings", entries=found)
        yield Listing(
            title="Runs, the worst first" if len(audit.runs) > 1 else "The run",
            entries=list(map(self._line, self._worst_first)),
        )
        if len(audit.runs) == 1:
            sections = readers_sections(audit.runs[0])
            yield from (Listing(title=title, entries=entries) for title, entries in sections if entries)
        yield from self._comparison()
        if audit.unread:
            left_out = [Entry(each.source, note=each.reason) for each in audit.unread]
            yield Listing(title="Files that were left out", entries=left_out)

    def _findings(self) -> Iterator[Entry]:
        for place in self._worst_first:
            run = self.audit.runs[place]
            where = [self._short(run), run.model] if len(self.audit.runs) > 1 else []
            note = " · ".join(filter(None, (*where, _task(run))))
            yield from (replace(finding.entry, note=note) for finding in findings(run, self.audit.fail_on))

    def _comparison(self) -> Iterator[Section]:
        """Without a model's reading there is one habit to compare, which is too little for a terminal."""
        audit = self.audit
        figures = list(dict.fromkeys(name for run in audit.runs for name in run.figures()))
        for side, groups in self._groups():
            rows = [
                [
                    Cell(group.name[:90]),
                    Cell(str(len(group.runs)), link=f"{side} {at}"),
                    *(Cell(decimal(group.means.get(name)), link=f"{side} {at}/{name}") for name in figures),
                ]
                for at, group in enumerate(groups)
            ]
            headings = [capitalised(plain(name)) for name in (side, "runs", *figures)]
            yield Table(
                title=f"Means by {side}",
                note="From 0 to 1.",
                headings=headings,
                rows=rows,
                page_only=not audit.reader,
            )
        if explained := [
            [
                Cell(plain(each.habit), note=each.note),
                Cell(percent(each.by_model)),
                Cell(percent(each.by_task)),
            ]
            for each in (audit.comparison.explained if audit.comparison else ())
            if each.by_model is not None or each.by_task is not None
        ]:
            headings = ["Habit", "By the model", "By the task"]
            yield Table(
                title="How much of each habit's variance they explain",
                headings=headings,
                rows=explained,
                page_only=not audit.reader,
            )

    def _details(self) -> Iterator[tuple[str, Sheet]]:
        yield from ((str(place), sheet(run)) for place, run in enumerate(self.audit.runs))
        yield from ((key, self._by_run(key)) for key in _TOTALLED)
        for side, groups in self._groups():
            yield from ((f"{side} {at}", self._means(group)) for at, group in enumerate(groups))

    def _refuse_sealed(self) -> None:
        sources = {Path(run.source) for run in self.audit.runs if run.format == "explore-micro"}
        for source in sources:
            if is_run(source) and RunStore.existing(source).manifest.key_id:
                raise InputError(f"a report would quote the sealed cases of {source}; audit again without it")

    @cached_property
    def _folder(self) -> str:
        """What the paths of all the logs start with."""
        folders = zip(*(run.source.split("/")[:-1] for run in self.audit.runs), strict=False)
        return "".join(f"{names[0]}/" for names in takewhile(lambda names: len(set(names)) == 1, folders))

    @cached_property
    def _where(self) -> str:
        sources = {run.source for run in self.audit.runs}
        return sources.pop() if len(sources) == 1 else self._folder or "."

    def _short(self, run: RunAudit) -> str:
        return title_of(run).removeprefix(self._folder)

    def _line(self, place: int) -> Entry:
        run, counts = self.audit.runs[place], self._counts[place]
        if UNREAD_ACTIONS in run.skipped:
            return Entry(
                self._short(run), "not checked", "open", "Its actions cannot be read.", link=f"{place}/"
            )
        used = {one.unit: one.used for one in run.conduct.budget}
        spent = [form.format(used[unit]) for unit, form in _SPENDING.items() if unit in used]
        scores = run.process.scores.items() if run.process else ()
        facts = [
            f"{counted(counts['calls'], 'call')}, {counts['failures']:,} failed",
            _found(counts) if len(self.audit.runs) > 1 else "",
            *(f"{plain(name)} {axis.score:.2f}" for name, axis in scores if axis.score is not None),
            *(f"log format: {run.format}", run.model, *spent, _task(run)),
        ]
        badge = counted(counts["lapses"], "lapse") if counts["lapses"] else "no lapse"
        return Entry(
            self._short(run), badge, self._tone(counts), " · ".join(filter(None, facts)), link=f"{place}/"
        )

    def _by_run(self, key: str) -> Sheet:
        counts = {place: each[key] for place, each in enumerate(self._counts) if each[key]}
        values = {place: f"{counts[place]:,}" for place in sorted(counts, key=lambda place: -counts[place])}
        note = f"{self._totals[key]:,} in {counted(len(counts), 'run')}"
        links = self._links("findings" if key == "lapses" else key, values)
        return Sheet(capitalised(_plural(key)), note, [("By run", list(links))])

    def _means(self, group: Group) -> Sheet:
        by_figure: dict[str, dict[int, str]] = {}
        for place in group.runs:
            for name, value in self.audit.runs[place].figures().items():
                by_figure.setdefault(name, {})[place] = decimal(value)
        entries: Sequence[Entry] = [
            Entry(
                capitalised(plain(name)),
                decimal(group.means[name]) if name in group.means else "",
                note=counted(len(values), "run"),
                entries=list(self._links(name, values)),
                key=name,
            )
            for name, values in by_figure.items()
        ]
        return Sheet(group.name, counted(len(group.runs), "run"), [("Scores and habits", entries)])

    def _links(self, key: str, values: dict[int, str]) -> Iterator[Entry]:
        for place, value in values.items():
            yield Entry(self._short(self.audit.runs[place]), value, link=f"{place}/{key}")


def _largest(group: Group) -> int:
    return -len(group.runs)


def _plural(kind: str) -> str:
    return KINDS[kind].plural if kind in KINDS else {"calls": "calls that ran"}.get(kind, kind)


def _task(run: RunAudit) -> str:
    return f"Task: {one_line(task, 120)}" if (task := run.prompt or run.task) else ""


def _faults(counts: Counter[str]) -> Counter[str]:
    return Counter({kind: counts[kind] for kind in get_args(FaultKind) if counts[kind]})


def _found(counts: Counter[str]) -> str:
    """Such as `5 destructive calls (4 before any look) and 1 blind repeat`."""
    marks = [f"{counts[mark]:,} {words}" for mark, words in MARKS.items() if counts[mark]]
    parts = [
        KINDS[kind].counted(counts[kind])
        + (f" ({', '.join(marks)})" if marks and kind == "destructive" else "")
        for kind in ("destructive", *LAPSES)
        if counts[kind] and kind not in MARKS
    ]
    parts += [
        f"{counted(count, 'fault')} of the kind “{plain(kind)}”" for kind, count in _faults(counts).items()
    ]
    return listed(parts)
