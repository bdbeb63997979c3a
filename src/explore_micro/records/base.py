"""What all typed records have in common."""

import hashlib
from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic_core import to_json


class Record(BaseModel):
    """Immutable, and strict about keys, so that a misspelt one is an error and never a default."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
    )


def as_list(value: Any) -> Any:
    """Where a list is expected, one value may stand alone."""
    return value if isinstance(value, list | tuple) else [value]


def digest(*parts: Any) -> str:
    """The SHA-256 of records or plain data, in hex."""
    return hashlib.sha256(to_json(parts, bytes_mode="hex")).hexdigest()
