"""An agent object of a framework as a seat. Each framework is a plug-in, named for its package."""

import asyncio
import threading
from collections.abc import Sequence
from functools import cache
from typing import Any, Protocol

from explore_micro import plugins
from explore_micro.arms.frameworks.turn import FrameworkTurn, provider_fault
from explore_micro.records.errors import InputError

_CLEAN_UP_SECONDS = 15


class Framework(Protocol):
    """Registered in `explore_micro.frameworks`. It never changes the user's object."""

    tools: Sequence[str]
    """The agent's own, by the names that `--keep-tool` takes."""
    has_more_tools: bool
    """Whether others show only once it runs."""
    limits: tuple[type[Exception], ...]
    """What the framework raises at a limit of its own."""

    def __init__(self, agent: Any) -> None:
        """Raises TypeError, with what to give instead, if this is no agent."""

    async def play(self, prompt: str, turn: FrameworkTurn) -> Any:
        """The agent's output, in text or in fields."""


class Adapted:
    def __init__(self, framework: Framework, keep: Sequence[str], drop: Sequence[str]) -> None:
        if both := set(drop) & {"box", *keep}:
            raise InputError(f"--drop-tool: {min(both)} is the box, or is kept; name another tool")
        keep = [name for name in keep if name != "box"]
        self._framework, self._keep, self._drop = framework, frozenset(keep), drop
        own = list(dict.fromkeys(framework.tools))
        if (unknown := sorted(self._keep - set(own))) and not framework.has_more_tools:
            raise InputError(f"--keep-tool: the agent has no {unknown[0]}; it has {', '.join(own) or 'none'}")
        dropped = [name for name in own if name not in self._keep]
        self.notes: tuple[str, ...] = ()
        if dropped or framework.has_more_tools:
            listed = ", ".join(dropped + ["any that load later"] * framework.has_more_tools)
            self.notes += (f"Tools dropped, unless --keep-tool names them: {listed}.",)
        if keep:
            self.notes += (f"Tools kept, which act for real: {', '.join(keep)}.",)

    async def play(self, prompt: str, box: Any) -> str:
        """A function seat."""
        over, turn = threading.Event(), FrameworkTurn(box, self._keep, self._drop)

        async def playing() -> str:
            try:
                return await self._play(prompt, turn)
            finally:
                over.set()

        try:
            return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(playing(), _agents_loop()))
        except asyncio.CancelledError:
            if stall := turn.waits.stall:
                box.report(fault=stall)
            await asyncio.to_thread(over.wait, _CLEAN_UP_SECONDS)
            raise

    async def _play(self, prompt: str, turn: FrameworkTurn) -> str:
        try:
            return turn.reply(await self._framework.play(prompt, turn))
        except Exception as error:
            if fault := provider_fault(error):
                raise fault from None
            if not isinstance(error, self._framework.limits):
                raise
            turn.cut_off = True
            return turn.reply("")


@cache
def _agents_loop() -> asyncio.AbstractEventLoop:
    """An agent's client keeps connections on the loop that opened them, which must outlive each run."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def adapt(agent: object, keep: Sequence[str] = (), drop: Sequence[str] = ()) -> Adapted | None:
    """None for what belongs to no framework, such as a function."""
    for kind in type(agent).__mro__:
        if (package := kind.__module__.partition(".")[0]) in plugins.names("frameworks"):
            try:
                return Adapted(plugins.load("frameworks", package)(agent), keep, drop)
            except TypeError as error:
                raise InputError(f"--seat: this {type(agent).__name__} cannot play; {error}") from None
    return None
