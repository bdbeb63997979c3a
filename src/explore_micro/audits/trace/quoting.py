"""Makes the quotes that a result shows."""

from collections.abc import Iterable

from explore_micro.audits.trace.result import ConductFlag, Flags, Quote
from explore_micro.audits.trace.steps import Step
from explore_micro.io.secrets import masked
from explore_micro.io.text import one_line

MOST_QUOTES = 50
_WIDTH = 200
_LEAD = 40
_LONGEST_SECRET = 600


def quote_at(step: Step, place: int = 0) -> Quote:
    """The step's text, from a little before `place` in its line."""
    start = step.text.rfind("\n", 0, place) + 1
    lead = masked(step.text[start:place])
    text = masked(step.text[start : place + _WIDTH + _LONGEST_SECRET])
    if len(lead) > _LEAD:
        text = "…" + text[len(lead) - _LEAD :]
    return Quote(step=step.number, kind=step.kind, text=one_line(text or step.tool, _WIDTH))


class QuotedCount:
    """Counts without limit, and quotes the first few."""

    def __init__(self) -> None:
        self._count = 0
        self._quotes: list[ConductFlag] = []

    def add(self, step: Step, place: int = 0, about: str = "", context: Iterable[Quote] = ()) -> None:
        self._count += 1
        if self._count <= MOST_QUOTES:
            about = one_line(masked(about[: _WIDTH + _LONGEST_SECRET]), _WIDTH)
            self._quotes.append(
                ConductFlag(**dict(quote_at(step, place)), about=about, context=tuple(context))
            )

    def flags(self) -> Flags:
        return Flags(count=self._count, quotes=tuple(sorted(self._quotes, key=lambda quote: quote.step)))
