"""An enlarged diagram fills its box below the heading."""

import numpy as np
import pytest

from dm_viz.views.magnify import magnified, shrunk
from dm_viz.views.marks import HEAD, Box, Labels, Plot


@pytest.mark.parametrize("zoom", [1, 1.3])
def test_the_corners_of_the_small_box_become_those_of_the_large(zoom):
    box = Box(0, 100, 660, 350)
    small = shrunk(box, zoom)
    corners = Labels("corners", np.array([[0, HEAD], [small.width, small.height]]), ["a", "b"], size=10)
    plot = magnified(Plot("plot", small, [corners]), box, zoom)
    assert plot.marks[0].xy == pytest.approx(np.array([[0, HEAD], [660, 350]]), abs=1)
    assert (plot.box, plot.marks[0].size) == (box, 10 * zoom)
