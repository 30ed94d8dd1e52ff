"""The rows as points in the plane of two features."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dm_core.steps import Bools, Floats, Ints
from dm_viz.data.samples import Feature, Samples, is_lopsided
from dm_viz.text.numbers import point
from dm_viz.text.words import Words
from dm_viz.views.chart import upright_axis
from dm_viz.views.colours import colour, colours, shape, shapes, tint
from dm_viz.views.marks import MAIN, Axis, Box, Key, Labels, Mark, Plot, Points, Texts, inner
from dm_viz.views.placing import place
from dm_viz.views.shapes import clipped

NAMED = 30
"""Up to this many points have their names beside them."""


class Plane:
    """Points given to a plane have all d features. With one feature they lie along a line, at height 0."""

    may_stretch = True

    def __init__(
        self, samples: Samples, say: Words, box: Box = MAIN, *, include: Floats | None = None, equal: bool = True
    ) -> None:
        """The ranges also take in the points `include`.

        With `equal`, both axes have one scale, unless that would flatten the rows into a line.
        """
        self.samples, self.say, self.box = samples, say, box
        self.features = [samples.features[axis] for axis in samples.axes]
        self.is_whole = len(samples.features) <= 2
        """Nothing is hidden, so distances on the screen are the algorithm's."""
        self._is_numeric = all(feature.levels is None for feature in samples.features)
        self.xy = self._spread(samples.x)
        self.size = float(np.clip(38 / len(self.xy) ** 0.3, 4, 13))
        self.area = inner(box)

        extra = [rows for rows in (include, samples.query, samples.test.x) if rows is not None]
        everything = np.concatenate([self.xy, *(self.at(rows) for rows in extra)])
        low, high = np.nan_to_num(np.fmin.reduce(everything)), np.nan_to_num(np.fmax.reduce(everything))
        nominal = np.array([feature.levels is not None for feature in self.features] + [False])[:2]
        extent = (
            np.where(high - low > 1e-12 * np.abs(high), high - low, np.maximum(np.abs(high) * 1e-3, 1)) + 0.5 * nominal
        )
        per_pixel = extent / (np.array(self.area) - (56 if len(self.xy) <= NAMED else 28))
        if samples.frame is not None:
            used = len(samples.axes)
            corners = (samples.frame - samples.offset[list(samples.axes)]) / samples.unit[list(samples.axes)]
            if (corners[0] <= low[:used]).all() and (high[:used] <= corners[1]).all():
                low[:used], high[:used] = corners
                per_pixel[:used] = (corners[1] - corners[0]) / self.area[:used]
        self.is_stretched = False
        """Distances matter, and yet the axes have different scales."""
        if equal and not nominal.any():
            if len(self.features) == 1:
                per_pixel[:] = per_pixel[0]
            elif self.may_stretch and is_lopsided(high - low):
                self.is_stretched = True
            else:
                per_pixel[:] = per_pixel.max()
        self.per_pixel: Floats = per_pixel
        self.low: Floats = (low + high - per_pixel * self.area) / 2
        self.high: Floats = (low + high + per_pixel * self.area) / 2
        across, up = (*self.features, None)[:2]
        self.axes = (_axis(across, self.low[0], self.high[0]), _axis(up, self.low[1], self.high[1], is_upright=True))

    def at(self, points: Floats) -> Floats:
        """Where points (m, d) are drawn (m, 2)."""
        xy = np.atleast_2d(points)[:, self.samples.axes]
        return xy if xy.shape[1] == 2 else np.column_stack([xy, np.zeros(len(xy))])

    def lift(self, xy: Floats) -> Floats:
        """The points (m, d) drawn at these places, with the hidden features at their middle values."""
        points = np.tile(self._middle, (len(xy), 1))
        for at, (axis, feature) in enumerate(zip(self.samples.axes, self.features, strict=True)):
            points[:, axis] = (
                xy[:, at] if feature.levels is None else xy[:, at].round().clip(0, len(feature.levels) - 1)
            )
        return points

    def plot(self, *marks: Mark | None, legend: Sequence[Key] = (), title: str = "", id: str = "plane") -> Plot:
        if not self.is_whole:
            title = " · ".join(filter(None, (title, self.say("plane.pair", count=len(self.samples.features)))))
        if self.is_stretched:
            title = " · ".join(filter(None, (title, self.say("plane.stretched"))))
        canvas = self.is_whole and all(feature.levels is None for feature in self.features)
        return Plot(id, self.box, marks, self.axes, title=title, legend=legend, canvas=canvas)

    def points(
        self,
        labels: Ints,
        *,
        colour: Texts | None = None,
        size: Floats | None = None,
        hollow: Bools | None = None,
        opacity: float | Floats = 1,
        hover: Texts | None = None,
    ) -> Points:
        """The training rows, with colour and shape by label; −1 is grey."""
        outlines = shapes(labels)
        return Points(
            "points",
            self.xy,
            colours(labels) if colour is None else colour,
            shape=outlines if hollow is None else np.where(hollow, outlines + "-open", outlines),
            size=self.size if size is None else size,
            edge_width=1 if hollow is None else 1.3,
            opacity=opacity,
            names=self.samples.names,
            hover=self.described if hover is None else hover,
            drag="data",
        )

    @cached_property
    def described(self) -> Sequence[str]:
        """Each training row's values."""
        return [self.describe(row) for row in self.samples.x.tolist()]

    def describe(self, row: Sequence[float] | Floats) -> str:
        if self._is_numeric:
            return point(row)
        return ", ".join(feature.show(value) for feature, value in zip(self.samples.features[:6], row, strict=False))

    @cached_property
    def test_points(self) -> Points:
        """The rows held out, hollow."""
        test = self.samples.test
        hover = [self.describe(row) for row in test.x.tolist()]
        outlines, names = shapes(test.y) + "-open", self.samples.test_names
        xy = self._spread(test.x)
        return Points(
            "test",
            xy,
            colours(test.y),
            shape=outlines,
            size=self.size,
            edge_width=1.3,
            names=names,
            hover=hover,
            drag="data",
        )

    @cached_property
    def names(self) -> Labels | None:
        """The rows' names, when there are few."""
        if len(self.xy) > NAMED:
            return None
        return Labels("names", self._data(self._name_boxes[:, :2]), self._names, "soft", halo=True)

    def labels(self, id: str, xy: Floats, texts: Sequence[str], colour: str | Texts = "ink") -> Labels:
        """Bold text beside a few places, such as centres, clear of the points and their names."""
        at = self._pixels(xy)
        taken = [np.column_stack([at, np.full_like(at, 9)])]
        if len(self.xy) <= NAMED:
            taken += [self._point_boxes, self._name_boxes]
        boxes = place(at, texts, 15, np.concatenate(taken), self.area, 15)
        return Labels(id, self._data(boxes[:, :2]), texts, colour, size=15, bold=True, halo=True, glide=True)

    def ring(self, xy: Floats, id: str = "focus", colour: str = "focus", size: float = 0) -> Points:
        """Rings around the things in hand."""
        size = size or self.size + 13
        return Points(id, np.reshape(xy, (-1, 2)), tint("paper", 0), size=size, edge=colour, edge_width=2.5)

    def centres(self, points: Floats, names: Sequence[str], drag: str = "") -> tuple[Points, Labels]:
        """A cross for each cluster, which glides when it moves, and its name."""
        xy, tones = self.at(points), colours(np.arange(len(points)))
        hover = [point(row) for row in points.tolist()]
        crosses = Points(
            "centres",
            xy,
            tones,
            shape="x",
            size=17,
            edge="ink",
            edge_width=1.2,
            names=names,
            hover=hover,
            glide=True,
            drag=drag,
        )
        return crosses, self.labels("centre-names", xy, names, tones if self.names else "ink")

    def query(self, row: Floats | None, label: int = -1) -> Points | None:
        """The row to classify, if any, as a star that takes the colour of its class once that is known."""
        if row is None:
            return None
        fill, name, hover = colour(label) if label >= 0 else "paper", [self.say("plane.query")], [self.describe(row)]
        return Points(
            "query",
            self.at(row),
            fill,
            shape="star",
            size=20,
            edge="ink",
            edge_width=1.5,
            names=name,
            hover=hover,
            drag="query",
        )

    @cached_property
    def legend(self) -> list[Key]:
        """The classes, and the test rows if there are any."""
        keys = class_keys(self.samples.classes[:8], 90)
        return [*keys, Key(self.say("plane.test"), "soft", "circle-open")] if self.samples.test_names else keys

    @cached_property
    def _middle(self) -> Floats:
        known = (column[~np.isnan(column)] for column in self.samples.x.T)
        return np.array([np.sort(column)[len(column) // 2] if len(column) else 0 for column in known], dtype=float)

    @cached_property
    def _names(self) -> list[str]:
        return [clipped(name, 70) for name in self.samples.names]

    @cached_property
    def _point_boxes(self) -> Floats:
        at = self._pixels(self.xy)
        return np.nan_to_num(np.column_stack([at, np.full_like(at, self.size / 2 + 1)]))

    @cached_property
    def _name_boxes(self) -> Floats:
        boxes = place(self._point_boxes[:, :2], self._names, 13, self._point_boxes, self.area, self.size / 2 + 5)
        return np.where(np.isnan(self.xy).any(axis=1, keepdims=True), -99, boxes)

    def _spread(self, rows: Floats) -> Floats:
        """Rows in one category would hide each other, so they are scattered a little around it."""
        xy = self.at(rows).astype(float)
        for at, feature in enumerate(self.features):
            if feature.levels is not None:
                xy[:, at] += (np.arange(len(xy)) * (0.618, 0.414)[at] % 1 - 0.5) * 0.5
        return xy

    def _pixels(self, xy: Floats) -> Floats:
        return (xy - self.low) / self.per_pixel

    def _data(self, pixels: Floats) -> Floats:
        return self.low + pixels * self.per_pixel


def class_keys(names: Sequence[str], width: float) -> list[Key]:
    """For a legend, with each name cut to so many pixels."""
    return [Key(clipped(name, width), colour(at), shape(at)) for at, name in enumerate(names)]


def _axis(feature: Feature | None, low: float, high: float, *, is_upright: bool = False) -> Axis:
    if feature is None:
        return Axis(low, high, ticks={})
    if is_upright and feature.levels is None:
        return upright_axis(low, high, clipped(feature.title, 250))
    ticks = {float(at): clipped(label, 44, 12) for at, label in enumerate(feature.labels[:20])}
    return Axis(low, high, clipped(feature.title, 250), None if feature.levels is None else ticks)
