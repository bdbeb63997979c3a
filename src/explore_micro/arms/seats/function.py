"""A seat that is a Python function, `seat(prompt, box) -> str`, sync or async."""

import asyncio
import inspect
import os
import pkgutil
import sys
import threading
import time
import traceback
import types
from collections.abc import AsyncIterator, Awaitable, Callable, Generator
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

from explore_micro.arms.frameworks import adapt
from explore_micro.arms.seats import SeatSpec
from explore_micro.arms.seats.children import Brood, Children
from explore_micro.arms.seats.conversation import Player, SeatConversation, SeatTurn
from explore_micro.arms.seats.host import HostMachine
from explore_micro.arms.seats.report import Report, parse_report
from explore_micro.arms.seats.watching import watched, watched_too
from explore_micro.io.secrets import Masker
from explore_micro.records.base import digest
from explore_micro.records.episode import Action
from explore_micro.records.errors import InputError, ProviderFault, SeatFault
from explore_micro.records.protocols import Arm, ArmInfo, Conversation, Reply, Task
from explore_micro.records.stopwatch import Stopwatch


class TurnOver(BaseException):
    """Stops a function that goes on after its turn. `except Exception` does not hold it back."""


class Output(str):
    """An action's output as one text, ready for a model, with its parts as attributes."""

    stdout: str
    stderr: str
    exit_code: int

    @classmethod
    def of(cls, action: Action) -> Self:
        output = cls(action.as_text.removesuffix("\n"))
        output.stdout, output.stderr, output.exit_code = action.stdout, action.stderr, action.exit_code
        return output


class BoxHandle:
    """`box(command)` in a sync function, `await box(command)` in an async one."""

    def __init__(self, turn: SeatTurn) -> None:
        self.description = turn.gate.box.description if turn.gate.box else ""
        self.action_cap: int = getattr(turn.gate.box, "action_cap", 0)
        self._turn = turn
        self._reports: list[Report] = []
        turn.reporters.append(self._reports.copy)
        self._loop = asyncio.get_running_loop()
        self._loop_thread = threading.current_thread()

    def __bool__(self) -> bool:
        """False in a turn without the box."""
        return self._turn.gate.box is not None

    def __call__(self, command: str) -> Any:
        if not isinstance(command, str):
            raise TypeError(f"box takes one command as a str, not {type(command).__name__}")
        if not self._turn.gate.is_open:
            raise TurnOver
        if threading.current_thread() is self._loop_thread:
            return self._act(command)
        output = asyncio.run_coroutine_threadsafe(self._act(command), self._loop).result()
        if not self._turn.gate.is_open:
            raise TurnOver
        return output

    run = __call__

    async def _act(self, command: str) -> Output:
        return Output.of(await self._turn.gate.act(command))

    def report(self, **values: Any) -> None:
        """Takes the keys of a seat's report file."""
        self._reports.append(parse_report(values))


def open_python(spec: SeatSpec) -> Arm:
    if spec.line.strip().startswith("python:"):
        return FunctionSeat(spec)
    from explore_micro.arms.seats.program import open_command

    return open_command(spec)


class FunctionSeat:
    """Plays `agent`, or else the object that `--seat python:MODULE:NAME` names."""

    default_jobs = 1
    priced = False

    def __init__(self, spec: SeatSpec, agent: Callable[..., Any] | None = None) -> None:
        options = spec.options
        for name in ("seat_snapshot", "seat_user", "seat_prompt", "seat_end"):
            if getattr(options, name):
                raise _needs_a_command("--" + name.replace("_", "-"))
        if spec.env or spec.files:
            raise _needs_a_command("an intervention with variables or files")
        self._host, self._children = HostMachine(), Children()
        self._function: Callable[..., Any]
        with self._host.lent(self._children.on_import.mark):
            self._function, module = (agent, None) if agent else _imported(spec.line)
        named = _named(self._function)
        player = spec.line or f"python:{named.__module__}:{named.__qualname__}"
        if adapted := adapt(self._function, options.keep_tool, options.drop_tool):
            self._function = adapted.play
        elif options.keep_tool or options.drop_tool:
            raise InputError(
                "--keep-tool and --drop-tool work with presets and frameworks; a function sets its own tools"
            )
        # A built-in function has no signature.
        with suppress(ValueError):
            try:
                inspect.signature(self._function).bind("prompt", "box")
            except TypeError:
                raise InputError(f"--seat: {player} must be a function of (prompt, box)") from None
        self._mask = Masker(os.environ)
        # A framework's class is not the agent's own source.
        own = [] if adapted else _source(named)
        notes = adapted.notes if adapted else ()
        files = watched([*own, *_source(module), *watched_too(options)], spec.hidden)
        self.info = ArmInfo(
            kind="seat",
            player=player,
            fingerprint=digest(player, *files.values(), *notes),
            watched=files,
            notes=notes,
        )

    @asynccontextmanager
    async def open(self, task: Task, card: str | None) -> AsyncIterator[Conversation]:
        with self._children.of_an_episode() as brood:
            yield SeatConversation(_Playing(self._function, self._host, brood), card, self._mask)

    async def close(self) -> None:
        self._children.end_all()


