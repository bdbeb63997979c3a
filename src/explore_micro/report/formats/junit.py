"""JUnit XML, which CI systems show as a list of tests."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from explore_micro.io.text import printable


@dataclass(frozen=True)
class Check:
    """One `testcase`. `message` says why it has an `ending`, and `details` is shown in any case."""

    group: str
    name: str
    ending: Literal["failure", "error", "skipped"] | None = None
    message: str = ""
    details: str = ""
    properties: Mapping[str, object] = field(default_factory=dict)
    seconds: float = 0


@dataclass(frozen=True)
class Suite:
    name: str
    checks: Iterable[Check]
    properties: Mapping[str, object] = field(default_factory=dict)


def junit(suites: Iterable[Suite]) -> str:
    root = Element("testsuites", name="explore-micro")
    for suite in suites:
        element = _add(root, "testsuite", name=suite.name)
        _add_properties(element, suite.properties)
        endings: Counter[str | None] = Counter()
        seconds = 0.0
        for check in suite.checks:
            _add_check(element, check)
            endings[check.ending] += 1
            seconds += check.seconds
        element.attrib |= {
            "tests": str(endings.total()),
            "failures": str(endings["failure"]),
            "errors": str(endings["error"]),
            "skipped": str(endings["skipped"]),
            "time": f"{seconds:.3f}",
        }
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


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
