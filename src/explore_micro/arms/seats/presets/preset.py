"""What the presets share: an agent's own account of its turn decides whether the turn can be scored."""

import asyncio
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

from explore_micro.arms.seats import SeatSpec
from explore_micro.arms.seats.command import parse_command
from explore_micro.arms.seats.driver import Start
from explore_micro.arms.seats.gate import Gate
from explore_micro.arms.seats.listener import load_mcp
from explore_micro.arms.seats.process import Piped, ending
from explore_micro.arms.seats.program import ProgramSeat, open_command
from explore_micro.arms.seats.report import Report
from explore_micro.arms.seats.state import State, UserSetup
from explore_micro.arms.seats.watching import shown
from explore_micro.arms.seats.workspaces import Workspaces
from explore_micro.records.errors import InputError, ProviderFault, SeatFault
from explore_micro.records.options import Options
from explore_micro.records.protocols import Arm, Reply

REFUSED = re.compile(
    r"(?<![\w./:-])40[123](?![\w./-])|authentication_|billing_error|credit balance"
    r"|insufficient_quota|Quota exceeded\. Check"
    r"|API[ _]key[ _](not valid|invalid)|(invalid|incorrect)[ _](x-)?api[ _-]key",
    re.IGNORECASE,
)
"""A bad key or an empty balance, which no retry mends."""
_HOOK_CANNOT_WRITE = re.compile(r"hook.{0,500}?(Read-only file system|EROFS)")
_ASKING_SECONDS = 120

Event = dict[str, Any]


@dataclass(frozen=True, slots=True)
class PresetCall:
    argv: Sequence[str]
    env: dict[str, str]
    stdin: str


@dataclass(slots=True)
class Account:
    reply: str = ""
    cut_off: bool = False
    error: str = ""
    """The provider's error that spoilt the turn."""
    trouble: str = ""
    """The provider's last error, even if a retry mended it."""
    refusals: int = 0
    unfit: str = ""
    """Why the agent cannot play as it is set up. This ends the turn at once."""
    reports: dict[object, Report] = field(default_factory=dict)
    """By the request that each is of."""

    def retried(self, error: str) -> None:
        self.trouble = error
        self.refusals = self.refusals + 1 if REFUSED.search(error) else 0


