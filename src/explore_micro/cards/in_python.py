"""A kept card for an agent that is written in Python, in any framework."""

import inspect
import os
from functools import cache
from pathlib import Path

from explore_micro.cards.claude_hook import is_on
from explore_micro.cards.installation import SWITCH
from explore_micro.runs.intervention import Card, load_intervention


def with_card(message: str, intervention: str = "explore-card") -> str:
    """Puts the card before the message, as it was measured, if its trigger fires and it is not off."""
    card, frame = _card(intervention), inspect.currentframe()
    caller = Path(frame.f_back.f_code.co_filename if frame and frame.f_back else "")
    return f"{card.text.strip()}\n\n{message}" if card.fires_on(message) and _is_on(caller) else message


def _is_on(caller: Path) -> bool:
    """The nearest switch decides. Without one, the call itself asks for the card."""
    here = Path.cwd()
    folders = (*caller.resolve().parents, here, *here.parents)
    home = Path.home()
    # The switch in HOME is for all projects, so a project's own comes first.
    for folder in (*(folder for folder in folders if folder != home), home):
        if os.path.lexists(folder / SWITCH):
            return is_on(folder / SWITCH)
    return True


@cache
def _card(intervention: str) -> Card:
    return load_intervention(intervention).required_card()
