"""A conversation with a seat, which is started anew for each turn and told what came before."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field
from typing import Protocol

from explore_micro.arms.seats.gate import Gate
from explore_micro.arms.seats.report import Report
from explore_micro.io.secrets import Masker
from explore_micro.io.text import one_line, storable
from explore_micro.records.episode import Action, Usage
from explore_micro.records.errors import Fault, SeatFault
from explore_micro.records.protocols import Conversation, Environment, Reply
from explore_micro.records.stopwatch import Stopwatch


@dataclass(slots=True)
class Turn:
    prompt: str
    card: str
    gate: Gate
    reports: list[Report] = field(default_factory=list)

    @property
    def card_and_prompt(self) -> str:
        return f"{self.card}\n\n{self.prompt}" if self.card else self.prompt


class Player(Protocol):
    """A seat in one episode."""

    async def play(self, turn: Turn) -> Reply: ...

    def fork(self) -> AbstractAsyncContextManager["Player"]: ...


class SeatConversation:
    def __init__(self, player: Player, card: str | None, mask: Masker) -> None:
        self.usage = Usage()
        self.activated: bool | None = None
        self._player = player
        self._card = card
        self._mask = mask
        self._transcript: list[str] = []
        self._parent: SeatConversation | None = None

    async def send(self, text: str, box: Environment | None, stopwatch: Stopwatch | None = None) -> Reply:
        earlier = "\n\n".join(self._transcript)
        prompt = f"This conversation has begun already.\n\n{earlier}\n\n## The new message\n\n{text}"
        gate = Gate(box, box.stopwatch if box else stopwatch, self._mask)
        turn = Turn(storable(prompt if earlier else text), (self._card or "").strip(), gate)
        try:
            reply = await turn.gate.during(self._play(turn))
        except SeatFault as fault:
            raise SeatFault(self._mask.shown(str(fault)), lasting=fault.lasting) from None
        finally:
            self._take_note(turn.reports)
        said = self._mask.scored(storable(reply.text)).strip()
        self._transcript += [f"## A message to you\n\n{text}", *map(_retold, turn.gate.actions)]
        self._transcript.append(f"## Your reply\n\n{said}")
        return Reply(said, reply.cut_off)

    async def _play(self, turn: Turn) -> Reply:
        try:
            return await self._player.play(turn)
        except OSError as error:
            raise SeatFault(f"the seat could not be set up: {error}") from None
        finally:
            # Also at the time limit: an agent that was still waiting for its provider was not slow.
            faults = [report.fault for report in turn.reports if report.fault is not None]
            if faults and faults[-1]:
                turn.gate.fail(
                    Fault(f"the seat reports a fault: {one_line(self._mask.shown(faults[-1]), 600)}")
                )

    def _take_note(self, reports: Sequence[Report]) -> None:
        spent = [usage for report in reports if (usage := report.usage)]
        self.usage += sum(spent, Usage()) if spent else Usage(dollars=None)
        for report in reports:
            if report.activated is not None:
                self.activated = self.activated or report.activated
        if self._parent:
            self._parent._take_note([report.model_copy(update={"activated": None}) for report in reports])

    @asynccontextmanager
    async def fork(self) -> AsyncIterator[Conversation]:
        async with self._player.fork() as player:
            twin = SeatConversation(player, self._card, self._mask)
            twin._transcript = list(self._transcript)
            twin._parent = self
            yield twin


def _retold(action: Action) -> str:
    return f"## You ran in the box\n\n{action.command}\n\n## Its output\n\n{action.as_text.rstrip()}"
