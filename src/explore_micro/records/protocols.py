"""The protocols that join the parts.

A Source draws a Task from a seed. An Arm opens a Conversation, the Task plays it into an Episode and
scores that, and a run keeps the Result. Bare arms, judges, authors and log readers speak to a Model.
"""

from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from explore_micro.records.base import Record
from explore_micro.records.episode import Action, Episode, Score, Usage, Vote
from explore_micro.records.messages import Completion, Message, Tool
from explore_micro.records.stopwatch import Stopwatch


class Model(Protocol):
    name: str
    """As the user gave it: `PROVIDER/NAME`."""
    priced: bool
    """Whether its completions come with their cost."""

    async def complete(self, messages: Sequence[Message], tools: Sequence[Tool] = ()) -> Completion:
        """Raises ProviderFault after its retries, and BudgetSpent at the spending cap."""

    async def close(self) -> None: ...


class Environment(Protocol):
    """All that an arm may know of the box."""

    description: str
    """The tool text."""
    stopwatch: Stopwatch
    refused: int

    @property
    def actions(self) -> Sequence[Action]:
        """Those that ran, in order."""

    async def act(self, command: str) -> Action:
        """Past a cap, the Action only says so. Raises BoxFault if the box itself fails."""


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    cut_off: bool = False


class Conversation(Protocol):
    @property
    def usage(self) -> Usage:
        """So far, forks included. It grows while `send` runs, and stays right when that fails."""

    @property
    def activated(self) -> bool | None:
        """What the seat said of its own trigger, if anything."""

    async def send(self, text: str, box: Environment | None, stopwatch: Stopwatch | None = None) -> Reply:
        """One turn, without tools where there is no box. Raises a Fault; is cancelled at the time limit.

        A box has its own stopwatch, and `stopwatch` times a turn without one.
        """

    def fork(self) -> AbstractAsyncContextManager["Conversation"]:
        """A copy that knows all that was said, and leaves no trace in this one."""


class ArmInfo(Record):
    kind: str
    """`seat`, `bare` or `reference`."""
    player: str
    """The seat's command or the model's name, for people, with no key in it."""
    fingerprint: str = ""
    """Changes when the player does: its command, the files that it names, its snapshot."""
    protections: tuple[str, ...] = ()
    """What kept the seat from the cases, such as `another user` or `bubblewrap`."""
    watched: dict[str, str] = {}
    """The SHA-256 of each file that the fingerprint covers, by its path."""
    notes: tuple[str, ...] = ()
    """For people: what the seat brought along, and which tools it lost."""


class Arm(Protocol):
    info: ArmInfo
    default_jobs: int
    priced: bool
    """Whether it is known beforehand that each episode reports its cost."""

    def open(self, task: "Task", card: str | None) -> AbstractAsyncContextManager[Conversation]:
        """`card` is hidden text for the start of each turn. Leaving ends all that was started."""

    async def close(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Question:
    """A yes-or-no question on some material, which stays text whatever it holds."""

    ask: str
    material: Mapping[str, str]
    """Sections by name."""
    quote_from: str
    """The section in which a yes must find its quote."""


@dataclass(frozen=True, slots=True)
class Ruling:
    """`yes` is None without a majority."""

    yes: bool | None
    votes: tuple[Vote, ...]


class Judge(Protocol):
    name: str

    async def rule(self, question: Question) -> Ruling:
        """A provider's fault gives no majority; only BudgetSpent is raised."""


@dataclass(frozen=True, slots=True)
class Conditions:
    """What the run's options and intervention change in a task."""

    time_limit: float | None = None
    features: frozenset[str] = frozenset()
    """Switches in the box, such as `evidence-receipt`."""


class Task(Protocol):
    statement: str
    """What is asked, without the tool text. A card's trigger reads this."""

    async def play(self, conversation: Conversation, conditions: Conditions) -> Episode:
        """A Fault does not escape: it gives an Episode that ends in `fault`."""

    async def score(self, episode: Episode, judge: Judge | None) -> Score: ...

    def reference(self) -> Conversation:
        """A player that loses nothing."""


class SourceInfo(Record):
    id: str
    family: str
    title: str = ""
    tier: str = "core"
    twin_of: str | None = None
    needs_judge: bool = False
    hash: str
    """Changes whenever a seed would give another task."""
    kind: str = "case"
    """The entry point that built it. A run fills this in."""
    judged: bool = True
    """Whether scoring may ask the judge."""
    uses_box: bool = True
    features: tuple[str, ...] = ()
    """Those of an intervention that change anything in it."""


class Source(Protocol):
    """An entry point in `explore_micro.tasks` builds one from a case file's keys and the file's name."""

    info: SourceInfo
    document: Mapping[str, Any]
    """Plain data from which the source can be built again; a run stores it."""

    def task(self, seed: int) -> Task: ...


class Codec(Protocol):
    """Turns text into what is written to disk, and back."""

    def encode(self, text: str) -> str: ...

    def decode(self, stored: str) -> str: ...
