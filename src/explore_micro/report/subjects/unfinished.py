"""An experiment with no verdict yet. Nothing here shows a score."""

from dataclasses import dataclass
from typing import Any

from explore_micro.experiments.blinding import HOW_TO_END, WHY_HIDDEN
from explore_micro.io.text import counted
from explore_micro.report.document import Check, Document, NextStep, Suite


@dataclass(frozen=True)
class Unfinished:
    name: str
    episodes: int

    @property
    def _answer(self) -> str:
        stored = f"{counted(self.episodes, 'episode is', 'episodes are')} stored"
        return f"{self.name} has no verdict yet: {stored if self.episodes else 'it has not begun'}."

    def data(self) -> dict[str, Any]:
        return {
            "decision": "continue",
            "reason": self._answer,
            "stored_episodes": self.episodes,
            "gain": None,
            "interval": None,
        }

    def document(self) -> Document:
        return Document(
            title=self.name,
            answer=self._answer,
            tone="open",
            lead=[WHY_HIDDEN],
            next_steps=[NextStep(HOW_TO_END)],
            suites=lambda: [Suite(self.name, [Check(self.name, "verdict", "skipped", self._answer)])],
        )
