"""AGNES in words, formulas and tables."""

from collections.abc import Mapping

import numpy as np

from dm_core.clustering.agnes import Closest, Cut, Joined, Measured, Merged, Pairing, Started
from dm_viz.lesson.parts import Explanation, Working, for_step
from dm_viz.text import tex
from dm_viz.views.grid import Grid, left_out
from dm_viz.views.shapes import clipped

from .settings import LINKAGE
from .view import DEFINITIONS, WARD, AgnesView, closest_cells


class AgnesWorking(Working[AgnesView]):
    def set_up(self) -> None:
        self.linkage, self.name = self.job[LINKAGE], self.view.name

    @for_step
    def started(self, step: Started) -> Explanation:
        text = self.say.sentences(self.say("started", n=len(self.names)), self.say(f"linkage.{self.linkage}"))
        return Explanation(self.heading(step), text, [DEFINITIONS[self.linkage]], self._grid(step, 0, {}))

    @for_step
    def closest(self, step: Closest) -> Explanation:
        say, (a, b), gap = self.say, map(self.name, step.fork.parts), step.fork.whole.height
        tied = say("closest.tied", count=len(step.tied)) if len(step.tied) > 1 else ""
        terms = [tex.distance(a, b)]
        if len(step.fork.whole.members) == 2 and self.job.data.kind == "table":
            terms.append(tex.euclidean(*self.job.samples.x[step.nearest]))
        elif len(step.fork.whole.members) > 2 and self.linkage in ("single", "complete"):
            p, q = self.named(step.nearest if self.linkage == "single" else step.farthest)
            terms.append(tex.distance(p, q))
        numbers = " = ".join([*terms, tex.n(gap)])
        formulas = [DEFINITIONS[self.linkage], numbers] if self.view.has_matrix else [numbers]
        text = say.sentences(say("closest", a=a, b=b, gap=gap), tied)
        return Explanation(self.heading(step), text, formulas, self._grid(step, step.round - 1, closest_cells(step)))

    @for_step
    def merged(self, step: Merged) -> Explanation:
        say, (a, b), whole, others = self.say, map(self.name, step.fork.parts), step.fork.whole, len(step.union.sizes)
        made = say("merged", a=a, b=b, new=self.name(whole), gap=whole.height)
        text = say.sentences(made, say("merged.rows" if others else "merged.last"))
        formulas, grid = [], None
        if others and not self.view.has_matrix:
            formulas = self._update(step, int(step.matrix.gaps[-1, :-1].argmin()))[1:]
        if others or self.view.has_matrix:
            grid = self._grid(step, step.round, {(i, others): "focus" for i in range(others)})
        return Explanation(say("heading.merged", t=step.round), text, formulas, grid)

    @for_step
    def measured(self, step: Measured) -> Explanation:
        a, b, new, other = map(self.name, (*step.fork.parts, step.fork.whole, step.matrix.clusters[step.other]))
        text = self.say(f"measured.{self.linkage}", new=new, other=other, a=a, b=b)
        return Explanation(self.heading(step), text, self._update(step, step.other), self._grid(step, step.round, {}))

    @for_step
    def cut(self, step: Cut) -> Explanation:
        clusters = self.view.model.cut.clusters
        key = "cut.tied" if np.isclose(step.low, step.high, atol=0) else "cut"
        text = self.say(key if len(clusters) > 1 else "cut.whole", k=len(clusters), low=step.low, high=step.high)
        return Explanation(self.heading(step), text, grid=self.view.grid(clusters))

    def _update(self, step: Joined, at: int) -> list[str]:
        """A new distance from the two old ones: the rule, then its numbers."""
        u, other = step.union, self.name(step.matrix.clusters[at])
        left, result = tex.distance(self.name(step.fork.whole), other), tex.n(step.matrix.gaps[-1, at])
        to_a, to_b, a, b, c = tex.term(u.to_a[at]), tex.term(u.to_b[at]), u.size_a, u.size_b, int(u.sizes[at])
        if self.linkage == "average":
            rule = tex.frac(r"|A|\,d(A, C) + |B|\,d(B, C)", "|A| + |B|")
            numbers = tex.frac(rf"{a} \times {to_a} + {b} \times {to_b}", f"{a} + {b}")
        elif self.linkage == "ward":
            top = rf"{a + c} \times {to_a}^2 + {b + c} \times {to_b}^2 - {c} \times {tex.term(u.between)}^2"
            rule, numbers = WARD, rf"\sqrt{{{tex.frac(top, a + b + c)}}}"
        else:
            pick = r"\min" if self.linkage == "single" else r"\max"
            rule, numbers = f"{pick}(d(A, C),\\ d(B, C))", f"{pick}({to_a},\\ {to_b})"
        return [rf"d(A \cup B, C) = {rule}", f"{left} = {numbers} = {result}"]

    def _grid(self, step: Started | Pairing, merges: int, marked: Mapping[tuple[int, int], str]) -> Grid | None:
        """The matrix; or if the picture has that, the latest of the merges so far."""
        view, say = self.view, self.say
        if not view.has_matrix:
            foot = left_out(say, len(step.matrix.clusters), len(self.names) - merges, "matrix.part")
            return view.matrix(step.matrix, marked, foot)
        rows = []
        for fork in view.model.forks[::-1][:merges][-6:]:
            parts = " + ".join(clipped(self.name(part), 60) for part in fork.parts)
            rows.append((view.cell(fork.whole), parts, view.listed(fork.whole.members), fork.whole.height))
        head = [say(key) for key in ("hierarchy.cluster", "from", "hierarchy.members", "height")]
        return Grid(head, rows, lit=[len(rows) - 1] if merges == step.round else []) if rows else None
