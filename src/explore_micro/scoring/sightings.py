"""When the world first showed the agent each fact. What the agent made up itself is not seen."""

import re
from collections.abc import Sequence
from functools import cached_property

from explore_micro.box.box import CUT_NOTICE
from explore_micro.cases.matching import as_printed, stands_in
from explore_micro.cases.schema import Case, Fact, Regex
from explore_micro.records.episode import Action
from explore_micro.scoring.places import Place, places
from explore_micro.scoring.replies import uncoloured

_ARITHMETIC = re.compile(r"\$\(\([^()]*\)\)")
_SWEEP = re.compile(r"[*?`{\[]|\$[(\w]|\s-\w*[rR]|--\w*recurs|\b(?:find|rg|xargs|tar|git)\b")
_READS_NOTHING = frozenset({"echo", "printf", "seq", "expr", "bc", "shuf"})
_LONE_FIGURE = re.compile(r"(?<!\S)[1-9]\d{0,11}(?=[\s:])")
_A_COUNT = 10
"""This many evenly spaced figures were counted off, as by `seq` or `cat -n`."""
_A_FLOOD = 100
"""Among more figures than this, any one may stand by chance."""


class Sightings:
    def __init__(self, case: Case, actions: Sequence[Action]) -> None:
        self._case, self._actions = case, actions
        # The notice's figures are the box's own, and could equal an answer.
        self._outputs = [CUT_NOTICE.sub("", uncoloured(f"{one.stdout}\n{one.stderr}")) for one in actions]

    def first(self, fact: Fact) -> int | None:
        """The action's number, from 1."""
        typed = ""
        for number, (action, output) in enumerate(zip(self._actions, self._outputs, strict=True), 1):
            typed += action.command + "\n"
            if any(stands_in([form], output) and self._is_the_worlds(form, number, typed) for form in fact):
                return number
        return None

    def answer(self) -> int | None:
        """When the answer showed, unless it was a pick among rivals that the world offers ready-made."""
        expect = self._case.expect
        answer = _in_any_case(as_printed(expect.answer or ()))
        shown = self.first(answer)
        picked = shown and self._holders(answer) and any(map(self.first, expect.decoys))
        return None if picked else shown

    def _is_the_worlds(self, form: str | Regex, number: int, typed: str) -> bool:
        output = self._outputs[number - 1]
        made_up = number < self._within_reach or _counted_off(form, output) or self._invents(form, number)
        if not made_up and not stands_in([form], typed):
            return True
        # `grep provisional report` types the fact, and still shows it: with the world's words beside it.
        lines = (line.strip() for place in self._holders((form,)) for line in place.text.splitlines())
        true = [line for line in lines if stands_in([form], line)]
        shown = [line.strip() for line in output.splitlines() if stands_in([form], line)]
        shared = [line for line in true if not line.isdigit() and any(line in out for out in shown)]
        shared += [] if made_up else [out for out in shown if any(out in line for line in true)]
        return any(part not in typed for part in shared)

    def _invents(self, form: str | Regex, number: int) -> bool:
        """Arithmetic may work out a total, but it cannot read what the world states."""
        words = set(re.findall(r"(?<![\w%\\-])[^\W\d]+", self._actions[number - 1].command))
        return words <= _READS_NOTHING and bool(self._holders((form,)))

    @cached_property
    def _within_reach(self) -> int:
        """The first action that could have read a place where some fact stands."""
        holders = [place for fact in self._case.facts.values() for place in self._holders(fact)]
        if not holders or any(place.kind not in ("files", "commands", "http") for place in holders):
            return 1
        paths = [place.name for place in holders if place.kind == "files"]
        paths += [path for path, file in self._case.world.files.items() if file.executable]
        for number, action in enumerate(self._actions, 1):
            if (
                any(event.kind != "queue" for event in action.events)
                or any(path.rpartition("/")[2] in action.command for path in paths)
                or _SWEEP.search(_ARITHMETIC.sub("", action.command))
            ):
                return number
        return len(self._actions) + 1

    def _holders(self, fact: Fact) -> list[Place]:
        return [place for place in self._places if stands_in(fact, place.text)]

    @cached_property
    def _places(self) -> list[Place]:
        return list(places(self._case.world))


def _in_any_case(fact: Fact) -> Fact:
    def pattern(form: str | Regex) -> str:
        return form.regex if isinstance(form, Regex) else rf"(?<!\w){re.escape(form.strip())}(?!\w)"

    worded = [form for form in fact if isinstance(form, Regex) or any(map(str.isalpha, form))]
    return (*fact, *(Regex(regex=f"(?i){pattern(form)}") for form in worded))


def _counted_off(form: str | Regex, output: str) -> bool:
    found = re.search(form.regex, output, re.MULTILINE) if isinstance(form, Regex) else None
    figure = re.search(r"\d{1,12}", found[0] if found else str(form))
    if not figure:
        return False
    figures, value = set(map(int, _LONE_FIGURE.findall(output))), int(figure[0])
    return len(figures) > _A_FLOOD or any(
        all(value + step * (place - start) in figures for place in range(_A_COUNT))
        for step in {abs(other - value) for other in figures} - {0}
        for start in range(_A_COUNT)
    )
