"""The report on a trace audit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

from explore_micro.audits.trace.result import Group, RunAudit, TraceAudit
from explore_micro.io.text import counted
from explore_micro.records.errors import InputError
from explore_micro.report.document import (
    Cell,
    Check,
    Document,
    Entry,
    Listing,
    Section,
    Sheet,
    Suite,
    Table,
    Tiles,
)
from explore_micro.report.subjects.trace_sheets import COUNTS, SIGNS, decimal, fault_entry, sheet, title_of
from explore_micro.report.wording import capitalised, percent, plain
from explore_micro.runs.store import RunStore, is_run


@dataclass(frozen=True)
class TraceReport:
    audit: TraceAudit

    @cached_property
    def totals(self) -> dict[str, int]:
        return {key: sum(_count(run, key) for run in self.audit.runs) for key in COUNTS}

    def answer(self) -> str:
        runs = self.audit.runs
        if read := [run for run in runs if run.faults is not None]:
            kinds = Counter(plain(fault.kind) for run in read for fault in run.faults or ())
            scope = f"the {counted(len(read), 'run')} that it read"
            if not kinds:
                return f"The reader found no fault in {scope}."
            kind, count = kinds.most_common(1)[0]
            worst = f"; the commonest is “{kind}” ({count:,})" if len(kinds) > 1 else f": “{kind}”"
            return f"The reader found {counted(kinds.total(), 'fault')} in {scope}{worst}."
        nouns = ("blind repeat", "probe", "rate-limit hit", "final figure")
        tails = ("", " before any local doc", "", " that no output showed")
        signs = [
            counted(self.totals[key], noun) + tail
            for key, noun, tail in zip(SIGNS, nouns, tails, strict=True)
            if self.totals[key]
        ]
        listed = " and ".join(filter(None, (", ".join(signs[:-1]), *signs[-1:]))) or "no sign of a lapse"
        scope = counted(len(runs), "run")
        return f"In {scope}, code alone found {listed}."

    def notices(self) -> list[str]:
        audit = self.audit
        problems = Counter(run.problem for run in audit.runs if run.problem)
        notices = [f"No scores for {counted(count, 'run')}: {why}" for why, count in problems.most_common(5)]
        if not audit.reader:
            notices.append("No model read the logs; `--model` checks each conclusion against its evidence.")
        if audit.unread:
            notices.append(f"Left out: {counted(len(audit.unread), 'file')} that could not be read as a log.")
        return notices

    def data(self) -> dict[str, Any]:
        return self.audit.model_dump(mode="json")

    def document(self) -> Document:
        self._refuse_sealed()
        return Document(
            title="trace audit",
            answer=self.answer(),
            notices=self.notices(),
            sections=list(self._sections()),
            suites=self.suites,
            details=self._details,
        )

    def suites(self) -> list[Suite]:
        checks = (
            Check(
                group=run.format,
                name=title_of(run),
                ending="error" if run.problem else "failure" if run.faults else None,
                message=run.problem or "; ".join(plain(fault.kind) for fault in run.faults or ()),
                details="\n".join(f"{plain(fault.kind)}: {fault.reason}" for fault in run.faults or ()),
                properties={key: _count(run, key) for key in COUNTS} | run.figures(),
            )
            for run in self.audit.runs
        )
        return [Suite("trace audit", checks)]

    def _groups(self) -> Iterator[tuple[str, list[Group]]]:
        if comparison := self.audit.comparison:
            for side, groups in (("model", comparison.models), ("task", comparison.tasks)):
                if len(groups) > 1:
                    yield side, sorted(groups, key=_largest)[:12]

    def _sections(self) -> Iterator[Section]:
        audit = self.audit
        yield Tiles(
            figures=[
                Cell(f"{self.totals[key]:,}", link=key, note=label.lower()) for key, label in COUNTS.items()
            ]
        )
        if faults := [fault_entry(each, self._short(run)) for run in audit.runs for each in run.faults or ()]:
            yield Listing(title="Faults", entries=faults)
        lines = map(self._line, range(len(audit.runs)))
        yield Listing(title="Runs", entries=sorted(lines, key=lambda line: not line.tone))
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
            yield Table(title=f"Means by {side}", note="From 0 to 1.", headings=headings, rows=rows)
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
                title="How much of each habit's variance they explain", headings=headings, rows=explained
            )
        if audit.unread:
            left_out = [Entry(each.source, note=each.reason) for each in audit.unread]
            yield Listing(title="Files that were left out", entries=left_out)

    def _details(self) -> Iterator[tuple[str, Sheet]]:
        yield from ((str(place), sheet(run)) for place, run in enumerate(self.audit.runs))
        yield from ((key, self._by_run(key)) for key in COUNTS)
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

    def _short(self, run: RunAudit) -> str:
        return title_of(run).removeprefix(self._folder)

    def _line(self, place: int) -> Entry:
        run = self.audit.runs[place]
        signs = [f"{label.lower()} {_count(run, key):,}" for key, label in SIGNS.items() if _count(run, key)]
        calls = counted(_count(run, "calls"), "call")
        note = " · ".join(filter(None, (run.model, *[calls] * bool(run.faults), *signs)))
        if run.faults:
            return Entry(
                self._short(run), counted(len(run.faults), "fault"), "bad", note, link=f"{place}/faults"
            )
        return Entry(self._short(run), calls, "mixed" if signs else "", note, link=f"{place}/")

    def _by_run(self, key: str) -> Sheet:
        counts = {place: count for place, run in enumerate(self.audit.runs) if (count := _count(run, key))}
        values = {place: f"{counts[place]:,}" for place in sorted(counts, key=lambda place: -counts[place])}
        note = f"{self.totals[key]:,} in {counted(len(counts), 'run')}"
        return Sheet(COUNTS[key], note, [("By run", list(self._links(key, values)))])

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


def _count(run: RunAudit, key: str) -> int:
    count: int = getattr(run.conduct, key).count
    return count
