"""Bisecting k-means as trial splits in the plane, and the tree of the splits that were made."""

from collections.abc import Sequence

import numpy as np

from dm_core.clustering.bisecting_kmeans import Bisection, Compared, Picked, Rivalled, Seeded, Split, Stage, Tried
from dm_core.clustering.hierarchy import Cluster
from dm_core.steps import Floats
from dm_viz.lesson.parts import for_step
from dm_viz.text.numbers import point
from dm_viz.views.chart import bars
from dm_viz.views.colours import colours
from dm_viz.views.marks import Lines, Mark, Panel, Plot, Points, Texts
from dm_viz.views.outlines import hull
from dm_viz.views.shapes import joined, segments

from ..common.picture_hierarchy import HierarchyPicture
from .view import BisectingView

SPOKES = 60


class BisectingPicture(HierarchyPicture[BisectingView]):
    @for_step
    def standing(self, step: Stage) -> Sequence[Panel]:
        return self._plane(step), self.splits(step.state)

    @for_step
    def picked(self, step: Picked) -> Sequence[Panel]:
        return self._plane(step, chosen=step.cluster), self.splits(step.state, step.cluster)

    @for_step
    def seeded(self, step: Seeded) -> Sequence[Panel]:
        tie, rings = self.ties(step.seeds[:1], step.seeds[1:], width=1.5), self.plane.ring(self.plane.xy[step.seeds])
        return self._plane(step, tie, rings, chosen=step.cluster), self.splits(step.state, step.cluster)

    @for_step
    def tried(self, step: Tried) -> Sequence[Panel]:
        trial, cluster = step.trial, step.trial.cluster
        trails = Lines("trails", segments(self.plane.xy[trial.seeds], self.plane.at(trial.centres)), "ink", dash="dot")
        return self._plane(step, trails, chosen=cluster, trials=[trial]), self.splits(step.state, cluster)

    @for_step
    def compared(self, step: Compared) -> Sequence[Panel]:
        best = step.trials[step.best[0]].cluster
        return self._plane(step, chosen=best, trials=step.trials), self.splits(step.state, best)

    @for_step
    def split(self, step: Split) -> Sequence[Panel]:
        return self._plane(step), self.splits(step.state, step.fork.whole)

    @for_step
    def rivalled(self, step: Rivalled) -> Sequence[Panel]:
        plane, say, worst, results = self.plane, self.say, step.worst, step.results
        crosses, _ = plane.centres(worst.centres, [""] * len(worst.centres))
        plot = plane.plot(plane.points(worst.labels), plane.names, crosses, title=say("worst", sse=results[-1]))
        values = [step.sse, results[0], float(np.median(results)), results[-1]]
        names = [say(f"rival.{key}") for key in ("ours", "best", "median", "worst")]
        return plot, bars(self.tree.box, names, values, title=say("rival"), lit=[0])

    def _plane(self, step: Stage, *over: Mark, chosen: Cluster | None = None, trials: Sequence[Bisection] = ()) -> Plot:
        """A cluster that is on trial has its halves' centres in place of its own."""
        plane, state, tones = self.plane, step.state, self.tree.tones
        marks: list[Mark | None] = [
            *self.outlines(state.clusters),
            self._halves("trials", [trial for trial in trials if trial.cluster is not chosen], "soft", 1.5),
            self._halves("trial", [trial for trial in trials if trial.cluster is chosen], "focus", 2.5),
        ]
        whole = [at for at, cluster in enumerate(state.clusters) if all(cluster is not t.cluster for t in trials)]
        if len(plane.xy) <= SPOKES:
            pairs = [(state.clusters[at].members, step.centres[at]) for at in whole]
            pairs += [pair for trial in trials for pair in zip(trial.halves, trial.centres, strict=True)]
            spokes = np.concatenate([segments(plane.xy[rows], plane.at(centre)) for rows, centre in pairs])
            marks.append(Lines("spokes", spokes, "faint", width=1))
        inks = colours(tones[[state.clusters[at].number for at in whole]])
        marks.append(self._crosses("centres", step.centres[whole], inks))
        marks += self.points(state, tones[state.labels], chosen if len(trials) < 2 else None)
        if trials:
            marks.append(self._crosses("tried", np.concatenate([trial.centres for trial in trials]), "focus"))
        return plane.plot(*marks, *over, title=self.say("total", sse=step.sse))

    def _halves(self, id: str, trials: Sequence[Bisection], ink: str, width: float) -> Lines:
        outlines = joined(hull(self.plane, half, -3) for trial in trials for half in trial.halves)
        return Lines(id, outlines, ink, width=width, dash="dash")

    def _crosses(self, id: str, centres: Floats, ink: Texts) -> Points:
        return Points(id, self.plane.at(centres), ink, shape="x", size=13, edge="ink", hover=list(map(point, centres)))
