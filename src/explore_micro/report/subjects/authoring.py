"""What is told of a sealed set, and of the cases that a model wrote. None of it is case text."""

import shlex
from pathlib import Path

from explore_micro.authoring.outcome import Authored
from explore_micro.cases.sealing import Cover
from explore_micro.io.text import counted
from explore_micro.report.document import Document, NextStep
from explore_micro.report.wording import cost_text


def set_document(path: Path, cover: Cover, *, just_sealed: bool = False) -> Document:
    families = ", ".join(f"{count} {family}" for family, count in cover.families.items())
    author = f", written by {cover.author}" if cover.author else ""
    return Document(
        title=str(path),
        answer=f"{path}: {counted(cover.size, 'case')} ({families}){author}",
        notices=["The plain files are still where they were."] * just_sealed,
        lead=[f"SHA-256 commitment {cover.commitment}"],
    )


def authored_document(authored: Authored) -> Document:
    cases = authored.cases
    kept = [case for case in cases if case.sealed or case.file]
    verb = "written" if any(case.file for case in kept) else "sealed"
    lines = [f"{case.file}: {case.label}" for case in kept if case.file]
    if authored.cover:
        sealed = set_document(authored.out, authored.cover)
        lines += [sealed.answer, *sealed.lead]
    causes: dict[str, list[str]] = {}
    for case in cases:
        if case not in kept:
            causes.setdefault(case.stopped or "; ".join(case.problems), []).append(case.label)
    unchecked = sum(case.needs_judge for case in kept if case.sealed)
    check = NextStep(
        f"The judge's points are unchecked in {counted(unchecked, 'case')}. To check them:",
        f"explore-micro validate {shlex.quote(str(authored.out))} --key FILE --judge PROVIDER/NAME",
    )
    return Document(
        title="authored cases",
        answer=f"{len(kept)} of {len(cases)} {verb}, {sum(case.drafts == 1 for case in kept)} at the first "
        f"draft; {counted(sum(case.drafts for case in cases), 'draft')}, cost {cost_text(authored.usage)}.",
        failures=[f"Not {verb} ({', '.join(labels)}): {cause}" for cause, labels in causes.items()],
        lead=lines or ["No case passed, so nothing was written."],
        next_steps=[check] * bool(unchecked),
    )
