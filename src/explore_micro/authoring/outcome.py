"""What is told of an authoring run. None of it is case text."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from explore_micro.cases.sealing import Cover
from explore_micro.records.episode import Usage


@dataclass
class CaseReport:
    label: str
    family: str
    twin: bool
    sealed: bool = False
    file: Path | None = None
    """Where it was saved, if it is open."""
    needs_judge: bool = False
    drafts: int = 0
    problems: list[str] = field(default_factory=list)
    """The kinds of problem in the last draft."""
    stopped: str = ""
    """The provider's fault or the spending cap, where one of them ended the work."""


@dataclass
class Authored:
    out: Path
    cases: list[CaseReport] = field(default_factory=list)
    cover: Cover | None = None
    usage: Usage = field(default_factory=Usage)

    @property
    def complete(self) -> bool:
        return all(case.sealed or case.file for case in self.cases)

    def data(self) -> dict[str, Any]:
        return {
            "set": self.out if self.cover else None,
            **(self.cover.model_dump() if self.cover else {"size": 0}),
            "asked": len(self.cases),
            "cases": [vars(case) for case in self.cases],
            "usage": self.usage.model_dump(),
        }