class Preset(ABC):
    """A known agent, played in the working folder with a fork of its state."""

    title: ClassVar[str]
    harmless: ClassVar[tuple[str, ...]] = ()
    """The tools that reach nothing outside. All others are dropped, a later version's too."""
    uses_mcp = True
    priced = False

    def __init__(self, place: UserSetup, options: Options) -> None:
        self.place = place
        self.dropped = options.drop_tool
        self.kept = tuple(name for name in options.keep_tool if name != "box")
        self.left = tuple(name for name in self.harmless if name not in self.dropped)
        self._answer: str | None = None
        self._asking = asyncio.Lock()

    @classmethod
    def open(cls, spec: SeatSpec) -> Arm:
        options, command = spec.options, parse_command(spec.line, spec.env)
        if (
            options.seat_prompt
            or options.seat_end
            or any(map(command.has, ("prompt", "card", "mcp", "mcp_url")))
        ):
            return open_command(spec)
        if "box" in options.drop_tool:
            raise InputError("--drop-tool: a seat cannot play without the box; name another tool")
        if both := set(options.keep_tool) & set(options.drop_tool):
            raise InputError(f"{min(both)} is given to both --keep-tool and --drop-tool; choose one")
        workspaces = Workspaces(spec, command)
        preset = cls(workspaces.agents_place, options)
        brought = [path for path in dict.fromkeys(preset.brought()) if path.exists()]
        workspaces.bring(preset.state(), brought)
        return ProgramSeat(spec, command, workspaces, preset, priced=cls.priced, notes=preset._notes(brought))

    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def brought(self) -> Iterable[Path]:
        """Where its instructions, memory, settings and skills may lie."""

    @abstractmethod
    async def invocation(self, start: Start) -> PresetCall: ...

    @abstractmethod
    def read(self, event: Event, account: Account, start: Start) -> None:
        """Takes in one JSON line of the agent's output, as it comes."""

    def conclude(self, account: Account, start: Start, stderr: str) -> None:  # noqa: B027
        """Adds what shows only once the agent has ended."""

    def _notes(self, brought: Sequence[Path]) -> list[str]:
        names = [shown(path) + "/" * path.is_dir() for path in brought]
        tools = ", ".join(("box", *self.left))
        return [
            f"{self.title} brings {', '.join(names) or 'no instructions, memory or settings of yours'}.",
            f"Its tools are {tools}{''.join(f', {name} (live)' for name in self.kept)}. "
            "All others are dropped, MCP servers included; --keep-tool NAME keeps one.",
        ]

    async def ask(self, start: Start, argv: Sequence[str]) -> str:
        """What the agent prints about its own set-up. It is asked once a run, and not on the clock."""
        gate = start.turn.gate
        with gate.off_the_clock():
            async with self._asking:
                if self._answer is None:
                    piped = Piped()
                    aside = replace(start, turn=replace(start.turn, gate=Gate(None, None, gate.mask)))
                    async with asyncio.timeout(_ASKING_SECONDS):
                        code = await aside.run(piped, argv, start.env, "")
                    if code != 0:
                        raise SeatFault(
                            start.told("could not list its tools", piped.stderr.text), lasting=True
                        )
                    self._answer = piped.stdout.text
                return self._answer

    async def play(self, start: Start) -> Reply:
        gate, account = start.turn.gate, Account()
        start.turn.reporters.append(lambda: list(account.reports.values()))
        if self.uses_mcp:
            await load_mcp(gate)
        call = await self.invocation(start)

        def hear(line: str) -> None:
            gate.note_progress()
            self._hear(line, account, start)

        piped = Piped(hear)
        try:
            code = await start.run(piped, call.argv, call.env, call.stdin)
        except asyncio.CancelledError:
            self.conclude(account, start, piped.stderr.text)
            if cause := account.error or account.trouble or gate.waits.stall:
                gate.fail(ProviderFault(start.told("ran out of time after its provider failed", cause)))
            raise
        self.conclude(account, start, piped.stderr.text)
        if code is None:
            return start.flooded(account.reply)
        if account.error:
            raise ProviderFault(
                start.told("failed", account.error), lasting=bool(REFUSED.search(account.error))
            )
        if account.cut_off:
            return Reply(account.reply, cut_off=True)
        output = account.trouble or piped.stderr.text.strip() or piped.stdout.text
        if code:
            raise start.failure(ending(code), output)
        if not account.reply.strip():
            raise ProviderFault(start.told("ended without a reply from its model", output))
        return Reply(account.reply)

    def _hear(self, line: str, account: Account, start: Start) -> None:
        try:
            if event := json_object(line):
                self.read(event, account, start)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            account.unfit = f"this version's output is not understood ({error!r}); give it as a plain command"
        if start.workspaces.refuses_writes and (failed := _HOOK_CANNOT_WRITE.search(line)):
            account.unfit = f"{failed[0]}; install bubblewrap 0.10 or later, or let the hook write to $TMPDIR"
        if account.unfit:
            start.turn.gate.fail(SeatFault(start.told("cannot play", account.unfit), lasting=True))
        # An agent may mend the first refusal by refreshing its login.
        elif account.refusals >= 3:
            start.turn.gate.fail(ProviderFault(start.told("was refused", account.trouble), lasting=True))


def json_object(text: str) -> Event:
    """Empty for a warning, a cut line or a damaged file."""
    try:
        found = json.loads(text)
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def server_and_tool(name: str) -> tuple[str, str]:
    """Of `mcp__SERVER__TOOL`. Any other name has no tool."""
    server, _, tool = name.removeprefix("mcp__").partition("__")
    return server, tool
