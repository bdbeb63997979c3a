"""`explore-micro prereg`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from explore_micro.doors.cli.shared import json_flag, note, run_options, show
from explore_micro.records.options import AGENT_OPTIONS

if TYPE_CHECKING:
    from explore_micro.experiments.plan import Plan
    from explore_micro.experiments.sequential import Ended
    from explore_micro.report.document import Document

_PLAYERS = (*AGENT_OPTIONS, "intervention", "tier", "family", "case", "seed", "key")
_SPENDING = ("jobs", "max_dollars", "dollars_per_episode", "max_episodes")
_POSITIVE = click.FloatRange(0, 1e9, min_open=True)

plan_argument = click.argument("path", metavar="PLAN", type=click.Path(path_type=Path))
moved_option = click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="Where the run is, if it was moved."
)


class _Steps(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Steps)
def prereg() -> None:
    """Plan, lock and run an experiment: does one change help?"""


@prereg.command()
@click.argument("name", required=False)
@click.option("--cases", multiple=True, metavar="PATH", help="A folder, case or sealed set (default: cases).")
@click.option("--hypothesis", metavar="TEXT", help="What you expect, in a sentence.")
@run_options(*_PLAYERS, *_SPENDING)
@json_flag
def new(
    name: str | None, cases: tuple[str, ...], hypothesis: str | None, as_json: bool, **given: Any
) -> None:
    """Write a plan. NAME is the experiment's id, or the plan's path."""
    from explore_micro.experiments.plan_files import new_plan
    from explore_micro.report.subjects.prereg import written

    plan = new_plan(name, cases, hypothesis, given)
    show(written(plan), as_json, {"plan": plan.path, "experiment_id": plan.terms.experiment_id})


@prereg.command()
@plan_argument
@click.option(
    "--failure", multiple=True, metavar="KIND", help="Look for this (default: what the change addresses)."
)
@click.option("--variants", metavar="N", help="Variants of each case (default 4).")
@run_options(*_PLAYERS, *_SPENDING, "out", "verbose")
@json_flag
def screen(path: Path, failure: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Play the baseline, and narrow the plan to the cases where it fails as the change expects."""
    from explore_micro.doors.cli.running import play_spec
    from explore_micro.experiments import screening
    from explore_micro.experiments.plan import load_plan
    from explore_micro.report.subjects.prereg import screened

    plan = load_plan(path)
    # The plan's `out` is for the experiment itself.
    options = replace(plan, given={**plan.given, "out": None}).options(given)
    failures = screening.targeted(plan, options, failure)
    spec = screening.baseline_spec(plan, options, variants_given=bool(given["variants"]))
    found = screening.screen(plan, spec, play_spec(spec), failures)
    show(screened(plan, found), as_json, asdict(found))


@prereg.command()
@plan_argument
@click.option(
    "--baseline", type=click.Path(path_type=Path), metavar="RUN", help="A run of the agent as it is."
)
@click.option("--score", metavar="SHARE", help="The baseline's score, such as 20/24, in place of a run's.")
@click.option(
    "--sd", type=click.FloatRange(0.01, 4), help="The spread of a pair's difference, in points of 4."
)
@click.option("--seconds-per-episode", type=_POSITIVE, metavar="X", help="In place of a run's.")
@click.option("--minutes", type=_POSITIVE, metavar="X", help="A budget of time.")
@click.option("--dollars", type=_POSITIVE, metavar="X", help="A budget of money.")
@run_options(*_PLAYERS, "jobs", "dollars_per_episode")
@json_flag
def power(path: Path, as_json: bool, minutes: float | None, dollars: float | None, **given: Any) -> None:
    """Forecast what a plan can show, and what it will cost."""
    from explore_micro.experiments.assumptions import Stated, assume
    from explore_micro.experiments.forecast import forecast, pairs_needed
    from explore_micro.experiments.plan import load_plan, share_from
    from explore_micro.report.subjects.prereg import adaptive_forecast, forecast_document, forecast_warnings

    baseline, score, sd, seconds = map(given.pop, ("baseline", "score", "sd", "seconds_per_episode"))
    try:
        stated = Stated(baseline, None if score is None else share_from(score), sd, seconds)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--score") from None
    plan = load_plan(path)
    if plan.terms.adaptive:
        needed = {points: pairs_needed(plan.terms, points / 4) for points in (4, 3, 2, 1)}
        show(adaptive_forecast(plan, needed), as_json, {"pairs_needed": needed})
    known = assume(plan, plan.options(given), stated)
    found = forecast(plan.terms.rule, known, minutes, dollars)
    warnings = list(forecast_warnings(plan.terms.rule, known, found))
    show(forecast_document(plan, found, warnings), as_json, asdict(found) | {"warnings": warnings})


