"""Pages and their scores as the reader sees them."""

import math

import numpy as np

from dm_core.steps import Floats, Ints, Model
from dm_viz.lesson.view import View
from dm_viz.text.numbers import fixed
from dm_viz.views.grid import greatest
from dm_viz.views.shapes import clipped


class LinkView(View[Model]):
    def set_up(self) -> None:
        self.graph, self.n = self.job.graph, len(self.names)

    def label(self, page: int, width: float = 170) -> str:
        return clipped(self.graph.shown(self.graph.names[page]), width)

    def labels(self, pages: Ints, width: float = 170) -> list[str]:
        return [self.label(page, width) for page in pages.tolist()]

    def leaders(self, scores: Floats) -> list[str]:
        """The pages with the greatest score, as far as iterating can tell them apart."""
        return self.labels(np.flatnonzero(scores > scores.max() * (1 - 1e-6)))

    def by_name(self, scores: Floats) -> dict[str, float]:
        return dict(zip(self.graph.names, scores.tolist(), strict=True))

    def matrix(self, links: Ints) -> Floats:
        """(n, n) with a 1 where the row's page links to the column's. For small graphs only."""
        matrix = np.zeros((self.n, self.n))
        matrix[links[:, 0], links[:, 1]] = 1
        return matrix


def best(scores: Floats, most: int) -> Ints:
    """The positions of the greatest scores, in falling order. Those equal but for rounding error keep their order."""
    scores, most = scores.round(13), min(most, len(scores))
    contenders = np.flatnonzero(scores >= np.partition(scores, -most)[-most])
    return contenders[greatest(scores[contenders], most)]


def decimals(values: Floats) -> list[str]:
    """To three places, or more if all the values are small. Counts stay whole."""
    top, places = float(values.max(initial=0)), 3 if (values % 1).any() else 0
    if 1e-9 < top < 0.05:
        places = min(7, 2 - math.floor(math.log10(top)))
    return [fixed(value, places) for value in values.tolist()]
