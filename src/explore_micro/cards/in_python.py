"""A kept card for an agent that is written in Python, in any framework."""

from functools import cache

from explore_micro.runs.intervention import Card, load_intervention


def with_card(message: str, intervention: str = "explore-card") -> str:
    """The message with the card before it, as it was measured, if the card's trigger fires on it."""
    card = _card(intervention)
    return f"{card.text.strip()}\n\n{message}" if card.fires_on(message) else message


@cache
def _card(intervention: str) -> Card:
    return load_intervention(intervention).required_card()