@dataclass(frozen=True)
class _Playing:
    """The function in one episode."""

    function: Callable[..., Any]
    host: HostMachine
    brood: Brood

    def fork(self) -> AbstractAsyncContextManager[Player]:
        return nullcontext(self)

    def _call(self, prompt: str, box: BoxHandle) -> Any:
        with self.brood.on_this_thread():
            return self.function(prompt, box)

    async def play(self, turn: SeatTurn) -> Reply:
        try:
            with self.host.lent(self.brood.mark):
                reply = await _on_a_thread(partial(self._call, turn.card_and_prompt, BoxHandle(turn)))
                if inspect.isawaitable(reply):
                    stopwatch = turn.gate.stopwatch
                    reply = await (_on_the_clock(reply, stopwatch) if stopwatch else reply)
        except ProviderFault:
            raise
        except (Exception, SystemExit, TurnOver, asyncio.CancelledError) as error:
            if not turn.gate.is_open:
                raise asyncio.CancelledError from None
            place = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{Path(place.filename).name}, line {place.lineno}"
            raise SeatFault(f"the seat raised {type(error).__name__}: {error} ({where})") from None
        if reply is None and turn.cut_off:
            return Reply("")
        if not isinstance(reply, str):
            raise SeatFault(
                f"the seat returned {type(reply).__name__}; return the reply as a str", lasting=True
            )
        return Reply(str(reply))


async def _on_the_clock(reply: Awaitable[Any], stopwatch: Stopwatch) -> Any:
    """A stopwatch takes a blocked loop for the harness's stall, so the function's steps are charged."""

    @types.coroutine
    def stepped() -> Generator[Any, None, Any]:
        steps = reply.__await__()
        step: Callable[[], Any] = steps.__next__
        while True:
            started = time.monotonic()
            try:
                with stopwatch.paused():
                    waiting = step()
            except StopIteration as done:
                return done.value
            finally:
                stopwatch.charge(time.monotonic() - started)
            try:
                yield waiting
                step = steps.__next__
            except BaseException as error:
                step = partial(steps.throw, error)

    value = await stepped()
    await stopwatch.stop_if_late()
    return value


def _on_a_thread(call: Callable[[], Any]) -> Awaitable[Any]:
    """A daemon thread, since a function that hangs must not keep the run from ending."""
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(call())
        except StopIteration as error:
            # A future cannot carry it.
            outcome.set_exception(RuntimeError(repr(error)).with_traceback(error.__traceback__))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(outcome)


def _needs_a_command(what: str) -> InputError:
    return InputError(
        f"{what} needs a seat with a process of its own; give a command, such as 'python agent.py'"
    )


def _imported(seat: str) -> tuple[Any, types.ModuleType]:
    module, _, name = seat.removeprefix("python:").strip().partition(":")
    if not module or not name:
        raise InputError(f"--seat: write {seat} as python:MODULE:FUNCTION, such as python:my_agent:play")
    folder = Path.cwd()
    if module.endswith(".py"):
        folder, module = Path(module).resolve().parent, Path(module).stem
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        return pkgutil.resolve_name(f"{module}:{name}"), sys.modules[module]
    except (Exception, SystemExit) as error:
        raise InputError(
            f"--seat: {seat} cannot be loaded: {type(error).__name__}: {error}; "
            "check the names, and that the module imports from this folder"
        ) from None


def _named(function: Any) -> Any:
    while isinstance(function, partial):
        function = function.func
    return function if hasattr(function, "__qualname__") else type(function)


def _source(named: Any) -> list[Path]:
    with suppress(TypeError, OSError):
        return [Path(inspect.getfile(inspect.unwrap(named))).absolute()]
    return []
