"""Asks a judge whether a supported closure's finding really bears on its question."""

import asyncio
from collections.abc import Sequence

from explore_micro.audits.queue.evidence import Evidence
from explore_micro.audits.queue.findings import MAX_TEXT
from explore_micro.audits.queue.result import Closure
from explore_micro.audits.queue.store import RowId
from explore_micro.audits.queue.verdicts import remarked
from explore_micro.io.data import shipped_text
from explore_micro.io.secrets import masked
from explore_micro.io.text import counted
from explore_micro.records.errors import BudgetSpent
from explore_micro.records.protocols import Model, Question
from explore_micro.scoring.judge import VotingJudge

MAX_UNPRICED = 200
"""Closures for a model whose price is unknown, which no spending cap can stop."""
_AT_ONCE = 4
_MAX_UNDECIDED = 8
"""In a row. Past that the judge is taken to be down, and is asked no more."""


async def put_to(
    model: Model, closures: Sequence[Closure], evidence: Evidence
) -> tuple[list[Closure], list[str]]:
    """The closures and some notes. A judge can raise a verdict to `verified`, and never lowers one."""
    judge = VotingJudge(model)
    # A quote that its source lacks is not outweighed by an opinion.
    waiting = [each for each in closures if each.verdict == "supported" and not each.misquoted]
    asked = waiting if model.priced else waiting[:MAX_UNPRICED]
    causes = [f"a model with no known price is asked about {MAX_UNPRICED} at most"] * (asked != waiting)
    ruled: dict[RowId, Closure] = {}
    remaining, undecided = iter(asked), 0

    async def work() -> None:
        nonlocal undecided
        while undecided < _MAX_UNDECIDED and (closure := next(remaining, None)):
            try:
                ruling = await judge.rule(_question(closure, evidence))
            except BudgetSpent as spent:
                causes.append(str(spent))
                return
            undecided = undecided + 1 if ruling.yes is None else 0
            if ruling.yes is None:
                causes.append(judge.fault or "its votes gave no majority")
            else:
                remark = "the judge upheld it" if ruling.yes else "the judge did not uphold it"
                ruled[closure.id] = remarked(closure, remark, "verified" if ruling.yes else None)

    try:
        await asyncio.gather(*(work() for _ in range(_AT_ONCE)))
    finally:
        await model.close()
    left = counted(len(waiting) - len(ruled), "closure")
    notes = [f"The judge left {left} undecided: {causes[-1]}"] if causes else []
    return [ruled.get(closure.id, closure) for closure in closures], notes


def _question(closure: Closure, evidence: Evidence) -> Question:
    findings = evidence.findings[closure.id]
    material = {
        "question": closure.question,
        "finding": "\n\n".join(finding.text for finding in findings),
        "cited": "\n".join(dict.fromkeys(source for each in findings for source in each.sources))
        or "(nothing)",
    }
    sent = {section: masked(text)[:MAX_TEXT] for section, text in material.items()}
    return Question(shipped_text("scorer", "closure.txt").strip(), sent, "finding")
