"""Writes a report in the form that its file's name asks for."""

from collections.abc import Callable
from pathlib import Path

from explore_micro.io.files import write_atomically
from explore_micro.records.errors import InputError
from explore_micro.report.formats.junit import junit
from explore_micro.report.subject import Subject

_FORMS: dict[str, Callable[[Subject], str]] = {
    ".html": lambda subject: subject.page(),
    ".htm": lambda subject: subject.page(),
    ".md": lambda subject: subject.markdown(),
    ".xml": lambda subject: junit(subject.suites()),
}


def check_name(out: Path) -> None:
    if out.suffix.lower() not in _FORMS:
        raise InputError(
            f"--out {out}: end the name with .html (a page), .md (Markdown) or .xml (JUnit); "
            "--json prints JSON, and `explore-micro export` writes CSV"
        )


def write_report(subject: Subject, out: Path) -> None:
    check_name(out)
    write_atomically(out, _FORMS[out.suffix.lower()](subject))
