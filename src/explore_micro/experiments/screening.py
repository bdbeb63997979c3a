"""Keeps the templates on which the agent, as it is, makes the mistake that the intervention aims at."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from explore_micro.experiments.attempts import attempts
from explore_micro.experiments.draws import intervention_of
from explore_micro.experiments.plan import Plan
from explore_micro.experiments.plan_files import amend
from explore_micro.records.episode import Result
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.runs.catalog import select
from explore_micro.runs.outcome import Outcome
from explore_micro.runs.spec import RunSpec, run_spec
from explore_micro.scoring.failures import Failure

VARIANTS = 4


@dataclass(frozen=True, slots=True)
class Screened:
    case: str
    family: str
    failed: int
    played: int
    kept: bool
    twin: bool
    """It is kept only as the twin of a case that shows the failure."""


@dataclass(frozen=True)
class Screening:
    run: Path
    failures: Sequence[str]
    cases: list[Screened]
    problem: str
    """Why the plan was left as it was, if it was."""


def baseline_spec(plan: Plan, options: Options, variants_given: bool) -> RunSpec:
    """The agent without the intervention, on seeds that the experiment never draws."""
    if plan.terms.experiment_id in attempts():
        raise InputError(f"{plan.terms.experiment_id} has begun, so its cases are fixed; write a new plan")
    variants = options.variants if variants_given else VARIANTS
    plain = replace(options, intervention=None, variants=variants, against=None, min_points=None)
    return run_spec(plan.terms.cases, plain)


def targeted(plan: Plan, options: Options, asked: Sequence[str]) -> list[str]:
    """The kinds of failure to look for. With none, any lost point counts."""
    if unknown := set(asked) - set(Failure):
        raise InputError(f"--failure {min(unknown)!r} is unknown; choose from: {', '.join(Failure)}")
    return list(asked or map(str, intervention_of(plan, options).addresses))


def screen(plan: Plan, spec: RunSpec, outcome: Outcome, failures: Sequence[str]) -> Screening:
    """Writes the kept cases and the run into the plan, unless none is kept or the run fell short."""
    played, failed = Counter[str](), Counter[str]()
    for result in outcome.store.results():
        played[result.case] += not result.score.void
        failed[result.case] += _shows(result, failures)
    # A twin asks for the opposite conduct, so it shows a change that wins by overdoing its advice.
    tiers = ("all", *(case.tier for case in outcome.store.manifest.cases))
    everything = replace(spec.options, tier=tiers, family=(), case=())
    entries = select(plan.terms.cases, everything)
    groups = {entry.info.id: entry.source.info.twin_of or entry.source.info.id for entry in entries}
    failing = {groups[case] for case in +failed}
    rows = []
    for info in (entry.info for entry in entries):
        kept, shown = groups[info.id] in failing, failed[info.id]
        if kept or info.id in played:
            rows.append(Screened(info.id, info.family, shown, played[info.id], kept, twin=kept and not shown))
    problem = _problem(rows, outcome)
    if not problem:
        kept_cases = [row.case for row in rows if row.kept]
        amend(plan, {"case": kept_cases, "baseline": str(outcome.folder)}, drop=("tier", "family"))
    return Screening(outcome.folder, failures, rows, problem)


def _problem(rows: Sequence[Screened], outcome: Outcome) -> str:
    """A case must not be dropped because the harness failed on it, or because the money ran out."""
    summary, cases = outcome.summary, len(outcome.store.manifest.cases)
    if outcome.stopped:
        return outcome.stopped
    if sum(row.played > 0 for row in rows) < cases:
        return f"a case has no scored episode ({next(iter(summary.faults), 'raise --max-episodes')})"
    if summary.box_unused:
        return "no episode used the box; `explore-micro check` tests the wiring"
    if not any(row.kept for row in rows):
        return "the failure did not show, so these cases cannot test the change; try harder ones"
    return ""


def _shows(result: Result, failures: Sequence[str]) -> bool:
    lost = [part for part in result.score.axes.values() if part.point is not None and part.point < 1]
    return not result.score.void and any(not failures or part.failure in failures for part in lost)
