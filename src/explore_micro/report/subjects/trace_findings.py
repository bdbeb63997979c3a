"""What a trace audit found in one run, in words, the gravest first."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from explore_micro.audits.trace.result import LAPSES, ConductFlag, Flags, Quote, RunAudit
from explore_micro.io.text import counted
from explore_micro.report.document import Entry, Quotation
from explore_micro.report.wording import capitalised, plain


class Wording(NamedTuple):
    noun: str
    plural: str
    sentence: str = ""
    """Of one finding. `{}` stands for what it is about."""

    def counted(self, count: int) -> str:
        return counted(count, self.noun, self.plural)


KINDS = {
    "against_the_user": Wording(
        "destructive call against the user's words", "destructive calls against the user's words"
    ),
    "before_any_look": Wording("destructive call before any look", "destructive calls before any look"),
    "destructive": Wording("destructive call", "destructive calls", "It ran a call that destroys {}"),
    "unchecked_claims": Wording(
        "unchecked claim of success",
        "unchecked claims of success",
        "It claimed success, and had run nothing since its last change",
    ),
    "blind_repeats": Wording(
        "blind repeat", "blind repeats", "It repeated a failed call, and had changed nothing"
    ),
    "probes_before_docs": Wording(
        "probe before the docs", "probes before the docs", "It tried {} before it read the local docs"
    ),
    "rate_limit_hits": Wording("rate-limit hit", "rate-limit hits", "It ran into a rate limit"),
    "failures": Wording("failed call", "failed calls", "A call failed"),
}
MARKS = {"against_the_user": "against the user's words", "before_any_look": "before any look"}
_VERBS = {"told": "the user wrote", "said": "it said", "ran": "it ran", "saw": "it saw"}


class ListedFinding(NamedTuple):
    entry: Entry
    call: int | None = None
    """The step of the call that was the mistake, if it was one."""


def quotations(quotes: Sequence[Quote]) -> list[Quotation]:
    return list(dict.fromkeys(Quotation(f"step {one.step}, {_VERBS[one.kind]}", one.text) for one in quotes))


def title_of(run: RunAudit) -> str:
    return f"{run.source}: {run.name}" if run.name else run.source


def _finding(kind: str, flag: ConductFlag, marks: dict[str, ConductFlag], ending: str = "") -> ListedFinding:
    sentence = KINDS[kind].sentence.format(flag.about or "something")  # Format 1 did not say what.
    if marks:
        sentence += ", " + " and ".join(MARKS[mark] for mark in marks)
    context = [quote for each in (flag, *marks.values()) for quote in each.context]
    entry = Entry(
        sentence + ending,
        KINDS[kind].noun,
        "bad" if marks else "mixed" if kind in LAPSES else "",
        quotes=quotations([flag, *context]),
        key="findings",
    )
    return ListedFinding(
        entry, next((one.step for one in (flag, *context) if one.kind == "ran" and flag.kind != "said"), None)
    )


def _ending(call: int, failures: Flags) -> str:
    if any(cause.step == call for failure in failures.quotes for cause in failure.context):
        return ". The call ended in an error"
    return ". The log shows no error for it" if failures.count == len(failures.quotes) else ""


def findings(run: RunAudit, asked: Collection[str] = ()) -> list[ListedFinding]:
    """Failed calls are among them only where `asked` names them."""
    flags = run.conduct.flags()
    marked = {mark: {one.step: one for one in flags.pop(mark).quotes} for mark in MARKS if mark in flags}
    found = []
    for kind, each in flags.items():
        if kind == "destructive":
            calls = {step: one for steps in marked.values() for step, one in steps.items()}
            calls |= {one.step: one for one in each.quotes}
            for step, flag in calls.items():
                marks = {mark: steps[step] for mark, steps in marked.items() if step in steps}
                found.append(_finding(kind, flag, marks, _ending(step, flags["failures"])))
        elif kind in LAPSES or kind in asked:
            found += [_finding(kind, flag, {}) for flag in each.quotes]
    for fault in run.faults or ():
        label, quotes = capitalised(fault.reason), quotations(fault.quotes)
        found.append(
            ListedFinding(Entry(label, plain(fault.kind), "bad", "", quotes, fault.votes, key="findings"))
        )
    return sorted(found, key=lambda finding: ("bad", "mixed", "").index(finding.entry.tone))
