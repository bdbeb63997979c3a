"""How often a card's trigger fires on real messages."""

from collections import Counter
from collections.abc import Iterable

from explore_micro.records.base import Record
from explore_micro.records.errors import InputError
from explore_micro.runs.intervention import Card, Intervention
from explore_micro.stats.intervals import wilson


class Firing(Record):
    """It holds no message's text, so it can be shared."""

    intervention: str
    messages: int
    fired: int
    rate: float
    interval: tuple[float, float]
    """Wilson's 95% interval, which takes the messages as independent."""
    words: dict[str, int]
    """The messages that hold each of the trigger's words."""


def firing_rate(change: Intervention, messages: Iterable[str]) -> Firing:
    card = change.required_card()
    alone = {word: Card(text=card.text, trigger=(word,)) for word in card.trigger}
    words = Counter(dict.fromkeys(alone, 0))
    total = fired = 0
    for message in messages:
        total += 1
        if card.fires_on(message):
            fired += 1
            words.update(word for word, part in alone.items() if part.fires_on(message))
    if not total:
        raise InputError(
            "there is no message to the agent here; give one a line, JSON Lines or an agent's log"
        )
    low, high = wilson(fired, total)
    return Firing(
        intervention=change.name,
        messages=total,
        fired=fired,
        rate=fired / total,
        interval=(low, high),
        words=dict(words.most_common()),
    )
