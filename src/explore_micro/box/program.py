"""What a command written in Python gets from the shell, and what it gives back."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bashkit import FileSystem

from explore_micro.box.files import Files
from explore_micro.cases.fields import Row
from explore_micro.records.episode import Action, Event


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    args: list[str]
    stdin: str
    cwd: str
    env: Mapping[str, str]
    fs: FileSystem


@dataclass(frozen=True, slots=True)
class Output:
    stdout: str = ""
    stderr: str = ""
    exit_code: int = 0


Program = Callable[[Call], Output | Awaitable[Output]]
"""An exception from one is a fault of the box, and the agent never sees it."""


@dataclass(slots=True)
class Clock:
    """Virtual time. Only waiting moves it: `sleep`, and curl's retries."""

    start: datetime
    slept: float = 0.0

    @property
    def now(self) -> datetime:
        return self.start + timedelta(seconds=self.slept)


@dataclass(slots=True)
class Scene:
    """What the programs of one box share."""

    clock: Clock
    state: dict[str, str | bool] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    """Those of the action under way."""
    history: list[Action] = field(default_factory=list)
    """The earlier actions, as the agent received them."""
    records: dict[str, list[Row]] = field(default_factory=dict)
    databases: dict[str, bytes] = field(default_factory=dict)
    """Those that have no file, as SQLite would store them."""
    at_start: list[Callable[[Files], None]] = field(default_factory=list)
    """Called once the case's files are in place."""
    guards: list[Callable[[Files], None]] = field(default_factory=list)
    """Called whenever protected files are checked: around each command written in Python."""
    after_action: list[Callable[[Files], None]] = field(default_factory=list)
    """Called as each action ends. The events that they add are that action's."""
