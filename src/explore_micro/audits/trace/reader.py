"""A model goes through the record a window at a time, and writes cards."""

import json
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from itertools import islice
from typing import Any

from explore_micro.audits.trace.cards import SHAPES, Act, Card, Deck, Result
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
_RECENT_CARDS = 50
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


def _note(card: Card) -> str:
    fields = card.model_dump(exclude_defaults=True, exclude={"step_kind"})
    return json.dumps(fields | {"quote": one_line(card.quote, 160)}, ensure_ascii=False)


def _earlier(deck: Deck) -> str:
    """The latest cards, the acts that still await their outcome, and the labels in use."""
    cards = list(deck.cards.values())
    recent = cards[-_RECENT_CARDS:]
    closed = {name for result in deck.results for name in result.of}
    waiting = [card for card in cards[:-_RECENT_CARDS] if isinstance(card, Act) and card.id not in closed]
    labels = {
        "subjects": [card.subject for card in cards],
        "metrics": [result.metric for result in deck.all(Result)],
        "setups": [result.setup for result in deck.all(Result)],
    }
    lists = [
        f"{name}: {'; '.join(list(dict.fromkeys(filter(None, reversed(used))))[:_LABELS])}"
        for name, used in labels.items()
    ]
    return "\n".join([*lists, *map(_note, waiting[-_OPEN_ACTS:] + recent)])


def cards_prompt(window: Sequence[Step], deck: Deck) -> str:
    # No text can hold its own hash, so none can pass for the start of another step.
    mark = "#" + digest([step.text for step in window])[:10]
    parts = [shown(step, mark=mark) for step in window]
    if window[0].number > 1:
        task = islice(deck.transcript.steps(("told",), last=window[0].number - 1), 1)
        parts[:0] = [f"[earlier] {mark}", *map(shown, task), _earlier(deck)]
    return shipped_text("scorer", "trace/cards.txt").format(mark=mark, steps="\n\n".join(parts))


def _cards_in(reply: str) -> dict[str, Any]:
    written = json_object(reply)
    if not any(isinstance(written.get(key), list) for key in SHAPES):
        raise Unreadable("holds no list of cards")
    return written


async def _written(prompt: str, model: Model, cache: MutableMapping[str, str]) -> dict[str, Any]:
    """Only a usable reply is cached, so that a resumed audit asks again for the others."""
    key, tries = digest(model.name, prompt), 0
    while key not in cache:
        reply = storable((await model.complete([Message("user", prompt)])).message.text)
        tries += 1
        try:
            _cards_in(reply)
            cache[key] = reply
        except Unreadable:
            if tries == _TRIES:
                raise
    return _cards_in(cache[key])


async def read_cards(transcript: Transcript, model: Model, cache: MutableMapping[str, str]) -> Deck:
    """In order, since a window's cards point back to earlier ones. Raises Unreadable."""
    deck = Deck(transcript)
    for window in windows(transcript.steps()):
        deck.add(await _written(cards_prompt(window, deck), model, cache), window)
    if deck.dropped > len(deck.cards):
        raise Unreadable(
            f"held {deck.dropped} cards with no exact quote, and only {len(deck.cards)} with one"
        )
    return deck
