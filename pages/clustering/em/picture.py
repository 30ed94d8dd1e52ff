"""A Gaussian mixture as ellipses over the points, or with one feature as curves over a histogram."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from dm_core.clustering.em import Collapsed, Expected, Fit, Maximised, Mixture, Refitted, Started, Weighed, log_terms
from dm_core.steps import Floats
from dm_viz.data.samples import Samples
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.text.numbers import num
from dm_viz.text.words import Words
from dm_viz.views.chart import Progress, round_name, ticks
from dm_viz.views.colours import colour, colours, tint
from dm_viz.views.marks import Areas, Axis, Key, Lines, Mark, Panel, Points
from dm_viz.views.plane import Plane
from dm_viz.views.shapes import boxes, circles, segments, spots

from ..common.picture_soft import CHART, SharePlots
from .view import MixtureView

RINGS = circles([(0, 0), (0, 0)], [1, 2], 40)
"""One and two standard deviations."""


class MixturePlane(Plane):
    """Each component is an ellipse: with more features, its shadow on the pair that is drawn."""

    def __init__(self, samples: Samples, say: Words, first: Mixture) -> None:
        super().__init__(samples, say, include=first.means)
        self.keys = [Key(say("rings"), "soft", "circle-open")]

    def outline(self, mixture: Mixture, j: int) -> Floats:
        axes = list(self.samples.axes)
        root = np.linalg.cholesky(mixture.covariances[j][np.ix_(axes, axes)])
        return self.at(mixture.means[j]) + RINGS @ root.T

    def backdrop(self, mixture: Mixture) -> list[Mark]:
        return []

    def probe(self, step: Weighed) -> list[Mark]:
        at, means, widths = self.xy[step.point], self.at(step.mixture.means), 1 + 5 * step.shares[step.point]
        return [Lines(f"reach{j}", segments(at, mean), colour(j), width=widths[j]) for j, mean in enumerate(means)]


class MixtureLine(MixturePlane):
    """One feature: the points lie under the axis, and each curve is weight × density."""

    def __init__(self, samples: Samples, say: Words, first: Mixture, last: Mixture) -> None:
        super().__init__(samples, say, first)
        self.keys = [Key(say("sum"), "ink", "dash")]
        values = samples.x[:, 0]
        # The bells are wider than the points that they cover.
        pad = (self.high[0] - self.low[0]) * (0.25 if len(values) < 30 else 0.04)
        self.low[0], self.high[0] = self.low[0] - pad, self.high[0] + pad
        self.line = np.linspace(self.low[0], self.high[0], 160)
        self.bars: list[Mark] = []
        peaks = [self.heights(mixture).sum(axis=1).max() for mixture in (first, last)]
        if len(values) >= 30:
            bins = min(50, 2 * int(len(values) ** 0.5))
            heights, edges = np.histogram(values, bins, (self.low[0], self.high[0]), density=True)
            self.bars = [Areas("histogram", boxes(edges[:-1], 0, edges[1:], heights), "line", edge_width=1)]
            self.keys.append(Key(say("histogram"), "line", "area"))
            peaks = [heights.max(), min(max(peaks), 2 * heights.max())]
        top = 1.12 * max(peaks) or 1
        self.low[1], self.high[1] = -0.2 * top, top
        self.xy[:, 1] = -0.1 * top
        self.per_pixel = (self.high - self.low) / self.area
        across = Axis(self.low[0], self.high[0], self.axes[0].title)
        self.axes = across, Axis(self.low[1], top, say("density"), ticks(0, top, 5))

    def heights(self, mixture: Mixture) -> Floats:
        return np.exp(log_terms(self.line[:, None], mixture)[1])

    def outline(self, mixture: Mixture, j: int) -> Floats:
        curve = np.column_stack([self.line, self.heights(mixture)[:, j]])
        return np.vstack([(self.line[0], 0), curve, (self.line[-1], 0)])

    def backdrop(self, mixture: Mixture) -> list[Mark]:
        total = np.column_stack([self.line, self.heights(mixture).sum(axis=1)])
        return [*self.bars, Lines("sum", total, "ink", dash="dash", glide=True)]

    def probe(self, step: Weighed) -> list[Mark]:
        at, joint = self.xy[step.point], np.exp(step.log_joint)
        return [
            Lines("reach", segments(at, (at[0], joint.max())), "focus", width=2),
            Points("heights", spots(at[0], joint), colours(np.arange(len(joint))), hover=[num(y, 4) for y in joint]),
        ]


class MixturePicture(Picture[MixtureView]):
    def set_up(self) -> None:
        say, samples, first, last = self.say, self.job.samples, self.view.start, self.view.model.mixture
        self.plane = MixtureLine(samples, say, first, last) if self.view.is_line else MixturePlane(samples, say, first)
        self.plots = SharePlots(self.plane, self.view.model.shares, say("shares"))
        rounds, values = [fit.round for fit in self.view.fits], [fit.likelihood for fit in self.view.fits]
        self.progress = Progress(say("likelihood"), rounds, values, CHART, from_zero=False, name_x=round_name(say))
        self.mixture = lru_cache(maxsize=1)(self._mixture)

    def handles(self) -> Mapping[str, Floats]:
        return {"start": self.job.samples.unscaled(self.view.start.means)}

    @for_step
    def fitted(self, step: Started | Expected | Maximised) -> Sequence[Panel]:
        return self._panels(step)

    @for_step
    def weighed(self, step: Weighed) -> Sequence[Panel]:
        return self._panels(step, self.plane.probe(step), self.plots.ring(self.plane.xy[step.point]))

    @for_step
    def refitted(self, step: Refitted) -> Sequence[Panel]:
        j = step.component
        ghost = Lines("before", self.plane.outline(step.previous, j), tint(colour(j), 0.6), width=1.2, dash="dot")
        ring = self.plane.ring(self.plane.at(step.mixture.means[j]), size=32)
        return self._panels(step, [ghost, self.plots.halos(step.shares[:, j], j)], ring)

    @for_step
    def collapsed(self, step: Collapsed) -> Sequence[Panel]:
        held = self.plane.xy[step.shares[:, step.component] > 0.5]
        return self._panels(step, ring=self.plane.ring(held, colour="bad"))

    def _panels(self, step: Fit, behind: Sequence[Mark] = (), ring: Points | None = None) -> list[Panel]:
        bells, means = self.mixture(step.mixture)
        if isinstance(step, Started):
            means = self.plane.centres(step.mixture.means, self.view.centres, drag="start")
        plots = self.plots.draw(step.shares, [*bells, *behind], [ring, *means], self.plane.keys)
        return [*plots, self.progress.plot(self.view.rounds_done(step, self.view.fits))]

    def _mixture(self, mixture: Mixture) -> tuple[list[Mark], Sequence[Mark]]:
        """A heavier component has a thicker edge."""
        bells = self.plane.backdrop(mixture)
        for j, weight in enumerate(mixture.weights):
            outline, tone, width = self.plane.outline(mixture, j), colour(j), round(1 + 2.5 * weight, 1)
            bells.append(Areas(f"bell{j}", outline, tint(tone, 0.12), edge=tone, edge_width=width, glide=True))
        return bells, self.plane.centres(mixture.means, self.view.centres)
