"""A document as JUnit XML, which CI systems show as a list of tests."""

from collections import Counter
from collections.abc import Iterable, Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from explore_micro.io.text import printable
from explore_micro.report.document import Check, Document, Suite
from explore_micro.report.formats.terminal import terminal


def junit(document: Document) -> str:
    root = Element("testsuites", name="explore-micro")
    for part in document.with_chapters():
        _add_document(root, part)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add_document(root: Element, document: Document) -> None:
    """Its first suite also holds its text, and whatever fails it that no single check shows."""
    suites = [_add_suite(root, suite) for suite in document.suites()]
    first = suites[0] if suites else _add_suite(root, Suite(document.title, ()))
    if not any(suite.find(f"*/{ending}") is not None for suite in suites for ending in ("failure", "error")):
        _add_checks(first, (Check(document.title, why, "failure", why) for why in document.failures))
    _add(first, "system-out", terminal(document))


def _add_suite(root: Element, suite: Suite) -> Element:
    element = _add(root, "testsuite", name=suite.name)
    _add_properties(element, suite.properties)
    _add_checks(element, suite.checks)
    return element


def _add_checks(suite: Element, checks: Iterable[Check]) -> None:
    for check in checks:
        _add_check(suite, check)
    cases = suite.findall("testcase")
    endings = Counter(child.tag for case in cases for child in case)
    suite.attrib |= {
        "tests": str(len(cases)),
        "failures": str(endings["failure"]),
        "errors": str(endings["error"]),
        "skipped": str(endings["skipped"]),
        "time": f"{sum(float(case.attrib['time']) for case in cases):.3f}",
    }


def _add_check(suite: Element, check: Check) -> None:
    element = _add(suite, "testcase", classname=check.group, name=check.name, time=f"{check.seconds:.3f}")
    _add_properties(element, check.properties)
    if check.ending:
        _add(element, check.ending, check.details, message=check.message)
    if check.details:
        _add(element, "system-out", check.details)


def _add_properties(parent: Element, properties: Mapping[str, object]) -> None:
    if properties:
        element = _add(parent, "properties")
        for name, value in properties.items():
            _add(element, "property", name=name, value="" if value is None else str(value))


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: printable(value) for name, value in attributes.items()})
    element.text = printable(text)
    return element
