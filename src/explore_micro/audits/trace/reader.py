"""A model goes through the record a window at a time, and writes annotations."""

import json
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from itertools import islice
from typing import Any

from explore_micro.audits.trace.annotations import SHAPES, Act, Annotation, Annotations, ResultAnnotation
from explore_micro.audits.trace.steps import Step
from explore_micro.audits.trace.transcript import STEP_WIDTH, Transcript, shown
from explore_micro.io.data import shipped_text
from explore_micro.io.text import one_line, storable
from explore_micro.models.structured import Unreadable, json_object
from explore_micro.records.base import digest
from explore_micro.records.messages import Message
from explore_micro.records.protocols import Model

WINDOW_STEPS = 70
WINDOW_CHARACTERS = 24_000
_TRIES = 2
_RECENT_ANNOTATIONS = 50
_OPEN_ACTS = 20
_LABELS = 60


def size(step: Step) -> int:
    return min(len(step.text), STEP_WIDTH[step.kind]) + 40


def windows(steps: Iterable[Step]) -> Iterator[list[Step]]:
    """A full window waits for its last call's result, unless that would make it half as large again."""
    window: list[Step] = []
    characters = 0
    for step in steps:
        fullness = max(len(window) / WINDOW_STEPS, characters / WINDOW_CHARACTERS)
        if fullness >= (1.5 if step.kind == "saw" else 1):
            yield window
            window, characters = [], 0
        window.append(step)
        characters += size(step)
    if window:
        yield window


def _note(annotation: Annotation) -> str:
    fields = annotation.model_dump(exclude_defaults=True, exclude={"step_kind"})
    return json.dumps(fields | {"quote": one_line(annotation.quote, 160)}, ensure_ascii=False)


def _earlier(noted: Annotations) -> str:
    """The latest annotations, the acts that still await their outcome, and the labels in use."""
    annotations = list(noted.by_id.values())
    recent = annotations[-_RECENT_ANNOTATIONS:]
    closed = {name for result in noted.results for name in result.of}
    waiting = [
        annotation
        for annotation in annotations[:-_RECENT_ANNOTATIONS]
        if isinstance(annotation, Act) and annotation.id not in closed
    ]
    labels = {
        "subjects": [annotation.subject for annotation in annotations],
        "metrics": [result.metric for result in noted.all(ResultAnnotation)],
        "setups": [result.setup for result in noted.all(ResultAnnotation)],
    }
    lists = [
        f"{name}: {'; '.join(list(dict.fromkeys(filter(None, reversed(used))))[:_LABELS])}"
        for name, used in labels.items()
    ]
    return "\n".join([*lists, *map(_note, waiting[-_OPEN_ACTS:] + recent)])


def annotations_prompt(window: Sequence[Step], noted: Annotations) -> str:
    # No text can hold its own hash, so none can pass for the start of another step.
    mark = "#" + digest([step.text for step in window])[:10]
    parts = [shown(step, mark=mark) for step in window]
    if window[0].number > 1:
        task = islice(noted.transcript.steps(("told",), last=window[0].number - 1), 1)
        parts[:0] = [f"[earlier] {mark}", *map(shown, task), _earlier(noted)]
    return shipped_text("scorer", "trace/annotations.txt").format(mark=mark, steps="\n\n".join(parts))


def _annotations_in(reply: str) -> dict[str, Any]:
    written = json_object(reply)
    if not any(isinstance(written.get(key), list) for key in SHAPES):
        raise Unreadable("holds no list of annotations")
    return written


async def _written(prompt: str, model: Model, cache: MutableMapping[str, str]) -> dict[str, Any]:
    """Only a usable reply is cached, so that a resumed audit asks again for the others."""
    key, tries = digest(model.name, prompt), 0
    while key not in cache:
        reply = storable((await model.complete([Message("user", prompt)])).message.text)
        tries += 1
        try:
            _annotations_in(reply)
            cache[key] = reply
        except Unreadable:
            if tries == _TRIES:
                raise
    return _annotations_in(cache[key])


async def read_annotations(
    transcript: Transcript, model: Model, cache: MutableMapping[str, str]
) -> Annotations:
    """In order, since a window's annotations point back to earlier ones. Raises Unreadable."""
    noted = Annotations(transcript)
    for window in windows(transcript.steps()):
        noted.add(await _written(annotations_prompt(window, noted), model, cache), window)
    if noted.dropped > len(noted.by_id):
        raise Unreadable(
            f"held {noted.dropped} annotations with no exact quote, and only {len(noted.by_id)} with one"
        )
    return noted
