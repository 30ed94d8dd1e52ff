"""A table as an algorithm sees it, with the names that a view needs."""

import numpy as np

from dm_core.evaluation import Labelled
from dm_core.steps import Facts, Floats, Ints
from dm_core.trees.tree import Problem
from dm_viz.text.numbers import num

LOPSIDED = 10
"""At this ratio of two ranges, the narrower has a hundredth of the say in a squared distance."""


def is_lopsided(ranges: Floats) -> bool:
    varying = ranges[ranges > 0]
    return bool(len(varying) and varying.max() > LOPSIDED * varying.min())


class Feature(Facts):
    """A column of x. `name` and `levels` are as the data spells them; `title` and `labels` are for the reader."""

    name: str
    title: str
    levels: tuple[str, ...] | None = None
    labels: tuple[str, ...] = ()

    def show(self, value: float) -> str:
        return "?" if np.isnan(value) else num(value) if self.levels is None else self.labels[int(value)]


class Samples(Facts):
    x: Floats
    """(n, d) the training rows, scaled if `scale` is on. A nominal feature holds level numbers."""
    names: tuple[str, ...]
    rows: Ints
    """(n,) where each row is in the table."""
    features: tuple[Feature, ...]
    target: Feature | None
    """The class column, when there is one with few enough values. Its `labels` name the classes."""
    y: Ints
    """(n,) the classes; zeros without a target."""
    outputs: Floats | None
    """(n, t) the target columns, when they are all numeric."""
    test: Labelled
    test_names: tuple[str, ...]
    query: Floats | None
    """(d,) a new row to classify, scaled like x."""
    axes: tuple[int, ...]
    """The one or two features that the plane shows."""
    offset: Floats
    unit: Floats
    frame: Floats | None = None
    """(2, axes) the plane's low and high corners in the table's units, held still while the user draws on it."""
    test_outputs: Floats | None = None
    """(m, t) the same as `outputs`, for the test rows."""
    weights: Floats | None = None
    """(n,) how much each row counts, if a column says so."""

    @property
    def train(self) -> Labelled:
        return Labelled(self.x, self.y)

    @property
    def problem(self) -> Problem:
        """The training rows, for an algorithm that tells categories from numbers."""
        levels = tuple(len(feature.levels or ()) for feature in self.features)
        return Problem(self.x, self.y, levels, len(self.classes))

    @property
    def titles(self) -> list[str]:
        """The features' names for the reader."""
        return [feature.title for feature in self.features]

    @property
    def classes(self) -> tuple[str, ...]:
        """The classes' names for the reader."""
        return self.target.labels if self.target else ()

    def class_name(self, label: int) -> str:
        """A class as the data spells it, for results."""
        assert self.target and self.target.levels
        return self.target.levels[label]

    def scaled(self, points: Floats) -> Floats:
        """From the table's units, in which users type, to those of x."""
        return (points - self.offset) / self.unit

    def unscaled(self, points: Floats) -> Floats:
        return points * self.unit + self.offset
