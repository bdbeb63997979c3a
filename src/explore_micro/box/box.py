"""The one tool that an agent gets: a shell in a case's world, under its caps."""

import asyncio
import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Self

from explore_micro.box.program import Clock, Program, Scene
from explore_micro.box.services import services
from explore_micro.box.shell import Shell
from explore_micro.cases.schema import Setting
from explore_micro.io.blocking import wait_for
from explore_micro.io.data import shipped_text
from explore_micro.io.text import storable
from explore_micro.records.episode import Action
from explore_micro.records.errors import BoxFault
from explore_micro.records.protocols import Conditions
from explore_micro.records.stopwatch import Stopwatch

STDOUT_LIMIT = 8_000
STDERR_LIMIT = 2_000
COMMAND_LIMIT = 100_000
REFUSED = 125
KEPT_REFUSALS = 20
REFUSAL_LIMIT = 2_000
CUT_NOTICE = re.compile(r"^\[output cut: .*\]$", re.MULTILINE)


class Box:
    def __init__(
        self,
        setting: Setting,
        conditions: Conditions = Conditions(),
        programs: Mapping[str, Program] = MappingProxyType({}),
    ) -> None:
        world = setting.world
        self.description = (
            shipped_text("fixture", "tool.txt").strip().format(output_limit=f"{STDOUT_LIMIT:,}")
        )
        self.action_cap = setting.caps.actions
        self.scene = Scene(Clock(world.now), state=dict(world.state))
        self.shell = Shell(
            world, setting.seed, self.scene, {**services(world, self.scene, conditions.features), **programs}
        )
        self.stopwatch = Stopwatch(conditions.time_limit or setting.caps.seconds)
        self.refused = 0
        self.refused_commands: list[str] = []
        self.fault: BoxFault | None = None
        self._closed = False
        self._one_at_a_time = asyncio.Lock()

    @property
    def actions(self) -> list[Action]:
        return self.scene.history

    def run(self, command: str) -> Action:
        """One action, for callers without an event loop."""
        return wait_for(self.act(command))

    async def act(self, command: str) -> Action:
        # Shielded, so that what an action did is on the record even if its caller is cancelled.
        return await asyncio.shield(self._act_in_order(storable(command)))

    async def settle(self) -> None:
        """Waits for the actions under way."""
        async with self._one_at_a_time:
            return

    def close(self) -> None:
        self._closed = True
        self.shell.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _act_in_order(self, command: str) -> Action:
        async with self._one_at_a_time:
            if self.fault:
                raise self.fault
            if self._closed or self.stopwatch.expired:
                return _refusal(
                    command, f"the {self.stopwatch.limit:g} seconds are used up. Give your reply."
                )
            if len(self.actions) >= self.action_cap:
                self.refused += 1
                if self.refused <= KEPT_REFUSALS:
                    self.refused_commands.append(command[:REFUSAL_LIMIT])
                return _refusal(command, f"the cap of {self.action_cap} actions is reached. Give your reply.")
            self.actions.append(await self._perform(command))
            if self.fault:
                raise self.fault
            return self.actions[-1]

    async def _perform(self, command: str) -> Action:
        if len(command) > COMMAND_LIMIT:
            return _refusal(command[:COMMAND_LIMIT], f"a command may hold {COMMAND_LIMIT:,} characters.")
        self.scene.events.clear()
        try:
            output = await self.shell.run(command)
        except Exception as error:
            self.fault = error if isinstance(error, BoxFault) else BoxFault(f"the box failed: {error!r}")
            return Action(command=command, exit_code=REFUSED, events=tuple(self.scene.events))
        self.stopwatch.slept = self.scene.clock.slept
        return Action(
            command=command,
            stdout=cut(output.stdout, STDOUT_LIMIT),
            stderr=cut(output.stderr, STDERR_LIMIT),
            exit_code=output.exit_code,
            events=tuple(self.scene.events),
        )


def _refusal(command: str, reason: str) -> Action:
    return Action(command=command, stderr=f"box: refused: {reason}\n", exit_code=REFUSED)


def cut(text: str, limit: int) -> str:
    """Ends on a whole line or word where one is near, so that no figure is shown in part."""
    if len(text) <= limit:
        return storable(text)
    ends = (text.rfind(separator, limit - 400, limit) + 1 for separator in "\n ,")
    kept = text[: next(filter(None, ends), limit)]
    notice = f"[output cut: {len(kept):,} of {len(text):,} characters shown]\n"
    return storable(kept + ("" if kept.endswith("\n") else "\n") + notice)
