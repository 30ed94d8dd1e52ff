"""Naive Bayes in words, formulas and tables."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dm_core.classification.naive_bayes import Asked, Bells, Counted, Decided, Fitted, Multiplied, Shares, Started, log
from dm_core.steps import Ints
from dm_viz.lesson.accuracy import ClassifierWorking
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import num, percent
from dm_viz.views.grid import Cell, Entry, Grid, greatest, left_out, window
from dm_viz.views.shapes import clipped

from .settings import VARIANCE
from .view import BayesView, fraction, from_log

CLASSES, CATEGORIES = 3, 4
"""A table has room for this many classes, the likeliest for the query, and this many categories."""


def tex_from_log(ln: float) -> str:
    digits, _, power = from_log(ln).replace("−", "-").partition("e")
    return rf"{digits} \times 10^{{{power}}}" if power else digits


def tex_share(shares: Shares, row: int, column: int) -> str:
    count, size, v = shares.counts[row, column], shares.counts[row].sum(), shares.counts.shape[1]
    added, share = tex.n(shares.laplace), tex.n(shares.probabilities[row, column])
    if shares.laplace:
        return tex.frac(f"{count} + {added}", rf"{size} + {v} \times {added}") + f" = {share}"
    return f"{tex.frac(count, size)} = {share}" if size else share


class BayesWorking(ClassifierWorking[BayesView]):
    def set_up(self) -> None:
        self.classes, self.features = self.view.classes, self.view.features
        self.shown: list[int] = sorted(greatest(self.view.decided.logs, CLASSES).tolist())

    @for_step
    def started(self, step: Started) -> Explanation:
        priors, c = step.priors, int(step.priors.counts.argmax())
        text = self.say("started", name=self.classes[c], count=priors.counts[0, c], rows=priors.counts.sum())
        rule = r"\frac{n_c + \lambda}{n + K\lambda}" if priors.laplace else r"\frac{n_c}{n}"
        formula = rf"P(c) = {rule}, \quad P({self._name(c)}) = {tex_share(priors, 0, c)}"
        counts, shares = priors.counts[0, self.shown], priors.probabilities[0, self.shown]
        grid = self._grid([self.say("row_count"), *counts], ["P(c)", *shares])
        return Explanation(self.heading(step), text, [formula], grid)

    @for_step
    def counted(self, step: Counted) -> Explanation:
        say, shares, feature = self.say, step.shares, self.features[step.feature]
        level, c = int(np.nan_to_num(self.view.query[step.feature])), self.shown[0]
        value, counts = f"{feature.title} = {feature.labels[level]}", shares.counts[self.shown]
        text = say.sentences(
            say("counted", value=value, name=self.classes[c], count=counts[0, level], rows=counts[0].sum()),
            say("counted.smoothed", added=shares.laplace, v=len(feature.labels)) if shares.laplace else "",
            self._holes(shares.counts.sum()),
        )
        rule = r"\frac{n_{c,v} + \lambda}{n_c + V\lambda}" if shares.laplace else r"\frac{n_{c,v}}{n_c}"
        given = rf"P({tex.short(feature.labels[level], 70)} \mid {self._name(c)})"
        formulas = [rf"P(v \mid c) = {rule}", f"{given} = {tex_share(shares, c, level)}"]
        levels = window(len(feature.labels), level, CATEGORIES)
        rows: list[list[Entry]] = [
            [clipped(feature.labels[v], 110), *(Cell(n, "" if n else "bad") for n in counts[:, v].tolist())]
            for v in levels
        ]
        grid = self._grid(*rows, lit=level - levels.start).part_of(len(feature.labels), say)
        totals = [Cell(total, bold=True) for total in (say("row_count"), *counts.sum(axis=1))]
        return Explanation(self._heading(step), text, formulas, replace(grid, rows=[*rows, totals]))

    @for_step
    def fitted(self, step: Fitted) -> Explanation:
        say, bells, c, divisor = self.say, step.bells, self.shown[0], self.job[VARIANCE]
        text = say.sentences(
            say("fitted", feature=self.features[step.feature].title),
            say("fitted.widened", names=self._quoted(np.flatnonzero(bells.widened))) if bells.widened.any() else "",
            self._holes(bells.sizes.sum()),
        )
        formulas = [rf"\mu = \frac{{\sum x}}{{n}}, \quad \sigma^2 = \frac{{\sum (x - \mu)^2}}{{{divisor}}}"]
        if not bells.widened[c]:
            variance = tex.frac(tex.n(bells.squares[c], 4), divisor.replace("n", str(bells.sizes[c])))
            formulas.append(rf"\sigma^2_{{{self._name(c)}}} = {variance} = {tex.n(bells.variances[c], 4)}")
        parts = {"n": bells.sizes, "μ": bells.means, "σ²": bells.variances}
        rows = [[name, *(num(value, 4) for value in part[self.shown])] for name, part in parts.items()]
        return Explanation(self._heading(step), text, formulas, self._grid(*rows))

    @for_step
    def asked(self, step: Asked) -> Explanation:
        lead = self.say("asked.first", name=self.names[0]) if self.job.samples.query is None else ""
        formula = r"P(c \mid x) \propto P(c) \prod_j P(x_j \mid c)"
        grid = self._grid([self.say("score"), *map(from_log, step.logs[self.shown])])
        return Explanation(self.heading(step), self.say.sentences(lead, self.say("asked")), [formula], grid)

    @for_step
    def multiplied(self, step: Multiplied) -> Explanation:
        say, likelihood, value = self.say, self.view.model.likelihoods[step.feature], self.view.query[step.feature]
        alive = np.flatnonzero(np.isfinite(step.before))
        ranked = alive[greatest(step.factors[alive])]
        formulas = [r"\mathrm{score}(c) \leftarrow \mathrm{score}(c) \times P(x_j \mid c)"]
        if isinstance(likelihood, Bells) and not np.isnan(value):
            c = ranked[0] if len(ranked) else 0
            variance, gap = tex.n(likelihood.variances[c], 4), f"({tex.n(value)} - {tex.term(likelihood.means[c])})^2"
            formulas = [
                r"p(x \mid c) = \frac{1}{\sqrt{2\pi\sigma^2}} \exp\left(-\frac{(x - \mu)^2}{2\sigma^2}\right)",
                rf"\frac{{1}}{{\sqrt{{2\pi \cdot {variance}}}}} \exp\left(-\frac{{{gap}}}{{2 \cdot {variance}}}\right)"
                f" = {tex_from_log(step.factors[c])}",
            ]
        grid = self._grid(
            [say("so_far"), *map(from_log, step.before[self.shown])],
            [f"× {say('factor')}", *(self.view.factor(step, at) for at in self.shown)],
            [f"= {say('score')}", *(Cell(from_log(ln), bold=True) for ln in step.logs[self.shown])],
            lit=1,
        )
        return Explanation(self._heading(step), self._evidence(step, ranked), formulas, grid)

    @for_step
    def decided(self, step: Decided) -> Explanation:
        say, c = self.say, int(step.winners[0])
        grid = self._grid(
            ["P(c)", *(fraction(self.view.model.priors, 0, at) for at in self.shown)],
            [say("score"), *map(from_log, step.logs[self.shown])],
            ["P(c | x)", *(Cell(from_log(float(log(step.posterior[at]))), bold=at == c) for at in self.shown)],
            lit=2,
        )
        if not step.posterior.any():
            return Explanation(self.heading(step), say("decided.nothing", name=self.classes[c]), grid=grid)
        vetoed = self._quoted(np.flatnonzero(np.isinf(step.logs)))
        text = say.sentences(
            say("decided", name=self.classes[c], share=percent(step.posterior[c])),
            say("decided.tied", names=self._quoted(step.winners)) if len(step.winners) > 1 else "",
            say("decided.vetoed", names=vetoed) if vetoed else "",
        )
        share = tex.frac(tex_from_log(step.logs[c]), tex.total([tex_from_log(score) for score in step.logs], 3))
        rule = rf"P({self._name(c)} \mid x) = \frac{{\mathrm{{score}}({self._name(c)})}}{{\sum_c \mathrm{{score}}(c)}}"
        return Explanation(self.heading(step), text, [rule, f"= {share} = {tex.n(step.posterior[c], 4)}"], grid)

    def _evidence(self, step: Multiplied, ranked: Ints) -> str:
        """What a value says for the classes that are not yet ruled out, which are `ranked` by their factors."""
        say, value, factors = self.say, self.view.value(step.feature), step.factors[ranked]
        if np.isnan(self.view.query[step.feature]):
            return say("multiplied.missing", feature=self.features[step.feature].title)
        if np.isinf(factors).any():
            return say("multiplied.veto", value=value, names=self._quoted(ranked[np.isinf(factors)]))
        if len(ranked) < 2:
            return say("multiplied.late", value=value)
        lead, name, other = factors[0] - factors[1], self.classes[ranked[0]], self.classes[ranked[1]]
        key = "multiplied.level" if lead < 1e-9 else "multiplied"
        return say(key, value=value, name=name, other=other, times=from_log(lead))

    def _heading(self, step: Counted | Fitted | Multiplied) -> str:
        return self.heading(step, feature=clipped(self.features[step.feature].title, 160))

    def _holes(self, known: int) -> str:
        return self.say("holes", count=len(self.names) - int(known)) if known < len(self.names) else ""

    def _grid(self, *rows: Sequence[Entry], lit: int = -1) -> Grid:
        """With a column for each class."""
        foot = left_out(self.say, CLASSES, len(self.classes), "some_classes")
        return Grid(["", *(self.view.class_cell(c, 90) for c in self.shown)], rows, lit=[lit], foot=foot)

    def _quoted(self, classes: Ints) -> list[str]:
        return [f"“{self.classes[c]}”" for c in classes]

    def _name(self, c: int) -> str:
        return tex.short(self.classes[c], 80)
