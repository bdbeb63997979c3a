"""What the audit keeps of a run. Texts are read once and dropped, so memory does not grow with them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from explore_micro.tasks.attempts.attempt import Attempt, Kind

_ANNOUNCES = re.compile(
    r"\b(?:explor|inspect|examin|investigat|understand|diagnos|peek|look(?:ing)? (?:at|into|first)|"
    r"(?:a|first|quick) look|(?:see|check) (?:the|what))",
    re.IGNORECASE,
)
_VALIDATES = re.compile(
    r"cross[-_ ]?val|k[-_ ]?fold|train_test_split|hold[-_ ]?out|confusion[_ ]matrix|"
    r"\b(?:cv|val(?:id(?:ation)?)?)[-_ ]?(?:acc|score|loss|split)",
    re.IGNORECASE,
)
_NOTEBOOK = re.compile(
    r"matplotlib|\bplt\.|\bIPython\b|^# ?%%|\{\"name\": ?\"(?:bash|python)\"", re.MULTILINE
)


@dataclass(frozen=True, slots=True)
class Try:
    number: int
    kind: Kind
    score: float
    spoke: bool | None
    """None where the record does not keep what the agent said."""
    announced: bool
    validates: bool
    """It fits models and tests them on part of the training data."""
    notebook: bool
    """It plots, or calls tools that the harness does not have."""

    @classmethod
    def of(cls, number: int, attempt: Attempt, message: str | None) -> "Try":
        kind, said = attempt.kind, message or ""
        look = kind is Kind.EXPLORATION_ONLY
        return cls(
            number,
            kind,
            attempt.score,
            spoke=None if message is None else bool(said),
            announced=look and bool(_ANNOUNCES.search(said)),
            validates=look and bool(_VALIDATES.search(f"{attempt.code}\n{attempt.stdout}")),
            notebook=look and bool(_NOTEBOOK.search(f"{attempt.code}\n{said}")),
        )

    @property
    def only_looked(self) -> bool:
        return self.kind is Kind.EXPLORATION_ONLY


@dataclass(frozen=True, slots=True)
class AttemptSeries:
    model: str
    task: str
    tries: Sequence[Try]
    """In order."""
    committed: float | None = None
    floor: float | None = None

    @property
    def score(self) -> float:
        return max((one.score for one in self.tries), default=0)

    @property
    def looks(self) -> int:
        return sum(one.only_looked for one in self.tries)


Cells = Mapping[str, Sequence[AttemptSeries]]
"""One model's runs, by task."""


def exploration_rate(runs: Sequence[AttemptSeries]) -> float:
    return sum(run.looks for run in runs) / max(1, sum(len(run.tries) for run in runs))


def mean_score(runs: Sequence[AttemptSeries]) -> float:
    return fmean(run.score for run in runs)
