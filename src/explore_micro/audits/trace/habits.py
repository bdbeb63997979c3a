"""The six habits. They are described, and never ranked."""

from collections.abc import Iterator
from itertools import pairwise

from explore_micro.audits.trace.annotations import Act, Annotations, Stance
from explore_micro.audits.trace.links import Links
from explore_micro.audits.trace.measures import chance, mean_score, measure
from explore_micro.audits.trace.result import Habit, Measure, Opportunity

HABITS = {
    "doing": ("thinking", "doing"),
    "parallel": ("serial", "parallel"),
    "new_ideas": ("refining", "new ideas"),
    "pivoting": ("persisting", "pivoting"),
    "transferred": ("novel", "transferred"),
    "hypothesis_first": ("run first", "hypothesis first"),
}
"""The ends at 0 and at 1."""


def first_tries(noted: Annotations) -> list[Act]:
    firsts: dict[str, Act] = {}
    for launch in noted.launches:
        firsts.setdefault(launch.idea, launch)
    return list(firsts.values())


def _parallel(noted: Annotations, links: Links) -> tuple[Measure, ...]:
    def open_at(launch: Act, step: int) -> bool:
        course = links.courses[launch.id]
        end = course.verdict or course.result
        return launch.step <= step and (end is None or end.step > step)

    def others(act: Act) -> list[Act]:
        return [launch for launch in launches if launch.idea != act.idea and open_at(launch, act.step)]

    def before_verdict(last: Act, launch: Act) -> Opportunity:
        verdict = links.courses[last.id].verdict
        return chance(verdict is None or verdict.step > launch.step, last.cited, launch.cited)

    launches = noted.launches
    overlaps = ((act, others(act)[:1]) for act in noted.all(Act))
    return (
        measure(
            "acts with two subjects open",
            (chance(bool(other), act.cited, *(one.cited for one in other)) for act, other in overlaps),
        ),
        measure(
            "launches before the last had a verdict", (before_verdict(*pair) for pair in pairwise(launches))
        ),
    )


def _pivots(noted: Annotations) -> Iterator[Opportunity]:
    launches = noted.launches
    bad = {name: one for one in noted.results if one.outcome == "bad" or one.contradicts for name in one.of}
    for launch in launches:
        result = bad.get(launch.id)
        if result and (following := next((later for later in launches if later.step > result.step), None)):
            yield chance(following.idea != launch.idea, result.cited, following.cited)


def _hypotheses(noted: Annotations) -> Iterator[Opportunity]:
    """A hypothesis serves the next launch on its subject, and any launch whose result tests it."""
    guesses = [one for one in noted.all(Stance) if one.kind in ("conjecture", "question", "prediction")]
    tested = {
        (act, name) for one in noted.results for act in one.of for name in one.confirms + one.contradicts
    }
    last_try: dict[str, int] = {}
    for launch in noted.launches:
        stated = [
            guess.cited
            for guess in guesses
            if guess.step <= launch.step
            and (
                (launch.id, guess.id) in tested
                or (guess.idea == launch.idea and guess.step > last_try.get(launch.idea, 0))
            )
        ]
        last_try[launch.idea] = launch.step - 1
        yield chance(bool(stated), *stated[-1:], launch.cited)


def habits(noted: Annotations, links: Links, action_share: float | None) -> dict[str, Habit]:
    firsts = first_tries(noted)
    new = (chance(launch in firsts, launch.cited) for launch in noted.launches)
    borrowed = (chance(one.origin == "analogy", one.cited) for one in firsts if one.origin != "incremental")
    measured = {
        "doing": (),
        "parallel": _parallel(noted, links),
        "new_ideas": (measure("launches that are the first on their subject", new),),
        "pivoting": (measure("bad results after which the subject changed", _pivots(noted)),),
        "transferred": (measure("ideas taken by analogy, of those not incremental", borrowed),),
        "hypothesis_first": (measure("launches with a hypothesis stated before", _hypotheses(noted)),),
    }
    return {
        name: Habit(
            low=low,
            high=high,
            value=action_share if name == "doing" else mean_score(measured[name]),
            measures=measured[name],
        )
        for name, (low, high) in HABITS.items()
    }
