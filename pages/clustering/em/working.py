"""EM for a Gaussian mixture in words, formulas and tables."""

from collections.abc import Sequence

import numpy as np

from dm_core.clustering.em import Collapsed, Expected, Maximised, Mixture, Refitted, Started, Weighed
from dm_core.steps import Floats, Step
from dm_viz.lesson.parts import Explanation
from dm_viz.spec.job import Job
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num, percent, point, subscript
from dm_viz.views.grid import Entry, Grid

from ..common.soft import COLUMNS, Sharing, shaded
from .settings import COVARIANCE, RIDGE, START, TOLERANCE

SHARE = r"\gamma_j = \frac{\pi_j\, p_j(x)}{\sum_l \pi_l\, p_l(x)}"


def bare(values: Floats) -> str:
    """A vector in LaTeX, without brackets when it is one number."""
    return tex.n(values[0]) if len(values) == 1 else tex.vector(values, most=3)


def matrix(values: Floats) -> str:
    """In LaTeX, up to its first two rows and columns."""
    if len(values) == 1:
        return tex.n(values[0, 0])
    rows = (" & ".join([*(tex.n(value, 4) for value in row[:2]), *[r"\cdots"] * (len(row) > 2)]) for row in values[:2])
    return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"


def is_plain(step: Weighed) -> bool:
    """The determinants and the total density are neither so small nor so large that only their logs can be read."""
    return bool(np.abs([*step.log_determinants, step.log_total]).max() < 20)


