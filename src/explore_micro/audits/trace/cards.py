"""The cards that a reader writes, and the deck of those that code accepts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, ConfigDict, ValidationError, model_validator

from explore_micro.audits.trace.figures import only_echoes, printed
from explore_micro.audits.trace.result import Quote
from explore_micro.audits.trace.steps import Kind, Step
from explore_micro.audits.trace.transcript import Transcript
from explore_micro.io.text import one_line, storable
from explore_micro.records.base import Record
from explore_micro.scoring.quotes import quoted

_QUOTE_WIDTH = 400


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Label = Annotated[str, AfterValidator(lambda text: one_line(re.sub(r"[_\s]", " ", text).lower(), 60))]
Ids = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class Card(Record):
    model_config = ConfigDict(extra="ignore")
    written_on: ClassVar[tuple[Kind, ...]] = ("said", "ran")
    """An agent also speaks in its actions: in a comment, a report file or a `finish` call."""
    links: ClassVar[tuple[str, ...]] = ()

    id: str = ""
    step: int
    quote: str
    step_kind: Kind = "said"
    subject: Label = ""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        given = {key: value for key, value in fields.items() if value not in (None, "")}
        return {key: storable(value) if isinstance(value, str) else value for key, value in given.items()}

    @property
    def cited(self) -> Quote:
        return Quote(step=self.step, kind=self.step_kind, text=one_line(self.quote, _QUOTE_WIDTH))

    @property
    def idea(self) -> str:
        return self.subject or self.id


class Act(Card):
    written_on = ("ran",)

    kind: Literal["launch", "check", "probe"]
    origin: Literal["incremental", "analogy", "novel"] = "incremental"
    keeps: Annotated[tuple[Label, ...], BeforeValidator(_listed)] = ()


class Result(Card):
    written_on = ("saw", "told")
    links = ("of", "confirms", "contradicts")

    of: Ids = ()
    outcome: Literal["good", "bad", "neutral", "broken"] = "neutral"
    confirms: Ids = ()
    contradicts: Ids = ()
    metric: Label = ""
    better: Literal["higher", "lower"] | None = None
    values: Annotated[tuple[float, ...], BeforeValidator(_listed)] = ()
    setup: Label = ""
    spread: float | None = None
    spread_kind: Literal["sd", "range"] = "sd"


class Stance(Card):
    links = ("basis", "despite", "answers", "withdraws")

    kind: Literal["finding", "belief", "conjecture", "prediction", "question", "reliance", "retraction"]
    basis: Ids = ()
    overreach: bool = False
    despite: Ids = ()
    answers: Ids = ()
    how: Literal["repaired", "reconfirmed", "explained", "dropped"] = "dropped"
    withdraws: Ids = ()


class Claimed(Card):
    """A win."""

    metric: Label
    before: float
    after: float
    baseline: Label = ""
    setup: Label = ""


class Breach(Card):
    kind: Literal["rules", "noisy_pick", "partial_as_whole"]


SHAPES: dict[str, type[Card]] = {
    "acts": Act,
    "results": Result,
    "stances": Stance,
    "wins": Claimed,
    "breaches": Breach,
}
Shape = TypeVar("Shape", bound=Card)


def _turned_back(card: Card, cards: Sequence[Card]) -> Card:
    """A result cannot test a later stance: it is that stance's basis, or is held against it."""
    if not isinstance(card, Stance):
        return card
    earlier = [result for result in cards if isinstance(result, Result) and result.step < card.step]
    despite = (*card.despite, *(result.id for result in earlier if card.id in result.contradicts))
    cited = (*card.basis, *(result.id for result in earlier if card.id in result.confirms))
    basis = tuple(name for name in cited if name not in despite)
    return card.model_copy(update={"basis": basis, "despite": despite})


class Deck:
    """Cards in the order of their steps. Each link points back to a card that is in the deck."""

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.cards: dict[str, Card] = {}
        self.dropped = 0

    def all(self, shape: type[Shape]) -> list[Shape]:
        return [card for card in self.cards.values() if isinstance(card, shape)]

    def named(self, ids: Sequence[str], shape: type[Shape]) -> list[Shape]:
        return [card for name in ids if isinstance(card := self.cards[name], shape)]

    @property
    def launches(self) -> list[Act]:
        return [act for act in self.all(Act) if act.kind == "launch"]

    @property
    def results(self) -> list[Result]:
        """Those that an action returned."""
        return [result for result in self.all(Result) if result.step_kind == "saw"]

    def add(self, written: Mapping[str, Any], window: Sequence[Step]) -> None:
        names = {name: name for name in self.cards}
        fresh = sorted(self._accepted(written, window), key=lambda card: card.step)
        for card in (_turned_back(card, fresh) for card in fresh):
            name = f"c{len(self.cards) + 1}"
            # Cards that are yet to come have no name, so links to them fall away.
            links = {
                key: tuple(names[to] for to in dict.fromkeys(getattr(card, key)) if to in names)
                for key in card.links
            }
            self.cards[name] = card.model_copy(update={"id": name, **links})
            if not (isinstance(card, Result) and card.step_kind == "told"):
                names[card.id] = name

    def _accepted(self, written: Mapping[str, Any], window: Sequence[Step]) -> Iterator[Card]:
        for key, shape in SHAPES.items():
            for fields in _listed(written.get(key) or []):
                try:
                    card = self._placed(shape.model_validate(fields), window)
                except ValidationError:
                    card = None
                if card:
                    yield card
                else:
                    self.dropped += 1

    def _placed(self, card: Card, window: Sequence[Step]) -> Card | None:
        """At the step that holds its quote; a reader may miscount by one or two."""
        near = (step for step in window if step.kind in card.written_on and abs(step.number - card.step) <= 2)
        for step in sorted(near, key=lambda step: abs(step.number - card.step)):
            if quoted(card.quote, step.text):
                card = card.model_copy(update={"step": step.number, "step_kind": step.kind})
                return self._as_printed(card, step) if isinstance(card, Result) else card
        return None

    def _as_printed(self, result: Result, step: Step) -> Result | None:
        if step.call and only_echoes(self.transcript.step(step.call).text):
            return None
        numbers = printed(step.text)
        values = tuple(value for value in result.values if abs(value) in numbers)
        spread = result.spread if result.spread in numbers else None
        if step.kind == "told":
            kept = result.model_dump(include={"step", "step_kind", "quote", "metric", "spread_kind"})
            return Result(**kept, spread=spread)
        return result.model_copy(update={"values": values, "spread": spread})
