"""Bisecting k-means as trial splits in the plane, and the tree of the splits that were made."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.clustering.bisecting_kmeans import Compared, Picked, Rivalled, Seeded, Split, Stage, Trial, Tried
from dm_core.steps import Step
from dm_viz.lesson.questions import Bound
from dm_viz.lesson.results import Rows, figures
from dm_viz.text.numbers import num, point
from dm_viz.views.chart import bars
from dm_viz.views.colours import colours
from dm_viz.views.marks import Lines, Mark, Panel, Plot, Points
from dm_viz.views.shapes import joined, segments

from .questions import Questions
from .working import BisectingWorking

SPOKES = 60


class BisectingView(BisectingWorking):
    def set_up(self) -> None:
        super().set_up()
        self.questions: Questions = Questions(self)

    def bounds(self) -> Sequence[Bound]:
        return self.questions.bounds

    def picture(self, step: Step) -> Sequence[Panel]:
        assert isinstance(step, Stage)
        if isinstance(step, Rivalled):
            return self._rivals(step)
        plane, state = self.plane, step.state
        trials = [step.trial] if isinstance(step, Tried) else step.trials if isinstance(step, Compared) else []
        chosen = step.cluster if isinstance(step, Picked | Seeded) else None
        if trials:
            chosen = trials[step.best[0] if isinstance(step, Compared) else 0].cluster
        marks: list[Mark | None] = [*self.outlines(state.clusters)]
        marks += self._halves("trials", [trial for trial in trials if trial.cluster is not chosen], "soft")
        marks += self._halves("trial", [trial for trial in trials if trial.cluster is chosen], "focus")
        whole = [at for at, cluster in enumerate(state.clusters) if all(cluster is not t.cluster for t in trials)]
        if len(plane.xy) <= SPOKES:
            pairs = [(state.clusters[at].members, step.centres[at]) for at in whole]
            pairs += [pair for trial in trials for pair in zip(trial.halves, trial.centres, strict=True)]
            spokes = np.concatenate([segments(plane.xy[rows], plane.at(centre)) for rows, centre in pairs])
            marks.append(Lines("spokes", spokes, "faint", width=1))
        tones = colours(self.tree.tones[[state.clusters[at].number for at in whole]])
        hover = [point(centre) for centre in step.centres[whole]]
        opacity = np.where(state.labels == chosen.number, 1, 0.35) if chosen and len(trials) < 2 else 1
        marks += [
            Points("centres", plane.at(step.centres[whole]), tones, shape="x", size=13, edge="ink", hover=hover),
            plane.points(self.tree.tones[state.labels], opacity=opacity),
            plane.names,
            self.tags(state.clusters),
        ]
        if trials:
            centres = np.concatenate([trial.centres for trial in trials])
            hover = [point(centre) for centre in centres]
            marks.append(Points("tried", plane.at(centres), "focus", shape="x", size=13, edge="ink", hover=hover))
        if isinstance(step, Tried):
            trails = segments(plane.xy[step.trial.seeds], plane.at(step.trial.centres))
            marks.append(Lines("trails", trails, "ink", dash="dot"))
        if isinstance(step, Seeded):
            marks += [self.ties(step.seeds[:1], step.seeds[1:], width=1.5), plane.ring(plane.xy[step.seeds])]
        plot = plane.plot(*marks, title=self.say("total", sse=step.sse))
        return plot, self.splits(state, step.fork.whole if isinstance(step, Split) else chosen)

    def _halves(self, id: str, trials: Sequence[Trial], tone: str) -> list[Mark]:
        outlines = joined(self.hull(half, -3) for trial in trials for half in trial.halves)
        return [Lines(id, outlines, tone, width=2.5 if tone == "focus" else 1.5, dash="dash")]

    def _rivals(self, step: Rivalled) -> tuple[Plot, Plot]:
        plane, results = self.plane, step.results
        crosses, _ = plane.centres(step.worst.centres, [""] * len(step.worst.centres))
        plot = plane.plot(
            plane.points(step.worst.labels), plane.names, crosses, title=self.say("worst", sse=results[-1])
        )
        values = [step.sse, results[0], float(np.median(results)), results[-1]]
        names = [self.say(f"rival.{key}") for key in ("ours", "best", "median", "worst")]
        return plot, bars(self.tree.box, names, values, title=self.say("rival"), lit=[0])

    def result(self) -> Mapping[str, object]:
        return {**super().result(), "sse": self.sse}

    def tables(self) -> list[Rows]:
        return [*super().tables(), figures(self.job, sse=self.sse)]

    def scores(self) -> Mapping[str, str]:
        return {**super().scores(), "SSE": num(self.sse)}
