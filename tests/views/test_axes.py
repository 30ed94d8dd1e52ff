"""The figures of a y-axis leave room for its title."""

import pytest

from dm_viz.lesson.exercises import numeric_table
from dm_viz.views.chart import upright_axis
from dm_viz.views.plane import Plane
from tests.lessons.support import solved


@pytest.mark.parametrize(("low", "high"), [(0, 10), (-0.3, 0.3), (0.001, 0.009), (1990, 2020), (2e4, 8e5), (5, 5)])
def test_short_figures_are_left_alone(low, high):
    axis = upright_axis(low, high, "y")
    assert (axis.title, axis.ticks) == ("y", None)


@pytest.mark.parametrize(
    ("low", "high", "title", "origin", "unit"),
    [
        (-2e-200, 8e-200, "y / 1e−200", 0, 1e-200),
        (0, 0.0008, "y / 0.0001", 0, 1e-4),
        (0, 7e20, "y / 1e+20", 0, 1e20),
        (1000.01, 1000.08, "y − 1000", 1000, 1),
        (-116.39, -116.31, "y + 116.3", -116.3, 1),
        (1.7e9, 1.7e9 + 8000, "y − 1700000000", 1.7e9, 1),
        (3.00001, 3.00008, "(y − 3) / 1e−05", 3, 1e-5),
    ],
)
def test_long_figures_are_shortened_as_the_title_says(low, high, title, origin, unit):
    axis = upright_axis(low, high, "y")
    assert axis.title == title
    assert len(axis.ticks) > 2
    for at, text in axis.ticks.items():
        assert len(text) <= 5
        assert float(text.replace("−", "-")) == pytest.approx((at - origin) / unit, abs=1e-6)


def test_a_plane_of_tiny_values_has_such_an_axis():
    job = solved("cart", numeric_table([[1, 2e-200, 0], [2, 4e-200, 0], [3, 7e-200, 1]], list("abc"))).job
    assert Plane(job.samples, job.words, equal=False).axes[1].title == "x2 / 1e−200"
