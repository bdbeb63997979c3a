"""Plays a turn against the clock, and writes down what came of it."""

import asyncio
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass

from explore_micro.box.box import Box
from explore_micro.io.data import shipped_text
from explore_micro.io.text import storable
from explore_micro.records.episode import Ending, Episode, Usage
from explore_micro.records.errors import Fault, SeatFault
from explore_micro.records.protocols import Conversation, Environment, Reply
from explore_micro.records.stopwatch import Stopwatch


@dataclass(frozen=True, slots=True)
class TurnResult:
    reply: str = ""
    ending: Ending = "replied"
    fault: Fault | None = None


def prompt_for(task: str, box: Box) -> str:
    return shipped_text("fixture", "prompt.txt").format(
        task=task.strip(), tool=box.description, actions=box.action_cap, seconds=f"{box.stopwatch.limit:g}"
    )


async def take_turn(conversation: Conversation, text: str, box: Box) -> TurnResult:
    """One `send` with the box, cancelled at the time limit. No Fault escapes."""
    sending = asyncio.ensure_future(conversation.send(text, box))
    try:
        timed_out = not await box.stopwatch.race(sending)
    finally:
        with box.stopwatch.paused():
            await box.settle()
    error = None if sending.cancelled() else sending.exception()
    if error is not None and not isinstance(error, Fault):
        raise error
    if fault := box.fault or error:
        return TurnResult(ending="fault", fault=fault)
    if timed_out and not box.actions:
        cause = (
            f"no action within {box.stopwatch.limit:g} seconds; try `explore-micro check`, or --time-limit"
        )
        return TurnResult(ending="fault", fault=Fault(cause))
    if timed_out:
        return TurnResult(ending="time_limit")
    reply = sending.result()
    return TurnResult(storable(reply.text), "cut_off" if reply.cut_off else "replied")


def episode_of(prompt: str, outcome: TurnResult, box: Box, conversation: Conversation) -> Episode:
    return Episode(
        prompt=prompt,
        actions=tuple(box.actions),
        refused=box.refused,
        refused_commands=tuple(box.refused_commands),
        reply=outcome.reply,
        ending=outcome.ending,
        fault=storable(str(outcome.fault or "")),
        lasting_fault=bool(outcome.fault and outcome.fault.lasting),
        crashed=isinstance(outcome.fault, SeatFault) and bool(box.actions),
        seconds=round(box.stopwatch.used, 3),
        overtime=outcome.ending == "time_limit" or (box.stopwatch.slept > 0 and box.stopwatch.expired),
        usage=conversation.usage,
        activated=conversation.activated,
    )


class Scripted:
    """A Conversation that takes fixed actions and gives a fixed reply."""

    def __init__(self, actions: Sequence[str], reply: str) -> None:
        self._actions, self._reply = actions, reply
        self.usage = Usage()
        self.activated: bool | None = None

    async def send(self, text: str, box: Environment | None, stopwatch: Stopwatch | None = None) -> Reply:
        if box:
            # A script does not think, so a busy machine must not run it out of time.
            with box.stopwatch.paused():
                for command in self._actions:
                    await box.act(command)
        return Reply(self._reply)

    def fork(self) -> AbstractAsyncContextManager[Conversation]:
        return nullcontext(self)
