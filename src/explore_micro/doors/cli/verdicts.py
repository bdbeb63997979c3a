"""What `study` and `prereg` share: playing towards a verdict, and printing it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, NoReturn

from explore_micro.doors.cli import INTERRUPTED
from explore_micro.doors.cli.shared import finish, note
from explore_micro.experiments.study.record import StudyRecord
from explore_micro.report.document import Document
from explore_micro.report.formats.terminal import terminal
from explore_micro.report.subjects.study import StudyReport


@contextmanager
def playing() -> Iterator[None]:
    """What a Python seat prints must not land in the result."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except KeyboardInterrupt:
        note("interrupted; to go on, run the same command")
        raise SystemExit(INTERRUPTED) from None


def finish_verdict(document: Document, as_json: bool, data: dict[str, Any]) -> NoReturn:
    finish(as_json, data, terminal(document), failed=data["decision"] != "keep")


def finish_study(record: StudyRecord, as_json: bool) -> NoReturn:
    report = StudyReport(record)
    try:
        finish_verdict(report.document(), as_json, report.data())
    except SystemExit:
        if record.paused and record.paused.cause == "interrupt":
            raise SystemExit(INTERRUPTED) from None
        raise
