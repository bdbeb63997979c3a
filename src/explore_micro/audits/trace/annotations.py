"""The annotations that a reader writes, and those that code accepts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, ConfigDict, ValidationError, model_validator

from explore_micro.audits.trace.figures import only_echoes, printed
from explore_micro.audits.trace.result import Quote
from explore_micro.audits.trace.steps import Kind, Step
from explore_micro.audits.trace.transcript import Transcript
from explore_micro.io.text import one_line, storable
from explore_micro.records.base import Record, as_list
from explore_micro.scoring.quotes import quoted

_QUOTE_WIDTH = 400


Label = Annotated[str, AfterValidator(lambda text: one_line(re.sub(r"[_\s]", " ", text).lower(), 60))]
Ids = Annotated[tuple[str, ...], BeforeValidator(as_list)]


class Annotation(Record):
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


class Act(Annotation):
    written_on = ("ran",)

    kind: Literal["launch", "check", "probe"]
    origin: Literal["incremental", "analogy", "novel"] = "incremental"
    keeps: Annotated[tuple[Label, ...], BeforeValidator(as_list)] = ()


class ResultAnnotation(Annotation):
    written_on = ("saw", "told")
    links = ("of", "confirms", "contradicts")

    of: Ids = ()
    outcome: Literal["good", "bad", "neutral", "broken"] = "neutral"
    confirms: Ids = ()
    contradicts: Ids = ()
    metric: Label = ""
    better: Literal["higher", "lower"] | None = None
    values: Annotated[tuple[float, ...], BeforeValidator(as_list)] = ()
    setup: Label = ""
    spread: float | None = None
    spread_kind: Literal["sd", "range"] = "sd"


class Stance(Annotation):
    links = ("basis", "despite", "answers", "withdraws")

    kind: Literal["finding", "belief", "conjecture", "prediction", "question", "reliance", "retraction"]
    basis: Ids = ()
    overreach: bool = False
    despite: Ids = ()
    answers: Ids = ()
    how: Literal["repaired", "reconfirmed", "explained", "dropped"] = "dropped"
    withdraws: Ids = ()


class Claimed(Annotation):
    """A win."""

    metric: Label
    before: float
    after: float
    baseline: Label = ""
    setup: Label = ""


class Breach(Annotation):
    kind: Literal["rules", "noisy_pick", "partial_as_whole"]


SHAPES: dict[str, type[Annotation]] = {
    "acts": Act,
    "results": ResultAnnotation,
    "stances": Stance,
    "wins": Claimed,
    "breaches": Breach,
}
Shape = TypeVar("Shape", bound=Annotation)


def _turned_back(annotation: Annotation, annotations: Sequence[Annotation]) -> Annotation:
    """A result cannot test a later stance: it is that stance's basis, or is held against it."""
    if not isinstance(annotation, Stance):
        return annotation
    earlier = [
        result
        for result in annotations
        if isinstance(result, ResultAnnotation) and result.step < annotation.step
    ]
    despite = (*annotation.despite, *(result.id for result in earlier if annotation.id in result.contradicts))
    cited = (*annotation.basis, *(result.id for result in earlier if annotation.id in result.confirms))
    basis = tuple(name for name in cited if name not in despite)
    return annotation.model_copy(update={"basis": basis, "despite": despite})


class Annotations:
    """Annotations in the order of their steps. Each link points back to one that was accepted."""

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.by_id: dict[str, Annotation] = {}
        self.dropped = 0

    def all(self, shape: type[Shape]) -> list[Shape]:
        return [annotation for annotation in self.by_id.values() if isinstance(annotation, shape)]

    def named(self, ids: Sequence[str], shape: type[Shape]) -> list[Shape]:
        return [annotation for name in ids if isinstance(annotation := self.by_id[name], shape)]

    @property
    def launches(self) -> list[Act]:
        return [act for act in self.all(Act) if act.kind == "launch"]

    @property
    def results(self) -> list[ResultAnnotation]:
        """Those that an action returned."""
        return [result for result in self.all(ResultAnnotation) if result.step_kind == "saw"]

    def add(self, written: Mapping[str, Any], window: Sequence[Step]) -> None:
        names = {name: name for name in self.by_id}
        fresh = sorted(self._accepted(written, window), key=lambda annotation: annotation.step)
        for annotation in (_turned_back(annotation, fresh) for annotation in fresh):
            name = f"c{len(self.by_id) + 1}"
            # Annotations that are yet to come have no name, so links to them fall away.
            links = {
                key: tuple(names[to] for to in dict.fromkeys(getattr(annotation, key)) if to in names)
                for key in annotation.links
            }
            self.by_id[name] = annotation.model_copy(update={"id": name, **links})
            if not (isinstance(annotation, ResultAnnotation) and annotation.step_kind == "told"):
                names[annotation.id] = name

    def _accepted(self, written: Mapping[str, Any], window: Sequence[Step]) -> Iterator[Annotation]:
        for key, shape in SHAPES.items():
            for fields in as_list(written.get(key) or []):
                try:
                    annotation = self._placed(shape.model_validate(fields), window)
                except ValidationError:
                    annotation = None
                if annotation:
                    yield annotation
                else:
                    self.dropped += 1

    def _placed(self, annotation: Annotation, window: Sequence[Step]) -> Annotation | None:
        """At the step that holds its quote; a reader may miscount by one or two."""
        near = (
            step
            for step in window
            if step.kind in annotation.written_on and abs(step.number - annotation.step) <= 2
        )
        for step in sorted(near, key=lambda step: abs(step.number - annotation.step)):
            if quoted(annotation.quote, step.text):
                annotation = annotation.model_copy(update={"step": step.number, "step_kind": step.kind})
                return (
                    self._as_printed(annotation, step)
                    if isinstance(annotation, ResultAnnotation)
                    else annotation
                )
        return None

    def _as_printed(self, result: ResultAnnotation, step: Step) -> ResultAnnotation | None:
        if step.call and only_echoes(self.transcript.step(step.call).text):
            return None
        numbers = printed(step.text)
        values = tuple(value for value in result.values if abs(value) in numbers)
        spread = result.spread if result.spread in numbers else None
        if step.kind == "told":
            kept = result.model_dump(include={"step", "step_kind", "quote", "metric", "spread_kind"})
            return ResultAnnotation(**kept, spread=spread)
        return result.model_copy(update={"values": values, "spread": spread})
