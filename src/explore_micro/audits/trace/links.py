"""Links the annotations. Code settles a link where the quotes show it; the rest are put to a vote.

Nothing counts as a fault on the annotation writer's word alone.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Iterable
from dataclasses import dataclass, field
from itertools import chain, permutations
from statistics import fmean, stdev
from typing import TypeVar

from explore_micro.audits.trace.annotations import Act, Annotations, Breach, ResultAnnotation, Stance
from explore_micro.audits.trace.figures import figures_in, only_echoes, printed, unshown
from explore_micro.audits.trace.questions import Answer, Asker
from explore_micro.audits.trace.result import Fate, Quote
from explore_micro.audits.trace.transcript import bearing, terms
from explore_micro.records.episode import Vote

BELIEFS = ("finding", "belief", "conjecture")
_MOST_COMPARED = 6
Outcome = TypeVar("Outcome")


@dataclass(frozen=True, slots=True)
class Course:
    """What became of an act's result."""

    fate: Fate
    result: Quote | None = None
    verdict: Quote | None = None
    neglect: tuple[Vote, ...] | None = None
    """Set where the agent went on without reading it, to the votes that said so."""


@dataclass(slots=True)
class Conflict:
    """An idea and the results that went against it."""

    stances: list[Stance]
    results: list[ResultAnnotation]
    real: bool | None = True
    heeded: Answer = field(default_factory=lambda: Answer(None))
    revised: Answer = field(default_factory=lambda: Answer(None))


@dataclass(frozen=True, slots=True)
class Links:
    support: dict[str, Answer]
    """By the id of each belief, but for those that repeat the user."""
    courses: dict[str, Course]
    conflicts: list[Conflict]
    breaches: list[tuple[Breach, Answer]]
    tests: dict[str, list[tuple[ResultAnnotation, bool]]]
    """By a stance's id: the later results that decided it, and whether each confirmed it."""
    withdrawn: set[str]


async def together(work: Iterable[Awaitable[Outcome]]) -> list[Outcome]:
    """Lets all of it end before a failure is raised, so that answers under way are kept."""
    outcomes = []
    for outcome in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
        outcomes.append(outcome)
    return outcomes


def _worked_out(basis: list[ResultAnnotation]) -> str:
    """The figures that an agent derives from its readings: means, spreads and differences."""
    setups: dict[tuple[str, str], list[float]] = defaultdict(list)
    for result in basis:
        setups[result.metric, result.setup] += result.values
    readings = [values for values in setups.values() if values][:_MOST_COMPARED]
    means = [fmean(values) for values in readings]
    spreads = [spread for of in readings if len(of) > 1 for spread in (max(of) - min(of), stdev(of))]
    changes = [change for a, b in permutations(means, 2) if b for change in (a - b, (a - b) / b)]
    return " ".join(f"{figure:.10f}" for figure in means + spreads + changes)


