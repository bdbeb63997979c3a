"""An experiment with no verdict yet. Nothing here shows a score."""

from dataclasses import dataclass
from typing import Any

from explore_micro.experiments.blinding import HOW_TO_END, WHY_HIDDEN
from explore_micro.io.text import counted
from explore_micro.report.formats import markdown
from explore_micro.report.formats.junit import Check, Suite


@dataclass(frozen=True)
class Unfinished:
    name: str
    episodes: int

    def answer(self) -> str:
        stored = f"{counted(self.episodes, 'episode is', 'episodes are')} stored"
        return f"{self.name} has no verdict yet: {stored if self.episodes else 'it has not begun'}."

    def text(self) -> str:
        return f"{self.answer()}\n{WHY_HIDDEN}\n{HOW_TO_END}"

    def document(self) -> dict[str, Any]:
        return {
            "decision": "continue",
            "reason": self.answer(),
            "stored_episodes": self.episodes,
            "gain": None,
            "interval": None,
        }

    def page(self) -> str:
        from explore_micro.report.formats.page import render

        return render(
            "unfinished.html", name=self.name, answer=self.answer(), notices=[WHY_HIDDEN, HOW_TO_END]
        )

    def markdown(self) -> str:
        return markdown.paragraphs(self.name, self.answer(), [WHY_HIDDEN, HOW_TO_END])

    def suites(self) -> list[Suite]:
        return [Suite(self.name, [Check(self.name, "verdict", "skipped", self.answer())])]
