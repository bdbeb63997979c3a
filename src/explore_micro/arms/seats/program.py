"""A seat that is a program of its own."""

import os
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from explore_micro.arms.seats.command import Command, parse_command
from explore_micro.arms.seats.conversation import Player, SeatConversation, Turn
from explore_micro.arms.seats.driver import Driver, Plain, Start
from explore_micro.arms.seats.listener import listening, load_mcp
from explore_micro.arms.seats.presets import PRESETS
from explore_micro.arms.seats.presets.preset import Preset
from explore_micro.arms.seats.report import Report, read_reports
from explore_micro.arms.seats.workspaces import Workspace, Workspaces, in_thread, remove
from explore_micro.io.secrets import Masker
from explore_micro.io.text import storable
from explore_micro.records.base import digest
from explore_micro.records.errors import InputError, SeatFault
from explore_micro.records.options import Options
from explore_micro.records.protocols import ArmInfo, Conversation, Reply, Task

SNAPSHOT_JOBS = 6
_FREE = "explore-micro-baseline"


class ProgramSeat:
    def __init__(
        self,
        line: str,
        options: Options,
        env: Mapping[str, str],
        files: Mapping[str, str],
        hidden: Sequence[Path],
    ) -> None:
        self.command = parse_command(line, env)
        self.driver = _driver(self.command, options)
        self.workspaces = Workspaces(options, self.command, env, files, hidden)
        self._mask = Masker({**os.environ, **self.command.env, **env}, self.command.argv)
        self.default_jobs = SNAPSHOT_JOBS if options.seat_snapshot else 1
        self.free = self.command.name == _FREE
        self.priced = self.free or (isinstance(self.driver, Preset) and self.driver.priced)
        typed = storable(line.strip())
        settings = (options.seat_prompt, options.seat_end, sorted(options.drop_tool), options.seat_user)
        self.info = ArmInfo(
            kind="seat",
            player=self._mask.shown(typed),
            fingerprint=digest(
                self._mask.scored(typed),
                self.command.file_hashes(),
                self.workspaces.snapshot_hash,
                sorted(env.items()),
                sorted(files.items()),
                settings,
            ),
            protections=self.workspaces.protections,
        )

    @asynccontextmanager
    async def open(self, task: Task, card: str | None) -> AsyncIterator[Conversation]:
        async with _seated(self) as player:
            yield SeatConversation(player, card, self._mask)

    async def close(self) -> None:
        self.workspaces.close()


def _driver(command: Command, options: Options) -> Driver:
    wired_by_hand = options.seat_prompt or any(map(command.has, ("prompt", "card", "mcp")))
    if options.seat_end and not options.seat_prompt:
        raise InputError(
            "--seat-end is for a terminal seat; also give --seat-prompt, which matches its prompt"
        )
    if command.name in PRESETS and not wired_by_hand:
        if "box" in options.drop_tool:
            raise InputError("--drop-tool: a seat cannot play without the box; name another tool")
        return PRESETS[command.name](options.drop_tool)
    if options.drop_tool:
        raise InputError(
            f"--drop-tool works with the presets ({', '.join(PRESETS)}); your own command sets its tools"
        )
    if options.seat_prompt:
        from explore_micro.arms.seats.terminal import Terminal

        return Terminal(options.seat_prompt, options.seat_end)
    return Plain()


class _Seated:
    def __init__(self, seat: ProgramSeat, workspace: Workspace) -> None:
        self._seat = seat
        self.workspace = workspace

    async def play(self, turn: Turn) -> Reply:
        seat, workspace, gate = self._seat, self.workspace, turn.gate
        with gate.off_the_clock():
            if not workspace.folder.exists():
                await in_thread(partial(seat.workspaces.populate, workspace))
            seat.workspaces.lay_out(workspace, with_box=gate.box is not None)
            if seat.command.has("mcp"):
                await load_mcp(gate)
        if seat.free:
            turn.reports.append(Report(dollars=0))
        try:
            async with listening(workspace.socket, gate):
                reply = await seat.driver.play(Start(seat.command, seat.workspaces, workspace, turn))
        except BaseException:
            # A seat that is killed may leave half a line.
            with suppress(InputError):
                turn.reports += read_reports(workspace.report)
            raise
        try:
            turn.reports += read_reports(workspace.report)
        except InputError as error:
            raise SeatFault(str(error), lasting=True) from None
        return reply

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
async def _seated(seat: ProgramSeat) -> AsyncIterator[_Seated]:
    workspace = seat.workspaces.new_workspace()
    try:
        yield _Seated(seat, workspace)
    finally:
        await in_thread(partial(remove, workspace.root))
