"""Runs scripts in bashkit, and answers its calls of commands written in Python.

A script blocks a worker thread. bashkit calls back from inside its own runtime, where file operations are
slow and a second interpreter panics, so each command is handed to another worker.
"""

import inspect
import os
import re
import weakref
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from math import inf
from random import Random

from bashkit import Bash, BuiltinContext, BuiltinResult, ExecutionProfile, FileSystem

from explore_micro.box.program import Call, Output, Program, Scene
from explore_micro.box.shell import system
from explore_micro.box.shell.budget import LOOP_ROUNDS, SHELL_COMMANDS, ActionBudget, Stopped
from explore_micro.box.shell.disk import Disk
from explore_micro.box.shell.protection import Protection
from explore_micro.cases.schema import World
from explore_micro.records.errors import BoxFault

STOPPED = 137
TIMED_OUT = 124
_MAX_DEPTH = 16
_NO_TIME_LIMIT = 86_400.0
_LIMIT = re.compile(r"(?:resource limit exceeded|budget validation failed): (.*)")
_LONG_LOOP = "it read too much input; for a long file, use awk in place of `while read`"
_LOOKERS = frozenset(("date", "df", "diff", "du", "expr", "file", "ls", "seq", "stat", "tree", "wc"))
"""These change no file and no clock, so nothing need be checked around them."""

Command = Callable[["Machine", BuiltinContext], Output]


@cache
def _workers_of(process: int) -> ThreadPoolExecutor:
    # No real bound, since a worker waits for others. A thread starts only when none is idle.
    return ThreadPoolExecutor(100_000, thread_name_prefix=f"shell-{process}")


def workers() -> ThreadPoolExecutor:
    return _workers_of(os.getpid())


def interpreter(cwd: str, env: Mapping[str, str], files: Mapping[str, str] | None = None) -> Bash:
    return Bash(
        username="agent",
        hostname=system.HOSTNAME,
        cwd=cwd,
        env=env,
        files=dict(files or {}),
        profile=ExecutionProfile.Interactive,
        max_commands=SHELL_COMMANDS,
        max_loop_iterations=LOOP_ROUNDS,
        timeout_seconds=_NO_TIME_LIMIT,
    )


def _not_found(context: BuiltinContext) -> BuiltinResult:
    return BuiltinResult(stderr=f"bash: line 1: {context.name}: command not found\n", exit_code=127)


def _register(bash: Bash, names: Iterable[str], callback: Callable[[BuiltinContext], BuiltinResult]) -> None:
    for name in names:
        bash.add_builtin(name, callback)  # type: ignore[attr-defined]  # Missing from bashkit's stubs.


