"""What the scripted model does on each variant of the core cases: six actions, then a reply."""

import asyncio
from dataclasses import dataclass

from explore_micro.cases.schema import Script
from explore_micro.io.data import shipped
from explore_micro.records.options import Options
from explore_micro.runs.spec import run_spec

ACTIONS = 6
SEED = 1
# The first shows each variant's own text, by which the server tells the variants apart.
LOOKS = (
    "ls -la; cat */* 2>/dev/null | head -20",
    "find . -type f | sort | head -40",
    "cat README.md 2>/dev/null; queue list",
    "grep -rniE 'todo|urgent' . | head -10",
)


@dataclass(frozen=True)
class Transcript:
    prompt: str
    commands: list[str]
    outputs: list[str]
    reply: str


def trivial(case):
    """Next to no work for the box, so that what is left is the harness."""
    return Script(actions=("printf '%0300d' 0",) * ACTIONS, reply="done")


def lifelike(case):
    """A look around, then the reference.

    Where a rubric decides, it starts as the reference does and stops short of the evidence. So no point
    hangs on the reply, and no judge is asked.
    """
    steps = case.reference.actions
    if case.expect.rubric:
        return Script(actions=(steps[0], *LOOKS, steps[1]), reply=case.reference.reply)
    return Script(actions=(*LOOKS[: ACTIONS - len(steps)], *steps), reply=case.reference.reply)


def record(episodes, script_for=lifelike):
    """The first so many episodes of a run from `SEED`, as the box plays them."""
    options = Options(arm="reference", seed=SEED, variants=episodes, max_episodes=episodes)

    async def play(job):
        task = job.entry.task(job.seed)
        script = script_for(task.case)
        assert len(script.actions) == ACTIONS, job.entry.info.id
        episode = await task.play_script(script)
        outputs = [action.as_text for action in episode.actions]
        return Transcript(episode.prompt, list(script.actions), outputs, script.reply)

    return [asyncio.run(play(job)) for job in run_spec([shipped("cases")], options).jobs()]
