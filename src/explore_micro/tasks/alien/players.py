"""Scripted players, which go through the same prompts, box and reply format as any agent."""

import shlex
from contextlib import AbstractAsyncContextManager, nullcontext
from itertools import islice

from explore_micro.records.episode import Usage
from explore_micro.records.protocols import Conversation, Environment, Reply
from explore_micro.records.stopwatch import Stopwatch
from explore_micro.tasks.alien.probing import PROBE
from explore_micro.tasks.alien.replies import blocks
from explore_micro.tasks.alien.world import AlienWorld


class ScriptedPlayer:
    """Runs the probe script. It knows the real rules from the start or, if `trusting`, never."""

    def __init__(self, world: AlienWorld, probes_a_round: int, *, trusting: bool = False) -> None:
        self.usage = Usage()
        self.activated: bool | None = None
        self._world = world
        self._probes = iter(world.probe_script())
        self._probes_a_round = probes_a_round
        self._trusting = trusting

    async def send(self, text: str, box: Environment | None, stopwatch: Stopwatch | None = None) -> Reply:
        if box:
            with box.stopwatch.paused():
                for probe in islice(self._probes, self._probes_a_round):
                    await box.act(f"{PROBE} {shlex.quote(probe)}")
            return Reply("Done.")
        lines = ["RULES", *([] if self._trusting else self._world.changed.values()), "END"]
        for task in filter(None, (block.task for block in blocks(text))):
            problem = self._world.problems[task - 1]
            lines += [f"TASK {task}", problem.trusting if self._trusting else problem.reference, "END"]
        return Reply("\n".join(lines))

    def fork(self) -> AbstractAsyncContextManager[Conversation]:
        return nullcontext(self)
