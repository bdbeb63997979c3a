"""What each step of `prereg` has to say."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from explore_micro.experiments.assumptions import Assumptions
from explore_micro.experiments.draws import LEAST_ACTIVATION
from explore_micro.experiments.forecast import USUAL_ALPHA, Cost, Forecast, Shortfall
from explore_micro.experiments.lock import Locked
from explore_micro.experiments.plan import IDLE, Plan
from explore_micro.experiments.screening import Screening
from explore_micro.experiments.study.record import StudyRecord
from explore_micro.experiments.verification import Verification
from explore_micro.io.text import counted
from explore_micro.report.document import (
    Document,
    Facts,
    NextStep,
    Section,
    Sentences,
    Table,
    command_line,
    quoted,
)
from explore_micro.report.subjects.study import StudyReport
from explore_micro.report.wording import players_line, signed, span
from explore_micro.stats.decision import Verdict
from explore_micro.stats.looks import ROUNDING
from explore_micro.stats.pairs import in_24, span_of_24
from explore_micro.stats.rule import DecisionRule, fixed_pairs

_SLIGHTLY = 0.1
_SIMULATION_NOISE = 0.03


def _step(advice: str, step: str, plan: Plan) -> NextStep:
    return NextStep(advice, command_line("prereg", step, plan.path))


def written(plan: Plan) -> Document:
    step = _step("Edit it, then find the cases that can show a gain:", "screen", plan)
    return Document(title="a new plan", answer=f"Wrote {plan.path}.", next_steps=[step])


def screened(plan: Plan, found: Screening) -> Document:
    done = f"The plan now names the kept cases, and {found.run} as its baseline."
    rows = [
        [
            row.family,
            row.case,
            f"showed in {row.failed} of {row.played}" if row.played else "not played",
            "kept as a twin" if row.twin else "kept" if row.kept else "dropped",
        ]
        for row in found.cases
    ]
    return Document(
        title="screening",
        answer="The plan is unchanged." if found.problem else done,
        lead=[f"Looked for: {', '.join(found.failures) or 'any lost point'}."],
        failures=[found.problem] if found.problem else [],
        next_steps=[] if found.problem else [_step("See what it can show, and at what cost:", "power", plan)],
        sections=[Table(headings=["Family", "Case", "Failure", "Fate"], rows=rows)],
    )


def forecast_document(plan: Plan, found: Forecast, warnings: Sequence[str]) -> Document:
    def cost(each: Cost) -> list[str]:
        figures = ((each.episodes, ","), (each.minutes, ",.1f"), (each.dollars, ",.2f"))
        return ["?" if value is None else format(value, form) for value, form in figures]

    fires = "unknown" if found.activation is None else f"{found.activation:.0%} of the cases"
    why = f" ({found.sources['activation']})" if "activation" in found.sources else ""
    facts = [
        ("Headroom", f"{found.headroom:.1f} in 24 ({found.sources['headroom']})"),
        ("Activation", fires + why),
        ("Spread", f"{found.sd:.2f} points a pair ({found.sources['sd']})"),
        ("At once", counted(found.jobs, "episode")),
    ]
    rows = [
        [
            signed(each.gain),
            *(f"{end:.0%}" for end in (each.keep, each.reject, each.inconclusive)),
            *cost(each.cost),
        ]
        for each in found.scenarios
    ]
    headings = ["True gain", "Keep", "Reject", "Inconclusive", "Episodes", "Minutes", "Dollars"]
    return Document(
        title="forecast",
        answer=(
            f"The plan keeps a true gain of {signed(found.expected.gain)} "
            f"in 24 {found.power:.0%} of the time, "
            f"and a useless change {found.false_keep:.1%} of the time."
        ),
        lead=list(_budget(found)),
        notices=warnings,
        next_steps=[_step("When the plan is as you want it:", "lock", plan)],
        sections=[
            Facts(pairs=facts),
            Table(headings=headings, rows=[*rows, ["at most", "", "", "", *cost(found.greatest)]]),
        ],
    )


def _budget(found: Forecast) -> Iterator[str]:
    if budget := found.budget:
        yield f"The budget buys {budget.pairs:,} pairs."
        if budget.smallest_gain:
            yield f"The smallest gain that they can show is {budget.smallest_gain:+.1f} in 24."
        else:
            yield "They cannot show any gain within the headroom."
        if budget.left_out:
            yield f"One limit is left out: {budget.left_out}."


def adaptive_forecast(plan: Plan, needed: dict[int, int]) -> Document:
    """`needed` holds pairs by the points, of 4, that each gains."""
    if plan.terms.keep.saves:
        answer = f"A change that saves that much and loses nothing needs {needed[4]:,} pairs."
    else:
        answer = "The pairs that show a gain: " + "; ".join(
            f"{pairs} if each gains {counted(points, 'point')}" for points, pairs in needed.items()
        )
    return Document(title="forecast", answer=answer, next_steps=[_step("To go ahead:", "lock", plan)])


def forecast_warnings(rule: DecisionRule, known: Assumptions, found: Forecast) -> Iterator[str]:
    room, expected = known.population.headroom, found.expected
    if known.activation is not None and known.activation < LEAST_ACTIVATION - ROUNDING:
        yield f"The trigger fires on {known.activation:.0%} of the cases; `prereg lock` will refuse that."
    if rule.bar > known.headroom + ROUNDING:
        yield f"The bar of {in_24(rule.bar)} exceeds the headroom, so no change could reach it here."
    elif rule.expected_gain > room / 2 - ROUNDING:
        yield (
            f"A gain of {in_24(rule.expected_gain)} takes half or more of the {room * 24:.1f} points that "
            "the change can win back. `prereg screen` finds cases with more room."
        )
    if rule.alpha is None and found.false_keep > USUAL_ALPHA:
        yield f"The bar alone keeps a useless change {found.false_keep:.0%} of the time; set design.alpha."
    if expected.keep < rule.power - _SIMULATION_NOISE:
        needed = fixed_pairs(rule.alpha or USUAL_ALPHA, rule.power, rule.expected_gain, known.population.sd)
        remedy = (
            f"A sequential design with an alpha needs max_pairs of about {math.ceil(1.5 * needed)}."
            if rule.max_pairs < 1.4 * needed
            else "More pairs will not mend that; lower keep.gain, loosen keep.family_loss or find headroom."
        )
        heading = (
            "Expect no sound answer" if expected.keep < rule.power - _SLIGHTLY else "A little under-powered"
        )
        yield (
            f"{heading}: a true gain of {expected.gain:+.1f} is kept only {expected.keep:.0%} "
            f"of the time, not {rule.power:.0%}, and {expected.inconclusive:.0%} end inconclusive. " + remedy
        )


def lock_warnings(plan: Plan, short: Shortfall | None) -> list[str]:
    found = []
    if idle := [name for name in IDLE if name in plan.given]:
        found.append(
            f"{', '.join(idle)} will do nothing: each pair is a fresh variant, up to design.max_pairs."
        )
    if short:
        cheaper = "" if plan.terms.adaptive else ", or use `explore-micro study`, which needs fewer"
        found.append(
            f"The budget is unlikely to buy a verdict: {short.cap} allows {counted(short.pairs, 'pair')}, "
            f"and the plan needs about {short.needed:,}. Raise it{cheaper}."
        )
    return found


def locked_document(plan: Plan, locked: Locked, warnings: Sequence[str]) -> Document:
    return Document(
        title="lock",
        answer=f"{plan.terms.experiment_id} is {locked.news} in {locked.path}.",
        lead=[players_line(locked.manifest)],
        notices=warnings,
        next_steps=[_step("Commit the plan and its lock, then:", "run", plan)],
        sections=_watched(list(locked.lock.watched)),
    )


def _watched(files: Sequence[str]) -> list[Section]:
    note = "If one of the agent's files is missing here, name it with `--seat-watch PATH`."
    return [Sentences(title="Watched files", note=note, lines=list(map(quoted, files)))] if files else []


def verified(found: Verification) -> Document:
    since = [] if found.problems else found.changed_files
    answer = "The record is intact, but the agent has changed since." if since else "Nothing was changed."
    lead = []
    if isinstance(found.verdict, StudyRecord):
        lead = [f"The stored episodes give this verdict. {StudyReport(found.verdict).document().answer}"]
    elif found.verdict:
        first, *rest = _verdict_lines(found.verdict)
        lead = [f"The stored episodes give {first}", *rest]
    return Document(
        title="verification",
        answer="The experiment was tampered with or damaged." if found.problems else answer,
        lead=lead,
        failures=found.problems,
        notices=[
            *(
                f"{quoted(name)} is not as it was locked; the verdict is about the earlier agent."
                for name in since
            ),
            *(f"Not checked: {part}" for part in found.unchecked),
        ],
        sections=_watched(found.watched),
    )


def decided(verdicts: Sequence[tuple[Path, Verdict]]) -> Document:
    return Document(
        title="verdicts",
        answer="; ".join(f"{file}: {verdict.decision}" for file, verdict in verdicts) + ".",
        sections=[Sentences(title=str(file), lines=_verdict_lines(verdict)) for file, verdict in verdicts],
    )


def _verdict_lines(verdict: Verdict) -> list[str]:
    own, across = (span(span_of_24(ends)) for ends in (verdict.interval, verdict.across_templates))
    lines = [
        f"{verdict.decision.upper()}: {verdict.reason}.",
        f"The gain is {in_24(verdict.gain)} in 24 (95% interval {own}), "
        f"from {counted(verdict.pairs, 'pair')}.",
        f"That covers these cases; across cases like them the interval is {across}.",
        f"Left out: {verdict.losses}." if verdict.losses.tried > verdict.pairs else "",
        verdict.to_settle,
    ]
    return list(filter(None, lines))
