from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explore_micro.report.formats.charts import WIDTH, Curve, PlottedInterval, curves, intervals

GAINS = st.floats(-24, 24).map(lambda gain: round(gain, 4))


def dots(chart):
    return [
        (float(dot.get("cx")), float(dot.get("cy"))) for dot in ElementTree.fromstring(chart).iter("circle")
    ]


@settings(derandomize=True, deadline=None)
@given(st.lists(GAINS, min_size=3, max_size=3).map(sorted), st.floats(0, 24))
def test_an_estimate_lies_on_the_chart_and_on_its_own_side_of_the_bar(figures, bar):
    low, gain, high = figures
    chart = intervals([PlottedInterval("<E1>", gain, (low, high), "ink")], "gain", bar)
    ((x, _),) = dots(chart)
    line = ElementTree.fromstring(chart).find(".//g[@class='series keep dashed']/path")
    assert 0 <= x <= WIDTH
    assert (x - float(line.get("d").split()[1])) * (gain - bar) >= 0


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.integers(0, 5000), GAINS, min_size=1, max_size=8))
def test_every_point_of_a_curve_lies_on_the_chart(points):
    drawn = dots(curves([Curve("mean", sorted(points.items()), "ink")], "pairs", "A path"))
    assert len(drawn) == len(points)
    assert all(0 <= x <= WIDTH and 0 <= y <= 190 for x, y in drawn)


def test_percentages_share_one_scale():
    rows = [PlottedInterval("A", share, (share, share), "ink") for share in (0, 25, 100)]
    (none, top), (quarter, middle), (whole, bottom) = dots(intervals(rows, "% of points"))
    assert (quarter - none) / (whole - none) == pytest.approx(0.25, abs=0.001)
    assert top < middle < bottom