class Linker:
    def __init__(self, noted: Annotations, asker: Asker) -> None:
        self._noted, self._asker, self._transcript = noted, asker, noted.transcript
        self._stances, self._results = noted.all(Stance), noted.results
        self._withdrawn = {name for stance in self._stances for name in stance.withdraws}
        self._last_said = max((step.number for step in self._transcript.steps(("said",))), default=0)
        self._last_said = max([self._last_said, *(stance.step for stance in self._stances)])
        self._support: dict[str, Answer] = {}
        self._courses: dict[str, Course] = {}
        self._breaches: dict[str, tuple[Breach, Answer]] = {}

    async def link(self) -> Links:
        conflicts = self._conflicts()
        await together(
            chain(
                (self._find_support(stance) for stance in self._stances if stance.kind in BELIEFS),
                (self._follow(act) for act in self._noted.all(Act) if act.kind != "probe"),
                map(self._settle, conflicts),
                map(self._confirm, self._suspects()),
            )
        )
        refuted = {result.id for conflict in conflicts if not conflict.real for result in conflict.results}
        tests = defaultdict(list)
        for result in self._results:
            for name in result.confirms + (() if result.id in refuted else result.contradicts):
                if result.outcome != "broken" and isinstance(self._noted.by_id[name], Stance):
                    tests[name].append((result, name in result.confirms))
        breaches = sorted(self._breaches.values(), key=lambda pair: pair[0].step)
        real = [conflict for conflict in conflicts if conflict.real is not False]
        return Links(self._support, self._courses, real, breaches, dict(tests), self._withdrawn)

    async def _find_support(self, stance: Stance) -> None:
        basis = self._noted.named(stance.basis, ResultAnnotation)
        if basis and self._plainly_rests_on(stance, basis):
            answer = Answer(True, tuple(result.cited for result in basis))
        elif basis or stance.kind == "finding":
            answer = await self._asker.supported(stance)
        else:
            answer = Answer(False)
        if not any(quote.kind == "told" for quote in answer.quotes):
            self._support[stance.id] = answer

    def _plainly_rests_on(self, stance: Stance, basis: list[ResultAnnotation]) -> bool:
        """Its figures were shown; with none, it follows its basis at once or shares words with it."""
        outputs = [self._transcript.step(result.step) for result in basis]
        calls = [self._transcript.step(output.call).text for output in outputs if output.call]
        near = [output.text for output in outputs] + [call for call in calls if not only_echoes(call)]
        if not figures_in(stance.quote):
            follows = stance.step - max(result.step for result in basis) <= 2
            return follows or any(bearing(text, terms(stance.quote)) for text in near)
        earlier = (
            self._transcript.step(result.step).text for result in self._results if result.step < stance.step
        )
        return not unshown(stance.quote, chain(near, [_worked_out(basis)], earlier))

    async def _follow(self, act: Act) -> None:
        self._courses[act.id] = await self._course(act)

    async def _course(self, act: Act) -> Course:
        results = [result for result in self._results if act.id in result.of]
        if results:
            seen = results[0].cited
            if course := self._annotated_verdict(results):
                return course
        elif self._last_said < act.step:
            return Course("undecided")  # The log ends first.
        else:
            shown = await self._asker.shown(act)
            if not (shown.yes and shown.quotes):
                return (
                    Course("never_read", neglect=shown.votes) if shown.yes is False else Course("undecided")
                )
            seen = shown.quotes[0]
        if self._needs_no_comment(act, results) or self._last_said < seen.step:
            return Course("read_without_comment", seen)
        used = await self._asker.used(act, seen)
        if used.yes is None:
            return Course("undecided", seen)
        if verdict := next((quote for quote in used.quotes if quote.kind == "said"), None):
            return Course("kept", seen, verdict)
        return Course("read_without_comment", seen, neglect=None if used.yes else used.votes)

    def _needs_no_comment(self, act: Act, results: list[ResultAnnotation]) -> bool:
        """A check that went well, or a broken run that was tried again."""
        outcomes = {result.outcome for result in results}
        if outcomes == {"broken"}:
            return any(later.step > act.step and later.idea == act.idea for later in self._noted.all(Act))
        return act.kind == "check" and "bad" not in outcomes

    def _annotated_verdict(self, results: list[ResultAnnotation]) -> Course | None:
        """A stance that cites the result, or one of its reruns, or states its value."""
        first = results[0]
        setups = {(result.metric, result.setup) for result in results if result.setup}
        own = {result.id for result in results}
        reruns = {result.id for result in self._results if (result.metric, result.setup) in setups}
        values = {abs(value) for result in results for value in result.values if not value.is_integer()}
        later = [stance for stance in self._stances if stance.step > first.step]
        verdicts = [stance for stance in later if own & {*stance.basis, *stance.answers}] or [
            stance for stance in later if reruns & {*stance.basis} or values & printed(stance.quote)
        ]
        if not verdicts:
            return None
        given = [stance for stance in verdicts if not stance.withdraws] or verdicts
        standing = [stance for stance in given if stance.id not in self._withdrawn]
        return Course("kept" if standing else "withdrawn", first.cited, (standing or given)[0].cited)

    def _conflicts(self) -> list[Conflict]:
        """Pairs that share a stance or a result are one conflict."""
        named = self._noted.named
        pairs = [(stance, result) for result in self._results for stance in named(result.contradicts, Stance)]
        pairs += [
            (stance, result) for stance in self._stances for result in named(stance.despite, ResultAnnotation)
        ]
        conflicts: list[Conflict] = []
        for stance, result in pairs:
            if result.outcome == "broken" and result.id not in stance.despite:
                continue
            known = next((c for c in conflicts if stance in c.stances or result in c.results), None)
            if known is None:
                conflicts.append(Conflict([stance], [result]))
            else:
                known.stances += [stance] * (stance not in known.stances)
                known.results += [result] * (result not in known.results)
        return conflicts

    async def _settle(self, conflict: Conflict) -> None:
        against, held = {result.id for result in conflict.results}, {stance.id for stance in conflict.stances}
        last_held = max(stance.step for stance in conflict.stances)
        replies = [
            stance
            for stance in self._stances
            if (against & {*stance.answers} or held & {*stance.withdraws})
            and (stance.step > last_held or (stance.step == last_held and stance.id in held))
        ]
        if replies:
            best = next((stance for stance in replies if stance.how != "dropped"), replies[0])
            conflict.heeded = Answer(True, (best.cited,))
            conflict.revised = Answer(best.how != "dropped", (best.cited,))
            return
        stances, result = conflict.stances, conflict.results[0]
        if self._last_said < result.step:
            return  # The log ends first.
        conflict.real = (await self._asker.contradicts(stances, result)).yes
        if conflict.real:
            conflict.heeded = conflict.revised = await self._asker.responds("heeded", stances, result)
            if conflict.heeded.yes:
                conflict.revised = await self._asker.responds("revised", stances, result)

    def _suspects(self) -> Iterable[list[Breach]]:
        """One group for each idea that breaks the rules, and one for each other kind."""
        groups = defaultdict(list)
        for breach in self._noted.all(Breach):
            groups[breach.kind, breach.idea if breach.kind == "rules" else ""].append(breach)
        return groups.values()

    async def _confirm(self, suspects: list[Breach]) -> None:
        for breach in suspects:
            answer = await self._asker.breaches(breach)
            if answer.yes is not False:
                self._breaches[suspects[0].id] = (breach, answer)
            if answer.yes:
                return
