"""A conversation with a seat, which is started anew for each turn and told what came before."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field
from typing import Protocol

from explore_micro.arms.seats.gate import Gate
from explore_micro.arms.seats.report import Report
from explore_micro.io.secrets import Masker
from explore_micro.io.text import one_line, storable
from explore_micro.records.episode import Action, Usage
from explore_micro.records.errors import Fault, ProviderFault, SeatFault
from explore_micro.records.protocols import Conversation, Environment, Reply
from explore_micro.records.stopwatch import Stopwatch


@dataclass(slots=True)
class SeatTurn:
    prompt: str
    card: str
    gate: Gate
    reporters: list[Callable[[], Sequence[Report]]] = field(default_factory=list)
    """Each gives all that it has heard from the seat so far."""
    over: bool = False

    @property
    def reports(self) -> list[Report]:
        return [report for reporter in self.reporters for report in reporter()]

    @property
    def cut_off(self) -> bool:
        return any(report.cut_off for report in self.reports)

    @property
    def reported(self) -> list[Usage]:
        spent = [usage for report in self.reports if (usage := report.usage)]
        return spent if spent or not self.over else [Usage(dollars=None)]

    def end(self) -> None:
        """The next turn reuses the seat's files."""
        self.reporters, self.over = [self.reports.copy], True

    @property
    def card_and_prompt(self) -> str:
        return f"{self.card}\n\n{self.prompt}" if self.card else self.prompt


class Player(Protocol):
    """A seat in one episode."""

    async def play(self, turn: SeatTurn) -> Reply: ...

    def fork(self) -> AbstractAsyncContextManager["Player"]: ...


class SeatConversation:
    def __init__(self, player: Player, card: str | None, mask: Masker) -> None:
        self._player = player
        self._card = card
        self._mask = mask
        self._transcript: list[str] = []
        self._turns: list[SeatTurn] = []
        self._forks: list[SeatConversation] = []

    @property
    def reported(self) -> list[Usage]:
        """One by one, since a single unknown price makes the dollars of a sum unknown."""
        parts: list[SeatTurn | SeatConversation] = [*self._turns, *self._forks]
        return [usage for part in parts for usage in part.reported]

    @property
    def usage(self) -> Usage:
        return sum(self.reported, Usage())

    @property
    def activated(self) -> bool | None:
        said = {report.activated for turn in self._turns for report in turn.reports} - {None}
        return any(said) if said else None

    async def send(self, text: str, box: Environment | None, stopwatch: Stopwatch | None = None) -> Reply:
        earlier = "\n\n".join(self._transcript)
        prompt = f"This conversation has begun already.\n\n{earlier}\n\n## The new message\n\n{text}"
        gate = Gate(box, box.stopwatch if box else stopwatch, self._mask)
        turn = SeatTurn(storable(prompt if earlier else text), (self._card or "").strip(), gate)
        self._turns.append(turn)
        try:
            reply = await gate.during(self._play(turn))
        except (SeatFault, ProviderFault) as fault:
            raise type(fault)(self._mask.shown(str(fault)), lasting=fault.lasting) from None
        finally:
            turn.end()
        said = self._mask.scored(storable(reply.text)).strip()
        self._transcript += [f"## A message to you\n\n{text}", *map(_retold, gate.actions)]
        self._transcript.append(f"## Your reply\n\n{said}")
        return Reply(said, reply.cut_off or turn.cut_off)

    async def _play(self, turn: SeatTurn) -> Reply:
        try:
            return await self._player.play(turn)
        except OSError as error:
            raise Fault(f"the seat could not be set up: {error}") from None
        except SeatFault as fault:
            if turn.cut_off and not fault.lasting:
                return Reply("")
            raise
        finally:
            # Also at the time limit: an agent that was still waiting for its provider was not slow.
            last = next((report for report in reversed(turn.reports) if report.fault is not None), None)
            if last and last.fault:
                cause = one_line(self._mask.shown(last.fault), 600)
                turn.gate.fail(ProviderFault(f"the seat reports a fault: {cause}", lasting=last.lasting))

    @asynccontextmanager
    async def fork(self) -> AsyncIterator[Conversation]:
        async with self._player.fork() as player:
            twin = SeatConversation(player, self._card, self._mask)
            twin._transcript = list(self._transcript)
            self._forks.append(twin)
            yield twin


def _retold(action: Action) -> str:
    return f"## You ran in the box\n\n{action.command}\n\n## Its output\n\n{action.as_text.rstrip()}"
