"""An experiment with no verdict yet. Nothing here shows a score."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from explore_micro.experiments.blinding import HOW_TO_END, WHY_HIDDEN
from explore_micro.experiments.pausing import Pause
from explore_micro.experiments.study.budget import StudyCaps
from explore_micro.io.text import counted
from explore_micro.records.options import Options
from explore_micro.report.document import Check, Document, NextStep, Suite, command_line, quoted


def pause_text(pause: Pause, caps: StudyCaps | Options) -> str:
    if pause.cause.startswith("max-"):
        return f"it reached --{pause.cause} {getattr(caps, pause.cause.replace('-', '_')):g}"
    return {
        "interrupt": "it was interrupted",
        "faults": f"episodes in a row got no score ({quoted(pause.detail)})",
        "changed": f"the agent's files changed while it played ({quoted(pause.detail)})",
    }[pause.cause]


def paused_document(plan: Path, pause: Pause, caps: Options) -> Document:
    remedy = "Raise that cap" if pause.cause.startswith("max-") else "Mend that"
    return Document(
        title=str(plan),
        answer=f"The experiment paused with no verdict: {pause_text(pause, caps)}.",
        lead=[WHY_HIDDEN],
        next_steps=[
            NextStep(f"{remedy}, and go on:", command_line("prereg", "run", plan)),
            NextStep("Or end it as inconclusive:", command_line("prereg", "stop", plan)),
        ],
    )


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
            lead=[WHY_HIDDEN],
            next_steps=[NextStep(HOW_TO_END)],
            suites=lambda: [Suite(self.name, [Check(self.name, "verdict", "skipped", self._answer)])],
        )
