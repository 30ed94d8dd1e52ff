"""Naive Bayes in words, formulas and tables."""

import math

import numpy as np

from dm_core.classification.naive_bayes import (
    Asked,
    Bayes,
    Counted,
    Decided,
    Fitted,
    Likelihood,
    Multiplied,
    Shares,
    Started,
    log,
)
from dm_core.evaluation import Evaluated
from dm_core.steps import Floats, Step
from dm_viz.lesson.accuracy import explain_accuracy
from dm_viz.lesson.parts import Explanation
from dm_viz.spec.job import Job
from dm_viz.text import tex
from dm_viz.text.numbers import num, percent
from dm_viz.views.colours import colour
from dm_viz.views.grid import Cell, Entry, Grid, window
from dm_viz.views.shapes import clipped

from .settings import VARIANCE

CLASSES, ROWS = 3, 5
"""A table has room for this many classes, the likeliest for the query, and this many rows."""


def from_log(ln: float) -> str:
    """Three significant digits of a number however small, so that only a true zero reads as 0."""
    if ln == -math.inf:
        return "0"
    if abs(ln) < 12:
        return np.format_float_positional(math.exp(ln), 3, fractional=False, trim="-")
    power, rest = divmod(ln / math.log(10), 1)
    return f"{10**rest:.2f}e{power:.6g}".replace("-", "−")


def tex_from_log(ln: float) -> str:
    digits, _, power = from_log(ln).replace("−", "-").partition("e")
    return rf"{digits} \times 10^{{{power}}}" if power else digits


def fraction(shares: Shares, row: int, column: int) -> str:
    """Unreduced, as it was counted."""
    top, bottom = shares.counts[row, column] + shares.laplace, shares.totals[row]
    return f"{num(top)}/{num(bottom)}" if bottom else f"1/{shares.counts.shape[1]}"


def factor_text(likelihood: Likelihood, c: int, value: float, ln: float) -> str:
    return fraction(likelihood, c, int(value)) if isinstance(likelihood, Shares) and value == value else from_log(ln)


def tex_share(shares: Shares, row: int, column: int) -> str:
    count, size, v = shares.counts[row, column], shares.counts[row].sum(), shares.counts.shape[1]
    added = tex.n(shares.laplace)
    worked = (
        tex.frac(f"{count} + {added}", rf"{size} + {v} \times {added}") if shares.laplace else tex.frac(count, size)
    )
    return f"{worked} = " * bool(shares.totals[row]) + tex.n(shares.probabilities[row, column])


