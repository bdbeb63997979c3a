"""The audit's result. A figure that the data cannot give is None."""

from typing import Annotated, Literal

from pydantic import AfterValidator

from explore_micro.audits.attempts.mechanisms import Mechanism
from explore_micro.records.base import Record
from explore_micro.tasks.attempts.attempt import Kind

# Without the noise of floating point, and without a negative zero.
Figure = Annotated[float, AfterValidator(lambda figure: round(figure, 10) + 0.0)]


class Rate(Record):
    attempts: int
    exploration_only: int
    exploration_rate: Figure


class AttemptRate(Rate):
    attempt: int


class TaskRate(Rate):
    task: str


class Totals(Rate):
    runs: int
    lost_runs: int
    """Those in which every attempt was exploration-only."""
    unscored_runs: int
    """Those that handed in no predictions, for whatever cause."""
    wrong_file: int
    kinds: dict[Kind, int]


class Scores(Record):
    score: Figure
    committed: Figure | None
    floor: Figure | None
    within_cell: Figure | None
    nearest_neighbour: Figure | None


class TaskAudit(Scores, Totals):
    task: str


class BestOf(Record):
    """`first + from_retries + from_feedback = best`, over the tasks that have k runs or more."""

    k: int
    tasks: int
    first: Figure
    best: Figure
    from_retries: Figure
    from_feedback: Figure


class ModelAudit(Scores, Totals):
    model: str
    lost_within_cell: Figure | None
    lost_nearest_neighbour: Figure | None
    unestimated_tasks: list[str]
    """Neither estimate reaches these, so they stand at their real score in `within_cell`."""
    mechanism: Mechanism | None
    mechanisms: dict[Mechanism, int]
    has_messages: bool
    """Without them, nothing shows whether a first look was announced or a researcher silent."""
    by_task: list[TaskAudit]
    by_attempt: list[AttemptRate]
    best_of_k: list[BestOf]


class AttemptsAudit(Record):
    format: Literal[1] = 1
    models: list[ModelAudit]
    by_task: list[TaskRate]
    by_attempt: list[AttemptRate]
    void: int
    """Episodes that were left out."""