class Working:
    def __init__(self, job: Job, steps: Sequence[Step], sharing: Sharing) -> None:
        self.job, self.say, self.sharing = job, job.words, sharing
        self.points, self.names = job.samples.x, job.samples.names
        self.means = [f"μ{subscript(j + 1)}" for j in range(sharing.final.shape[1])]
        self.rounds = max(step.round for step in steps)
        self.is_line = self.points.shape[1] == 1

    def explain(self, step: Step) -> Explanation:
        say = self.say
        heading = say(f"heading.{step.kind}", t=step.round, j=getattr(step, "component", 0) + 1)
        match step:
            case Started():
                start = self.job[START]
                text = say(
                    "started", k=len(self.means), how=say(f"started.{start if isinstance(start, str) else 'given'}")
                )
                return Explanation(
                    heading, text, [r"p(x) = \sum_j \pi_j\, p_j(x)", self.density()], self._table(step.mixture)
                )
            case Weighed():
                return Explanation(heading, *self._weighed(step))
            case Expected():
                shares, i = step.shares, step.point
                rows, columns = self.sharing.rows_around(i), range(min(COLUMNS, len(self.means)))
                cells = [[shaded(shares[row, j], j) for j in columns] for row in rows]
                grid = self.sharing.grid([f"γ{subscript(j + 1)}" for j in columns], rows, cells, i)
                return Explanation(
                    heading, say("expected", name=self.names[i], share=percent(shares[i].max())), [SHARE], grid
                )
            case Refitted():
                return Explanation(heading, *self._refitted(step))
            case Maximised():
                text = say(
                    step.kind, t=self.rounds, gain=step.gain, likelihood=step.likelihood, tolerance=self.job[TOLERANCE]
                )
                formula = rf"\ln L = \sum_x \ln \sum_j \pi_j\, p_j(x) = {tex.n(step.likelihood)}"
                return Explanation(heading, text, [formula], self._table(step.mixture))
        assert isinstance(step, Collapsed)
        key = "collapsed" if step.mass > 1e-9 else "collapsed.empty"
        text = say(key, j=step.component + 1, mass=num(step.mass, 1))
        return Explanation(heading, text, grid=self._table(step.mixture, step.component))

    def density(self) -> str:
        if self.is_line:
            return r"p_j(x) = \frac{\exp(-(x - \mu_j)^2 / 2\sigma_j^2)}{\sqrt{2\pi\sigma_j^2}}"
        density = r"p_j(x) = \frac{\exp(-D^2/2)}{\sqrt{(2\pi)^d\, |\Sigma|}}"
        return density + r", \quad D^2 = (x - \mu)^T \Sigma^{-1} (x - \mu)"

    def _weighed(self, step: Weighed) -> tuple[str, list[str], Grid]:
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
        head = ["", "(x − μ)²/σ²" if self.is_line else "D²", "π", *head, "γ"]
        return text, formulas, self.sharing.clusters(head, self.means, cells, j)

    def _plain(self, step: Weighed, j: int) -> list[str]:
        x, mixture = self.points[step.point], step.mixture
        logs = [step.log_determinants[j], step.log_densities[j], step.log_joint[j], step.log_total]
        determinant, density, joint, total = (tex.n(value, 4) for value in np.exp(logs))
        if self.is_line:
            variance = tex.term(mixture.covariances[j, 0, 0])
            top = rf"\exp(-{tex.squared_gaps(x, mixture.means[j])} / (2 \times {variance}))"
            bottom = rf"\sqrt{{2\pi \times {variance}}}"
        else:
            top = rf"\exp(-{tex.term(step.squares[j])}/2)"
            bottom = rf"\sqrt{{(2\pi)^{{{len(x)}}} \times {determinant}}}"
        return [
            self.density(),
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

    def _refitted(self, step: Refitted) -> tuple[str, list[str], Grid | None]:
        j, mixture, mass, n = step.component, step.mixture, tex.n(step.mass), len(self.points)
        at, shape = f"_{{{j + 1}}}", self.job[COVARIANCE]
        name, square = (
            (rf"\sigma{at}^2", "(x - \\mu)^2") if self.is_line else (rf"\Sigma{at}", "(x - \\mu)(x - \\mu)^T")
        )
        is_free = not self.job[RIDGE] and (shape == "full" or (self.is_line and shape != "tied"))
        scatter = (
            tex.frac(matrix(step.scatter), mass) if self.is_line else rf"\frac{{1}}{{{mass}}} {matrix(step.scatter)}"
        )
        mean, spread = bare(mixture.means[j]), matrix(mixture.covariances[j])
        outcome = " = " if is_free else r" \quad \to "
        formulas = [
            rf"\pi{at} = \frac{{\sum \gamma}}{{n}} = {tex.frac(mass, n)} = {tex.n(mixture.weights[j])}",
            rf"\mu{at} = \frac{{\sum \gamma x}}{{\sum \gamma}} = {tex.frac(bare(step.total), mass)} = {mean}",
            rf"{name} = \frac{{\sum \gamma {square}}}{{\sum \gamma}} = {scatter}{outcome}{spread}",
        ]
        text = self.say.sentences(
            self.say("refitted", j=j + 1, mass=num(step.mass, 1)),
            "" if shape == "full" else self.say(f"refitted.{shape}"),
            self.say("refitted.ridge", ridge=self.job[RIDGE]) if self.job[RIDGE] else "",
        )
        if not self.is_line or n > 6:
            return text, formulas, self._table(mixture, j) if len(self.means) <= 3 else None
        x, shares = self.points[:, 0], step.shares[:, j]
        terms = shares * (x - mixture.means[j, 0]) ** 2
        show = fixed if np.ptp(x) > 0.1 else num
        cells: list[list[Entry]] = [
            [x[i], shaded(shares[i], j), show(shares[i] * x[i]), show(terms[i])] for i in range(n)
        ]
        return text, formulas, self.sharing.grid(["x", "γ", "γ x", "γ (x − μ)²"], range(n), cells)

    def _table(self, mixture: Mixture, lit: int = -1) -> Grid:
        """The covariance's entries have columns of their own while there are few."""
        d = self.points.shape[1]
        entries = {1: ["σ²"], 2: ["Σ₁₁", "Σ₁₂", "Σ₂₂"]}.get(d, [self.say("variances")])
        cells: list[list[Entry]] = [
            [
                fixed(weight),
                mean[0] if d == 1 else point(mean, 3 if d == 2 else 2, 3),
                *(
                    [num(value, 4) for value in spread[np.triu_indices(d)]]
                    if d <= 2
                    else [point(spread.diagonal(), 2, 3)]
                ),
            ]
            for weight, mean, spread in zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
        ]
        return self.sharing.clusters(["", "π", "μ", *entries], self.means, cells, lit)
