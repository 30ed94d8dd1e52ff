"""Fuzzy c-means as pies or blends, bands of equal membership, and the points' tug on each centre."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from dm_core.clustering.fuzzy_cmeans import Averaged, Measured, Moved, Partition, Shared, Stage, memberships
from dm_core.numeric import squared_distances
from dm_core.steps import Floats, Step
from dm_viz.lesson.questions import Bound
from dm_viz.lesson.results import Rows, by_feature, figures
from dm_viz.lesson.view import View
from dm_viz.text.numbers import num
from dm_viz.views.chart import Progress, round_name
from dm_viz.views.colours import colour, tint
from dm_viz.views.marks import Areas, Key, Lines, Mark, Panel
from dm_viz.views.plane import Plane
from dm_viz.views.regions import Mesh
from dm_viz.views.shapes import joined, stacked

from ..common.soft import CHART, Sharing, leaders, share_table
from .questions import Questions
from .working import M, Working


class FuzzyView(View[Partition]):
    def set_up(self) -> None:
        self.stages = [step for step in self.steps if isinstance(step, Stage)]
        self.start = self.stages[0].state.centres
        self.plane = Plane(self.job.samples, self.say, include=self.start)
        self.sharing = Sharing(self.plane, self.model.memberships, self.say("memberships"))
        self.moves = [step for step in self.steps if isinstance(step, Moved) and step.round]
        self.objective = next(step.objective for step in reversed(self.steps) if isinstance(step, Moved))
        rounds, values = [step.round for step in self.moves], [step.objective for step in self.moves]
        self.progress = Progress(self.say("objective"), rounds, values, CHART, name_x=round_name(self.say))
        self.working: Working = Working(self.job, self.stages, self.sharing)
        self.questions: Questions = Questions(self.working)
        self.mesh = Mesh(self.plane, 12)
        k = len(self.model.centres)
        self.levels = () if not self.plane.is_whole or k == 1 else (0.5, 0.7, 0.9) if k <= 4 else (0.7,)
        self.shared = {step.round: step for step in self.steps if isinstance(step, Shared)}
        self._bands: dict[Shared, list[Areas]] = {}

    def picture(self, step: Step) -> Sequence[Panel]:
        assert isinstance(step, Stage)
        plane, state = self.plane, step.state
        done = [move for move in self.moves if self.index[move] <= self.index[step]]
        points, ribbon = self.sharing.draw(state.memberships)
        stops = [centres for centres in (self.start, *(move.state.centres for move in done)) if len(centres)]
        trails: Iterable[Floats] = (
            np.stack([plane.at(centres) for centres in (*stops, state.centres)], axis=1) if stops else []
        )
        shared = None if isinstance(step, Measured) else self.shared.get(step.round or (done[-1].round if done else 0))
        bands = self._shaded(shared) if shared else []
        behind, ring = self._in_hand(step)
        plot = plane.plot(
            *bands,
            *behind,
            Lines("trails", joined(trails), "ink", dash="dot", glide=True),
            *points,
            plane.names,
            plane.ring(ring, size=plane.size + 9 if isinstance(step, Measured | Shared) else 32),
            *plane.centres(
                state.centres, self.working.centres[: len(state.centres)], drag="start" * (step is self.stages[0])
            ),
            legend=[Key(self.say("bands", levels=list(self.levels)), tint("soft", 0.3), "area")] if bands else [],
        )
        return plot, ribbon, self.progress.plot(done[-1].round if done else 0)

    def _shaded(self, step: Shared) -> list[Areas]:
        """Where a new point would have more than each level of membership."""
        if step not in self._bands and self.levels:
            shares = memberships(squared_distances(self.mesh.points, step.state.centres), self.job[M])
            self._bands[step] = [
                band
                for j, share in enumerate(shares.T)
                for band in self.mesh.bands(share, self.levels, colour(j), f"band{j}-", 0.18 / (len(self.levels) + 0.5))
            ]
        return self._bands.get(step, [])

    def _in_hand(self, step: Stage) -> tuple[list[Mark], Floats]:
        plane, centres = self.plane, self.plane.at(step.state.centres)
        match step:
            case Measured():
                at, shares = plane.xy[step.point], step.state.memberships[step.point]
                return [self._ropes(j, at, centre, shares[j : j + 1]) for j, centre in enumerate(centres)], at
            case Averaged() if step.mass:
                j, weights = step.cluster, step.weights / step.weights.max()
                if self.sharing.has_pies:
                    return [self._ropes(j, plane.xy, centres[j], weights)], centres[j]
                return [self.sharing.halos(weights, j)], centres[j]
            case Shared() if step.round > 1:
                return [], plane.xy[step.point]
        return [], centres[:0]

    def _ropes(self, cluster: int, points: Floats, centre: Floats, weights: Floats) -> Areas:
        """From each point to a centre, a band as wide as the point's weight."""
        points, scale = np.atleast_2d(points), self.plane.per_pixel
        along = (centre - points) / scale
        across = along[:, ::-1] * [-1, 1] / np.maximum(np.hypot(*along.T), 1)[:, None]
        half = across * (0.3 + self.plane.size / 4 * weights[:, None]) * scale
        quads = np.stack([points + half, centre + half, centre - half, points - half], axis=1)
        return Areas(f"ropes{cluster}", stacked(quads), tint(colour(cluster), 0.4))

    def bounds(self) -> Sequence[Bound]:
        return self.questions.bounds

    def result(self) -> Mapping[str, object]:
        shares = self.model.memberships
        return {
            "labels": leaders(shares),
            "memberships": shares,
            "centres": self.model.centres,
            "objective": self.objective,
        }

    def tables(self) -> list[Rows]:
        return [
            share_table(self.job, "u", self.model.memberships),
            by_feature(self.job, self.say("result.centre"), self.working.centres, self.model.centres),
            figures(self.job, objective=self.objective),
        ]

    def scores(self) -> Mapping[str, str]:
        largest = self.model.memberships.max(axis=1).mean()
        return {self.say("objective"): num(self.objective), self.say("largest"): num(largest)}

    def handles(self) -> Mapping[str, Floats]:
        return {"start": self.job.samples.unscaled(self.start)} if len(self.start) else {}
