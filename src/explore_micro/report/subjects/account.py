"""The whole record: audits, runs and studies in one account, from what was found to what was proved."""

from collections.abc import Sequence
from dataclasses import replace

from explore_micro.report.document import Document


def account(chapters: Sequence[Document]) -> Document:
    """The last chapter is the latest word, so its answer leads and a step that it settles is not repeated."""
    *earlier, last = chapters
    settled = "explore-micro study" if last.title.startswith(("study", "experiment")) else None
    steps = [
        step
        for chapter in chapters
        for step in chapter.next_steps
        if chapter is last or not (settled and step.command.startswith(settled))
    ]
    return Document(
        title="the whole record",
        answer=last.answer,
        lead=[f"From {chapter.title}: {chapter.answer}" for chapter in earlier],
        next_steps=list(dict.fromkeys(steps)),
        chapters=[replace(chapter, next_steps=()) for chapter in chapters],
    )