class Working:
    def __init__(self, job: Job, model: Bayes, query: Floats, decided: Decided) -> None:
        self.job, self.say, self.samples, self.model, self.query = job, job.words, job.samples, model, query
        self.classes = self.samples.classes
        self.shown: list[int] = np.sort(np.argsort(-decided.logs, kind="stable")[:CLASSES]).tolist()

    def value(self, j: int) -> str:
        feature = self.samples.features[j]
        return f"{feature.title} = {feature.show(self.query[j])}"

    def explain(self, step: Step) -> Explanation:
        if isinstance(step, Evaluated):
            return explain_accuracy(self.job, step)
        name = self.samples.features[step.feature].title if isinstance(step, Counted | Fitted | Multiplied) else ""
        heading = self.say(f"heading.{step.kind}", feature=clipped(name, 160))
        match step:
            case Started():
                return Explanation(heading, *self._started(step.priors))
            case Counted():
                return Explanation(heading, *self._counted(step))
            case Fitted():
                return Explanation(heading, *self._fitted(step))
            case Asked():
                lead = self.say("asked.first", name=self.samples.names[0]) * (self.samples.query is None)
                formula = r"P(c \mid x) \propto P(c) \prod_j P(x_j \mid c)"
                grid = self._grid([self.say("score"), *(from_log(step.logs[c]) for c in self.shown)])
                return Explanation(heading, self.say.sentences(lead, self.say("asked")), [formula], grid)
            case Multiplied():
                return Explanation(heading, *self._multiplied(step))
        assert isinstance(step, Decided)
        return Explanation(heading, *self._decided(step))

    def _grid(self, *rows: list[Entry], lit: int = -1, foot: str = "") -> Grid:
        """With a column for each class."""
        head = [Cell(clipped(self.classes[c], 90), colour(c), True) for c in self.shown]
        more = self.say("some_classes", shown=CLASSES, count=len(self.classes)) * (len(self.classes) > CLASSES)
        return Grid(["", *head], rows, lit=[lit], foot=" · ".join(filter(None, (foot, more))))

    def _quoted(self, c: int) -> str:
        return f"“{self.classes[c]}”"

    def _name(self, c: int) -> str:
        return tex.text(clipped(self.classes[c], 80))

    def _started(self, priors: Shares) -> tuple[str, list[str], Grid]:
        c = int(priors.counts.argmax())
        text = self.say("started", name=self.classes[c], count=priors.counts[0, c], rows=priors.counts.sum())
        rule = r"\frac{n_c + \lambda}{n + K\lambda}" if priors.laplace else r"\frac{n_c}{n}"
        return (
            text,
            [rf"P(c) = {rule}, \quad P({self._name(c)}) = {tex_share(priors, 0, c)}"],
            self._grid(
                [self.say("row_count"), *priors.counts[0, self.shown]], ["P(c)", *priors.probabilities[0, self.shown]]
            ),
        )

    def _counted(self, step: Counted) -> tuple[str, list[str], Grid]:
        say, shares, feature = self.say, step.shares, self.samples.features[step.feature]
        level, c = int(np.nan_to_num(self.query[step.feature])), self.shown[0]
        facts = {"value": f"{feature.title} = {feature.labels[level]}", "name": self.classes[c]}
        text = say("counted", count=shares.counts[c, level], rows=shares.counts[c].sum(), **facts)
        holes = len(self.samples.x) - int(shares.counts.sum())
        remark = say("counted.smoothed", added=shares.laplace, v=len(feature.labels)) * bool(shares.laplace)
        rule = r"\frac{n_{c,v} + \lambda}{n_c + V\lambda}" if shares.laplace else r"\frac{n_{c,v}}{n_c}"
        given = rf"P({tex.text(clipped(feature.labels[level], 70))} \mid {self._name(c)})"
        levels = window(len(feature.labels), level, ROWS - 1)
        rows: list[list[Entry]] = [
            [
                clipped(feature.labels[v], 110),
                *(Cell(n, "bad" * (not n)) for n in shares.counts[self.shown, v].tolist()),
            ]
            for v in levels
        ]
        rows.append([Cell(total, bold=True) for total in (say("row_count"), *shares.counts[self.shown].sum(axis=1))])
        foot = say("grid.more", shown=len(levels), count=len(feature.labels)) * (len(levels) < len(feature.labels))
        return (
            say.sentences(text, remark, say("holes", count=holes) * bool(holes)),
            [rf"P(v \mid c) = {rule}", f"{given} = {tex_share(shares, c, level)}"],
            self._grid(*rows, lit=level - levels.start, foot=foot),
        )

    def _fitted(self, step: Fitted) -> tuple[str, list[str], Grid]:
        say, bells, c, shown = self.say, step.bells, self.shown[0], self.shown
        widened = [self._quoted(at) for at in np.flatnonzero(bells.widened).tolist()]
        holes, divisor = len(self.samples.x) - int(bells.sizes.sum()), self.job[VARIANCE]
        text = say.sentences(
            say("fitted", feature=self.samples.features[step.feature].title),
            say("fitted.widened", names=widened) * bool(widened),
            say("holes", count=holes) * bool(holes),
        )
        formula = rf"\mu = \frac{{\sum x}}{{n}}, \quad \sigma^2 = \frac{{\sum (x - \mu)^2}}{{{divisor}}}"
        variance = tex.frac(tex.n(bells.squares[c], 4), divisor.replace("n", str(bells.sizes[c])))
        worked = rf"\sigma^2_{{{self._name(c)}}} = {variance} = {tex.n(bells.variances[c], 4)}"
        parts = {"n": bells.sizes, "μ": bells.means, "σ²": bells.variances}
        rows: list[list[Entry]] = [[name, *(num(value, 4) for value in part[shown])] for name, part in parts.items()]
        return text, [formula, *[worked] * (not bells.widened[c])], self._grid(*rows)

    def _multiplied(self, step: Multiplied) -> tuple[str, list[str], Grid]:
        say, likelihood, value = self.say, self.model.likelihoods[step.feature], self.query[step.feature]
        alive, told = np.flatnonzero(np.isfinite(step.before)), self.value(step.feature)
        ranked = alive[np.argsort(-step.factors[alive], kind="stable")].tolist()
        c, vetoed = (ranked or [0])[0], [self._quoted(at) for at in ranked if np.isinf(step.factors[at])]
        if np.isnan(value):
            text = say("multiplied.missing", feature=self.samples.features[step.feature].title)
        elif vetoed:
            text = say("multiplied.veto", value=told, names=vetoed)
        elif len(ranked) < 2:
            text = say("multiplied.late", value=told)
        elif (lead := step.factors[c] - step.factors[ranked[1]]) < 1e-9:
            text = say("multiplied.level", value=told)
        else:
            other = self.classes[ranked[1]]
            text = say("multiplied", value=told, name=self.classes[c], other=other, times=from_log(lead))
        formulas = [r"\mathrm{score}(c) \leftarrow \mathrm{score}(c) \times P(x_j \mid c)"]
        if not isinstance(likelihood, Shares) and not np.isnan(value):
            variance, gap = tex.n(likelihood.variances[c], 4), f"({tex.n(value)} - {tex.term(likelihood.means[c])})^2"
            density = (
                rf"\frac{{1}}{{\sqrt{{2\pi \cdot {variance}}}}} \exp\left(-\frac{{{gap}}}{{2 \cdot {variance}}}\right)"
            )
            formulas = [
                r"p(x \mid c) = \frac{1}{\sqrt{2\pi\sigma^2}} \exp\left(-\frac{(x - \mu)^2}{2\sigma^2}\right)",
                f"{density} = {tex_from_log(step.factors[c])}",
            ]
        grid = self._grid(
            [say("so_far"), *(from_log(step.before[at]) for at in self.shown)],
            [f"× {say('factor')}", *(factor_text(likelihood, at, value, step.factors[at]) for at in self.shown)],
            [f"= {say('score')}", *(Cell(from_log(step.logs[at]), bold=True) for at in self.shown)],
            lit=1,
        )
        return text, formulas, grid

    def _decided(self, step: Decided) -> tuple[str, list[str], Grid]:
        say, c = self.say, int(step.winners[0])
        grid = self._grid(
            ["P(c)", *(fraction(self.model.priors, 0, at) for at in self.shown)],
            [say("score"), *(from_log(step.logs[at]) for at in self.shown)],
            ["P(c | x)", *(Cell(from_log(float(log(step.posterior[at]))), bold=at == c) for at in self.shown)],
            lit=2,
        )
        if not step.posterior.any():
            return say("decided.nothing", name=self.classes[c]), [], grid
        vetoed = [self._quoted(at) for at in np.flatnonzero(np.isinf(step.logs)).tolist()]
        text = say.sentences(
            say("decided", name=self.classes[c], share=percent(step.posterior[c])),
            say("decided.tied", names=[self._quoted(at) for at in step.winners]) * (len(step.winners) > 1),
            say("decided.vetoed", names=vetoed) * bool(vetoed),
        )
        share = tex.frac(tex_from_log(step.logs[c]), tex.total([tex_from_log(score) for score in step.logs], 3))
        rule = rf"P({self._name(c)} \mid x) = \frac{{\mathrm{{score}}({self._name(c)})}}{{\sum_c \mathrm{{score}}(c)}}"
        return text, [rule, f"= {share} = {tex.n(step.posterior[c], 4)}"], grid
