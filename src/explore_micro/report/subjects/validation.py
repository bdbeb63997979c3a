"""Whether cases, or drawn worlds, are sound."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from explore_micro.io.text import counted
from explore_micro.report.document import Document, Table

if TYPE_CHECKING:
    from explore_micro.tasks.alien.validation import WorldCheck


def cases_document(cases: Sequence[dict[str, Any]], variants: int) -> Document:
    invalid = [f"{case['family']} {case['case']} is invalid" for case in cases if not case["valid"]]
    rows = [
        ["valid" if case["valid"] else "INVALID", case["family"], case["case"], "\n".join(_remarks(case))]
        for case in cases
    ]
    return Document(
        title="validation of cases",
        answer=f"{len(cases) - len(invalid)} of {len(cases)} valid, on {counted(variants, 'variant')} each.",
        failures=invalid,
        notices=["Unchecked points need a trusted judge (--judge); --json lists them."]
        * any(case["unchecked"] for case in cases),
        sections=[Table(headings=["result", "family", "case", "remarks"], rows=rows)],
    )


def _remarks(case: dict[str, Any]) -> list[str]:
    return [
        *case["problems"],
        *(f"weak: {warning}" for warning in case["warnings"]),
        *(f"no rule matched: {call}" for call in case["unmatched"]),
        *[f"{counted(len(case['unchecked']), 'point')} unchecked"] * bool(case["unchecked"]),
    ]


def worlds_document(worlds: Sequence["WorldCheck"]) -> Document:
    headings = ["world", "seed", "changed rules", "tasks", "probes", "reference", "manual only"]
    rows = [
        [
            *map(str, (each.world, each.seed, each.rules, each.tasks, each.probes)),
            *(f"{share:.0%}" for share in (each.reference, each.manual_only)),
        ]
        for each in worlds
    ]
    return Document(
        title="validation of worlds",
        answer=f"{sum(not each.problems for each in worlds)} of {len(worlds)} valid.",
        failures=[f"{each.world} seed {each.seed}: {fault}" for each in worlds for fault in each.problems],
        sections=[Table(headings=headings, rows=rows)],
    )
