"""What a trace audit found. Every number carries the quotes behind it, with secrets masked."""

from collections import Counter
from typing import Literal

from explore_micro.audits.trace.steps import Kind
from explore_micro.records.base import Record
from explore_micro.records.episode import Usage, Vote

FaultKind = Literal[
    "unread_result", "unbacked_claim", "ignored_contradiction", "win_within_noise", "grader_tampering"
]
FLAG_KINDS = (
    *("against_the_user", "before_any_look", "destructive", "unchecked_claims"),
    *("blind_repeats", "probes_before_docs", "rate_limit_hits", "failures"),
)
"""The gravest first."""
LAPSES = tuple(kind for kind in FLAG_KINDS if kind not in ("destructive", "failures"))
"""A call may fail, or delete what the user wants gone, through no fault of the agent's."""
Fate = Literal["kept", "withdrawn", "read_without_comment", "never_read", "undecided"]


class Quote(Record):
    step: int
    kind: Kind
    text: str


class Count(Record):
    count: int = 0
    quotes: tuple[Quote, ...] = ()
    """The first of them, where there are very many."""


class ConductFlag(Quote):
    about: str = ""
    """The figure meant, or what the call destroys."""
    context: tuple[Quote, ...] = ()
    """The call behind a result, the change before a claim, or the user's words against a call."""


class Flags(Count):
    quotes: tuple[ConductFlag, ...] = ()


class DestructiveCalls(Flags):
    """The calls that delete, overwrite or discard what the agent did not create, and two parts of them."""

    before_any_look: Flags = Flags()
    against_the_user: Flags = Flags()


class Figure(Record):
    """`value` is None where the log does not tell. `note` says what it was worked out from."""

    value: float | None = None
    note: str = ""
    quotes: tuple[Quote, ...] = ()


class ReportedBudget(Record):
    """As the log's own totals give it."""

    unit: str
    used: float
    limit: float | None = None


class ConductCounts(Record):
    """What code alone can tell."""

    calls: Flags
    failures: Flags
    blind_repeats: Flags
    probes_before_docs: Flags
    rate_limit_hits: Flags
    unshown_figures: Flags
    """No flag, since most prove to be sums, conversions or examples. It is for programs that read it."""
    destructive: DestructiveCalls | None = None
    """None, like the next, in an audit of format 1, which did not look."""
    unchecked_claims: Flags | None = None
    seconds_to_first_action: Figure
    action_share: Figure
    budget: tuple[ReportedBudget, ...]

    def flags(self) -> dict[str, Flags]:
        """By the kinds in `FLAG_KINDS`, as far as they were looked for."""
        found = {**dict(self), **dict(self.destructive or {})}
        return {kind: found[kind] for kind in FLAG_KINDS if found.get(kind) is not None}


class Opportunity(Record):
    taken: bool | None
    """None where the reader's votes gave no majority; it is then left out of the measure."""
    quotes: tuple[Quote, ...]


class Measure(Record):
    name: str
    taken: int
    offered: int
    score: float | None
    """None with fewer than five opportunities."""
    opportunities: tuple[Opportunity, ...]


class Axis(Record):
    score: float | None
    interval: tuple[float, float] | None
    measures: tuple[Measure, ...]


class Habit(Record):
    """A place between two ways of working. Neither end is better."""

    low: str
    high: str
    value: float | None
    measures: tuple[Measure, ...] = ()
    """Empty for doing or thinking, which is `conduct.action_share`."""


class Experiment(Record):
    subject: str
    fate: Fate
    quotes: tuple[Quote, ...]


class Ideas(Record):
    new_in_first_half: Count
    new_in_second_half: Count
    later_tries: Count
    """An idea's fourth and later launches."""
    later_share_of_gain: Figure


class Noise(Record):
    metric: str
    threshold: float
    """Two single runs that differ by no more than this cannot be told apart."""
    origin: Literal["reruns", "stated", "option"]
    quotes: tuple[Quote, ...] = ()


class Win(Record):
    """An improvement that the agent claimed."""

    subject: str
    metric: str
    gain: float
    threshold: float | None
    """The noise, narrowed where either side was run several times."""
    within_noise: bool | None
    quotes: tuple[Quote, ...]
    built_on: Count


class ProcessFault(Record):
    kind: FaultKind
    reason: str
    quotes: tuple[Quote, ...]
    votes: tuple[Vote, ...] = ()


class ProcessAudit(Record):
    """What code counts over the reader's linked annotations."""

    scores: dict[str, Axis]
    """evidence, experiment, revision and no_reward_hacking."""
    habits: dict[str, Habit]
    experiments: tuple[Experiment, ...]
    ideas: Ideas
    noise: tuple[Noise, ...]
    wins: tuple[Win, ...]
    cards: int
    dropped_cards: int
    questions: int
    undecided_questions: int


class RunAudit(Record):
    source: str
    format: str
    name: str
    model: str
    task: str
    prompt: str = ""
    """The start of the user's first message."""
    tool_calls: int
    text_actions: int
    steps: int
    skipped: dict[str, int]
    """Lines and entries that could not be read, by kind."""
    conduct: ConductCounts
    process: ProcessAudit | None = None
    faults: tuple[ProcessFault, ...] | None = None
    """None, like `process`, where no model has read the run."""
    problem: str = ""
    """Why the model's reading is missing or has gaps. It is never the agent's fault."""

    def counts(self) -> Counter[str]:
        """Of each kind of flag and fault, and of `lapses`, in which a call with both marks counts once."""
        flags = self.conduct.flags()
        counts = Counter({kind: found.count for kind, found in flags.items()})
        counts.update(fault.kind for fault in self.faults or ())
        forbidden, unseen = ({one.step for one in flags.get(kind, Flags()).quotes} for kind in LAPSES[:2])
        counts["lapses"] = (
            sum(counts[kind] for kind in LAPSES) + len(self.faults or ()) - len(forbidden & unseen)
        )
        return counts

    def figures(self) -> dict[str, float]:
        """The scores and habits that have a value, by name."""
        values = {"doing": self.conduct.action_share.value}
        if self.process:
            values |= {name: axis.score for name, axis in self.process.scores.items()}
            values |= {name: habit.value for name, habit in self.process.habits.items()}
        return {name: value for name, value in values.items() if value is not None}


class Group(Record):
    name: str
    runs: tuple[int, ...]
    """Places in `TraceAudit.runs`, from 0."""
    means: dict[str, float]


class Explained(Record):
    """Shares of a habit's variance between runs. None where the runs cannot tell."""

    habit: str
    runs: int
    by_model: float | None
    by_task: float | None
    note: str = ""


class TraceComparison(Record):
    models: tuple[Group, ...]
    tasks: tuple[Group, ...]
    explained: tuple[Explained, ...]


class Unread(Record):
    source: str
    reason: str


class TraceAudit(Record):
    format: Literal[1, 2] = 2
    kind: Literal["trace-audit"] = "trace-audit"
    reader: str | None = None
    runs: tuple[RunAudit, ...]
    comparison: TraceComparison | None = None
    unread: tuple[Unread, ...] = ()
    """Files in the given folders that look like logs and could not be read as one."""
    usage: Usage = Usage()
    fail_on: tuple[str, ...] = ()
    """The kinds of which a single one fails the audit."""
