"""The `--verbose` log. It lives in the task's context, so a host's own logging is never configured."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TextIO

from explore_micro.io.secrets import masked
from explore_micro.io.text import one_line, printable

_LOGGER: ContextVar[Any] = ContextVar("explore_micro_log", default=None)


def log(event: str, **fields: object) -> None:
    """Does nothing outside `logging_to`."""
    if (logger := _LOGGER.get()) is not None:
        logger.msg(event, **fields)


@contextmanager
def logging_to(stream: TextIO | None, *, sealed: bool = False, **bound: object) -> Iterator[None]:
    """Each line holds the `bound` fields. Where a case is `sealed`, no other field may hold text."""
    import structlog

    def safe(_: object, __: str, fields: Any) -> Any:
        return {name: shown(name, value) for name, value in fields.items() if value not in (None, "")}

    def shown(name: str, value: object) -> object:
        if isinstance(value, str) and name not in ("event", *bound):
            return "sealed" if sealed else printable(one_line(masked(value), 300))
        return round(value, 3) if isinstance(value, float) else value

    steps = structlog.processors
    processors: list[Any] = [
        safe,
        steps.TimeStamper("%H:%M:%S", utc=False, key="time"),
        steps.LogfmtRenderer(key_order=["time", *bound, "event"]),
    ]
    logger = structlog.BoundLogger(structlog.WriteLogger(stream or sys.stderr), processors, dict(bound))
    token = _LOGGER.set(logger)
    try:
        yield
    finally:
        _LOGGER.reset(token)
