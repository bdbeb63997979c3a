"""A run that was scored again, with the points that changed."""

from collections.abc import Sequence
from dataclasses import replace

from explore_micro.io.text import counted
from explore_micro.report.document import Document, Table
from explore_micro.report.subjects.runs import run_document
from explore_micro.runs.outcome import Outcome
from explore_micro.runs.rescoring import Changed


def rescored_document(outcome: Outcome, changes: Sequence[Changed]) -> Document:
    rows = [
        [each.case, str(each.seed), each.axis, _point(each.before), _point(each.after), each.reason]
        for each in changes
    ]
    table = Table(
        title=f"{counted(len(changes), 'point')} changed; the old scores are kept",
        headings=["case", "seed", "axis", "before", "after", "reason"],
        rows=rows,
    )
    document = run_document(outcome)
    return replace(document, sections=[*document.sections, table])


def _point(point: float | None) -> str:
    return "?" if point is None else f"{point:g}"
