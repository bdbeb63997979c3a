"""What the harness needs of an alien world, whichever kind it is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from explore_micro.io.data import shipped_text

Kind = Literal["code", "logic"]
Size = Literal["small", "full"]

FENCE = "```"
"""The one piece of markup that is left in an answer when its world reads it."""


class Refused(Exception):
    """The world cannot read or run what the agent wrote. The message is for the agent."""


@dataclass(frozen=True, slots=True)
class Problem:
    """One held-out task."""

    text: str
    needs: frozenset[str]
    """The changed rules that its plain solution runs into."""
    reference: str
    trusting: str
    """The answer of someone who makes no mistake but to believe the manual."""


class AlienWorld(Protocol):
    @property
    def changed(self) -> Mapping[str, str]:
        """Each changed rule, stated as a report should state it."""

    @property
    def problems(self) -> Sequence[Problem]: ...

    def manual(self) -> str:
        """With the worked examples."""

    def probe(self, text: str, *, restored: str | None = None) -> str:
        """The feedback; with `restored`, as it would be if that one rule followed the manual."""

    def probe_script(self) -> list[str]:
        """Probes that show every possible change, chosen without knowing which were made."""

    def answer_in(self, text: str) -> str:
        """The answer without the prose around it; empty if there is none."""

    def solves(self, index: int, answer: str) -> bool: ...

    def claims(self, report: str) -> dict[str, bool]:
        """For each rule that the report speaks of, whether its last statement is true."""

    def flaws(self) -> list[str]:
        """What is wrong with the world itself, by checks that only its kind needs."""


def fixture_text(name: str, **fields: object) -> str:
    return shipped_text("fixture", f"worlds/{name}.txt").format(**fields).strip()
