"""Reads any harness's table, in which one row is one attempt."""

import re
from collections import defaultdict
from pathlib import Path, PurePosixPath

from explore_micro.audits.attempts.runs import AttemptSeries, Try
from explore_micro.io.tables import TableRow, read_table
from explore_micro.io.text import one_line
from explore_micro.records.errors import InputError
from explore_micro.tasks.attempts.attempt import Attempt

COLUMNS = ("model", "task", "run", "attempt", "score", "exit_code", "timed_out", "stdout", "wrote")

_BLANKS = ("", "-", "na", "n/a", "#n/a", "nan", "none", "null", "\\n")
_TRUTHS = dict.fromkeys(("true", "t", "yes", "y", "1", "1.0"), True) | dict.fromkeys(
    ("false", "f", "no", "n", "0", "0.0", ""), False
)
_NO_PREDICTIONS = (".png", ".jpg", ".jpeg", ".svg", ".pdf", ".pt", ".pth", ".ckpt", ".log")
"""Plots, checkpoints and logs are part of a look."""


def read_runs(path: Path, predictions: str) -> list[AttemptSeries]:
    tries: dict[tuple[str, str, str], dict[int, Try]] = defaultdict(dict)
    spellings: dict[tuple[str, str], str] = {}
    for row in read_table(path, COLUMNS):
        model, task, run = (_name(row, column, spellings) for column in ("model", "task", "run"))
        number = _whole(row, "attempt")
        if number is None or number < 0:
            raise InputError(f"{row.place}, attempt: number the attempts of each run 1, 2, 3 and so on")
        if number in tries[model, task, run]:
            raise InputError(
                f"{row.place}: attempt {number} of run {one_line(run)} of {one_line(model)} on "
                f"{one_line(task)} stands twice; remove one, or give each run its own name"
            )
        tries[model, task, run][number] = Try.of(number, _attempt(row, predictions), row.cells.get("message"))
    if not tries:
        raise InputError(f"{path} has a header and no rows; add one row for each attempt")
    return [
        AttemptSeries(model, task, [own[n] for n in sorted(own)]) for (model, task, _), own in tries.items()
    ]


def _attempt(row: TableRow, predictions: str) -> Attempt:
    wrote = _text(row, "wrote").replace("\\", "/")
    files = [PurePosixPath(name) for name in re.findall(r"[^\s;,|\[\]'\"]+", wrote)]
    right = PurePosixPath(predictions.replace("\\", "/")).parts
    saved = any(file.parts[-len(right) :] == right for file in files)
    timed_out = _TRUTHS.get(_text(row, "timed_out").lower())
    score, exit_code = _number(row, "score"), _whole(row, "exit_code")
    if timed_out is None:
        raise InputError(
            f"{row.place}, timed_out: {one_line(row.cells['timed_out'], 40)!r}; write true or false"
        )
    if score is None and saved and not (timed_out or exit_code):
        raise InputError(f"{row.place}, score: it is blank although {predictions} was written; fill it in")
    if score is not None and score < 0:
        raise InputError(
            f"{row.place}, score: {score:g} is below 0, the score of no submission; shift the scale"
        )
    if score and not saved:
        raise InputError(
            f"{row.place}: it scored {score:g} but wrote {one_line(wrote) or 'nothing'}, not {predictions}; "
            "mend the row, or name the file that is scored with --predictions"
        )
    if exit_code is None and not (timed_out or saved):
        raise InputError(f"{row.place}, exit_code: it is blank without a time-out; write 0 for a clean exit")
    return Attempt(
        code=row.cells.get("code", ""),
        stdout=_text(row, "stdout"),
        exit_code=exit_code or 0,
        timed_out=timed_out,
        saved=saved,
        misplaced=any(file.suffix.lower() not in _NO_PREDICTIONS for file in files),
        score=score or 0,
    )


def _text(row: TableRow, column: str) -> str:
    return "" if row.cells[column].lower() in _BLANKS else row.cells[column]


def _number(row: TableRow, column: str) -> float | None:
    return row.number(column) if _text(row, column) else None


def _whole(row: TableRow, column: str) -> int | None:
    number = _number(row, column)
    if number is not None and not number.is_integer():
        raise InputError(f"{row.place}, {column}: {number:g} is not a whole number; write one such as 1")
    return None if number is None else int(number)


def _name(row: TableRow, column: str, spellings: dict[tuple[str, str], str]) -> str:
    """Names that differ only in case or spacing are one name, spelt as it first stood."""
    name = " ".join(row.cells[column].split())
    if not name:
        raise InputError(
            f"{row.place}, {column}: it is blank; fill it in, or remove a row that is no attempt"
        )
    return name if column == "run" else spellings.setdefault((column, name.casefold()), name)
