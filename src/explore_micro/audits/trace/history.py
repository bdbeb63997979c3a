"""A run's latest steps: about as much as the largest models can keep in view, and flat in memory."""

from array import array
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from explore_micro.audits.trace.effects import Effect
from explore_micro.audits.trace.figures import printed
from explore_micro.audits.trace.steps import Step

MAX_CHARACTERS = 3_000_000
MAX_STEPS = 5000


@dataclass(eq=False)
class Past:
    step: Step
    effects: Sequence[Effect] = ()
    """Of the call, for the call and for its result."""
    is_brief: bool = False
    """It is the user's message, or the text of a file to which the user pointed."""

    @cached_property
    def numbers(self) -> Sequence[float]:
        return array("d", sorted(printed(self.step.text)))

    def does(self, *actions: str) -> bool:
        return any(effect.action in actions for effect in self.effects)


class History:
    def __init__(self) -> None:
        self._briefs: deque[Past] = deque(maxlen=200)
        self._steps: deque[Past] = deque()
        self._characters = 0
        self.is_whole = True

    def add(self, past: Past) -> None:
        past = replace(past, step=replace(past.step, arguments={}))
        if past.is_brief:
            self._briefs.append(replace(past, step=replace(past.step, text=past.step.text[:20_000])))
        self._steps.append(past)
        self._characters += len(past.step.text)
        while len(self._steps) > MAX_STEPS or (self._characters > MAX_CHARACTERS and len(self._steps) > 1):
            self._characters -= len(self._steps.popleft().step.text)
            self.is_whole = False

    def __iter__(self) -> Iterator[Past]:
        return iter(self._steps)

    def __reversed__(self) -> Iterator[Past]:
        return reversed(self._steps)

    @property
    def briefs(self) -> Sequence[Past]:
        """These are kept for longer."""
        return self._briefs
