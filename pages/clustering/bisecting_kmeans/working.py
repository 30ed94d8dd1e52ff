"""Bisecting k-means in words, formulas and tables."""

from dm_core.clustering.bisecting_kmeans import Compared, Ended, Picked, Rivalled, Seeded, Split, Started, Tried
from dm_core.numeric import at_most
from dm_viz.lesson.parts import Explanation, Working, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import point
from dm_viz.views.grid import Cell, Entry, Grid, shortened

from ..common.view_hierarchy import ROWS
from .settings import START
from .view import SSE, TERM_BY_TERM, BisectingView


class BisectingWorking(Working[BisectingView]):
    @for_step
    def started(self, step: Started) -> Explanation:
        text = self.say("started", n=len(self.names), at=point(step.centres[0]), sse=step.sse)
        return Explanation(self.heading(step), text, [SSE, f"= {_sum(step.squares.tolist(), step.sse, 8)}"])

    @for_step
    def picked(self, step: Picked) -> Explanation:
        text = self.say("picked", name=self.view.name(step.cluster), sse=step.cluster.height)
        return Explanation(self.heading(step), text, grid=self.view.grid(step.state.clusters, step.cluster))

    @for_step
    def seeded(self, step: Seeded) -> Explanation:
        text = self.say(f"seeded.{self.job[START]}", name=self.view.name(step.cluster), seeds=self.named(step.seeds))
        starts = [rf"\mu_{j} = {tex.vector(x)}" for j, x in enumerate(self.job.samples.x[step.seeds], 1)]
        grid = self.view.grid(step.state.clusters, step.cluster) if len(step.state.clusters) <= 5 else None
        return Explanation(self.heading(step), text, starts, grid)

    @for_step
    def tried(self, step: Tried) -> Explanation:
        say, trial, before = self.say, step.trial, step.trial.cluster.height
        text = say("tried", name=self.view.name(trial.cluster), before=before, after=trial.errors.sum())
        formulas = [SSE]
        if len(self.names) <= TERM_BY_TERM:
            formulas = [rf"\mathrm{{SSE}}_{i + 1} = {_sum(list(trial.squares[i]), trial.errors[i], 5)}" for i in (0, 1)]
        change = f"{tex.n(step.sse)} - {tex.term(before)} + {tex.total(list(map(tex.term, trial.errors)))}"
        formulas.append(f"{tex.text(say('if_split'))} = {change} = {tex.n(step.total)}")
        rows: list[list[Entry]] = [
            [i + 1, self.view.listed(trial.halves[i], 20), point(trial.centres[i], 2, 2), trial.errors[i]]
            for i in (0, 1)
        ]
        grid = Grid([say("half"), say("hierarchy.members"), say("mean"), "SSE"], rows)
        return Explanation(self.heading(step), text, formulas, grid)

    @for_step
    def compared(self, step: Compared) -> Explanation:
        say, best = self.say, int(step.best[0])

        def row(at: int) -> list[Entry]:
            trial, total = step.trials[at], Cell(step.totals[at], bold=at == best)
            return [self.view.cell(trial.cluster), trial.cluster.height, trial.errors.sum(), total]

        key = "compared.tied" if len(step.best) > 1 else "compared"
        text = say(key, name=self.view.name(step.trials[best].cluster), sse=step.totals[best])
        head = [say("hierarchy.cluster"), "SSE", say("halves"), say("if_split")]
        grid = shortened(say, head, len(step.trials), row, most=ROWS, lit=best)
        return Explanation(self.heading(step), text, grid=grid)

    @for_step
    def split(self, step: Split) -> Explanation:
        whole, a, b = map(self.view.name, (step.fork.whole, *step.fork.parts))
        grid = self.view.grid(step.state.clusters, *step.fork.parts)
        return Explanation(self.heading(step), self.say("split", whole=whole, a=a, b=b), [_total(step)], grid)

    @for_step
    def rivalled(self, step: Rivalled) -> Explanation:
        worse, better = (~at_most(step.results, step.sse)).sum(), (~at_most(-step.results, -step.sse)).sum()
        text = self.say("rivalled", runs=len(step.results), worse=worse, better=better, sse=step.sse)
        return Explanation(self.heading(step), text)

    @for_step
    def ended(self, step: Ended) -> Explanation:
        text = self.say(step.kind, count=len(step.state.clusters), sse=step.sse)
        return Explanation(self.heading(step), text, [_total(step)], self.view.grid(step.state.clusters))


def _total(step: Split | Ended) -> str:
    return rf"\mathrm{{SSE}} = {_sum([cluster.height for cluster in step.state.clusters], step.sse)}"


def _sum(terms: list[float], total: float, most: int = 6) -> str:
    if len(terms) < 2:
        return tex.n(total)
    return f"{tex.total([tex.term(term) for term in terms[:most] + terms[most:][-1:]], most)} = {tex.n(total)}"
