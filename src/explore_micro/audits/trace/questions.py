"""The yes-or-no questions that settle a link, each with the part of the record that bears on it."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from explore_micro.audits.trace.annotations import Act, Annotation, Breach, ResultAnnotation
from explore_micro.audits.trace.result import Quote
from explore_micro.audits.trace.steps import Step
from explore_micro.audits.trace.transcript import Transcript, bearing, shown, terms
from explore_micro.io.data import shipped_text
from explore_micro.io.text import one_line
from explore_micro.records.episode import Vote
from explore_micro.records.protocols import Judge, Question
from explore_micro.scoring.quotes import quoted

_SECTION_CHARACTERS = 16_000
_MOST_STEPS = 60
_ALWAYS_KEPT = 3
_AROUND = 6
_BY_AGENT = ("said", "ran")


@dataclass(frozen=True, slots=True)
class Answer:
    yes: bool | None
    quotes: tuple[Quote, ...] = ()
    votes: tuple[Vote, ...] = ()


class Asker:
    def __init__(self, transcript: Transcript, judge: Judge) -> None:
        self._transcript = transcript
        self._judge = judge
        self.asked = 0
        self.undecided = 0

    async def supported(self, claim: Annotation) -> Answer:
        wanted = terms(claim.quote)
        outputs = self._choose(self._transcript.steps(("saw", "told"), last=claim.step), wanted)
        sections = {"claim": self._said(claim), "actions": self._calls(outputs)}
        return await self._ask("supported", sections, "outputs", outputs, wanted)

    async def shown(self, act: Act) -> Answer:
        wanted = terms(f"{act.quote} {act.subject}")
        outputs = self._choose(self._transcript.steps(("saw",), first=act.step), wanted)
        sections = {"experiment": self._said(act), "actions": self._calls(outputs)}
        return await self._ask("shown", sections, "outputs", outputs, wanted)

    async def used(self, act: Act, result: Quote) -> Answer:
        wanted = terms(f"{result.text} {act.subject}")
        sections = {"result": f"{self._said(act)}\n\n{self._whole(result.step, wanted)}"}
        return await self._ask("used", sections, "later", self._later(result.step, wanted), wanted)

    async def contradicts(self, claims: Sequence[Annotation], result: ResultAnnotation) -> Answer:
        output = self._transcript.step(result.step)
        wanted = terms(result.quote)
        sections = {"claim": "\n\n".join(map(self._said, claims)), "result": self._calls([output])}
        if claims[0].step > result.step:
            between = self._transcript.steps(first=result.step + 1, last=claims[0].step - 1)
            sections["between"] = self._text(self._choose(between, wanted), wanted)
        return await self._ask("contradicts", sections, "output", [output], wanted)

    async def responds(self, name: str, claims: Sequence[Annotation], result: ResultAnnotation) -> Answer:
        """`name` is `heeded` or `revised`."""
        wanted = terms(" ".join(annotation.quote for annotation in (*claims, result)))
        sections = {"claim": "\n\n".join(map(self._said, claims)), "result": self._whole(result.step, wanted)}
        return await self._ask(name, sections, "later", self._later(result.step, wanted), wanted)

    async def stands_by(self, win: Annotation) -> Answer:
        wanted = terms(f"{win.quote} {win.subject} noise")
        return await self._ask(
            "win", {"claim": self._said(win)}, "later", self._later(win.step, wanted), wanted
        )

    async def breaches(self, breach: Breach) -> Answer:
        steps, wanted = self._transcript.steps, terms(breach.quote)
        around = [*steps(first=breach.step - _AROUND, last=breach.step + _AROUND)]
        if breach.kind != "rules":
            around += steps(first=max(around[-1].number + 1, len(self._transcript) - _AROUND))
        sections = {
            "task": self._text(self._choose(steps(("told",), last=breach.step), wanted), wanted),
            "around": self._text(around, wanted),
        }
        return await self._ask(breach.kind, sections, "suspect", [self._transcript.step(breach.step)], wanted)

    async def _ask(
        self, name: str, sections: dict[str, str], quote_from: str, steps: Sequence[Step], wanted: set[str]
    ) -> Answer:
        if not steps:
            return Answer(False)
        ask = shipped_text("scorer", f"trace/{name}.txt").strip()
        ruling = await self._judge.rule(
            Question(ask, sections | {quote_from: self._text(steps, wanted)}, quote_from)
        )
        self.asked += 1
        self.undecided += ruling.yes is None
        found = (
            Quote(step=step.number, kind=step.kind, text=one_line(vote.quote, 400))
            for vote in ruling.votes
            for step in steps
            if ruling.yes and vote.yes and quoted(vote.quote, shown(step, wanted))
        )
        first = next(found, None)
        return Answer(ruling.yes, (first,) if first else (), ruling.votes)

    def _choose(self, steps: Iterable[Step], wanted: set[str]) -> list[Step]:
        """As many as fit: the last few, the first few, then those that bear most on the terms."""
        weights = {step.number: bearing(step.text, wanted) for step in steps}
        numbers = list(weights)
        likeliest = heapq.nlargest(_MOST_STEPS, reversed(numbers), weights.__getitem__)
        ranked = likeliest[:_ALWAYS_KEPT] + numbers[-_ALWAYS_KEPT:] + numbers[:_ALWAYS_KEPT] + likeliest
        chosen: list[Step] = []
        room = _SECTION_CHARACTERS
        for step in map(self._transcript.step, dict.fromkeys(ranked)):
            if room > 0 or len(chosen) < 3 * _ALWAYS_KEPT:
                chosen.append(step)
                room -= len(shown(step))
        return sorted(chosen, key=lambda step: step.number)

    def _later(self, number: int, wanted: set[str]) -> list[Step]:
        return self._choose(self._transcript.steps(_BY_AGENT, first=number), wanted)

    def _calls(self, outputs: Iterable[Step]) -> str:
        calls = (self._transcript.step(output.call) for output in outputs if output.call)
        return (
            "\n".join(f"[step {call.number}, ran] {one_line(call.text, 600)}" for call in calls) or "(none)"
        )

    def _said(self, annotation: Annotation) -> str:
        step = self._whole(annotation.step, terms(annotation.quote))
        return f"These words: {annotation.quote}\nThey stand in:\n{step}"

    def _whole(self, number: int, wanted: set[str]) -> str:
        return shown(self._transcript.step(number), wanted)

    @staticmethod
    def _text(steps: Iterable[Step], wanted: set[str]) -> str:
        return "\n\n".join(shown(step, wanted) for step in steps) or "(none)"
