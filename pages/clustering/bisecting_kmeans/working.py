"""Bisecting k-means in words, formulas and tables."""

from dm_core.clustering.bisecting_kmeans import (
    Compared,
    Exhausted,
    Picked,
    Rivalled,
    Seeded,
    Split,
    Stage,
    Started,
    Tried,
)
from dm_core.numeric import at_most
from dm_core.steps import Step
from dm_viz.lesson.parts import Explanation
from dm_viz.text import tex
from dm_viz.text.numbers import point
from dm_viz.views.grid import Cell, Entry, Grid, window

from ..common.hierarchy import ROWS, HierarchyView
from .settings import START

SSE = r"\mathrm{SSE}(G) = \sum_{x \in G} \lVert x - \mu_G \rVert^2"
FEW = 12
"""Up to this many points, a sum of squares shows its terms."""


class BisectingWorking(HierarchyView):
    uses_matrix = False

    @property
    def sse(self) -> float:
        return sum(cluster.height for cluster in self.model.cut.clusters)

    def explain(self, step: Step) -> Explanation:
        assert isinstance(step, Stage)
        say, clusters = self.say, step.state.clusters
        heading = say(f"heading.{step.kind}", t=step.round)
        total = rf"\mathrm{{SSE}} = {_sum([cluster.height for cluster in clusters], step.sse)}"
        match step:
            case Started():
                text = say("started", n=len(self.names), at=point(step.centres[0]), sse=step.sse)
                return Explanation(heading, text, [SSE, f"= {_sum(step.squares.tolist(), step.sse, 8)}"])
            case Picked():
                text = say("picked", name=self.name(step.cluster), sse=step.cluster.height)
                return Explanation(heading, text, grid=self.table(clusters, [step.cluster]))
            case Seeded():
                text = say(f"seeded.{self.job[START]}", name=self.name(step.cluster), seeds=self.named(step.seeds))
                x = self.job.samples.x
                starts = [rf"\mu_{at + 1} = {tex.vector(x[row])}" for at, row in enumerate(step.seeds)]
                return Explanation(
                    heading, text, starts, self.table(clusters[:5], [step.cluster]) if len(clusters) <= 5 else None
                )
            case Tried():
                return Explanation(heading, *self._tried(step))
            case Compared():
                best = self.name(step.trials[step.best[0]].cluster)
                text = say(
                    "compared.tied" if len(step.best) > 1 else "compared", name=best, sse=step.totals[step.best[0]]
                )
                return Explanation(heading, text, grid=self._trials(step))
            case Split():
                (a, b), whole = map(self.name, step.fork.parts), self.name(step.fork.whole)
                text = say("split", whole=whole, a=a, b=b)
                return Explanation(heading, text, [total], self.table(clusters, step.fork.parts))
            case Rivalled():
                worse, better = (~at_most(step.results, step.sse)).sum(), (~at_most(-step.results, -step.sse)).sum()
                text = say("rivalled", runs=len(step.results), worse=worse, better=better, sse=step.sse)
                return Explanation(heading, text)
        key = "hierarchy.exhausted" if isinstance(step, Exhausted) else "finished"
        return Explanation(heading, say(key, count=len(clusters), sse=step.sse), [total], self.table(clusters))

    def _tried(self, step: Tried) -> tuple[str, list[str], Grid]:
        say, trial = self.say, step.trial
        text = say("tried", name=self.name(trial.cluster), before=trial.cluster.height, after=trial.errors.sum())
        sums = [
            rf"\mathrm{{SSE}}_{at + 1} = {_sum(squares.tolist(), error, 5)}"
            for at, (squares, error) in enumerate(zip(trial.squares, trial.errors, strict=True))
            if len(self.names) <= FEW
        ]
        change = (
            f"{tex.n(step.sse)} - {tex.term(trial.cluster.height)} + {tex.total(list(map(tex.term, trial.errors)))}"
        )
        rows: list[list[Entry]] = [
            [at + 1, self.listed(half, 20), point(centre, 2, 2), error]
            for at, (half, centre, error) in enumerate(zip(trial.halves, trial.centres, trial.errors, strict=True))
        ]
        grid = Grid([say("half"), say("hierarchy.members"), say("mean"), "SSE"], rows)
        return text, [*(sums or [SSE]), f"{tex.text(say('if_split'))} = {change} = {tex.n(step.total)}"], grid

    def _trials(self, step: Compared) -> Grid:
        best = int(step.best[0])
        shown = window(len(step.trials), best, ROWS)
        rows: list[list[Entry]] = [
            [self.cell(trial.cluster), trial.cluster.height, trial.errors.sum(), Cell(step.totals[at], bold=at == best)]
            for at in shown
            for trial in [step.trials[at]]
        ]
        head = [self.say("hierarchy.cluster"), "SSE", self.say("halves"), self.say("if_split")]
        foot = self.say("grid.more", shown=len(rows), count=len(step.trials)) if len(rows) < len(step.trials) else ""
        return Grid(head, rows, lit=[best - shown.start], foot=foot)


def _sum(terms: list[float], total: float, most: int = 6) -> str:
    return f"{tex.total([tex.term(term) for term in terms[:most] + terms[most:][-1:]], most)} = " * (
        len(terms) > 1
    ) + tex.n(total)
