"""What is told of an authoring run. None of it is case text."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from explore_micro.cases.sealing import Cover
from explore_micro.io.text import counted
from explore_micro.records.episode import Usage
from explore_micro.runs.sealed_sets import cover_text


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

    def document(self) -> dict[str, Any]:
        return {
            "set": self.out if self.cover else None,
            **(self.cover.model_dump() if self.cover else {"size": 0}),
            "asked": len(self.cases),
            "cases": [vars(case) for case in self.cases],
            "usage": self.usage.model_dump(),
        }

    def text(self) -> str:
        kept = [case for case in self.cases if case.sealed or case.file]
        at_once = sum(case.drafts == 1 for case in kept)
        drafts = counted(sum(case.drafts for case in self.cases), "draft")
        cost = "cost unknown" if self.usage.dollars is None else f"${self.usage.dollars:.2f}"
        lines = [f"{case.file}: {case.label}" for case in kept if case.file]
        lines += [cover_text(self.out, self.cover)] if self.cover else []
        verb = "written" if any(case.file for case in kept) else "sealed"
        lines = lines or ["No case passed, so nothing was written."]
        lines.append(
            f"{len(kept)} of {len(self.cases)} {verb}, {at_once} at the first draft; {drafts}, {cost}"
        )
        causes: dict[str, list[str]] = {}
        for case in self.cases:
            if case not in kept:
                causes.setdefault(case.stopped or "; ".join(case.problems), []).append(case.label)
        lines += [f"Not {verb} ({', '.join(labels)}): {cause}" for cause, labels in causes.items()]
        if judged := sum(case.needs_judge for case in kept if case.sealed):
            lines.append(
                f"The judge's points are unchecked in {counted(judged, 'case')}; "
                f"check them with `explore-micro validate {self.out} --key FILE --judge PROVIDER/NAME`."
            )
        return "\n".join(lines)
