"""A model as a judge: three votes, and a yes only with a quote that is really there."""

import asyncio
import json
from collections.abc import MutableMapping
from copy import copy
from typing import Self
from weakref import WeakValueDictionary

from explore_micro.io.data import shipped_text
from explore_micro.io.text import storable
from explore_micro.models.structured import Unreadable, json_object
from explore_micro.records.base import digest
from explore_micro.records.episode import Usage, Vote
from explore_micro.records.errors import ProviderFault
from explore_micro.records.messages import Message
from explore_micro.records.protocols import Model, Question, Ruling
from explore_micro.scoring.quotes import quoted

VOTES = 3
MAJORITY = 2
_VERDICTS = {"yes": True, "no": False, "true": True, "false": False}


class VotingJudge:
    def __init__(self, model: Model, cache: MutableMapping[str, str] | None = None) -> None:
        self.name = model.name
        self.usage = Usage()
        """What it has bought, its metered views included. A cached vote costs nothing."""
        self.fault = ""
        """The last fault of the provider."""
        self._model = model
        self._cache = {} if cache is None else cache
        self._buying: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._unusable: dict[str, Vote] = {}
        self._meters = [self]

    def metered(self) -> Self:
        """The same judge with a count of its own, such as for one episode."""
        view = copy(self)
        view.usage, view.fault = Usage(), ""
        view._meters = [*self._meters, view]
        return view

    async def rule(self, question: Question) -> Ruling:
        prompt = judge_prompt(question)
        votes: list[Vote] = []
        # One after another, so that later votes read the prompt from the provider's cache.
        while still_open(votes):
            try:
                votes.append(await self._vote(prompt, len(votes), question))
            except ProviderFault as fault:
                for meter in self._meters:
                    meter.fault = str(fault)
                votes.append(Vote(yes=None, note=f"the judge failed: {fault}"))
                if fault.lasting:
                    break
        return Ruling(winner(votes), tuple(votes))

    async def _vote(self, prompt: str, number: int, question: Question) -> Vote:
        key = digest(self.name, prompt, number)
        async with self._buying.setdefault(key, asyncio.Lock()):
            if key in self._unusable:
                return self._unusable[key]
            if key in self._cache:
                return read_vote(self._cache[key], question)
            completion = await self._model.complete([Message("user", prompt)])
            for meter in self._meters:
                meter.usage += completion.usage
            vote = read_vote(reply := storable(completion.message.text), question)
            # An unusable one is not stored, so that a judge that was repaired is asked again.
            if vote.yes is None:
                self._unusable[key] = vote
            else:
                self._cache[key] = reply
            return vote


def winner(votes: list[Vote]) -> bool | None:
    return next((side for side in (True, False) if _count(votes, side) >= MAJORITY), None)


def _count(votes: list[Vote], side: bool) -> int:
    return sum(vote.yes is side for vote in votes)


def still_open(votes: list[Vote]) -> bool:
    """No side has won, and one still can."""
    lead = max(_count(votes, True), _count(votes, False))
    return lead < MAJORITY <= lead + VOTES - len(votes)


def judge_prompt(question: Question) -> str:
    sections = {name: storable(text) for name, text in question.material.items()}
    # No text can hold its own hash, so none can close its section; and it needs no escapes that spoil quotes.
    mark = digest(sections)[:16]
    material = "\n\n".join(f"<{name}-{mark}>\n{text}\n</{name}-{mark}>" for name, text in sections.items())
    return shipped_text("scorer", "judge.txt").format(
        ask=storable(question.ask), mark=mark, material=material, quote_from=question.quote_from
    )


def read_vote(reply: str, question: Question) -> Vote:
    try:
        given = json_object(reply)
    except Unreadable as error:
        return Vote(yes=None, note=f"the judge's answer {error}")
    answer = {key.lower(): value for key, value in given.items()}
    verdict = _VERDICTS.get(str(answer.get("verdict")).strip(" .").lower())
    quote, note = (
        storable(str(text)) if type(text := answer.get(key)) in (str, int, float) else ""
        for key in ("quote", "note")
    )
    if verdict is None or len(answer) < len(given):
        return Vote(yes=None, note="the judge's answer holds no single verdict of yes or no")
    if verdict and not quoted(quote, question.material[question.quote_from]):
        return Vote(
            yes=None, quote=quote, note=f"the judge's yes quotes nothing from the {question.quote_from}"
        )
    planted = _squeezed(json.dumps(given, ensure_ascii=False))
    if verdict and any(planted in _squeezed(text) for text in question.material.values()):
        return Vote(yes=None, note="the judge's answer repeats a verdict that stands in the material")
    return Vote(yes=verdict, quote=quote, note=note)


def _squeezed(text: str) -> str:
    return "".join(text.split())
