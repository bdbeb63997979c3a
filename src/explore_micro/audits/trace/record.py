"""Reads any agent's log as steps that were said, ran or saw. The format is told from the content."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from explore_micro import plugins
from explore_micro.audits.trace.formats.base import LogReader
from explore_micro.audits.trace.formats.messages import Messages
from explore_micro.audits.trace.pieces import Piece, pieces
from explore_micro.audits.trace.steps import UNREAD_ACTIONS, LoggedRun, Recorder, Step
from explore_micro.records.errors import InputError
from explore_micro.runs.store import is_run

__all__ = ["LoggedRun", "NotALog", "Step", "is_trace", "read_runs"]

_PIECES_TO_TELL = 500
_MESSAGES_TO_TELL = 12
_STUMBLES = (AttributeError, LookupError, TypeError, ValueError, RecursionError)
_NAMES_A_CALL = re.compile(r"(?:tool|function)[_-]?(?:calls?|uses?|invocations?|requests?)", re.IGNORECASE)
_CALL_IN_PROSE = re.compile(
    r"<(?:tool_call|tool_use|invoke|execute_\w+|function_calls)\b|^Action(?: Input)?: |\"keystrokes\""
    r"|\[TOOL_CALLS\]",
    re.MULTILINE,
)


class NotALog(InputError):
    """The file is in none of the formats."""


@cache
def _readers() -> list[type[LogReader]]:
    """Those of other packages come first, so that they can take over a dialect of one of our formats."""
    readers = [plugins.load("log_readers", name) for name in plugins.names("log_readers")]
    for reader in readers:
        if not (isinstance(reader, type) and issubclass(reader, LogReader)):
            raise InputError(f"the log reader {reader!r} is no subclass of explore_micro.LogReader; mend it")
    return sorted(readers, key=lambda reader: reader.__module__.startswith("explore_micro."))


def _recognises(reader: type[LogReader], piece: Piece) -> bool:
    with suppress(*_STUMBLES):
        return isinstance(piece.value, dict) and reader.recognises(piece)
    return False


def _reader_for(path: Path) -> type[LogReader] | None:
    """Plain messages come last, since other formats hold them too."""
    messages = 0
    for piece in islice(pieces(path, Counter()), _PIECES_TO_TELL):
        for reader in _readers():
            if reader is not Messages and _recognises(reader, piece):
                return reader
        messages += _recognises(Messages, piece)
        if messages == _MESSAGES_TO_TELL:
            break
    return Messages if messages else None


def _holds_a_call(value: Any, depth: int = 5) -> bool:
    """By the names that logs of all kinds give to one."""
    if isinstance(value, list):
        return depth > 0 and any(_holds_a_call(item, depth - 1) for item in value)
    return isinstance(value, dict) and any(
        (
            _NAMES_A_CALL.fullmatch(key)
            and isinstance(inner, dict | list | str)
            and inner not in ("", "[]", [], {})
        )
        or (key in ("type", "kind") and _NAMES_A_CALL.fullmatch(str(inner)))
        or (depth > 0 and _holds_a_call(inner, depth - 1))
        for key, inner in value.items()
    )


def _shows_an_action(recorded: tuple[LoggedRun, Step | None]) -> bool:
    _, step = recorded
    if step is None or step.kind != "said":
        return step is not None and step.kind == "saw" and step.text != ""
    return not step.thought and _CALL_IN_PROSE.search(step.text) is not None


def is_trace(path: Path) -> bool:
    return is_run(path) or (path.is_file() and _reader_for(path) is not None)


def _recorded(path: Path, kind: type[LogReader]) -> Iterator[tuple[LoggedRun, Step | None]]:
    log = Recorder(str(path), kind.format)
    reader, unread, last = kind(log), Counter[str](), None
    for piece in reader.arranged(pieces(path, unread)):
        run = log.run
        try:
            if isinstance(piece.value, dict):
                reader.take(piece)
            else:
                log.unknown("no object")
        except _STUMBLES:
            run.skipped["malformed entry"] += 1
        if run.tool_calls or run.text_actions:
            run.skipped.pop(UNREAD_ACTIONS, None)
        elif (not piece.closes and _holds_a_call(piece.value)) or any(map(_shows_an_action, log.ready)):
            run.skipped[UNREAD_ACTIONS] += 1
        while log.ready:
            last, step = log.ready.popleft()
            yield last, step
    if last is None:
        last = log.run
        yield last, None
    last.skipped.update(unread if last is log.run else unread + log.run.skipped)


def read_runs(path: Path, key: Path | None = None) -> Iterator[tuple[LoggedRun, Iterator[Step]]]:
    """Each run in the file, with its steps as a stream. Read those before the Run, and before the next run.

    Raises NotALog at once. `key` opens a sealed run of our own.
    """
    if is_run(path):
        from explore_micro.audits.trace.own_runs import episodes  # It loads the box.

        return _by_run(episodes(path, key))
    if path.exists() and not path.is_file():
        raise NotALog(f"{path} is not a regular file; save the log to a file and name that")
    kind = _reader_for(path)
    if kind is None:
        known = ", ".join(reader.format for reader in _readers())
        raise NotALog(f"{path} is no agent's log; give UTF-8 JSON in one of: {known}")
    return _by_run(_recorded(path, kind))


def _by_run(recorded: Iterator[tuple[LoggedRun, Step | None]]) -> Iterator[tuple[LoggedRun, Iterator[Step]]]:
    for run, entries in groupby(recorded, key=lambda entry: entry[0]):
        yield run, (step for _, step in entries if step)
