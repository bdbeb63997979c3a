"""Writes a report in the form that its file's name asks for."""

from pathlib import Path

from explore_micro.io.files import write_atomically
from explore_micro.records.errors import InputError
from explore_micro.report.document import Document
from explore_micro.report.formats.junit import junit
from explore_micro.report.formats.markdown import markdown


def _page(document: Document) -> str:
    from explore_micro.report.formats.page import page  # It brings Jinja and the plotting library.

    return page(document)


_FORMS = {".html": _page, ".htm": _page, ".md": markdown, ".xml": junit}


def check_name(out: Path) -> None:
    if out.suffix.lower() not in _FORMS:
        raise InputError(
            f"--out {out}: end the name with .html (a page), .md (Markdown) or .xml (JUnit); "
            "--json prints JSON, and `explore-micro export` writes CSV"
        )


def write_report(document: Document, out: Path) -> None:
    check_name(out)
    write_atomically(out, _FORMS[out.suffix.lower()](document))
