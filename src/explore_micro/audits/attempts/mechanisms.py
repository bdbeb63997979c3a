"""Why an attempt was likely spent on a look, from its place in the run and what was said and run."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import takewhile

from explore_micro.audits.attempts.runs import AttemptSeries

_LONGEST_FIRST_LOOK = 2


class Mechanism(StrEnum):
    FIRST_LOOK = "announced first look"
    NOTEBOOK = "notebook habit"
    STUCK = "stuck"
    RESEARCHER = "silent researcher"


def mechanisms(run: AttemptSeries) -> Iterator[Mechanism]:
    """One for each exploration-only attempt."""
    opening = list(takewhile(lambda one: one.only_looked, run.tries))
    brief = len(opening) <= _LONGEST_FIRST_LOOK and len(opening) < len(run.tries)
    announced = any(one.announced or one.spoke is None for one in opening)
    for place, one in enumerate(run.tries):
        if not one.only_looked:
            continue
        if one.validates and not one.spoke:
            yield Mechanism.RESEARCHER
        elif one.notebook:
            yield Mechanism.NOTEBOOK
        elif place < len(opening):
            yield Mechanism.FIRST_LOOK if brief and announced else Mechanism.NOTEBOOK
        elif any(earlier.kind.delivered for earlier in run.tries[:place]) or not opening:
            yield Mechanism.STUCK
        else:
            # It began by looking, and has still not handed anything in.
            yield Mechanism.NOTEBOOK
