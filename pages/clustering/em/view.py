"""A Gaussian mixture as ellipses over the points, or with one feature as curves over a histogram."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.clustering.em import Collapsed, Fit, Maximised, Mixture, Refitted, Started, Weighed, log_terms
from dm_core.steps import Floats, Step
from dm_viz.data.samples import Samples
from dm_viz.lesson.questions import Bound
from dm_viz.lesson.results import Rows, by_feature, figures, yes_or_no
from dm_viz.lesson.view import View
from dm_viz.text.numbers import num, subscript
from dm_viz.text.words import Words
from dm_viz.views.chart import Progress, round_name, ticks
from dm_viz.views.colours import colour, colours, tint
from dm_viz.views.marks import Areas, Axis, Key, Lines, Mark, Panel, Points
from dm_viz.views.plane import Plane
from dm_viz.views.shapes import boxes, circles, segments

from ..common.soft import CHART, Sharing, leaders, share_table
from .questions import Questions
from .working import Working

RINGS = circles([(0, 0), (0, 0)], [1, 2], 40)
"""One and two standard deviations."""


class Ellipses(Plane):
    """With more features, an ellipse is the component's shadow on the pair that is drawn."""

    def __init__(self, samples: Samples, say: Words, first: Mixture, last: Mixture) -> None:
        super().__init__(samples, say, include=first.means)
        self.keys = [Key(say("rings"), "soft", "circle-open")]

    def outline(self, mixture: Mixture, j: int) -> Floats:
        axes = list(self.samples.axes)
        root = np.linalg.cholesky(mixture.covariances[j][np.ix_(axes, axes)])
        return self.at(mixture.means[j]) + RINGS @ root.T

    def backdrop(self, mixture: Mixture) -> list[Mark]:
        return []

    def probe(self, step: Weighed) -> list[Mark]:
        at, means = self.xy[step.point], self.at(step.mixture.means)
        return [
            Lines(f"reach{j}", segments(at, mean), colour(j), width=1 + 5 * step.shares[step.point, j])
            for j, mean in enumerate(means)
        ]


class Curves(Ellipses):
    """One feature: the points lie under the axis, and each curve is weight × density."""

    def __init__(self, samples: Samples, say: Words, first: Mixture, last: Mixture) -> None:
        super().__init__(samples, say, first, last)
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
        self.axes = (
            Axis(self.low[0], self.high[0], self.axes[0].title),
            Axis(self.low[1], top, say("density"), ticks(0, top, 5)),
        )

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
        tops = np.column_stack([np.full(len(joint), at[0]), joint])
        return [
            Lines("reach", segments(at, (at[0], joint.max())), "focus", width=2),
            Points("heights", tops, colours(np.arange(len(tops))), hover=[num(height, 4) for height in joint]),
        ]


class MixtureView(View[Fit]):
    def set_up(self) -> None:
        samples, start = self.job.samples, self.steps[0]
        assert isinstance(start, Started)
        self.start = start.mixture
        self.plane = (Curves if len(samples.features) == 1 else Ellipses)(
            samples, self.say, self.start, self.model.mixture
        )
        self.sharing = Sharing(self.plane, self.model.shares, self.say("shares"))
        self.fits: list[Started | Maximised] = [
            start,
            *(step for step in self.steps if isinstance(step, Maximised) and step.round),
        ]
        rounds, values = [step.round for step in self.fits], [step.likelihood for step in self.fits]
        self.progress = Progress(
            self.say("likelihood"), rounds, values, CHART, from_zero=False, name_x=round_name(self.say)
        )
        assert isinstance(self.model, Maximised | Collapsed)
        self.likelihood = self.model.likelihood
        self.working: Working = Working(self.job, self.steps, self.sharing)
        self.questions: Questions = Questions(self.working, self.fits, self.model)
        self._drawn: dict[Mixture, tuple[list[Mark], Sequence[Mark]]] = {}

    def picture(self, step: Step) -> Sequence[Panel]:
        assert isinstance(step, Fit)
        plane = self.plane
        points, ribbon = self.sharing.draw(step.shares)
        bells, means = self._mixture(step.mixture)
        if isinstance(step, Started):
            means = plane.centres(step.mixture.means, self.working.means, drag="start")
        behind, ring = self._in_hand(step)
        plot = plane.plot(*bells, *behind, *points, plane.names, ring, *means, legend=plane.keys)
        done = max(fit.round for fit in self.fits if self.index[fit] <= self.index[step])
        return plot, ribbon, self.progress.plot(done)

    def _mixture(self, mixture: Mixture) -> tuple[list[Mark], Sequence[Mark]]:
        """A heavier component has a thicker edge."""
        if mixture not in self._drawn:
            bells = self.plane.backdrop(mixture)
            for j, weight in enumerate(mixture.weights):
                outline, width = self.plane.outline(mixture, j), round(1 + 2.5 * weight, 1)
                bells.append(
                    Areas(f"bell{j}", outline, tint(colour(j), 0.12), edge=colour(j), edge_width=width, glide=True)
                )
            self._drawn = {mixture: (bells, self.plane.centres(mixture.means, self.working.means))}
        return self._drawn[mixture]

    def _in_hand(self, step: Fit) -> tuple[list[Mark], Points | None]:
        plane = self.plane
        match step:
            case Weighed():
                return plane.probe(step), plane.ring(plane.xy[step.point], size=plane.size + 9)
            case Refitted():
                j = step.component
                ghost = Lines("before", plane.outline(step.previous, j), tint(colour(j), 0.6), width=1.2, dash="dot")
                return [ghost, self.sharing.halos(step.shares[:, j], j)], plane.ring(
                    plane.at(step.mixture.means[j]), size=32
                )
            case Collapsed():
                return [], plane.ring(plane.xy[step.shares[:, step.component] > 0.5], colour="bad")
        return [], None

    def bounds(self) -> Sequence[Bound]:
        return self.questions.bounds

    def result(self) -> Mapping[str, object]:
        mixture, shares = self.model.mixture, self.model.shares
        return {
            "labels": leaders(shares),
            "responsibilities": shares,
            "weights": mixture.weights,
            "means": mixture.means,
            "covariances": mixture.covariances,
            "log_likelihood": self.likelihood,
            "ending": self.model.kind,
        }

    def tables(self) -> list[Rows]:
        job, mixture = self.job, self.model.mixture
        titles = [feature.title for feature in job.samples.features]
        return [
            share_table(job, "γ", self.model.shares),
            by_feature(job, self.say("result.mean"), self.working.means, mixture.means, ("π", mixture.weights)),
            *(by_feature(job, f"Σ{subscript(j)}", titles, spread) for j, spread in enumerate(mixture.covariances, 1)),
            figures(job, likelihood=self.likelihood, converged=yes_or_no(job, self.model.kind == "converged")),
        ]

    def scores(self) -> Mapping[str, str]:
        count = len(np.unique(leaders(self.model.shares)))
        return {self.say("cluster.count"): str(count), self.say("likelihood"): num(self.likelihood)}

    def handles(self) -> Mapping[str, Floats]:
        return {"start": self.job.samples.unscaled(self.start.means)}
