"""Small inline SVG charts. They name a style for each series, and the page's style sheet colours it."""

import re
from collections.abc import Callable, Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from leather import Axis, Dots, Line, Linear, Ordinal, Series  # type: ignore[import-untyped]
from markupsafe import Markup

from explore_micro.io.text import one_line, printable
from explore_micro.report.document import Curve, PlottedInterval

WIDTH = 440
"""Narrow enough that a phone barely scales the labels down."""
_ROW, _MARGIN, _CHARACTER = 30, 20, 7
_FROM_THE_THEME = ("font-family", "font-size", "stroke", "stroke-width", "fill")

Point = tuple[float, float | None]


class _Canvas:
    def __init__(self, description: str, x: Linear, y: Linear | Ordinal, height: int, left: int) -> None:
        self._x, self._y, self._size = x, y, (WIDTH - left - _MARGIN, height)
        self._root = Element("svg", viewBox=f"0 0 {WIDTH} {height + 62}", role="img")
        self._root.set("aria-label", description)
        self._body = SubElement(self._root, "g", transform=f"translate({left} 6)")

    def axes(self, bottom: Axis, left: Axis) -> None:
        self._body.append(bottom.to_svg(*self._size, self._x, "bottom"))
        self._body.append(left.to_svg(*self._size, self._y, "left"))

    def draw(self, shape: Line | Dots, points: Sequence[Point], style: str, y: Linear | None = None) -> None:
        group = shape.to_svg(*self._size, self._x, y or self._y, Series(points), iter(["currentColor"]))
        group.set("class", f"series {style}")
        self._body.append(group)

    def upright(self, at: float, style: str) -> None:
        self.draw(Line(), [(at, 0), (at, 1)], style, Linear(0, 1))

    def markup(self) -> Markup:
        for element in self._body.iter():
            element.attrib = {
                name: re.sub(r"(\.\d)\d+(?![\de])", r"\1", value)
                for name, value in element.items()
                if value and name not in _FROM_THE_THEME
            }
        return Markup(printable(tostring(self._root, encoding="unicode")))


def _axis(form: Callable[[float], str], name: str | None = None, ticks: Sequence[float] = ()) -> Axis:
    return Axis(ticks, lambda value, *_: form(float(value)), name)


def _scale(values: Sequence[float]) -> Linear:
    least = min(values)
    return Linear(round(least, 3), round(max(*values, least + 1), 3))


def intervals(rows: Sequence[PlottedInterval], unit: str, bar: float | None = None) -> Markup:
    """Gains around zero and the `bar`, or without a bar percentages."""
    labels = [one_line(row.label, 20) for row in rows]
    ends = [end for row in rows for end in (*row.interval, row.value)]
    canvas = _Canvas(
        f"{unit}: " + "; ".join(f"{row.label} {row.value:.1f}" for row in rows),
        Linear(0, 100) if bar is None else _scale([*ends, 0, bar]),
        Ordinal(list(range(len(rows)))[::-1]),
        _ROW * len(rows),
        _MARGIN + _CHARACTER * max(map(len, labels)),
    )
    canvas.axes(_axis("{:g}".format, unit), _axis(lambda place: labels[int(place)]))
    if bar is not None:
        canvas.upright(0, "zero")
        canvas.upright(bar, "keep dashed")
    for place, row in enumerate(rows):
        canvas.draw(Line(), [(end, place) for end in row.interval], f"{row.style} reach")
        canvas.draw(Dots(radius=5), [(row.value, place)], row.style)
    return canvas.markup()


def curves(lines: Sequence[Curve], across: str, description: str, *, percent: bool = False) -> Markup:
    """Over whole numbers, such as pairs or rounds."""
    known = [[(x, y) for x, y in line.points if y is not None] for line in lines]
    xs, ys = zip(*(point for points in known for point in points), strict=True)
    x = _scale([0, *xs])
    canvas = _Canvas(description, x, Linear(0, 100) if percent else _scale([0, *ys]), 190, 2 * _MARGIN + 6)
    whole = [tick for tick in x.ticks() if tick == int(tick)]
    canvas.axes(_axis("{:g}".format, across, whole), _axis(("{:g}%" if percent else "{:g}").format))
    if not percent:
        canvas.draw(Line(), [(float(x.ticks()[end]), 0) for end in (0, -1)], "zero")
    for line, points in zip(lines, known, strict=True):
        if points:
            canvas.draw(Line(), line.points, line.style)
            canvas.draw(Dots(radius=3.5 if len(points) < 20 else 2), points, line.style)
    return canvas.markup()
