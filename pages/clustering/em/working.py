"""EM for a Gaussian mixture in words, formulas and tables."""

import numpy as np

from dm_core.clustering.em import Collapsed, Expected, Maximised, Mixture, Refitted, Started, Weighed
from dm_core.steps import Floats
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num, percent, point
from dm_viz.views.grid import Entry, Grid

from ..common.working import CentresWorking, shaded
from .settings import COVARIANCE, RIDGE, START, TOLERANCE
from .view import MixtureView, is_plain

SHARE = r"\gamma_j = \frac{\pi_j\, p_j(x)}{\sum_l \pi_l\, p_l(x)}"


def bare(values: Floats) -> str:
    """A vector in LaTeX, without brackets when it is one number."""
    return tex.n(values[0]) if len(values) == 1 else tex.vector(values, most=3)


def matrix(values: Floats) -> str:
    """In LaTeX, up to its first two rows and columns."""
    if len(values) == 1:
        return tex.n(values[0, 0])
    more = r" & \cdots" if len(values) > 2 else ""
    rows = (f"{tex.n(row[0], 4)} & {tex.n(row[1], 4)}{more}" for row in values[:2])
    return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"


class MixtureWorking(CentresWorking[MixtureView]):
    @for_step
    def started(self, step: Started) -> Explanation:
        start = self.job[START]
        how = self.say(f"started.{start if isinstance(start, str) else 'given'}")
        text = self.say("started", k=len(self.centres), how=how)
        formulas = [r"p(x) = \sum_j \pi_j\, p_j(x)", self.view.density()]
        return Explanation(self.heading(step), text, formulas, self._table(step.mixture))

    @for_step
    def weighed(self, step: Weighed) -> Explanation:
        shares, j = step.shares[step.point], int(step.shares[step.point].argmax())
        facts = {"name": self.names[step.point], "at": point(self.points[step.point], most=4)}
        text = self.say("weighed", j=j + 1, share=percent(shares[j]), **facts)
        if is_plain(step):
            formulas, head = self._plain(step, j), ["p(x)", "π p(x)"]
            densities, joint = np.exp(step.log_densities), np.exp(step.log_joint)
        else:
            formulas, head = self._in_logs(step, j), ["ln p", "ln πp"]
            densities, joint = step.log_densities, step.log_joint
            text = self.say.sentences(text, self.say("logs"))
        cells: list[list[Entry]] = [
            [step.squares[c], step.mixture.weights[c], num(densities[c], 4), num(joint[c], 4), shaded(share, c)]
            for c, share in enumerate(shares)
        ]
        head = ["", "(x − μ)²/σ²" if self.view.is_line else "D²", "π", *head, "γ"]
        return Explanation(self.heading(step), text, formulas, self.cluster_table(head, cells, j))

    @for_step
    def expected(self, step: Expected) -> Explanation:
        text = self.say("expected", name=self.names[step.point], share=percent(step.shares[step.point].max()))
        return Explanation(self.heading(step), text, [SHARE], self.share_table("γ", step.shares, step.point))

    @for_step
    def refitted(self, step: Refitted) -> Explanation:
        j, mixture, mass, n = step.component, step.mixture, tex.n(step.mass), len(self.points)
        at, mean = f"_{{{j + 1}}}", bare(mixture.means[j])
        formulas = [
            rf"\pi{at} = \frac{{\sum \gamma}}{{n}} = {tex.frac(mass, n)} = {tex.n(mixture.weights[j])}",
            rf"\mu{at} = \frac{{\sum \gamma x}}{{\sum \gamma}} = {tex.frac(bare(step.total), mass)} = {mean}",
            self._covariance(step, at, mass),
        ]
        text = self.say.sentences(self.say("refitted", j=j + 1, mass=num(step.mass, 1)), self.view.restrictions())
        grid = self._table(mixture, j) if len(self.centres) <= 3 else None
        if self.view.is_line and n <= 6:
            grid = self._terms(self.points[:, 0], step.shares[:, j], mixture.means[j, 0], j)
        return Explanation(self.heading(step, j=j + 1), text, formulas, grid)

    @for_step
    def maximised(self, step: Maximised) -> Explanation:
        t, tolerance = self.view.rounds, self.job[TOLERANCE]
        text = self.say(step.kind, t=t, gain=step.gain, likelihood=step.likelihood, tolerance=tolerance)
        formula = rf"\ln L = \sum_x \ln \sum_j \pi_j\, p_j(x) = {tex.n(step.likelihood)}"
        return Explanation(self.heading(step), text, [formula], self._table(step.mixture))

    @for_step
    def collapsed(self, step: Collapsed) -> Explanation:
        j = step.component
        text = self.say("collapsed" if step.mass > 1e-9 else "collapsed.empty", j=j + 1, mass=num(step.mass, 1))
        return Explanation(self.heading(step, j=j + 1), text, grid=self._table(step.mixture, j))

    def _plain(self, step: Weighed, j: int) -> list[str]:
        x, mixture = self.points[step.point], step.mixture
        logs = [step.log_determinants[j], step.log_densities[j], step.log_joint[j], step.log_total]
        determinant, density, joint, total = (tex.n(value, 4) for value in np.exp(logs))
        if self.view.is_line:
            variance = tex.term(mixture.covariances[j, 0, 0])
            top = rf"\exp(-{tex.squared_gaps(x, mixture.means[j])} / (2 \times {variance}))"
            bottom = rf"\sqrt{{2\pi \times {variance}}}"
        else:
            top = rf"\exp(-{tex.term(step.squares[j])}/2)"
            bottom = rf"\sqrt{{(2\pi)^{{{len(x)}}} \times {determinant}}}"
        return [
            self.view.density(),
            f"p_{{{j + 1}}}(x) = {tex.frac(top, bottom)} = {density}",
            f"{SHARE} = {tex.frac(joint, total)} = {tex.n(step.shares[step.point, j])}",
        ]

    def _in_logs(self, step: Weighed, j: int) -> list[str]:
        d, share = self.points.shape[1], tex.n(step.shares[step.point, j])
        terms = rf"{tex.n(step.squares[j])} + {d} \ln 2\pi + {tex.term(step.log_determinants[j])}"
        return [
            r"\ln p_j = -(D^2 + d \ln 2\pi + \ln |\Sigma_j|)/2",
            rf"\ln p_{{{j + 1}}} = -({terms})/2 = {tex.n(step.log_densities[j])}",
            rf"{SHARE} = \exp({tex.n(step.log_joint[j])} - {tex.term(step.log_total)}) = {share}",
        ]

    def _covariance(self, step: Refitted, at: str, mass: str) -> str:
        shape, scatter, result = self.job[COVARIANCE], matrix(step.scatter), step.mixture.covariances[step.component]
        if self.view.is_line:
            formula = rf"\sigma{at}^2 = \frac{{\sum \gamma (x - \mu)^2}}{{\sum \gamma}} = {tex.frac(scatter, mass)}"
        else:
            formula = rf"\Sigma{at} = \frac{{\sum \gamma (x - \mu)(x - \mu)^T}}{{\sum \gamma}}"
            formula += rf" = \frac{{1}}{{{mass}}} {scatter}"
        is_free = not self.job[RIDGE] and (shape == "full" or (self.view.is_line and shape != "tied"))
        return formula + (" = " if is_free else r" \quad \to ") + matrix(result)

    def _terms(self, values: Floats, shares: Floats, mean: float, j: int) -> Grid:
        """Of the M-step's sums, for a few values on a line."""
        show = fixed if np.ptp(values) > 0.1 else num
        cells: dict[int, list[Entry]] = {
            i: [x, shaded(share, j), show(share * x), show(share * (x - mean) ** 2)]
            for i, (x, share) in enumerate(zip(values, shares, strict=True))
        }
        return self.point_table(["x", "γ", "γ x", "γ (x − μ)²"], cells)

    def _table(self, mixture: Mixture, lit: int = -1) -> Grid:
        """The covariance's entries have columns of their own while there are few."""
        d = self.points.shape[1]
        entries = {1: ["σ²"], 2: ["Σ₁₁", "Σ₁₂", "Σ₂₂"]}.get(d, [self.say("variances")])
        cells: list[list[Entry]] = []
        for weight, mean, spread in zip(mixture.weights, mixture.means, mixture.covariances, strict=True):
            if d <= 2:
                figures = [num(value, 4) for value in spread[np.triu_indices(d)]]
                cells.append([fixed(weight), mean[0] if d == 1 else point(mean), *figures])
            else:
                cells.append([fixed(weight), point(mean, 2, 3), point(spread.diagonal(), 2, 3)])
        return self.cluster_table(["", "π", "μ", *entries], cells, lit)
