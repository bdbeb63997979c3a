"""The report on several runs side by side. Each later one is set against the first."""

import shlex
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from explore_micro.report.document import Document, NextStep, Table, command_line, quoted
from explore_micro.report.subjects.arms import ArmResults
from explore_micro.report.subjects.changes import change_answer, change_details
from explore_micro.report.subjects.episodes import EpisodeViews
from explore_micro.report.subjects.runs import about, next_steps, notices
from explore_micro.report.wording import percent, share_text, span, tally_text
from explore_micro.runs.comparison import Comparison, compare
from explore_micro.runs.outcome import Outcome


class SideBySide:
    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        self._outcomes, self._played = outcomes, EpisodeViews(outcomes)
        self._first = self._played.arms[0]

    @cached_property
    def _changes(self) -> list[tuple[ArmResults, Comparison]]:
        return [(arm, compare(arm.store, self._first.store)) for arm in self._played.arms[1:]]

    def data(self) -> dict[str, Any]:
        return {
            "runs": [outcome.document() for outcome in self._outcomes],
            "changes": [
                {"run": str(arm.store.folder), "against": str(found.run)} | found.as_json()
                for arm, found in self._changes
            ],
        }

    def document(self) -> Document:
        arms, first = self._played.arms, self._first.name
        answers = [change_answer(found, quoted(arm.name), quoted(first)) for arm, found in self._changes]
        alone = len(answers) == 1
        return Document(
            title=", ".join(str(outcome.folder) for outcome in self._outcomes),
            answer=" ".join(answers),
            lead=[
                " ".join([f"For {arm.name}:", *lines]) if not alone else line
                for arm, found in self._changes
                if (lines := list(change_details(found)))
                for line in (lines if alone else lines[:1])
            ],
            next_steps=list(self._next_steps()),
            failures=[f"{each.folder}: {why}" for each in self._outcomes for why in each.failures],
            notices=[*notices(arms), *self._differences()],
            sections=[self._scores(), *self._played.sections(), *(about(arm, arm.name) for arm in arms)],
            suites=self._played.suites,
            details=self._played.details,
        )

    def _scores(self) -> Table:
        rows = [
            [arm.name, tally_text(arm.summary), share_text(arm.summary), span(arm.summary.interval, percent)]
            if arm.summary.possible
            else [arm.name, "no score", "", ""]
            for arm in self._played.arms
        ]
        headings = ["Run", "Points", "Share", "On other cases like these (95% interval)"]
        return Table(title="Each run on all that it played", headings=headings, rows=rows)

    def _next_steps(self) -> Iterator[NextStep]:
        last = self._changes[-1]
        arms = self._played.arms
        if not last[1].same_rules:
            for arm in (self._first, last[0]):
                rescore = command_line("rescore", arm.store.folder)
                yield NextStep(f"Score {arm.name} by today's rules, and compare again:", rescore)
        elif not last[1].pairs:
            again = ["explore-micro", "run", *last[0].store.manifest.arguments, "--against", str(last[1].run)]
            yield NextStep("Play the later agent on the variants of the first run:", shlex.join(again))
        else:
            if last[1].answer == "worse":
                yield NextStep(
                    "Read the pairs that differ before you keep this change. A page's grid opens them."
                )
            yield from next_steps(next((arm for arm in arms[::-1] if arm.info.intervention), arms[-1]))

    def _differences(self) -> Iterator[str]:
        manifests = [outcome.store.manifest for outcome in self._outcomes]
        if len({frozenset(case.hash for case in each.cases) for each in manifests}) > 1:
            yield "The runs differ in their cases, so their totals are not of the same tasks."
        for name in ("scorer", "judge", "prompt", "time_limit"):
            if len({getattr(each, name) for each in manifests}) > 1:
                yield f"The runs differ in their {name.replace('_', ' ')}, which can move a score."
