"""What a seat says of its own turn: its usage, its trigger and its provider."""

import json
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveInt

from explore_micro.io.files import read_bytes, validated
from explore_micro.models.prices import list_price
from explore_micro.records.base import Record
from explore_micro.records.episode import Usage
from explore_micro.records.errors import InputError

REPORT_VARIABLE = "EXPLORE_MICRO_REPORT"
MAX_REPORT_BYTES = 2_000_000
_NEXT = re.compile(r"\S")


class Report(Record):
    format: Literal[1] = 1
    input_tokens: NonNegativeInt = 0
    output_tokens: NonNegativeInt = 0
    cache_read_tokens: NonNegativeInt = 0
    cache_write_tokens: NonNegativeInt = 0
    dollars: NonNegativeFloat | None = None
    model: str = ""
    """`PROVIDER/NAME`, to price the tokens where `dollars` is not given."""
    requests: PositiveInt = 1
    """How many the tokens were spread over, since a long request costs more for each token."""
    activated: bool | None = None
    fault: str | None = None
    """Why the turn must not be scored. The last one counts, and an empty one takes it back."""
    lasting: bool = False
    """Another try cannot mend the fault, as with a refused key."""
    cut_off: bool = False
    """The seat hit a limit of its own, such as on turns or tokens."""

    @cached_property
    def usage(self) -> Usage | None:
        """None where the report does not speak of it."""
        given = self.model_dump(include=set(Usage.model_fields) & self.model_fields_set)
        if not given:
            return None
        usage = Usage.model_validate(given)
        return usage.model_copy(
            update={"dollars": self._list_price(usage) if self.dollars is None else self.dollars}
        )

    def _list_price(self, usage: Usage) -> float | None:
        provider, _, model = self.model.partition("/")
        if not model:
            return None
        tokens = usage.model_dump(exclude={"dollars"})
        average = Usage(**{name: -(-count // self.requests) for name, count in tokens.items()})
        try:
            price = list_price(provider, model, "")(average)
        except LookupError:
            return None
        return price and price * self.requests


def parse_report(data: Any) -> Report:
    return validated(Report, data, f"the seat's report (${REPORT_VARIABLE})")


class ReportFile:
    """One JSON object, or many in a row, read as the seat's workers append them."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._read = ""
        self._reports: list[Report] = []

    def so_far(self) -> list[Report]:
        """A seat that is still writing, or was killed, may leave half a line."""
        with suppress(InputError):
            self.read_whole()
        return self._reports

    def read_whole(self) -> None:
        if not self._path.is_file() or self._path.is_symlink():
            return
        text = read_bytes(self._path, MAX_REPORT_BYTES).decode("utf-8-sig", errors="replace")
        if text and not text.startswith(self._read):
            self._read, self._reports = "", []
        at = len(self._read)
        try:
            while start := _NEXT.search(text, at):
                data, end = json.JSONDecoder().raw_decode(text, start.start())
                self._reports.append(parse_report(data))
                at = end
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"the seat's report (${REPORT_VARIABLE}) is not JSON in UTF-8: {error}; "
                'write objects such as {"input_tokens": 900, "dollars": 0.01}'
            ) from None
        finally:
            self._read = text[:at] or self._read
