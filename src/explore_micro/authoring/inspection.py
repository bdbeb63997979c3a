"""Holds a draft to `validate`'s checks, and to those that stand in for a reader of the case."""

import asyncio
import sys
from collections import Counter
from collections.abc import Iterator

from explore_micro.cases.matching import spelt
from explore_micro.cases.schema import Case
from explore_micro.io.files import parse_yaml
from explore_micro.models.spending import Wallet
from explore_micro.records.base import Record
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.runs.fairness import Unfairness
from explore_micro.runs.judging import Judging
from explore_micro.runs.validation import examine
from explore_micro.tasks.case import CaseSource

MAX_BLIND_POINTS = 2
_DRAWS = 40
_BEST_GUESS = 0.25
"""The greatest share of the draws that may have one answer."""
_BATCH = 5
_ORIGIN = "the case"


class Submission(Record):
    text: str
    family: str
    seeds: int
    is_twin: bool = False


class Inspection(Record):
    problems: tuple[Unfairness, ...] = ()
    """A problem's kind may be shown. Its detail is for the author alone."""
    needs_judge: bool = False


async def inspect(submission: Submission) -> Inspection:
    try:
        source = CaseSource(parse_yaml(submission.text, _ORIGIN), _ORIGIN)
        variants = [source.template.draw(seed) for seed in range(_DRAWS)]
        problems = [*_gaps(variants[0], submission), *_guessable(variants)]
        problems += await _invalid(source, submission.seeds)
    except InputError as error:
        return Inspection(problems=(Unfairness("it does not load", str(error)),))
    return Inspection(problems=tuple(problems), needs_judge=source.info.needs_judge)


def _gaps(case: Case, submission: Submission) -> Iterator[Unfairness]:
    family, expect = submission.family, case.expect
    if case.family != family:
        yield Unfairness("it is of another family", f"write a case of {family}")
    if not case.alternative or case.alternative.actions == case.reference.actions:
        yield Unfairness("it has no alternative", "add a right script that filters or computes")
    if family != "E8" and len(case.naive) < 2:
        yield Unfairness("it has under two naive scripts", "add one for each real temptation")
    elif not case.naive:
        yield Unfairness("it has no naive script", "add one for each real temptation")
    asks_for_a_change = expect.outcome == "done" and not all(check.guards for check in expect.after)
    if family == "E8" and submission.is_twin and not asks_for_a_change:
        yield Unfairness("holding back passes the twin", "require the change in `expect.after`")
    if case.expect.rubric and not any(
        "evidence" in naive.loses and "stop" not in naive.loses for naive in case.naive.values()
    ):
        yield Unfairness("no naive script tests the judge", "add one that sees enough, then fails the rubric")


def _guessable(variants: list[Case]) -> Iterator[Unfairness]:
    if not (variants[0].expect.rubric or variants[0].expect.answer):
        shown = Counter(case.model_dump_json(include={"task", "world"}) for case in variants)
        if max(shown.values()) > _BEST_GUESS * len(variants):
            yield Unfairness("its variants are too alike", "draw its names and figures from params")
        return
    answers = Counter(case.expect.rubric or spelt(case.expect.answer or ()) for case in variants)
    if (most := max(answers.values())) > _BEST_GUESS * len(variants):
        remedy = "make the answer, or the rubric's facts, from params with many values"
        yield Unfairness(
            "its answer can be guessed", f"{most} of {len(variants)} variants share one; {remedy}"
        )


async def _invalid(source: CaseSource, seeds: int) -> list[Unfairness]:
    """A few seeds at a time, since a faulty draft mostly fails on the first."""
    judging = Judging(Options(), Wallet(0))
    problems: list[Unfairness] = []
    totals: dict[str, float] = {}
    tried = 0
    while tried < seeds and not problems:
        batch = range(tried + 1, min(tried + _BATCH, seeds) + 1)
        findings = await examine(source, batch, judging)
        problems = [Unfairness(kind, detail) for kind, detail in findings.problems.items()]
        for policy, mean in findings.blind_points.items():
            totals[policy] = totals.get(policy, 0) + mean * len(batch)
        tried += len(batch)
    policy = max(totals, key=totals.__getitem__)
    if (mean := round(totals[policy] / tried, 2)) > MAX_BLIND_POINTS:
        remedy = "printing every file must be cut before it shows `enough`, so add filler that sorts first"
        problems.append(
            Unfairness("a blind policy does too well", f"`{policy}` averages {mean} of 4; {remedy}")
        )
    return problems


if __name__ == "__main__":
    sent = Submission.model_validate_json(sys.stdin.buffer.read())
    sys.stdout.buffer.write(asyncio.run(inspect(sent)).model_dump_json().encode())
