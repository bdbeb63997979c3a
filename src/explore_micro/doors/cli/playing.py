"""A person, or a list of commands, as the player of one episode."""

import asyncio
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import Any, NoReturn

import click

from explore_micro.doors.cli.shared import finish, note
from explore_micro.io.text import printable
from explore_micro.records.episode import Action, Episode, Key, Result, Score, Usage
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options
from explore_micro.records.protocols import Conditions, Conversation, Environment, Reply, Task
from explore_micro.records.stopwatch import Stopwatch
from explore_micro.runs.catalog import Entry, case_files, load, select
from explore_micro.runs.intervention import load_intervention
from explore_micro.runs.settings import resolve
from explore_micro.runs.spec import draw_seed


class _Person:
    """A Conversation whose thinking time is free."""

    def __init__(self, commands: Sequence[str], reply: str | None, quiet: bool) -> None:
        self.reply = reply
        self._commands, self._quiet = commands, quiet
        self.usage = Usage()
        self.activated: bool | None = None

    async def send(self, text: str, box: Environment | None, stopwatch: Stopwatch | None = None) -> Reply:
        if box is None:
            raise InputError("this task has turns without a box; play it with `explore-micro run`")
        with box.stopwatch.paused():
            for command in self._commands if self._commands or self.reply is not None else self._typed(text):
                if self._commands and not self._quiet:
                    note(f"$ {command}")
                self._show(await box.act(command))
        return Reply(self.reply or "")

    def _typed(self, prompt: str) -> Iterator[str]:
        note(f"{prompt}\nHere each line is one action. `reply TEXT` ends and scores; Ctrl-D just ends.\n")
        if sys.stdin.isatty():
            import readline  # noqa: F401 (it gives `input` a history and editing)
        while True:
            try:
                line = input("agent$ " if sys.stdin.isatty() and not self._quiet else "")
            except EOFError:
                return
            word, _, rest = line.strip().partition(" ")
            if word in ("reply", "Answer:"):
                self.reply = rest if word == "reply" else line
            if self.reply is not None or line.strip() == "exit":
                return
            if word:
                yield line

    def _show(self, action: Action) -> None:
        if not self._quiet:
            click.echo(printable(action.stdout), nl=False)
            click.echo(printable(action.stderr), nl=False, err=True)

    def fork(self) -> AbstractAsyncContextManager[Conversation]:
        return nullcontext(self)


def _entry(name: str) -> Entry:
    if name.endswith(".sealed"):
        raise InputError("playing a sealed case would show it; `explore-micro unseal` opens the set")
    if Path(name).is_file():
        return load(Path(name), None)[0]
    if "/" in name or name.endswith((".yaml", ".yml")):
        raise InputError(f"{name} is not a file; give a case's file or its id")
    # Most files are named after their id, which spares reading all the others.
    for file in case_files([]):
        if file.name == f"{name}.case.yaml" and (entry := load(file, None)[0]).info.id == name:
            return entry
    return select([], Options(case=(name,)))[0]


async def _scored(task: Task, episode: Episode, options: Options) -> tuple[Score, Usage]:
    if not options.judge:
        return await task.score(episode, None), Usage()
    from explore_micro.models.spending import Wallet
    from explore_micro.runs.judging import Judging

    judging = Judging(options, Wallet(options.max_dollars))
    try:
        return await judging.score(task, episode)
    finally:
        await judging.close()


def play_case(
    name: str, commands: Sequence[str], reply: str | None, as_json: bool, given: Mapping[str, Any]
) -> NoReturn:
    options, entry = resolve(given), _entry(name)
    seed = draw_seed() if options.seed is None else options.seed
    task = entry.task(seed)
    features = load_intervention(options.intervention).features if options.intervention else ()
    note(f"{entry.info.id}, seed {seed}")
    person = _Person(commands, reply, quiet=as_json)
    # A loop of its own leaves Ctrl-C to Python, which must interrupt `input` at once.
    episode = asyncio.new_event_loop().run_until_complete(
        task.play(person, Conditions(features=frozenset(features)))
    )
    if person.reply is None and not as_json and episode.ending != "fault":
        raise SystemExit(0)

    from explore_micro.report.wording import axis_lines, score_text
    from explore_micro.runs.outcome import episode_document

    score, usage = asyncio.run(_scored(task, episode, options))
    key = Key(case_hash=entry.info.hash, seed=seed, arm="play")
    result = Result(
        key=key, case=entry.info.id, family=entry.info.family, episode=episode, score=score, judge_usage=usage
    )
    document = episode_document(result)
    if person.reply is None and not score.void:
        unscored = {axis: {"point": None, "reason": "there was no reply to score"} for axis in score.axes}
        document |= {"status": "unjudged", "points": 0, "reply": None, "axes": unscored}
    text = "\n".join(["", *axis_lines(score), score_text(score)])
    finish(as_json, document, text, failed=score.void or (person.reply is not None and bool(score.breaches)))
