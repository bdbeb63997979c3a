"""What a forecast rests on: what the user states, else what a run shows, else the study's figures."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from statistics import fmean

from explore_micro.experiments.baseline import Baseline, latest_baseline, named_baseline
from explore_micro.experiments.draws import activation, draws, intervention_of, weights
from explore_micro.experiments.plan import POINTS, Plan
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.records.protocols import Arm, SourceInfo
from explore_micro.runs.catalog import Entry, select
from explore_micro.runs.players import Players
from explore_micro.runs.spec import RunSpec, with_arm
from explore_micro.stats.simulation import Population, SimulatedCase

STUDY_SHARE = 14 / 24
_ROUNDS = 24


@dataclass(frozen=True)
class Stated:
    baseline: Path | None = None
    share: float | None = None
    sd: float | None = None
    """In points of 4."""
    seconds: float | None = None
    """Of one episode."""


@dataclass(frozen=True)
class Assumptions:
    population: Population
    headroom: float
    activation: float | None
    seconds: float | None
    dollars: float | None
    jobs: int
    sources: dict[str, str]
    """Where each figure came from."""


def assume(plan: Plan, options: Options, stated: Stated) -> Assumptions:
    """It works before the cases are written or the seat is wired, and then says what it could not see."""
    sources: dict[str, str] = {}
    fired: dict[str, float] = {}
    cases: Sequence[SourceInfo] = ()
    entries: Sequence[Entry] = ()
    try:
        entries = select(plan.terms.cases, options)
        cases = [entry.info for entry in entries]
        fired = {entry.info.hash: activation(intervention_of(plan, options), entry) for entry in entries}
    except InputError as error:
        sources["activation"] = str(error)
    arm: Arm | None = None
    with suppress(InputError):
        alone = replace(with_arm(options), judge=None, judge_base_url=None)
        arm = Players(RunSpec(alone, entries, {"": None}, 0)).arms[""]

    named = stated.baseline or plan.terms.baseline
    baseline = named_baseline(Path(named)) if named else None
    if arm and not named:
        baseline = latest_baseline(arm.info, cases)
    cases = cases or (baseline.cases if baseline else _stand_ins(plan))
    run = f"the run {baseline.run}" if baseline else ""
    if baseline and (others := len(cases) - baseline.covers(cases)):
        run += f", whose mean stands in for {others} of {len(cases)} cases"
    sources["headroom"] = (
        "stated" if stated.share is not None else run or "assumed; give --baseline or --score"
    )
    shares = {case.hash: _share(case, baseline) if stated.share is None else stated.share for case in cases}

    # A run shows the agent's noise but not how unevenly the change will act, so it only raises the plan's.
    sd, sources["sd"] = plan.terms.rule.sd, "the plan"
    if stated.sd is not None:
        sd, sources["sd"] = stated.sd / POINTS, "stated"
    elif baseline and baseline.sd and baseline.sd > sd:
        sd, sources["sd"] = baseline.sd, f"the run {baseline.run}, which is above the plan's"
    elif baseline and baseline.sd is not None:
        sources["sd"] += f"; the agent's own noise in the run is {baseline.sd * POINTS:.2f}"

    families = sorted({case.family for case in cases})
    templates = [
        SimulatedCase(families.index(draw.case.family), shares[draw.case.hash], fired.get(draw.case.hash, 1))
        for draw in islice(draws(cases, 0), _ROUNDS * len(families))
    ]
    measured = baseline.dollars if baseline else None
    return Assumptions(
        population=Population(templates, sd, baseline.breach_rate if baseline else 0),
        headroom=1
        - sum(shares[case.hash] * weight for case, weight in zip(cases, weights(cases), strict=True)),
        activation=fmean(fired.values()) if fired else None,
        seconds=stated.seconds or (baseline.seconds if baseline else None),
        dollars=measured if options.dollars_per_episode is None else options.dollars_per_episode,
        jobs=options.jobs or (arm.default_jobs if arm else 1),
        sources=sources,
    )


def _share(case: SourceInfo, baseline: Baseline | None) -> float:
    return fmean(baseline.shares.get(case.hash, [baseline.share])) if baseline else STUDY_SHARE


def _stand_ins(plan: Plan) -> list[SourceInfo]:
    """Six families of one case, or as many as get two pairs each."""
    names = [str(number) for number in range(max(1, min(6, plan.terms.design.max_pairs // 2)))]
    return [SourceInfo(id=name, family=name, hash=name) for name in names]
