"""DIANA in words, formulas and tables."""

from dm_core.clustering.diana import Ended, Seeded, Split, Started, Weighed, Widest
from dm_core.steps import Floats, Ints
from dm_viz.lesson.parts import Explanation, Working, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import measured
from dm_viz.views.grid import Cell, Entry, Grid, greatest, keyed
from dm_viz.views.shapes import clipped

from .settings import RULE
from .view import DianaView

DIAMETER = r"\mathrm{diam}(G) = \max_{p,\,q \in G} d(p, q)"


class DianaWorking(Working[DianaView]):
    @for_step
    def started(self, step: Started) -> Explanation:
        return Explanation(self.heading(step), self.say("started", n=len(self.names)), [DIAMETER])

    @for_step
    def widest(self, step: Widest) -> Explanation:
        name, (p, q), gap = self.view.name(step.cluster), self.named(step.ends), step.cluster.height
        text = self.say("widest" if len(step.state.clusters) > 1 else "widest.only", name=name, p=p, q=q, gap=gap)
        numbers = rf"\mathrm{{diam}}({tex.text(name)}) = {tex.distance(p, q)} = {tex.n(gap)}"
        grid = self.view.grid(step.state.clusters, step.cluster)
        return Explanation(self.heading(step), self._with_tie(text, step.tied), [numbers], grid)

    @for_step
    def seeded(self, step: Seeded) -> Explanation:
        members, at = step.cluster.members, int(step.greatest[0])
        name = self.names[members[at]]
        formula = rf"\bar d({tex.short(name)}) = "
        if not self.view.has_matrix:
            formula += rf"\frac{{1}}{{{len(members) - 1}}} \sum_q d({tex.short(name)}, q) = "
        formula += self._from(members[at], members, step.means[at], "average")
        text = self._with_tie(self.say("seeded", name=name), step.greatest)
        grid = self._ranking(members, {"mean": step.means}, step.means, at)
        return Explanation(self.heading(step), text, [formula], grid)

    @for_step
    def weighed(self, step: Weighed) -> Explanation:
        say, p, rule = self.say, step.parties, self.job[RULE]
        if len(p.old) == 1:
            return Explanation(self.heading(step), say("settled.last", name=self.names[p.old[0]]))
        gains = p.to_old - p.to_splinter
        at = int(p.movers[0] if len(p.movers) else gains.argmax())
        name, d = self.names[p.old[at]], r"\bar d" if rule == "average" else "d"
        text = self._with_tie(say(f"{step.kind}.{rule}", name=name, gain=abs(gains[at])), p.movers)
        formulas = [
            f"{d}({tex.short(name)}, {tex.text(say(key))}) = {self._from(p.old[at], group, values[at], rule)}"
            for key, group, values in (("old", p.old, p.to_old), ("splinter", p.splinter, p.to_splinter))
        ]
        columns = {"to_old": p.to_old, "to_splinter": p.to_splinter, "gain": gains}
        return Explanation(self.heading(step), text, formulas, self._ranking(p.old, columns, gains, at))

    @for_step
    def split(self, step: Split) -> Explanation:
        whole, a, b = map(self.view.name, (step.fork.whole, *step.fork.parts))
        grid = self.view.grid(step.state.clusters, *step.fork.parts)
        return Explanation(self.heading(step), self.say("split", whole=whole, a=a, b=b), [DIAMETER], grid)

    @for_step
    def ended(self, step: Ended) -> Explanation:
        clusters = step.state.clusters
        text = self.say(step.kind, count=len(clusters), gap=max(cluster.height for cluster in clusters))
        return Explanation(self.heading(step), text, grid=self.view.grid(clusters))

    def _with_tie(self, text: str, best: Ints) -> str:
        return self.say.sentences(text, self.say("tied")) if len(best) > 1 else text

    def _from(self, point: int, group: Ints, value: float, rule: str) -> str:
        """How a point's distance to a group comes about."""
        others = group[group != point]
        if not self.view.has_matrix or len(others) < 2:
            return tex.n(value)
        terms = [tex.n(gap) for gap in self.view.distances[point, others]]
        if rule == "nearest":
            listed = r",\ ".join(terms)
            return rf"\min({listed}) = {tex.n(value)}"
        return f"{tex.frac(tex.total(terms, 7), len(others))} = {tex.n(value)}"

    def _ranking(self, rows: Ints, columns: dict[str, Floats], scores: Floats, lit: int) -> Grid:
        """All of a few points, or else the one in hand and the others with the highest scores."""
        ranked = greatest(scores)
        most = len(rows) if self.view.has_matrix else 5
        cells: dict[int, list[Entry]] = {
            at: [clipped(self.names[rows[at]], 90), *(Cell(measured(v[at]), bold=at == lit) for v in columns.values())]
            for at in sorted([lit, *ranked[ranked != lit][: most - 1].tolist()])
        }
        head = [self.say("cluster.point"), *(self.say(f"column.{key}") for key in columns)]
        return keyed(head, cells, lit).part_of(len(rows), self.say)
