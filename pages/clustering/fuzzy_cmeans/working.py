"""Fuzzy c-means in words, formulas and tables."""

from dataclasses import replace

from dm_core.clustering.fuzzy_cmeans import Averaged, Converged, Measured, Moved, Shared, Started
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, measured, percent, point
from dm_viz.views.grid import Entry, greatest

from ..common.working import CentresWorking, shaded
from .settings import START, TOLERANCE
from .view import MEMBERSHIP, FuzzyView


class FuzzyWorking(CentresWorking[FuzzyView]):
    @for_step
    def started(self, step: Started) -> Explanation:
        say, heading, k = self.say, self.heading(step), len(self.centres)
        if len(step.state.centres):
            places = [[point(at, most=4)] for at in step.state.centres]
            grid = self.cluster_table([say("centre"), say("soft.position")], places)
            return Explanation(heading, say("started.centres", k=k, m=self.view.m), grid=grid)
        grid = self.share_table("u", step.state.memberships)
        return Explanation(heading, say(f"started.{self.job[START]}", k=k), [r"\sum_j u_j = 1"], grid)

    @for_step
    def measured(self, step: Measured) -> Explanation:
        x, squares, shares = self.points[step.point], step.squares[step.point], step.state.memberships[step.point]
        say, m, j = self.say, self.view.m, int(shares.argmax())
        formulas = [f"d_{{{j + 1}}}^2 = {tex.squared_gaps(x, step.state.centres[j], 3)} = {tex.n(squares[j])}"]
        if squares[j]:
            pulls = [f"1/{tex.term(d)}" if m == 2 else f"{tex.term(d)}^{{-{tex.n(1 / (m - 1))}}}" for d in squares]
            formulas += [MEMBERSHIP, f"u_{{{j + 1}}} = {tex.frac(pulls[j], tex.total(pulls, 4))} = {tex.n(shares[j])}"]
        key = "measured" if squares[j] else "measured.on"
        text = say(key, name=self.names[step.point], centre=self.centres[j], share=percent(shares[j]))
        cells = [[point(at, most=3), squares[c], shaded(shares[c], c)] for c, at in enumerate(step.state.centres)]
        grid = self.cluster_table([say("centre"), say("soft.position"), "d²", "u"], cells, j)
        return Explanation(self.heading(step), text, formulas, grid)

    @for_step
    def shared(self, step: Shared) -> Explanation:
        key, lit = ("shared.first", -1) if step.round == 1 else ("shared", step.point)
        text = self.say(key, name=self.names[step.point], change=step.change)
        grid = self.share_table("u", step.state.memberships, lit, step.squares if len(self.centres) <= 3 else None)
        return Explanation(self.heading(step), text, [MEMBERSHIP], grid)

    @for_step
    def averaged(self, step: Averaged) -> Explanation:
        say, j, weights = self.say, step.cluster, step.weights
        heading, name = self.heading(step, j=j + 1), self.centres[j]
        if not step.mass:
            return Explanation(heading, say("averaged.empty", centre=name))
        formula = rf"c_{{{j + 1}}} = \frac{{\sum u^m x}}{{\sum u^m}} = {tex.frac(tex.vector(step.total), step.mass)}"
        formula += f" = {tex.vector(step.state.centres[j])}"
        heaviest = sorted(greatest(weights, self.listed).tolist())
        cells: dict[int, list[Entry]] = {
            i: [point(x, most=2), shaded(step.state.memberships[i, j], j), weights[i], point(weights[i] * x, most=2)]
            for i, x in zip(heaviest, self.points[heaviest], strict=True)
        }
        grid = self.point_table(["x", "u", "uᵐ", "uᵐ x"], cells)
        grid = replace(grid, rows=[*grid.rows, [say("soft.sum"), "", "", step.mass, point(step.total, most=2)]])
        return Explanation(heading, say("averaged", centre=name, m=self.view.m), [formula], grid)

    @for_step
    def moved(self, step: Moved) -> Explanation:
        say, shares = self.say, step.state.memberships
        torn = int(shares.max(axis=1).argmin())
        facts = {"name": self.names[torn], "share": percent(shares[torn].max()), "tolerance": self.job[TOLERANCE]}
        text = say(step.kind, objective=step.objective, t=self.view.rounds, **facts)
        formula = rf"J = \sum_j \sum_x u_j^m d_j^2 = {tex.added(step.errors, 4)} = {tex.n(step.objective)}"
        if isinstance(step, Converged) and len(shares) == self.listed:
            return Explanation(self.heading(step), text, [formula], self.share_table("u", shares, torn))
        cells = [
            [point(at, most=3), fixed(mass, 2), measured(error)]
            for at, mass, error in zip(step.state.centres, shares.sum(axis=0), step.errors, strict=True)
        ]
        grid = self.cluster_table([say("centre"), say("soft.position"), "Σu", "J"], cells)
        return Explanation(self.heading(step), text, [formula], grid)