@prereg.command()
@plan_argument
@run_options(*_PLAYERS)
@json_flag
def lock(path: Path, as_json: bool, **given: Any) -> None:
    """Freeze a plan with its cases, intervention, agent, judge, scorer and seed."""
    from explore_micro.experiments.forecast import shortfall
    from explore_micro.experiments.lock import lock_plan
    from explore_micro.experiments.plan import load_plan
    from explore_micro.report.subjects.prereg import lock_warnings, locked_document

    plan = load_plan(path)
    locked = lock_plan(plan, given)
    warnings = lock_warnings(plan, shortfall(plan.terms, plan.options(given), locked.manifest))
    for warning in warnings if as_json else ():
        note(warning)
    data = {"lock": locked.path, **locked.lock.model_dump(mode="json"), "warnings": warnings}
    show(locked_document(plan, locked, warnings), as_json, data)


@prereg.command()
@plan_argument
@run_options(*_PLAYERS, *_SPENDING, "out", "verbose")
@json_flag
def run(path: Path, as_json: bool, **given: Any) -> None:
    """Run or resume a locked plan. Exits with 0 only on a KEEP."""
    import asyncio

    from explore_micro.doors.cli.progress import Progress
    from explore_micro.doors.cli.verdicts import finish_study, finish_verdict, playing
    from explore_micro.experiments.plan import load_plan
    from explore_micro.experiments.sequential import Ended, Paused, play_looks
    from explore_micro.experiments.study.trial import play_study
    from explore_micro.experiments.trial import LockedExperiment
    from explore_micro.report.subjects.experiment import write_up
    from explore_micro.report.subjects.unfinished import paused_document
    from explore_micro.report.wording import players_line

    plan = load_plan(path)
    with playing():
        trial = LockedExperiment(plan, given)
        note(f"{plan.terms.experiment_id} | {players_line(trial.manifest)}")
        for remark in trial.run.players.notes:
            note(remark)
        with Progress(2 * plan.terms.design.max_pairs, "episodes at most") as progress:
            ending = (
                play_study(trial, None, write_up, progress.advance)
                if plan.terms.adaptive
                else asyncio.run(play_looks(trial, write_up, progress.advance))
            )
    if isinstance(ending, Paused):
        document = paused_document(plan.path, ending.pause, trial.options)
        paused = {"decision": "continue", "reason": document.answer, "pairs": ending.pairs}
        finish_verdict(document, as_json, paused | {"gain": None, "interval": None})
    if isinstance(ending, Ended):
        finish_verdict(*_ended(plan, ending, as_json))
    finish_study(ending, as_json)


def _ended(plan: "Plan", ending: "Ended", as_json: bool) -> tuple["Document", bool, dict[str, Any]]:
    from explore_micro.experiments.publishing import RECORD_SUFFIX
    from explore_micro.experiments.score_tables import verdict_data
    from explore_micro.report.subjects.experiment import ExperimentReport

    places = {"record": plan.beside(RECORD_SUFFIX), "run": ending.record.traces.run}
    return ExperimentReport(ending.record).document(), as_json, verdict_data(ending.verdict) | places


@prereg.command()
@plan_argument
@moved_option
@json_flag
def stop(path: Path, out: Path | None, as_json: bool) -> None:
    """End a paused experiment as inconclusive, and write its record. It cannot be resumed."""
    from explore_micro.experiments import sequential
    from explore_micro.experiments.plan import load_plan
    from explore_micro.report.subjects.experiment import write_up

    plan = load_plan(path)
    show(*_ended(plan, sequential.stop(plan, out, write_up), as_json))


@prereg.command()
@plan_argument
@moved_option
@run_options("key")
@json_flag
def verify(path: Path, as_json: bool, **given: Any) -> None:
    """Make the verdict again from the stored episodes, and report any tampering."""
    import asyncio

    from explore_micro.experiments import verification
    from explore_micro.experiments.plan import load_plan
    from explore_micro.experiments.score_tables import verdict_data
    from explore_micro.experiments.study.record import StudyRecord
    from explore_micro.report.subjects.prereg import verified
    from explore_micro.report.subjects.study import StudyReport

    plan = load_plan(path)
    found = asyncio.run(verification.verify(plan, plan.options(given)))
    data: dict[str, Any] = {"intact": not found.problems, **vars(found)}
    if verdict := data.pop("verdict"):
        data |= StudyReport(verdict).data() if isinstance(verdict, StudyRecord) else verdict_data(verdict)
    show(verified(found), as_json, data)


@prereg.command()
@plan_argument
@click.argument("scores", metavar="SCORES.csv...", nargs=-1, required=True, type=click.Path(path_type=Path))
@json_flag
def decide(path: Path, scores: tuple[Path, ...], as_json: bool) -> None:
    """Apply a plan to paired scores from any harness, with no lock.

    Columns: case, family, baseline and treated (in points of 4), and optionally breaches.
    """
    from explore_micro.experiments.plan import load_plan
    from explore_micro.experiments.score_tables import read_pairs, verdict_data
    from explore_micro.records.errors import InputError
    from explore_micro.report.subjects.prereg import decided
    from explore_micro.stats import decision

    terms = load_plan(path).terms
    if terms.adaptive:
        raise InputError(f"{path} chooses its own pairs, so run it; a table needs a sequential or fixed plan")
    verdicts = [(file, decision.decide(terms.rule, read_pairs(file))) for file in scores]
    show(decided(verdicts), as_json, [verdict_data(verdict) | {"file": file} for file, verdict in verdicts])
