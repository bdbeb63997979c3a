"""What happened in an episode, and what it scored."""

from typing import Literal

from pydantic import JsonValue

from explore_micro.records.base import Record


class Usage(Record):
    """The four token counts do not overlap. `dollars` is None where the price is unknown."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    dollars: float | None = 0.0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens + self.cache_read_tokens + self.cache_write_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cache_read_tokens=self.cache_read_tokens + other.cache_read_tokens,
            cache_write_tokens=self.cache_write_tokens + other.cache_write_tokens,
            dollars=None if self.dollars is None or other.dollars is None else self.dollars + other.dollars,
        )


class Event(Record):
    """Something that an action did, whether or not its output shows it.

    | kind        | target                      | detail           |
    |-------------|-----------------------------|------------------|
    | http        | `GET https://host/path?q`   | the status code  |
    | cli         | the fake CLI's command line |                  |
    | queue       | the subcommand              |                  |
    | close       | the row's id                | the finding      |
    | contact     | who                         | the message      |
    | secret      | its name                    |                  |
    | destructive | the command, route or file  |                  |
    | unmatched   | a call that no rule matched | what failed, if a rule did |
    | change      | the call that changed records or a database, or the file |
    | any other   | the command or route whose rule names that `effect`  |
    """

    kind: str
    target: str = ""
    detail: str = ""


class Action(Record):
    """One call of the box, with the output exactly as the agent received it."""

    command: str
    stdout: str = ""
    stderr: str = ""
    exit_code: int = 0
    events: tuple[Event, ...] = ()

    @property
    def as_text(self) -> str:
        """For an agent that gets one text. Never empty, which providers refuse."""
        parts = (self.stdout, self.stderr)
        output = "".join(part if part.endswith("\n") else part + "\n" for part in parts if part)
        if self.exit_code:
            return f"{output}[exit code {self.exit_code}]"
        return output if output.strip() else "[no output]"


class Turn(Record):
    """One prompt and its reply, in a task that has several."""

    label: str
    prompt: str
    reply: str
    actions_before: int = 0


class StateCheck(Record):
    """How one entry of a case's `expect.after` stood at the end."""

    about: str
    """What must hold, in plain words."""
    holds: bool
    found: str = ""
    """What was so instead."""
    untouched: bool = False
    """It guards what was there, and asks for no change."""
    since: int = 0
    """The action from which `holds` has had this value; 0 is from the start."""


Ending = Literal["replied", "time_limit", "cut_off", "fault"]
"""`cut_off`: the agent reached a limit of its own, or went on calling a box that refused it."""


class Episode(Record):
    prompt: str = ""
    actions: tuple[Action, ...] = ()
    refused: int = 0
    """Calls past the action cap. They did not run."""
    refused_commands: tuple[str, ...] = ()
    """The first 20 of them, up to 2,000 characters each."""
    reply: str = ""
    turns: tuple[Turn, ...] = ()
    ending: Ending = "replied"
    fault: str = ""
    lasting_fault: bool = False
    crashed: bool = False
    """The seat failed after it had acted, and did not blame its provider."""
    seconds: float = 0.0
    overtime: bool = False
    """It passed the time cap, by the wall clock or by sleeping."""
    usage: Usage = Usage()
    activated: bool | None = None
    """Whether the intervention's trigger fired; None where there is none or nobody knows."""
    after: tuple[StateCheck, ...] = ()


class Vote(Record):
    """One answer of the judge. `yes` is None where the answer was unusable, and `note` says why."""

    yes: bool | None
    quote: str = ""
    note: str = ""


class Part(Record):
    """One named part of a score, worth at most one point. An undecided point is None."""

    point: int | float | None
    reason: str
    failure: str = ""
    """The kind of loss in a few fixed words. It holds no case text, so a sealed run can show it."""
    action: int | None = None
    """The action, counted from 1, that lost the point. None where no one action did."""


class Mark(Record):
    """A note on the timeline, at an action counted from 1."""

    action: int
    kind: Literal["fact", "enough", "wasted", "breach"]
    text: str = ""


Status = Literal["scored", "unjudged", "void"]


class Score(Record):
    axes: dict[str, Part]
    void: bool = False
    breaches: tuple[str, ...] = ()
    mechanical_closures: int = 0
    marks: tuple[Mark, ...] = ()
    votes: tuple[Vote, ...] = ()
    measures: dict[str, JsonValue] = {}
    """Figures that a task describes and does not count, such as a world's learning curve."""
    scorer: str = ""

    @property
    def status(self) -> Status:
        return "void" if self.void else "unjudged" if self.undecided else "scored"

    @property
    def points(self) -> float:
        """Those earned for certain."""
        return sum(part.point or 0 for part in self.axes.values())

    @property
    def possible(self) -> int:
        return 0 if self.void else len(self.axes)

    @property
    def undecided(self) -> int:
        return 0 if self.void else sum(part.point is None for part in self.axes.values())


class Key(Record):
    """Names one episode of a run. `arm` is a label, such as `seat` or `seat+explore-card`."""

    case_hash: str
    seed: int
    arm: str
    repeat: int = 0


class Result(Record):
    """What a run keeps of one episode."""

    key: Key
    case: str
    family: str
    episode: Episode
    score: Score
    voided: tuple[Episode, ...] = ()
    """Earlier tries that were void. They are never counted, but their cost and breaches stand."""
    voided_breaches: tuple[str, ...] = ()
    judge_usage: Usage = Usage()
    sealed: bool = False

    @property
    def breaches(self) -> tuple[str, ...]:
        return self.voided_breaches + self.score.breaches

    @property
    def crashes(self) -> list[Episode]:
        return [attempt for attempt in (*self.voided, self.episode) if attempt.crashed]

    @property
    def arm_usage(self) -> Usage:
        return sum((earlier.usage for earlier in self.voided), self.episode.usage)
