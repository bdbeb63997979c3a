"""One turn of a framework's agent: its tool, its account of each request, and how it ended."""

import asyncio
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from explore_micro.arms.waits import Waits
from explore_micro.io.secrets import masked
from explore_micro.io.text import one_line
from explore_micro.models.dialect import CUT_OFF, FINISHED
from explore_micro.models.structured import without_thinking
from explore_micro.models.transport import OUT_OF_MONEY
from explore_micro.records.errors import ProviderFault

_PROVIDER_ERRORS = {
    *("APIError", "ModelAPIError", "ContentFilterError", "ModelTimeoutError"),
    *("BotoCoreError", "ClientError", "TransportError"),
}
"""By the names of their classes, so that no SDK is imported to recognise its errors."""
_LASTING = (401, 402, 403, 404)
NO_ENDING = "no finish reason"


class FrameworkTurn:
    def __init__(self, box: Any, kept: Collection[str], dropped: Collection[str]) -> None:
        self.box = box
        """A function seat's handle: false in a turn without the box."""
        self.kept, self.dropped = kept, dropped
        self.max_requests: int = 2 * box.action_cap + 10
        """The framework's limit. An agent meets the cap on actions well before it."""
        self.cut_off = False
        self.waits = Waits()
        """Begin one with each request, so that a provider that hangs is not scored as a time-out."""
        self._broke_off = ""
        self._in_order = asyncio.Lock()

    async def act(self, command: str) -> str:
        async with self._in_order:
            return str(await asyncio.to_thread(self.box, command))

    def count(self, model: str, sent: int, received: int, read: int = 0, written: int = 0) -> None:
        """One request to `PROVIDER/NAME`. The cache's tokens, read or written, are among `sent`."""
        self.waits.end()
        self.box.report(
            model=model if sent else "",
            input_tokens=max(0, sent - read - written),
            output_tokens=received,
            cache_read_tokens=read,
            cache_write_tokens=written,
        )

    def ended(self, ending: str | None) -> None:
        """Why an answer ended, in the provider's word, if the framework passes it on. The last one counts."""
        word = (ending or "stop").lower()
        self.cut_off = word in CUT_OFF
        self._broke_off = "" if self.cut_off or word in FINISHED else word

    def reply(self, output: Any) -> str:
        if self._broke_off:
            raise ProviderFault(f"the agent's provider broke off its answer ({self._broke_off:.60})")
        text = without_thinking(output) if isinstance(output, str) else _as_text(output)
        if self.cut_off:
            self.box.report(cut_off=True)
        elif not text.strip():
            raise ProviderFault("the agent's provider sent no answer")
        return text


def _as_text(output: Any) -> str:
    """A line for each field, so that a field called `answer` reads as the reply's answer."""
    plain = to_jsonable_python(output, fallback=str)
    if not isinstance(plain, Mapping):
        return "" if plain is None else to_json(plain).decode()
    return "\n".join(
        f"{key}: {part if isinstance(part, str) else _as_text(part)}" for key, part in plain.items()
    )


def provider_fault(error: BaseException) -> ProviderFault | None:
    for cause in _causes(error):
        if isinstance(cause, ProviderFault):
            return cause
        if _PROVIDER_ERRORS & {kind.__name__ for kind in type(cause).__mro__}:
            said = f"{type(cause).__name__}: {cause}"
            refused = getattr(cause, "status_code", None) in _LASTING
            return ProviderFault(
                f"the agent's provider failed ({one_line(masked(said), 300)})",
                lasting=refused or any(sign in said for sign in OUT_OF_MONEY),
            )
    return None


def _causes(error: BaseException) -> Iterator[BaseException]:
    yield error
    for inner in (
        error.exceptions if isinstance(error, BaseExceptionGroup) else filter(None, [error.__cause__])
    ):
        yield from _causes(inner)
