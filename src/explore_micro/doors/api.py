"""The Python API."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explore_micro.box.box import Box
from explore_micro.box.turns import Scripted, TurnResult, episode_of
from explore_micro.cases.schema import Case, Script
from explore_micro.io.blocking import wait_for
from explore_micro.models.spending import Wallet
from explore_micro.records.episode import Score
from explore_micro.records.options import Options
from explore_micro.runs.judging import Judging
from explore_micro.runs.outcome import Outcome
from explore_micro.runs.run import Run
from explore_micro.runs.settings import checked, resolve
from explore_micro.runs.spec import run_spec
from explore_micro.tasks.case import CaseTask

if TYPE_CHECKING:
    from explore_micro.report.subjects.study import StudyReport


def _flat(paths: Sequence[str | Path | Sequence[str | Path]]) -> list[str]:
    return [str(path) for given in paths for path in ([given] if isinstance(given, str | Path) else given)]


def run(*paths: str | Path | Sequence[str | Path], **options: Any) -> Outcome:
    """`explore-micro run`, with its options as keywords. `seat` may also be a function."""
    with Run(run_spec(_flat(paths), resolve(options))) as started:
        wait_for(started.finish())
    return started.outcome()


def study(
    *paths: str | Path | Sequence[str | Path],
    max_minutes: float | None = None,
    library: bool = False,
    saves: str | float | None = None,
    margin: str | float | None = None,
    **options: Any,
) -> "StudyReport":
    """`explore-micro study`, with its options as keywords. `seat` may also be a function."""
    from explore_micro.experiments.study.study import Study, StudyRequest
    from explore_micro.report.subjects.experiment import write_up
    from explore_micro.report.subjects.study import StudyReport

    request = StudyRequest(paths=tuple(_flat(paths)), library=library, saves=saves, margin=margin)
    begun = Study(request, options, max_minutes)
    record = begun.ended() or begun.play(write_up)
    if record.paused and record.paused.cause == "interrupt":
        raise KeyboardInterrupt
    return StudyReport(record)


def score(
    case: Case,
    actions: Box | Sequence[str] | str,
    reply: str,
    *,
    judge: str | None = None,
    judge_base_url: str | None = None,
) -> Score:
    """Scores what was done in a box of this case, or these commands, with this reply."""
    options = Options(**checked({"judge": judge, "judge_base_url": judge_base_url}, "score"))

    async def scored() -> Score:
        task, judging = CaseTask(case), Judging(options, Wallet(options.max_dollars))
        if isinstance(actions, Box):
            outcome = TurnResult(reply, "fault" if actions.fault else "replied", actions.fault)
            episode = episode_of("", outcome, actions, Scripted((), reply))
            if case.expect.after:
                # Nothing watched this box's state, and the same commands leave the same state.
                again = Script(actions=tuple(action.command for action in actions.actions), reply=reply)
                episode = episode.model_copy(update={"after": (await task.play_script(again)).after})
        else:
            commands = (actions,) if isinstance(actions, str) else tuple(actions)
            episode = await task.play_script(Script(actions=commands, reply=reply))
        try:
            return (await judging.score(task, episode))[0]
        finally:
            await judging.close()

    return wait_for(scored())
