"""The report on a queue audit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from explore_micro.audits.queue.result import Closure, QueueAudit
from explore_micro.audits.queue.store import RowId, rows_named
from explore_micro.audits.queue.summary import chosen, summary
from explore_micro.io.text import counted
from explore_micro.report.entries import Entry, Quotation
from explore_micro.report.formats import markdown
from explore_micro.report.formats.junit import Check, Suite
from explore_micro.report.wording import capitalised

TONES = {"unsupported": "bad", "supported": "mixed", "verified": "good"}
"""The worst first."""


@dataclass(frozen=True)
class QueueReport:
    audit: QueueAudit

    def answer(self) -> str:
        audit, verdicts = self.audit, self.audit.verdicts
        if not audit.closed:
            return f"No row is closed yet, so there is nothing to check; {audit.open:,} are open."
        closed, verified = counted(audit.closed, "closed row"), verdicts.get("verified", 0)
        checked = f"{counted(verified, 'is', 'are') if verified else 'none is'} verified against a source"
        if bare := verdicts.get("unsupported", 0):
            return f"{bare:,} of {closed} {'has' if bare == 1 else 'have'} no finding at all, and {checked}."
        return f"Every closed row has a finding ({audit.closed:,} of {audit.closed:,}), and {checked}."

    def text(self) -> str:
        return summary(self.audit)

    def document(self) -> dict[str, Any]:
        return self.audit.model_dump(mode="json")

    def notices(self) -> list[str]:
        audit = self.audit
        notices = list(audit.notes)
        if misquoted := sum(closure.misquoted for closure in audit.closures):
            notices.append(f"{counted(misquoted, 'finding quotes', 'findings quote')} what its source lacks.")
        if audit.receipts == "broken":
            notices.append("The receipt rule's triggers are gone; run `receipt install` again.")
        return [capitalised(notice) for notice in notices]

    def markdown(self) -> str:
        audit = self.audit
        facts = [
            f"{pattern.kind}: {rows_named(pattern.ids)}, {pattern.description}" for pattern in audit.patterns
        ]
        facts += [count.statement for count in audit.counts]
        facts += [audit.tried.statement] if audit.tried else []
        bare = [
            markdown.literal(f"row {closure.id}: {closure.question}")
            for closure in audit.closures
            if closure.verdict == "unsupported"
        ]
        tally = [f"{count:,}" for count in (audit.rows, audit.open, *audit.verdicts.values())]
        return markdown.paragraphs(
            "Queue audit",
            self.answer(),
            [
                markdown.table(["rows", "open", *audit.verdicts], [tally]),
                markdown.bullets([markdown.literal(fact, 400) for fact in (*self.notices(), *facts)]),
                f"Closed with no finding:\n\n{markdown.bullets(bare)}" if bare else "",
            ],
        )

    def suites(self) -> list[Suite]:
        checks = (
            Check(
                group="closures",
                name=f"row {closure.id}",
                ending="failure" if closure.verdict == "unsupported" else None,
                message=closure.reason,
                details=f"{closure.question}\n{closure.verdict}: {closure.reason}",
                properties={"verdict": closure.verdict},
            )
            for closure in self.audit.closures
        )
        return [Suite(self.audit.store, checks, {"statement": self.audit.statement})]

    def page(self) -> str:
        from explore_micro.report.formats.page import Packs, render

        audit, packs = self.audit, Packs()
        closures = sorted(audit.closures, key=lambda closure: list(TONES).index(closure.verdict))
        lists = [
            (title, len(entries), packs.add(entries))
            for title, entries in (
                ("Closures", [_closure(closure) for closure in closures]),
                ("Patterns", list(self._patterns())),
                ("Repeated questions", list(self._repeats())),
            )
            if entries
        ]
        return render(
            "queue.html",
            "audit.js",
            packs,
            audit=audit,
            answer=self.answer(),
            notices=self.notices(),
            layout=chosen(audit.layout),
            tones=TONES,
            lists=lists,
        )

    def _patterns(self) -> Iterator[Entry]:
        questions = {closure.id: closure.question for closure in self.audit.closures}
        for pattern in self.audit.patterns:
            rows = [Quotation(f"row {row}", questions.get(row, "")) for row in pattern.ids]
            yield Entry(
                capitalised(pattern.description), pattern.kind, "mixed", rows_named(pattern.ids), rows
            )

    def _repeats(self) -> Iterator[Entry]:
        audit = self.audit

        def entry(group: Sequence[RowId], kind: str, note: str) -> Entry:
            rows = [Quotation(f"row {row}", audit.questions.get(str(row), "")) for row in group]
            return Entry(rows[0].text, kind, "mixed", note, rows)

        yield from (entry(group, "duplicate", rows_named(group)) for group in audit.duplicates)
        yield from (entry(group, "near duplicate", rows_named(group)) for group in audit.near_duplicates)
        for clash in audit.prefix_clashes:
            note = (
                f"a producer that compares the first {audit.prefix} characters would take "
                f"{rows_named(clash.dropped)} for row {clash.kept}"
            )
            yield entry((clash.kept, *clash.dropped), "same start", note)


def _closure(closure: Closure) -> Entry:
    quotes = [Quotation("finding", closure.finding)] if closure.finding else []
    quotes += [Quotation("evidence", "\n".join(closure.evidence))] if closure.evidence else []
    closed = f", closed {closure.closed_at}" if closure.closed_at else ""
    note = f"row {closure.id}{closed}: {closure.reason}"
    return Entry(closure.question, closure.verdict, TONES[closure.verdict], note, quotes)
