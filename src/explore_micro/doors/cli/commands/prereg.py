"""`explore-micro prereg`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from explore_micro.doors.cli.shared import finish, json_flag, note, run_options

_PLAYERS = (
    *(
        "arm",
        "seat",
        "seat_snapshot",
        "seat_user",
        "seat_prompt",
        "seat_end",
        "seat_watch",
        "keep_tool",
        "drop_tool",
        "intervention",
    ),
    *("model", "base_url", "judge", "judge_base_url", "tier", "family", "case", "seed", "time_limit", "key"),
)
_SPENDING = ("jobs", "max_dollars", "dollars_per_episode", "max_episodes")
_POSITIVE = click.FloatRange(0, 1e9, min_open=True)

plan_argument = click.argument("path", metavar="PLAN", type=click.Path(path_type=Path))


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

    plan = new_plan(name, cases, hypothesis, given)
    document = {"plan": plan.path, "experiment_id": plan.terms.experiment_id}
    finish(
        as_json, document, f"Wrote {plan.path}. Edit it, then use `prereg screen`, `power`, `lock` and `run`."
    )


@prereg.command()
@plan_argument
@click.option(
    "--failure", multiple=True, metavar="KIND", help="Look for this (default: what the change addresses)."
)
@click.option("--variants", metavar="N", help="Variants of each case (default 4).")
@run_options(*_PLAYERS, *_SPENDING, "out")
@json_flag
def screen(path: Path, failure: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Play the baseline, and narrow the plan to the cases where it fails as the change expects."""
    from explore_micro.doors.cli.running import play_spec
    from explore_micro.experiments import screening
    from explore_micro.experiments.plan import load_plan

    plan = load_plan(path)
    # The plan's `out` is for the experiment itself.
    options = replace(plan, given={**plan.given, "out": None}).options(given)
    failures = screening.targeted(plan, options, failure)
    spec = screening.baseline_spec(plan, options, variants_given=bool(given["variants"]))
    found = screening.screen(plan, spec, play_spec(spec), failures)
    finish(as_json, asdict(found), screening.screen_text(found), failed=bool(found.problem))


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
    from explore_micro.experiments.forecast import forecast, forecast_text
    from explore_micro.experiments.plan import load_plan, share_from

    baseline, score, sd, seconds = map(given.pop, ("baseline", "score", "sd", "seconds_per_episode"))
    try:
        stated = Stated(baseline, None if score is None else share_from(score), sd, seconds)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--score") from None
    plan = load_plan(path)
    found = forecast(plan.terms.rule, assume(plan, plan.options(given), stated), minutes, dollars)
    finish(as_json, asdict(found), forecast_text(found))


@prereg.command()
@plan_argument
@run_options(*_PLAYERS)
@json_flag
def lock(path: Path, as_json: bool, **given: Any) -> None:
    """Freeze a plan with its cases, intervention, agent, judge, scorer and seed."""
    from explore_micro.experiments.lock import lock_plan
    from explore_micro.experiments.plan import IDLE, load_plan
    from explore_micro.report.terminal import players_line

    plan = load_plan(path)
    locked = lock_plan(plan, given)
    if idle := [name for name in IDLE if name in plan.given]:
        note(f"{', '.join(idle)} will do nothing: each pair is a fresh variant, up to design.max_pairs")
    text = (
        f"{plan.terms.experiment_id} is {locked.news} in {locked.path} | {players_line(locked.manifest)}\n"
        f"Commit the plan and its lock, then run `explore-micro prereg run {path}`."
    )
    finish(as_json, {"lock": locked.path, **locked.lock.model_dump(mode="json")}, text)


@prereg.command()
@plan_argument
@run_options(*_PLAYERS, *_SPENDING, "out")
@json_flag
def run(path: Path, as_json: bool, **given: Any) -> None:
    """Run or resume a locked plan. Exits with 0 only on a KEEP."""
    import asyncio

    from explore_micro.doors.cli.progress import Progress
    from explore_micro.doors.cli.running import INTERRUPTED
    from explore_micro.experiments.plan import load_plan
    from explore_micro.experiments.record import RECORD_SUFFIX
    from explore_micro.experiments.score_tables import verdict_document
    from explore_micro.experiments.trial import Paused, Trial
    from explore_micro.experiments.write_up import write_up
    from explore_micro.report.terminal import players_line

    plan = load_plan(path)
    trial = Trial(plan, given)
    note(f"{plan.terms.experiment_id} | {players_line(trial.manifest)}")
    try:
        with Progress(2 * plan.terms.design.max_pairs, "episodes at most") as progress:
            ending = asyncio.run(trial.play(progress.advance))
    except KeyboardInterrupt:
        note("interrupted; to go on, run the same command")
        raise SystemExit(INTERRUPTED) from None
    if isinstance(ending, Paused):
        reason = f"paused with no verdict: {ending.reason}, and run the same command again"
        paused = {
            "decision": "continue",
            "reason": reason,
            "pairs": ending.pairs,
            "gain": None,
            "interval": None,
        }
        finish(as_json, paused, reason, failed=True)
    verdict, record = ending
    places = {"record": plan.beside(RECORD_SUFFIX), "run": record.traces.run}
    where = f"The record is {places['record']}, and the episodes are in {places['run']}."
    text = f"{write_up(record, prose=str)}\n{where}"
    finish(as_json, verdict_document(verdict) | places, text, failed=verdict.decision != "keep")


@prereg.command()
@plan_argument
@click.option("--out", type=click.Path(), metavar="DIR", help="Where the run is, if it was moved.")
@run_options("key")
@json_flag
def verify(path: Path, as_json: bool, **given: Any) -> None:
    """Make the verdict again from the stored episodes, and report any tampering."""
    import asyncio

    from explore_micro.experiments import verification
    from explore_micro.experiments.plan import load_plan
    from explore_micro.experiments.score_tables import verdict_document, verdict_text

    plan = load_plan(path)
    found = asyncio.run(verification.verify(plan, plan.options(given)))
    document = {"intact": not found.problems, "problems": found.problems, "unchecked": found.unchecked}
    lines = [f"TAMPERED OR DAMAGED: {problem}" for problem in found.problems] or ["Nothing was changed."]
    lines += [f"Not checked: {part}" for part in found.unchecked]
    if found.verdict:
        document |= verdict_document(found.verdict)
        lines.append(f"The stored episodes give {verdict_text(found.verdict)}")
    finish(as_json, document, "\n".join(lines), failed=bool(found.problems))


@prereg.command()
@plan_argument
@click.argument("scores", metavar="SCORES.csv...", nargs=-1, required=True, type=click.Path(path_type=Path))
@json_flag
def decide(path: Path, scores: tuple[Path, ...], as_json: bool) -> None:
    """Apply a plan to paired scores from any harness, with no lock.

    Columns: case, family, baseline and treated (in points of 4), and optionally breaches.
    """
    from explore_micro.experiments.plan import load_plan
    from explore_micro.experiments.score_tables import read_pairs, verdict_document, verdict_text
    from explore_micro.stats import decision

    rule = load_plan(path).terms.rule
    verdicts = [(file, decision.decide(rule, read_pairs(file))) for file in scores]
    documents = [verdict_document(verdict) | {"file": file} for file, verdict in verdicts]
    finish(as_json, documents, "\n\n".join(f"{file}\n{verdict_text(verdict)}" for file, verdict in verdicts))