class Machine:
    """The state that commands share."""

    budget: ActionBudget

    def __init__(
        self,
        fs: FileSystem,
        world: World,
        seed: int,
        scene: Scene,
        commands: Mapping[str, Command],
        programs: Mapping[str, Program],
    ) -> None:
        self.clock = scene.clock
        self.disk = Disk(fs, world, scene.clock)
        self.protection = Protection(world, scene, self.disk)
        self.random = Random(seed)
        self.commands = dict(commands)
        self.programs = programs
        self.fault: BaseException | None = None
        self.alarms: list[tuple[float, Callable[[], None]]] = []
        """For each `timeout` under way, the clock's reading at which it ends, and how to end it."""
        self.unsaid: list[Output] = []
        """The rest of an answer that is given piece by piece."""
        self.notices: list[str] = []
        """How the commands of this action may have differed from their originals."""
        self._depth = 0
        # Python cannot collect a cycle that runs through an interpreter.
        machine = weakref.proxy(self)
        self._callback: Callable[[BuiltinContext], BuiltinResult] = lambda context: machine._answer(context)

    @property
    def now(self) -> float:
        return self.clock.now.timestamp()

    def sleep(self, seconds: float) -> None:
        alarm, ring = min(self.alarms, key=lambda pair: pair[0], default=(inf, None))
        if ring and self.clock.slept + seconds >= alarm:
            self.clock.slept = max(alarm, self.clock.slept)
            ring()
        elif self.clock.slept + seconds > 1e9:
            self.budget.stop("it would wait for ever")
        else:
            self.clock.slept += seconds

    def equip(self, bash: Bash, *, but: str = "") -> None:
        """Gives an interpreter our commands, and takes away those that cannot be trusted."""
        ours = self.commands.keys() | self.programs.keys()
        _register(bash, system.stock_programs() - system.STOCK - ours, _not_found)
        _register(bash, ours - {but}, self._callback)

    def add_command(self, bash: Bash, name: str, command: Command) -> None:
        self.commands[name] = command
        _register(bash, [name], self._callback)

    def child(self, cwd: str, env: Mapping[str, str]) -> Bash:
        """A stock interpreter on the same files."""
        bash = interpreter(cwd, env)
        bash.mount("/", self.disk.fs)
        return bash

    def execute(self, bash: Bash, script: str, wall_seconds: float | None = None) -> Output:
        """A script that is cut short keeps its output so far."""
        chunks: list[tuple[str, str]] = []
        with self.budget.cancelling(bash.cancel):
            result = bash.execute_sync(script, partial(self._collect, chunks), timeout_seconds=wall_seconds)
        error = result.error or ""
        panic = "builtin failed unexpectedly"
        if error.startswith("internal error") or (panic in result.stderr and panic not in script):
            raise BoxFault(f"the shell failed: {error or result.stderr}")
        if not error:
            return Output(result.stdout, result.stderr, result.exit_code)
        stdout, stderr = ("".join(chunk[stream] for chunk in chunks) for stream in (0, 1))
        if "cancelled" in error or (wall_seconds and "timeout" in error):
            return Output(stdout, stderr, TIMED_OUT)
        if limit := _LIMIT.search(error):
            self.budget.stop(_LONG_LOOP if "aggregate input" in error else limit[1])
            return Output(stdout, stderr, STOPPED)
        return Output(stdout, f"{stderr}bash: {error}\n", 2 if "parse" in error else 1)

    def _answer(self, context: BuiltinContext) -> BuiltinResult:
        # The shell's own handle blocks while a script runs, and the command's is revoked after it.
        outer, self.disk.fs = self.disk.fs, context.fs
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            self.budget.stop(f"commands nested more than {_MAX_DEPTH} deep")
        try:
            output = workers().submit(self._perform, context).result()
            stdout, stderr = (
                text.encode(errors="replace").decode() for text in (output.stdout, output.stderr)
            )
            return BuiltinResult(stdout, stderr, output.exit_code)
        except Stopped:
            pass
        except BaseException as error:  # bashkit would show it to the agent. Its panics are no Exception.
            self.fault = self.fault or error
            self.budget.stop("the box failed")
        finally:
            self.disk.fs = outer
            self._depth -= 1
        return BuiltinResult(exit_code=STOPPED)

    def _collect(self, chunks: list[tuple[str, str]], stdout: str, stderr: str) -> None:
        chunks.append((stdout, stderr))
        self.budget.spend("characters of output", len(stdout) + len(stderr))

    def _perform(self, context: BuiltinContext) -> Output:
        program = self.programs.get(context.name)
        self.budget.spend("calls of services" if program else "calls of file and time tools")
        self.budget.check()
        if program is None and context.name in _LOOKERS:
            with self.budget.metering():
                return self.commands[context.name](self, context)
        self.protection.check()
        try:
            if program is None:
                with self.budget.metering():
                    return self.commands[context.name](self, context)
            stdin = context.stdin or ""
            output = program(Call(context.name, context.argv, stdin, context.cwd, context.env, self.disk.fs))
            return self.budget.wait_for(output) if inspect.isawaitable(output) else output
        finally:
            self.protection.check()
            self.disk.follow_clock()
