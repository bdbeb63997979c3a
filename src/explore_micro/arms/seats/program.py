"""A seat that is a program of its own."""

import asyncio
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cached_property, partial

from explore_micro.arms.seats import SeatSpec
from explore_micro.arms.seats.command import SeatCommand, parse_command
from explore_micro.arms.seats.conversation import Player, SeatConversation, SeatTurn
from explore_micro.arms.seats.driver import Driver, Plain, Start
from explore_micro.arms.seats.listener import listening, load_mcp
from explore_micro.arms.seats.report import Report, ReportFile
from explore_micro.arms.seats.watching import hashes
from explore_micro.arms.seats.workspaces import Workspace, Workspaces, in_thread, remove
from explore_micro.io.logins import Login
from explore_micro.io.secrets import Masker
from explore_micro.io.text import storable
from explore_micro.records.base import digest
from explore_micro.records.errors import InputError, SeatFault
from explore_micro.records.protocols import Arm, ArmInfo, Conversation, Reply, Task

FORKED_JOBS = 6
_FREE = "explore-micro-baseline"
_LOGIN_SECONDS = 0.2


def open_command(spec: SeatSpec) -> Arm:
    options, command = spec.options, parse_command(spec.line, spec.env)
    if options.seat_end and not options.seat_prompt:
        raise InputError(
            "--seat-end is for a terminal seat; also give --seat-prompt, which matches its prompt"
        )
    if options.keep_tool or options.drop_tool:
        raise InputError(
            "--keep-tool and --drop-tool work with presets and frameworks; your own command sets its tools"
        )
    driver: Driver = Plain()
    if options.seat_prompt:
        from explore_micro.arms.seats.terminal import Terminal

        driver = Terminal(options.seat_prompt, options.seat_end)
    return ProgramSeat(spec, command, Workspaces(spec, command), driver, priced=command.name == _FREE)


class ProgramSeat:
    def __init__(
        self,
        spec: SeatSpec,
        command: SeatCommand,
        workspaces: Workspaces,
        driver: Driver,
        *,
        priced: bool,
        notes: Sequence[str] = (),
    ) -> None:
        self.command, self.workspaces, self.driver, self.priced = command, workspaces, driver, priced
        self._mask = Masker({**os.environ, **command.env, **spec.env}, command.argv)
        self.default_jobs = FORKED_JOBS if workspaces.forks else 1
        options, typed = spec.options, storable(spec.line.strip())
        tools = [*sorted(options.drop_tool), *(f"keep {name}" for name in sorted(options.keep_tool))]
        files = hashes(workspaces.own_files)
        self.info = ArmInfo(
            kind="seat",
            player=self._mask.shown(typed),
            fingerprint=digest(
                self._mask.scored(typed),
                list(files.values()),
                workspaces.snapshot_hash,
                sorted(spec.env.items()),
                sorted(spec.files.items()),
                (options.seat_prompt, options.seat_end, tools, options.seat_user),
            ),
            protections=workspaces.protections,
            watched=files,
            notes=tuple(map(storable, notes)),
        )

    @asynccontextmanager
    async def open(self, task: Task, card: str | None) -> AsyncIterator[Conversation]:
        async with _seated(self) as player:
            yield SeatConversation(player, card, self._mask)

    async def close(self) -> None:
        self.workspaces.close()


class _Seated:
    def __init__(self, seat: ProgramSeat, workspace: Workspace) -> None:
        self._seat = seat
        self.workspace = workspace

    async def play(self, turn: SeatTurn) -> Reply:
        seat, workspace, gate = self._seat, self.workspace, turn.gate
        with gate.off_the_clock():
            if not workspace.folder.exists():
                await in_thread(partial(seat.workspaces.populate, workspace))
            seat.workspaces.lay_out(workspace, with_box=gate.box is not None)
            if seat.command.has("mcp") or seat.command.has("mcp_url"):
                await load_mcp(gate)
        reported = ReportFile(workspace.report)
        turn.reporters.append(reported.so_far)
        if seat.command.name == _FREE:
            turn.reporters.append([Report(dollars=0)].copy)
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(listening(workspace.socket, gate))
            await stack.enter_async_context(_kept_in_step(self._logins))
            url = ""
            if seat.command.has("mcp_url"):
                from explore_micro.arms.seats.mcp_http import serving

                with gate.off_the_clock():
                    url = await stack.enter_async_context(serving(gate))
            reply = await seat.driver.play(Start(seat.command, seat.workspaces, workspace, turn, url))
        try:
            reported.read_whole()
        except InputError as error:
            raise SeatFault(str(error), lasting=True) from None
        return reply

    @cached_property
    def _logins(self) -> list[Login]:
        return self._seat.workspaces.logins(self.workspace)

    @asynccontextmanager
    async def fork(self) -> AsyncIterator[Player]:
        async with _seated(self._seat) as twin:
            if self.workspace.folder.exists():
                try:
                    await in_thread(partial(self._seat.workspaces.populate, twin.workspace, self.workspace))
                except OSError as error:
                    raise SeatFault(f"the seat's folder could not be copied: {error}") from None
            yield twin


@asynccontextmanager
async def _kept_in_step(logins: Sequence[Login]) -> AsyncIterator[None]:
    def sync() -> None:
        for login in logins:
            login.sync()

    async def keep_on() -> None:
        while logins:
            await asyncio.sleep(_LOGIN_SECONDS)
            sync()

    sync()
    syncing = asyncio.create_task(keep_on())
    try:
        yield
    finally:
        syncing.cancel()
        sync()


@asynccontextmanager
async def _seated(seat: ProgramSeat) -> AsyncIterator[_Seated]:
    workspace = seat.workspaces.new_workspace()
    try:
        yield _Seated(seat, workspace)
    finally:
        await in_thread(partial(remove, workspace.root))
