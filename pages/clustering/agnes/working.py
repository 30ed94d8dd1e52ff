"""AGNES in words, formulas and tables."""

import numpy as np

from dm_core.clustering.agnes import Closest, Cut, Measured, Merged, Pairing, Stage, Started
from dm_core.clustering.hierarchy import Cluster
from dm_core.steps import Step
from dm_viz.lesson.parts import Explanation
from dm_viz.text import tex
from dm_viz.text.numbers import subscript
from dm_viz.views.colours import tint
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.matrix import SHOWN, matrix_grid
from dm_viz.views.shapes import clipped

from ..common.hierarchy import HierarchyView
from .settings import LINKAGE

DEFINITIONS = {
    "single": r"d(A, B) = \min_{p \in A,\ q \in B} d(p, q)",
    "complete": r"d(A, B) = \max_{p \in A,\ q \in B} d(p, q)",
    "average": r"d(A, B) = \frac{1}{|A|\,|B|} \sum_{p \in A} \sum_{q \in B} d(p, q)",
    "ward": r"d(A, B) = \sqrt{2\,\Delta\mathrm{SSE}} = \sqrt{\frac{2|A|\,|B|}{|A| + |B|}}\ \lVert \mu_A - \mu_B \rVert",
}
WARD = r"\sqrt{\frac{(n_A + n_C) d_{AC}^2 + (n_B + n_C) d_{BC}^2 - n_C d_{AB}^2}{n_A + n_B + n_C}}"


