"""Graphs for exercises."""

from collections.abc import Sequence

import numpy as np

from dm_viz.data.kinds import Graph
from dm_viz.lesson.exercises import lettered
from dm_viz.views.shapes import circles


def draw_graph(rng: np.random.Generator, degrees: Sequence[int]) -> Graph:
    """Pages in a circle, with these numbers of links out in some order."""
    n = len(degrees)
    links = [
        (page, (page + 1 + step) % n)
        for page, degree in enumerate(rng.permutation(degrees))
        for step in rng.permutation(n - 1)[:degree]
    ]
    places = 0.5 + circles((0, 0), 0.46, n)[:n, ::-1] * (1, -1)
    return Graph(lettered(n), np.array(sorted(links), dtype=np.intp), places)
