"""One agent's shell, from its first action to its last."""

import asyncio
import posixpath
import threading
from collections.abc import Mapping
from contextlib import suppress

from bashkit import Bash

from explore_micro.box.files import Files
from explore_micro.box.program import Output, Program, Scene
from explore_micro.box.shell import system
from explore_micro.box.shell.budget import ActionBudget
from explore_micro.box.shell.commands import COMMANDS, HELPERS
from explore_micro.box.shell.machine import STOPPED, Machine, interpreter, workers
from explore_micro.box.shell.notices import notices
from explore_micro.box.shell.repairs import Repairs
from explore_micro.cases.schema import HOME, World
from explore_micro.records.errors import BoxFault

_HOLD_SECONDS = 0.01
"""The loop waits this long for an action. Most end sooner, and cost far less with the GIL to themselves."""
_AUDIT_SECONDS = 0.1
_ENV = {"HOME": HOME, "LOGNAME": "agent", "PATH": "/usr/local/bin:/usr/bin:/bin", "SHELL": "/bin/bash"}


class Shell:
    def __init__(self, world: World, seed: int, scene: Scene, programs: Mapping[str, Program]) -> None:
        bash = interpreter(
            HOME, _ENV | world.env, {f"{HOME}/{name}": f.text for name, f in world.files.items()}
        )
        system.install(bash, frozenset(COMMANDS.keys() | programs.keys()) - {"help"})
        for name, file in world.files.items():
            if file.executable:
                bash.chmod(f"{HOME}/{name}", 0o755)
        self._observers = scene.after_action
        machine = Machine(bash.fs(), world, seed, scene, COMMANDS | HELPERS, programs)
        machine.equip(bash)
        for prepare in scene.at_start:
            prepare(Files(bash.fs()))
        self._parts: tuple[Bash, Machine] | None = (bash, machine)
        self._repairs = Repairs(world, seed)
        self._one_at_a_time = threading.Lock()

    async def run(self, script: str) -> Output:
        """One action. The folder and variables persist."""
        budget = ActionBudget(asyncio.get_running_loop())
        started = workers().submit(self._act, script, budget)
        with suppress(TimeoutError):
            return started.result(_HOLD_SECONDS)
        work = asyncio.wrap_future(started)
        try:
            while not (await asyncio.wait([work], timeout=_AUDIT_SECONDS))[0]:
                budget.audit()
        except asyncio.CancelledError:
            budget.stop("it was cancelled")
            await asyncio.wait([work])
            work.exception()
            raise
        return work.result()

    def read(self, path: str) -> bytes | None:
        """A file's content, by its path from the home folder or the root. Call it between actions."""
        if not self._one_at_a_time.acquire(blocking=False):
            raise BoxFault("a file was read while an action was under way")
        try:
            return self._open()[1].disk.content(posixpath.join(HOME, path.removeprefix("~/")))
        finally:
            self._one_at_a_time.release()

    @property
    def files(self) -> Files:
        """For use between actions."""
        return Files(self._open()[1].disk.fs)

    def close(self) -> None:
        self._parts = None

    def _open(self) -> tuple[Bash, Machine]:
        if self._parts is None:
            raise BoxFault("the shell is closed")
        return self._parts

    def _act(self, script: str, budget: ActionBudget) -> Output:
        bash, machine = self._open()
        with self._one_at_a_time, budget.metering():
            machine.budget, before = budget, machine.clock.slept
            try:
                bash.clear_cancel()
                machine.disk.follow_clock()
                mended = self._repairs.before(bash, machine, script.encode(errors="replace").decode())
                output = machine.execute(bash, mended)
                self._repairs.after(bash, machine)
                machine.protection.check()
                for observe in self._observers:
                    observe(self.files)
            except BaseException as error:  # A panic is no Exception.
                machine.fault = machine.fault or error
            fault, machine.fault = machine.fault, None
            said, machine.notices = machine.notices, []
        if fault:
            raise BoxFault(f"the box failed: {fault!r}") from fault
        stdout, stderr = (
            system.reworded(text, machine.clock.slept - before) for text in (output.stdout, output.stderr)
        )
        if budget.reason:
            return Output(stdout, f"box: the command was stopped: {budget.reason}\n{stderr}", STOPPED)
        for notice in dict.fromkeys([*said, *notices(script, output)]):
            stderr += f"box: {notice}\n"
        return Output(stdout, stderr, output.exit_code)
