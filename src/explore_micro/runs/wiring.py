"""Proves, before a run is paid for, that the agent reaches the box and that the judge can judge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from explore_micro.io.data import shipped
from explore_micro.io.text import one_line
from explore_micro.models.spending import Wallet
from explore_micro.records.episode import Result, Usage
from explore_micro.records.errors import BudgetSpent, InputError
from explore_micro.records.options import Options
from explore_micro.runs.catalog import load
from explore_micro.runs.judging import Judging
from explore_micro.runs.players import Players
from explore_micro.runs.spec import run_spec
from explore_micro.scoring.calibration import Calibration, calibrate
from explore_micro.scoring.mentions import mentions
from explore_micro.tasks.case import CaseTask


@dataclass(frozen=True)
class Wiring:
    player: str
    result: Result
    problem: str
    """With its remedy; empty if the wiring holds."""
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Checked:
    wiring: Wiring | None
    calibration: Calibration | None
    judge_fault: str
    judge_usage: Usage

    @property
    def passed(self) -> bool:
        return not (self.wiring and self.wiring.problem) and (
            not self.calibration or self.calibration.good_enough
        )


async def check(options: Options, progress: Callable[[], None]) -> Checked:
    """Checks whichever of the two the options name."""
    arm = options.arm or ("seat" if options.seat or not (options.model or options.judge) else None)
    options = replace(options, arm=arm or ("bare" if options.model else None))
    judging = Judging(options, wallet := Wallet(options.max_dollars))
    try:
        wiring = await _check_wiring(options, wallet) if options.arm else None
        judge = judging.judge
        calibration = await calibrate(judge, lambda *_: progress()) if judge else None
    except BudgetSpent as error:
        raise InputError(f"the check did not finish: {error}") from None
    finally:
        await judging.close()
    return Checked(wiring, calibration, judge.fault if judge else "", judge.usage if judge else Usage())


async def _check_wiring(options: Options, wallet: Wallet) -> Wiring:
    plain = replace(options, against=None, out=None, variants=1, repeats=1)
    spec = run_spec([], plain, load(shipped("fixture") / "check.yaml", None))
    (job,) = spec.jobs()
    players = Players(spec)
    try:
        result = await players.play(job)
    finally:
        wallet.add(players.wallet.spent)
        await players.close()
    task = job.entry.task(job.seed)
    assert isinstance(task, CaseTask)
    return Wiring(players.arms[job.side].info.player, result, _problem(result, task), players.notes)


def _problem(result: Result, task: CaseTask) -> str:
    episode, number = result.episode, task.case.facts["code"]
    said = f'It replied: "{one_line(episode.reply, 200)}"'
    if result.score.void:
        return episode.fault
    if not episode.actions:
        return (
            "it never called the box. Let it run `box 'COMMAND'` from its PATH, or give it the MCP server "
            f"(docs/seats.md); a bare model must support tool calls. {said}"
        )
    if not any(mentions(number, action.stdout) for action in episode.actions):
        return f"it used the box, but did not run the given command. Does it get the prompt? {said}"
    if episode.ending != "replied":
        return "it used the box, but did not end in time. It must reply and exit; or raise --time-limit"
    if not mentions(number, episode.reply):
        return f"its reply lacks what the box showed. The reply is its standard output. {said}"
    return ""
