"""Fuzzy c-means: its settings, and its steps in words, formulas and tables."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dm_core.clustering.fuzzy_cmeans import Averaged, Measured, Moved, Shared, Stage, Started
from dm_core.steps import Floats, Step
from dm_viz.lesson.parts import Explanation
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Number, Whole
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, measured, percent, point, subscript
from dm_viz.views.grid import Entry, Grid

from ..common.soft import COLUMNS, Sharing, shaded, start_settings

START, K = start_settings("random", "kmeans++", "equal")
M = Number("m", 2, 1.01, 20, where="headline", span=(1.1, 6, 0.1))
TOLERANCE = Number("tolerance", 0.0001, 0, 0.5, where="folded", stops=(1e-6, 1e-5, 0.0001, 0.001, 0.01, 0.1))
MAX_ROUNDS = Whole("max_rounds", 100, 1, 200, where="folded", means="rounds")
MEMBERSHIP = r"u_j = \frac{(1/d_j^2)^{1/(m-1)}}{\sum_l (1/d_l^2)^{1/(m-1)}}"


class Working:
    def __init__(self, job: Job, steps: Sequence[Stage], sharing: Sharing) -> None:
        self.job, self.say, self.sharing, self.m = job, job.words, sharing, job[M]
        self.points, self.names, self.start = job.samples.x, job.samples.names, steps[0].state
        self.centres = [f"c{subscript(j + 1)}" for j in range(job[K])]
        self.rounds = max(step.round for step in steps)

    def explain(self, step: Step) -> Explanation:
        say = self.say
        heading = say(f"heading.{step.kind}", t=step.round, j=getattr(step, "cluster", 0) + 1)
        match step:
            case Started() if len(step.state.centres):
                places: list[list[Entry]] = [[point(at, most=4)] for at in step.state.centres]
                grid = self.sharing.clusters([say("centre"), say("soft.position")], self.centres, places)
                return Explanation(heading, say("started.centres", k=len(places), m=self.m), grid=grid)
            case Started():
                text = say(f"started.{self.job[START]}", k=len(self.centres))
                return Explanation(heading, text, [r"\sum_j u_j = 1"], self._matrix(step.state.memberships))
            case Measured():
                return Explanation(heading, *self._measured(step))
            case Shared():
                fresh = step.round == 1
                text = say("shared.first" if fresh else "shared", name=self.names[step.point], change=step.change)
                grid = self._matrix(step.state.memberships, -1 if fresh else step.point, step.squares)
                return Explanation(heading, text, [MEMBERSHIP], grid)
            case Averaged():
                return Explanation(heading, *self._averaged(step))
        assert isinstance(step, Moved)
        shares = step.state.memberships
        torn = int(shares.max(axis=1).argmin())
        facts = {"name": self.names[torn], "share": percent(shares[torn].max()), "tolerance": self.job[TOLERANCE]}
        text = say(step.kind, objective=step.objective, t=self.rounds, **facts)
        parts = tex.total([tex.n(error) for error in step.errors], 4)
        formulas = [rf"J = \sum_j \sum_x u_j^m d_j^2 = {parts} = {tex.n(step.objective)}"]
        if step.kind == "converged" and len(shares) == self.sharing.rows:
            return Explanation(heading, text, formulas, self._matrix(shares, torn))
        cells: list[list[Entry]] = [
            [point(at, most=3), fixed(mass, 2), measured(error)]
            for at, mass, error in zip(step.state.centres, shares.sum(axis=0), step.errors, strict=True)
        ]
        head = [say("centre"), say("soft.position"), "Σu", "J"]
        return Explanation(heading, text, formulas, self.sharing.clusters(head, self.centres, cells))

    def _measured(self, step: Measured) -> tuple[str, list[str], Grid]:
        x, squares, shares = self.points[step.point], step.squares[step.point], step.state.memberships[step.point]
        j = int(shares.argmax())
        gaps = f"d_{{{j + 1}}}^2 = {tex.squared_gaps(x, step.state.centres[j], 3)} = {tex.n(squares[j])}"
        formulas = [gaps]
        if squares[j]:
            power = tex.n(1 / (self.m - 1))
            pulls = [f"1/{tex.term(d)}" if self.m == 2 else f"{tex.term(d)}^{{-{power}}}" for d in squares]
            numbers = f"u_{{{j + 1}}} = {tex.frac(pulls[j], tex.total(pulls, 4))} = {tex.n(shares[j])}"
            formulas += [MEMBERSHIP, numbers]
        key = "measured" if squares[j] else "measured.on"
        text = self.say(key, name=self.names[step.point], centre=self.centres[j], share=percent(shares[j]))
        cells: list[list[Entry]] = [
            [point(at, most=3), squares[c], shaded(shares[c], c)] for c, at in enumerate(step.state.centres)
        ]
        head = [self.say("centre"), self.say("soft.position"), "d²", "u"]
        return text, formulas, self.sharing.clusters(head, self.centres, cells, j)

    def _matrix(self, shares: Floats, lit: int = -1, squares: Floats | None = None) -> Grid:
        """Memberships, after the squared distances when there is room."""
        rows, columns = self.sharing.rows_around(max(lit, 0)), range(min(COLUMNS, len(self.centres)))
        gaps = np.empty((len(shares), 0)) if squares is None or len(columns) > 3 else squares
        head = [f"d{subscript(j + 1)}²" for j in range(gaps.shape[1])] + [f"u{subscript(j + 1)}" for j in columns]
        cells = [[*gaps[i], *(shaded(shares[i, j], j) for j in columns)] for i in rows]
        return self.sharing.grid(head, rows, cells, lit)

    def _averaged(self, step: Averaged) -> tuple[str, list[str], Grid | None]:
        j, name = step.cluster, self.centres[step.cluster]
        if not step.mass:
            return self.say("averaged.empty", centre=name), [], None
        formula = rf"c_{{{j + 1}}} = \frac{{\sum u^m x}}{{\sum u^m}} = {tex.frac(tex.vector(step.total), step.mass)}"
        rows = self.sharing.heaviest(step.weights)
        cells: list[list[Entry]] = [
            [point(x, most=2), shaded(step.state.memberships[i, j], j), weight, point(weight * x, most=2)]
            for i, x, weight in zip(rows, self.points[rows], step.weights[rows], strict=True)
        ]
        grid = self.sharing.grid(["x", "u", "uᵐ", "uᵐ x"], rows, cells)
        grid = replace(grid, rows=[*grid.rows, [self.say("soft.sum"), "", "", step.mass, point(step.total, most=2)]])
        text = self.say("averaged", centre=name, m=self.m)
        return text, [f"{formula} = {tex.vector(step.state.centres[j])}"], grid