class AgnesWorking(HierarchyView):
    def set_up(self) -> None:
        super().set_up()
        assert isinstance(self.steps[-1], Cut)
        self.cut, self.linkage = self.steps[-1], self.job[LINKAGE]

    def name(self, cluster: Cluster) -> str:
        n = len(self.names)
        return self.names[cluster.number] if cluster.number < n else f"G{subscript(cluster.number - n + 1)}"

    def explain(self, step: Step) -> Explanation:
        assert isinstance(step, Stage)
        say = self.say
        kind = "merged" if step.kind == "merged_late" else step.kind
        heading, grid = say(f"heading.{kind}", t=step.round), self._history(step) if self.tiny else None
        if isinstance(step, Cut):
            clusters = self.model.cut.clusters
            key = (
                "cut.whole" if len(clusters) == 1 else "cut.tied" if np.isclose(step.low, step.high, atol=0) else "cut"
            )
            text = say(key, k=len(clusters), low=step.low, high=step.high)
            return Explanation(heading, text, grid=self.table(clusters))
        grid = grid if self.tiny else self.matrix(step)
        if not isinstance(step, Pairing):
            text = say.sentences(say("started", n=len(self.names)), say(f"linkage.{self.linkage}"))
            return Explanation(heading, text, [DEFINITIONS[self.linkage]], grid)
        (a, b), whole = map(self.name, step.fork.parts), step.fork.whole
        if isinstance(step, Closest):
            tied = say("closest.tied", count=len(step.tied)) if len(step.tied) > 1 else ""
            text = say.sentences(say("closest", a=a, b=b, gap=whole.height), tied)
            return Explanation(heading, text, self._between(step), grid)
        assert isinstance(step, Merged)
        if isinstance(step, Measured):
            other = self.name(step.matrix.clusters[step.other])
            text = say(f"measured.{self.linkage}", new=self.name(whole), other=other, a=a, b=b)
            return Explanation(heading, text, self._update(step, step.other), grid)
        last = len(step.matrix.clusters) == 1
        text = say.sentences(
            say("merged", a=a, b=b, new=self.name(whole), gap=whole.height),
            say("merged.last" if last else "merged.rows"),
        )
        nearest = [] if self.tiny or last else self._update(step, int(step.matrix.gaps[-1, :-1].argmin()))[-1:]
        return Explanation(heading, text, nearest, None if last and not self.tiny else grid)

    def _d(self, *names: str) -> str:
        return f"d({', '.join(tex.text(clipped(name, 60)) for name in names)})"

    def _between(self, step: Closest) -> list[str]:
        a, b = step.fork.parts
        ends = {"single": step.nearest, "complete": step.farthest}.get(self.linkage)
        terms = [self._d(self.name(a), self.name(b))]
        if len(a.members) + len(b.members) > 2:
            terms += [] if ends is None else [self._d(*self.named(ends))]
        elif self.job.data.kind == "table":
            p, q = self.job.samples.x[step.nearest]
            terms.append(rf"\sqrt{{{tex.squared_gaps(p, q, 3)}}}")
        return [DEFINITIONS[self.linkage]] * self.tiny + [" = ".join([*terms, tex.n(step.fork.whole.height)])]

    def _update(self, step: Merged, at: int) -> list[str]:
        """A new distance from the two old ones: the rule, then its numbers."""
        u, other = step.union, self.name(step.matrix.clusters[at])
        left, result = self._d(self.name(step.fork.whole), other), tex.n(step.matrix.gaps[-1, at])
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

    def matrix(self, step: Stage) -> Grid:
        """At the cut, the matrix as it stood when there were k clusters."""
        room = min(len(self.names), SHOWN)
        if isinstance(step, Cut):
            done = len(self.names) - len(self.model.cut.clusters)
            step = next(s for s in self.steps if isinstance(s, Started | Merged) and s.round == done)
            assert isinstance(step, Started | Merged)
            return matrix_grid([self._head(cluster) for cluster in step.matrix.clusters], step.matrix.gaps, room=room)
        assert isinstance(step, Started | Pairing)
        clusters, gaps, marked = step.matrix.clusters, step.matrix.gaps.copy(), {}
        last = len(clusters) - 1
        if isinstance(step, Closest):
            marked = {(i, j): "accent" if at else "focus" for at, (i, j) in enumerate(step.tied.tolist())}
        elif isinstance(step, Merged) and self.tiny:
            known = step.other + 1 if isinstance(step, Measured) else 0
            gaps[last, known:last] = gaps[known:last, last] = np.nan
            marked = {(known - 1, last): "focus"}
        elif isinstance(step, Merged):
            marked = {(i, last): "focus" for i in range(last)}
        count = len(self.names) - step.round + isinstance(step, Closest)
        foot = self.say("matrix.part", shown=len(clusters), count=count) if len(clusters) < count else ""
        marked |= {(j, i): tone for (i, j), tone in marked.items()}
        return matrix_grid([self._head(cluster) for cluster in clusters], gaps, marked, foot, room)

    def replaced(self, step: Merged) -> Grid:
        """The two old rows that the new one is made from."""
        at = step.other if isinstance(step, Measured) else -1
        rows: list[list[Entry]] = [
            [
                self._head(part),
                *(Cell(gap, shade=tint("focus", 0.25) * (j == at)) for j, gap in enumerate(gaps.tolist())),
            ]
            for part, gaps in zip(step.fork.parts, (step.union.to_a, step.union.to_b), strict=True)
        ]
        return Grid(["", *map(self._head, step.matrix.clusters[:-1])], rows)

    def _head(self, cluster: Cluster) -> str | Cell:
        return self.cell(cluster) if len(cluster.members) > 1 else clipped(self.name(cluster), 48)

    def _history(self, step: Stage) -> Grid | None:
        done = self.model.forks[::-1][: step.round - isinstance(step, Closest)]
        rows: list[list[Entry]] = [
            [
                self.cell(f.whole),
                " + ".join(clipped(self.name(p), 60) for p in f.parts),
                self.listed(f.whole.members),
                f.whole.height,
            ]
            for f in done[-6:]
        ]
        head = [self.say(key) for key in ("hierarchy.cluster", "from", "hierarchy.members", "height")]
        return Grid(head, rows, lit=[len(rows) - 1] * isinstance(step, Merged)) if rows else None
