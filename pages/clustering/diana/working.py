"""DIANA in words, formulas and tables."""

from functools import cached_property

import numpy as np

from dm_core.clustering.diana import Exhausted, Moved, Seeded, Split, Stage, Started, Weighed, Widest
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.distances import distances_of
from dm_viz.lesson.parts import Explanation
from dm_viz.text import tex
from dm_viz.text.numbers import measured
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.shapes import clipped

from ..common.hierarchy import ROWS, HierarchyView
from .settings import RULE

DIAMETER = r"\mathrm{diam}(G) = \max_{p,\,q \in G} d(p, q)"


class DianaWorking(HierarchyView):
    tones_by_size = False
    """The old party keeps its colour, however many leave."""

    @cached_property
    def distances(self) -> Floats:
        """Only a few points have their single distances shown."""
        assert self.tiny
        return distances_of(self.job)

    @cached_property
    def rule(self) -> str:
        return self.job[RULE]

    def groups(self, step: Seeded | Weighed) -> tuple[Ints, Ints, int]:
        """The splinter group and the old party after this step, and the point in hand."""
        if isinstance(step, Seeded):
            splinter, old, at = step.cluster.members[:0], step.cluster.members, step.greatest[:1]
        else:
            splinter, old, at = step.parties.splinter, step.parties.old, step.parties.movers[:1]
        grown = np.append(splinter, old[at])
        return grown, np.delete(old, at), int(grown[-1])

    def tones(self, step: Seeded | Weighed) -> tuple[int, int]:
        """The tones that the splinter group and the old party will have as clusters."""
        splinter, old = self.model.forks[step.round - 1].parts
        return int(self.tree.tones[splinter.number]), int(self.tree.tones[old.number])

    def measured(self, step: Step, point: int, group: Ints) -> Ints:
        """The others in a group whose distances from the point count, as far as it can be shown."""
        others: Ints = group[group != point]
        if self.rule == "average" or isinstance(step, Seeded) or not len(others):
            return others
        at = int(self.distances[point, others].argmin()) if self.tiny else len(others)
        return others[at : at + 1]

    def explain(self, step: Step) -> Explanation:
        assert isinstance(step, Stage)
        say, clusters = self.say, step.state.clusters
        heading = say(f"heading.{step.kind}", t=step.round)
        match step:
            case Started():
                return Explanation(heading, say("started", n=len(self.names)), [DIAMETER])
            case Widest():
                name, (p, q) = self.name(step.cluster), self.named(step.ends)
                text = say(
                    "widest" if len(clusters) > 1 else "widest.only", name=name, p=p, q=q, gap=step.cluster.height
                )
                text = say.sentences(text, say("tied") * (len(step.tied) > 1))
                numbers = rf"\mathrm{{diam}}({tex.text(name)}) = d({_tex(p)}, {_tex(q)}) = {tex.n(step.cluster.height)}"
                return Explanation(heading, text, [numbers], self.table(clusters, [step.cluster]))
            case Seeded():
                return Explanation(heading, *self._seeded(step))
            case Weighed():
                return Explanation(heading, *self._weighed(step))
            case Split():
                a, b = step.fork.parts
                text = say("split", whole=self.name(step.fork.whole), a=self.name(a), b=self.name(b))
                return Explanation(heading, text, [DIAMETER], self.table(clusters, step.fork.parts))
        key = "hierarchy.exhausted" if isinstance(step, Exhausted) else "finished"
        text = say(key, count=len(clusters), gap=max(cluster.height for cluster in clusters))
        return Explanation(heading, text, grid=self.table(clusters))

    def _from(self, point: int, group: Ints, value: float, rule: str) -> str:
        """How a point's distance to a group comes about."""
        others = group[group != point]
        if not self.tiny or len(others) < 2:
            return tex.n(value)
        terms = [tex.n(gap) for gap in self.distances[point, others]]
        if rule == "nearest":
            listed = r",\ ".join(terms)
            return rf"\min({listed}) = {tex.n(value)}"
        return f"{tex.frac(tex.total(terms, 7), len(others))} = {tex.n(value)}"

    def _seeded(self, step: Seeded) -> tuple[str, list[str], Grid]:
        members, at = step.cluster.members, int(step.greatest[0])
        name = self.names[members[at]]
        text = self.say.sentences(self.say("seeded", name=name), self.say("tied") * (len(step.greatest) > 1))
        formula = rf"\bar d({_tex(name)}) = " + (
            "" if self.tiny else rf"\frac{{1}}{{{len(members) - 1}}} \sum_q d({_tex(name)}, q) = "
        )
        formula += self._from(members[at], members, step.means[at], "average")
        return text, [formula], self._ranking(members, {"mean": step.means}, step.means, at)

    def _weighed(self, step: Weighed) -> tuple[str, list[str], Grid | None]:
        say, p = self.say, step.parties
        if len(p.old) == 1:
            return say("settled.last", name=self.names[p.old[0]]), [], None
        gains = p.to_old - p.to_splinter
        at = int(p.movers[0] if isinstance(step, Moved) else gains.argmax())
        point = int(p.old[at])
        text = say(f"{step.kind}.{self.rule}", name=self.names[point], gain=abs(gains[at]))
        text = say.sentences(text, say("tied") * (len(p.movers) > 1))
        d, name = r"\bar d" if self.rule == "average" else "d", _tex(self.names[point])
        formulas = [
            f"{d}({name}, {tex.text(say(key))}) = {self._from(point, group, values[at], self.rule)}"
            for key, group, values in (("old", p.old, p.to_old), ("splinter", p.splinter, p.to_splinter))
        ]
        columns = {"to_old": p.to_old, "to_splinter": p.to_splinter, "gain": gains}
        return text, formulas, self._ranking(p.old, columns, gains, at)

    def _ranking(self, rows: Ints, columns: dict[str, Floats], scores: Floats, lit: int) -> Grid:
        """All the points if they fit, or else the one in hand and the others with the highest scores."""
        ranked = np.argsort(-scores, kind="stable")
        most = ROWS + (len(columns) == 1) if self.tiny else 5
        shown = sorted([lit, *ranked[ranked != lit][: most - 1].tolist()])
        cells: list[list[Entry]] = [
            [
                clipped(self.names[rows[at]], 90),
                *(Cell(measured(values[at]), bold=at == lit) for values in columns.values()),
            ]
            for at in shown
        ]
        foot = self.say("grid.more", shown=len(shown), count=len(rows)) if len(shown) < len(rows) else ""
        head = [self.say("cluster.point"), *(self.say(f"column.{key}") for key in columns)]
        return Grid(head, cells, lit=[shown.index(lit)], foot=foot)


def _tex(name: str) -> str:
    return tex.text(clipped(name, 60))
