"""Plays one world: a test, and then four rounds with a test after each."""

import asyncio
from dataclasses import replace

from explore_micro.box.box import KEPT_REFUSALS
from explore_micro.box.turns import take_turn
from explore_micro.io.text import storable
from explore_micro.records.episode import Action, Ending, Episode, Event, Turn
from explore_micro.records.errors import Fault, SeatFault
from explore_micro.records.protocols import Conditions, Conversation, Reply
from explore_micro.records.stopwatch import Stopwatch
from explore_micro.tasks.alien.plan import ROUNDS, Control, Quiz, sittings
from explore_micro.tasks.alien.probing import Round
from explore_micro.tasks.alien.prompts import Prompts
from explore_micro.tasks.alien.replies import answers_in


class _Line:
    """A conversation, and what it has yet to be told. That goes ahead of its next message, to save a turn."""

    def __init__(self, conversation: Conversation, untold: str) -> None:
        self.conversation = conversation
        self.untold = untold

    def message(self, text: str) -> str:
        return f"{self.untold}\n\n{text}".lstrip()


class Trajectory:
    def __init__(self, prompts: Prompts, control: Control, conditions: Conditions) -> None:
        self._prompts = prompts
        self._world, self._budget = prompts.world, prompts.budget
        self._control = control
        self._conditions = conditions
        self._actions: list[Action] = []
        self._turns: list[Turn] = []
        self._refused = 0
        self._refused_commands: list[str] = []
        self._seconds = 0.0
        self._timed_out = False

    async def play(self, conversation: Conversation) -> Episode:
        briefing = self._prompts.briefing(self._control)
        fault = None
        try:
            await self._play(_Line(conversation, briefing))
        except Fault as error:
            fault = error
        ending: Ending = "fault" if fault else "time_limit" if self._timed_out else "replied"
        rounds = [turn.reply for turn in self._turns if not Quiz.labelled(turn.label)]
        return Episode(
            prompt=briefing,
            actions=tuple(self._actions),
            refused=self._refused,
            refused_commands=tuple(self._refused_commands[:KEPT_REFUSALS]),
            reply=rounds[-1] if rounds else "",
            turns=tuple(self._turns),
            ending=ending,
            fault=storable(str(fault or "")),
            lasting_fault=bool(fault and fault.lasting),
            crashed=isinstance(fault, SeatFault) and bool(self._actions),
            seconds=round(self._seconds, 3),
            overtime=self._timed_out,
            usage=conversation.usage,
            activated=conversation.activated,
        )

    async def _play(self, line: _Line) -> None:
        rounds = range(1, ROUNDS + 1)
        replayed = []
        if self._control == "replay":
            async with line.conversation.fork() as copy:
                scout = _Line(copy, self._prompts.briefing("none"))
                replayed = [await self._explore(scout, number) for number in rounds]
        await self._test(line, 0)
        for number in rounds:
            if replayed:
                told = line.message(self._prompts.for_replay(number, replayed[number - 1]))
                await self._ask(line.conversation, f"replay {number}", told)
                line.untold = ""
            else:
                await self._explore(line, number)
            await self._test(line, number)

    async def _explore(self, line: _Line, number: int) -> list[Event]:
        this = Round(self._world, self._budget, self._conditions, feedback=self._control != "no-feedback")
        with this.box as box:
            prompt = line.message(
                self._prompts.for_round(number, box.description, box.action_cap, box.stopwatch.limit)
            )
            outcome = await take_turn(line.conversation, prompt, box)
            self._note(f"round {number}", prompt, outcome.reply, box.stopwatch.used)
            self._actions += box.actions
            self._refused += box.refused
            self._refused_commands += box.refused_commands
        if outcome.fault:
            raise outcome.fault
        line.untold = ""
        if outcome.ending == "time_limit":
            # A seat that was stopped may have kept nothing of the turn, and the probes were fairly earned.
            self._timed_out = True
            line.untold = f"{prompt}\n\n{self._prompts.after_time_out(number, this.probes)}"
        return this.probes

    async def _test(self, line: _Line, milestone: int) -> None:
        for sitting in sittings(milestone, len(self._world.problems), self._budget):
            await self._sit(line, sitting)

    async def _sit(self, line: _Line, sitting: Quiz) -> None:
        """What an output limit cut off is asked again, one thing at a time."""
        async with line.conversation.fork() as copy:
            reply = await self._ask(copy, sitting.label, line.message(self._prompts.for_sitting(sitting)))
        if not reply.cut_off:
            return
        answered = answers_in(reply.text, sitting.tasks, self._world, cut_off=True)
        again = [Quiz(sitting.milestone, rules=True)] * sitting.rules + [
            replace(sitting, rules=False, tasks=range(task, task + 1))
            for task in sitting.tasks
            if task not in answered
        ]
        if again == [sitting]:
            raise Fault(
                "the reply to a single question of a test was cut off, so it cannot be graded; "
                "the model passed its output limit, or kept calling tools where there are none",
                lasting=True,
            )
        for part in again:
            await self._sit(line, part)

    async def _ask(self, conversation: Conversation, label: str, prompt: str) -> Reply:
        """A test measures what was learnt and not how fast it is told, so a time-out is no one's score."""
        limit = self._conditions.time_limit or self._budget.seconds
        stopwatch = Stopwatch(limit)
        sending = asyncio.ensure_future(conversation.send(prompt, None, stopwatch))
        if not await stopwatch.race(sending):
            # A seat that is stopped may have a better cause to give.
            if not sending.cancelled():
                sending.result()
            raise Fault(f"no reply within {limit:g} seconds in a turn without tools; raise --time-limit")
        reply = sending.result()
        self._note(label, prompt, reply.text, stopwatch.used)
        return reply

    def _note(self, label: str, prompt: str, reply: str, seconds: float) -> None:
        self._turns.append(
            Turn(label=label, prompt=prompt, reply=storable(reply), actions_before=len(self._actions))
        )
        self._seconds += seconds
