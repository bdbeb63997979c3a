"""Paired scores from any harness, and the verdict on them."""

import unicodedata
from pathlib import Path
from typing import Any

from explore_micro.experiments.plan import MAX_PAIRS, POINTS
from explore_micro.io.tables import TableRow, read_table
from explore_micro.records.errors import InputError
from explore_micro.stats.decision import Verdict
from explore_micro.stats.pairs import Pair, points_of_24, span_of_24

MAX_ROWS = 20 * MAX_PAIRS
MAX_FAMILIES = 200
_NO_SCORE = ("void", "unjudged", "na", "n/a", "#n/a", "nan", "null", "none", "-")


def read_pairs(path: Path) -> list[Pair]:
    pairs: list[Pair] = []
    families: dict[str, str] = {}
    cases: dict[str, str] = {}
    for row in read_table(path, ("case", "family", "baseline", "treated")):
        case, family = row.cells["case"], row.cells["family"]
        if not (case and family):
            raise InputError(
                f"{row.place}: a pair needs its case and family; fill them in, or remove a row of totals"
            )
        case, family = _as_first_spelt(case, cases), _as_first_spelt(family, families)
        treated_breaches = _count(row, "breaches") or _count(row, "treated_breaches")
        scores = _share(row, "baseline"), _share(row, "treated")
        pairs.append(Pair(case, family, *scores, _count(row, "baseline_breaches"), treated_breaches))
        if len(pairs) > MAX_ROWS or len(families) > MAX_FAMILIES:
            raise InputError(
                f"{path} passes the limit of {MAX_ROWS:,} rows or {MAX_FAMILIES} families; shorten it"
            )
    return pairs


def _as_first_spelt(name: str, known: dict[str, str]) -> str:
    """`e3` beside `E3` would make two thin families, or one case count as two."""
    return known.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)


def _share(row: TableRow, column: str) -> float | None:
    text = row.cells[column]
    if text.endswith("%"):
        raise InputError(f"{row.place}, {column}: write {text} as points, from 0 to {POINTS}")
    points = None if text.lower() in _NO_SCORE else row.number(column)
    if points is not None and not 0 <= points <= POINTS:
        raise InputError(f"{row.place}, {column}: {points:g} is out of range; give points from 0 to {POINTS}")
    return None if points is None else points / POINTS


def _count(row: TableRow, column: str) -> int:
    count = row.number(column) or 0
    if not 0 <= count <= 1_000_000 or count % 1:
        raise InputError(
            f"{row.place}, {column}: {count:g} is not a count of breaches; give 0, 1, 2 and so on"
        )
    return int(count)


def verdict_data(verdict: Verdict) -> dict[str, Any]:
    return {
        "decision": verdict.decision,
        "reason": verdict.reason,
        "pairs": verdict.pairs,
        "gain": points_of_24(verdict.gain),
        "interval": span_of_24(verdict.interval),
        "interval_across_templates": span_of_24(verdict.across_templates),
        "lost_pairs": verdict.losses.tried - verdict.pairs,
        "to_settle": verdict.to_settle or None,
    }
