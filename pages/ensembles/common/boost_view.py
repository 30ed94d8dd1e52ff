"""Boosting as points that swell when they are got wrong, and a weighted vote that closes in on them."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.ensembles import boosting as steps
from dm_core.ensembles.committee import Committee
from dm_core.steps import Floats, Step
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.results import Rows
from dm_viz.text import tex
from dm_viz.text.numbers import num, percent
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.marks import Panel
from dm_viz.views.shapes import clipped_list

from .boost_questions import BoostQuestions
from .boosting import ROUNDS
from .common import learner_of, worked_rounds
from .stage import fraction, name_of
from .view import EnsembleView

GROUPS = 6


def _ratio(value: float) -> str:
    return tex.ratio(value, 4, most=200)


def _both(weight: float) -> str:
    """The decimal that a calculator gives, and the fraction if it is one."""
    return f"{num(weight, 4)} ({shown})" if "/" in (shown := fraction(weight)) else num(weight, 4)


class BoostView(EnsembleView[Committee]):
    def set_up(self) -> None:
        self.seat(self.model, learner_of(self.job), weighted=True)
        self.k = next(step.classes for step in self.steps if isinstance(step, steps.Started))
        self.voted = [step for step in self.steps if isinstance(step, steps.Voted | steps.Perfect)]
        errors = {
            "epsilon": [step.wrong.error for step in self.voted],
            "train": [step.tally.train_error for step in self.voted],
            "test": [step.tally.test_error for step in self.voted],
        }
        self.follow([step.round for step in self.voted], errors)
        self.questions = BoostQuestions(self, self.k)

    def training_picture(self, step: Step) -> Sequence[Panel]:
        assert isinstance(step, steps.Weighted)
        stage, tally, seated = self.stage, step.tally, self.model.members[: step.tally.size]
        progress = self.progress.plot(seated[-1].number if seated else 0)
        match step:
            case steps.Resampled():
                plane = stage.plot(self.say("stage.sample", t=step.round), *stage.rows(step.weights, step.counts))
                return plane, stage.members(seated, tally), progress
            case steps.Trained():
                counts = None if step.member.weights is step.weights else step.member.weights
                charts = self.splits.charts(step.split) if step.split else [progress]
                plane = self.alone(step.member, *stage.rows(step.weights, counts))
                return plane, stage.members(seated, tally, step.member, has_say=False), *charts
            case steps.Voted():
                rows = stage.rows(step.weights)
                plane = self.voting(seated, *rows, stage.ringed(rows, self.wrong(tally)))
                return plane, stage.members(seated, tally, step.member), progress
            case steps.Measured():
                has_say = isinstance(step, steps.Trusted | steps.Reweighted | steps.Perfect)
                more = f" · ε = {num(step.wrong.error)}" + f" · α = {num(step.member.say)}" * has_say
                rows = stage.rows(step.weights)
                plane = self.alone(
                    step.member, *rows, stage.ringed(rows, step.wrong.rows), more=more * stage.plane.is_whole
                )
                return plane, stage.members(seated, tally, step.member, has_say), progress
        return self.voting((), *stage.rows(step.weights)), stage.members((), tally), progress

    def training_words(self, step: Step) -> Explanation:
        say, n = self.say, len(self.samples.y)
        heading = say(f"heading.{step.kind}", t=step.round)
        match step:
            case steps.Started():
                text = say.sentences(
                    say("boost.started", n=n, rounds=self.job[ROUNDS]),
                    say("boost.samme", k=self.k) * (self.k > 2),
                    self.sliced(),
                )
                return Explanation(heading, text, [rf"w_i = \frac{{1}}{{n}} = {tex.frac(1, n)}"])
            case steps.Resampled():
                row, out = int(step.counts.argmax()), np.count_nonzero(step.counts == 0)
                facts = {"name": self.samples.names[row], "count": int(step.counts[row]), "weight": step.weights[row]}
                return Explanation(
                    heading, say("boost.resampled", n=len(step.draws), out=out, **facts), [r"P(i) = w_i"]
                )
            case steps.Trained():
                text, formulas, grid = self.splits.explain(step.member, step.split)
                is_first = step.round == 1 and self.splits.measure == "stump"
                return Explanation(heading, say.sentences(say("boost.stump") * is_first, text), formulas, grid)
        assert isinstance(step, steps.Measured)
        name, wrong = name_of(step.member), self.tagged(step.wrong.rows)
        facts = {"name": name, "error": num(step.wrong.error, 4), "chance": 1 - 1 / self.k}
        facts["say"] = num(step.member.say, 4)
        match step:
            case steps.Voted():
                text = say.sentences(say("boost.voted", **facts), self.standing(step.tally, step.changed))
                formulas = [*self._epsilon(step, step.update.previous), self._alpha(step)[1]] * (
                    step.round > worked_rounds(self.job)
                )
                return Explanation(heading, text, formulas or self._sum(step), self.votes_of(step.tally, step.changed))
            case steps.Normalised():
                update, share = step.update, percent(step.weights[step.wrong.rows].sum())
                right = update.previous.sum() - step.wrong.weight
                pairs = ((step.wrong.weight, update.up), (right, update.down))
                parts = " + ".join(rf"{_ratio(weight)} \times {tex.term(factor, 4)}" for weight, factor in pairs)
                formula = rf"Z = \sum_i w_i = {parts} = {tex.n(update.z, 4)}"
                return Explanation(
                    heading,
                    say("boost.normalised", z=num(update.z, 4), share=share, **facts),
                    [formula],
                    self._weights(step),
                )
            case steps.Reweighted():
                power = tex.n(step.member.say, 4)
                fates = ("wrong", "", step.update.up), ("right", "-", step.update.down)
                formulas = [
                    rf"{tex.text(say(f'boost.{fate}'))}\ w \gets w\, e^{{{sign}\alpha}}"
                    rf" = w\, e^{{{sign}{power}}} = w \times {tex.term(factor, 4)}"
                    for fate, sign, factor in fates[: 1 + (self.k == 2)]
                ]
                text = say("boost.reweighted" if self.k == 2 else "boost.reweighted.samme", **facts)
                return Explanation(heading, text, formulas, self._weights(step))
            case steps.Trusted():
                return Explanation(heading, say("boost.trusted", **facts), self._alpha(step))
            case steps.Perfect():
                return Explanation(
                    heading, say("boost.perfect", **facts), [r"\varepsilon \to 0 \implies \alpha \to \infty"]
                )
            case steps.TooWeak() | steps.Reset():
                weights = step.previous if isinstance(step, steps.Reset) else step.weights
                return Explanation(heading, say(f"boost.{step.kind}", **facts), self._epsilon(step, weights))
        key = "boost.measured.named" if 0 < len(wrong) <= 6 else "boost.measured"
        text = say.sentences(say(key, rows=wrong, count=len(wrong), **facts), say("boost.over_n") * self._over_n(step))
        return Explanation(heading, text, self._epsilon(step, step.weights))

    def _sum(self, step: steps.Voted) -> list[str]:
        """With classes +1 and −1 the vote is the sign of one sum, as books write it."""
        if {name.lstrip("+") for name in self.classes} != {"1", "-1"}:
            return []
        terms = [rf"{tex.n(m.say, 4)}\, h_{{{m.number}}}" for m in self.model.members[: step.tally.size]]
        return [rf"H = \operatorname{{sign}}({tex.total(terms, 4)})"]

    @staticmethod
    def _over_n(step: steps.Measured) -> bool:
        return step.wrong.error != step.wrong.weight

    def _epsilon(self, step: steps.Measured, weights: Floats) -> list[str]:
        values, counts = np.unique(weights[step.wrong.rows].round(14), return_counts=True)
        terms = [
            rf"{count} \times " * (count > 1) + _ratio(value)
            for value, count in zip(values[::-1][:8], counts[::-1].tolist(), strict=False)
        ]
        total = tex.total(terms) if len(values) <= 3 else tex.total([*terms[:2], r"\cdots"])
        factor = ""
        if self._over_n(step):
            factor, total = r"\frac{1}{n}", rf"{tex.frac(1, len(weights))} \left({total}\right)"
        return [rf"\varepsilon = {factor} \sum_{{h(x_i) \ne y_i}} w_i = {total} = {tex.n(step.wrong.error, 4)}"]

    def _alpha(self, step: steps.Measured) -> list[str]:
        """The formula, and the same with numbers."""

        def alpha(error: str, others: object) -> str:
            odds = rf"\ln {tex.frac(f'1 - {error}', error)}"
            return rf"\alpha = \frac{{1}}{{2}} {odds}" if self.k == 2 else rf"\alpha = {odds} + \ln {others}"

        worked = alpha(tex.term(step.wrong.error, 4), self.k - 1)
        return [alpha(r"\varepsilon", "(K - 1)"), f"{worked} = {tex.n(step.member.say, 4)}"]

    def _weights(self, step: steps.Reweighted) -> Grid:
        """Rows that had one weight and met one fate stay equal, so they share a line: the heaviest, wrong and right."""
        update, missed = step.update, np.isin(np.arange(len(step.weights)), step.wrong.rows)
        keys = np.log(update.previous).round(9)
        groups = [
            np.flatnonzero((missed == fate) & (keys == key))
            for fate in (True, False)
            for key in np.unique(keys[missed == fate])[::-1][: GROUPS - 1]
        ]
        groups = groups if len(groups) <= GROUPS else [*groups[: GROUPS // 2], *groups[-GROUPS // 2 :]]
        rows: list[list[Entry]] = []
        for group in groups:
            row, tone = group[0], "bad" if missed[group[0]] else "good"
            names = self.tagged(group) if len(group) <= 4 else [self.say("boost.rows", count=len(group))]
            factor = Cell(num(update.up if missed[row] else update.down, 4), tone, True)
            rows.append([clipped_list(names, 110), fraction(update.previous[row]), factor, num(update.scaled[row], 4)])
            rows[-1] += [Cell(_both(step.weights[row]), bold=True)] * isinstance(step, steps.Normalised)
        shown, n = sum(map(len, groups)), len(missed)
        head = [*map(self.say, ("vote.row", "boost.old", "boost.factor", "boost.product")), "÷ Z"][: len(rows[0])]
        return Grid(head, rows, foot=self.say("grid.more", shown=shown, count=n) * (shown < n))

    def tables(self) -> list[Rows]:
        says = [[name_of(member), member.say] for member in self.model.members]
        return [*super().tables(), [[self.say("result.member"), "α"], *says]]

    def last_weights(self) -> Floats:
        return next(step.weights for step in reversed(self.steps) if isinstance(step, steps.Weighted))

    def row_columns(self) -> list[tuple[str, Floats]]:
        return [(self.say("result.weight"), self.last_weights())]

    def result(self) -> Mapping[str, object]:
        alphas = [member.say for member in self.model.members]
        return {**super().result(), "alphas": alphas, "weights": self.last_weights(), "votes": self.model.tally.votes}
