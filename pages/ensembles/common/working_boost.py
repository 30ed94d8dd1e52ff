"""What boosting says of each round's error, say and new weights."""

import numpy as np

from dm_core.ensembles import boosting
from dm_core.ensembles.committee import Consulting
from dm_core.steps import Floats
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import num, percent
from dm_viz.views.grid import Cell, Entry, Grid, greatest, left_out
from dm_viz.views.shapes import clipped_list

from .run import worked_rounds
from .settings import BOOST_ROUNDS
from .view import BoostView, fraction, name_of
from .working import ROWS, EnsembleWorking


def _ratio(value: float) -> str:
    return tex.ratio(value, 4, most=200)


def _both(weight: float) -> str:
    """The decimal that a calculator gives, and the fraction if it is one."""
    return f"{num(weight, 4)} ({shown})" if "/" in (shown := fraction(weight)) else num(weight, 4)


class BoostWorking(EnsembleWorking[BoostView]):
    @for_step
    def started(self, step: boosting.Started) -> Explanation:
        say, n, k = self.say, len(self.names), step.classes
        samme = say("boost.samme", k=k) if k > 2 else ""
        text = say.sentences(say("boost.started", n=n, rounds=self.job[BOOST_ROUNDS]), samme, self.sliced())
        return Explanation(self.heading(step), text, [rf"w_i = \frac{{1}}{{n}} = {tex.frac(1, n)}"])

    @for_step
    def resampled(self, step: boosting.Resampled) -> Explanation:
        row, out = int(step.counts.argmax()), np.count_nonzero(step.counts == 0)
        most = {"name": self.names[row], "count": int(step.counts[row]), "weight": step.weights[row]}
        text = self.say("boost.resampled", n=len(step.draws), out=out, **most)
        return Explanation(self.heading(step), text, ["P(i) = w_i"])

    @for_step
    def trained(self, step: boosting.Trained) -> Explanation:
        lead = self.say("boost.stump") if step.round == 1 and self.view.measure == "stump" else ""
        return self.new_member(step, step.member, step.split, lead)

    @for_step
    def measured(self, step: boosting.Measured) -> Explanation:
        wrong = self.view.tagged(step.wrong.rows)
        text = self._text(step, ".named" if 0 < len(wrong) <= 6 else "", rows=wrong, count=len(wrong))
        text = self.say.sentences(text, self.say("boost.over_n") if step.wrong.is_over_n else "")
        return Explanation(self.heading(step), text, [self._epsilon(step, step.weights)])

    @for_step
    def perfect(self, step: boosting.Perfect) -> Explanation:
        return Explanation(self.heading(step), self._text(step), [r"\varepsilon \to 0 \implies \alpha \to \infty"])

    @for_step
    def too_weak(self, step: boosting.TooWeak) -> Explanation:
        return Explanation(self.heading(step), self._text(step), [self._epsilon(step, step.weights)])

    @for_step
    def reset(self, step: boosting.Reset) -> Explanation:
        return Explanation(self.heading(step), self._text(step), [self._epsilon(step, step.previous)])

    @for_step
    def trusted(self, step: boosting.Trusted) -> Explanation:
        return Explanation(self.heading(step), self._text(step), self._alpha(step))

    @for_step
    def reweighted(self, step: boosting.Reweighted) -> Explanation:
        fates, is_samme = [("wrong", "", step.update.up), ("right", "-", step.update.down)], self.view.k > 2
        formulas = [
            rf"{tex.text(self.say(f'boost.{fate}'))}\ w \gets w\, e^{{{sign}\alpha}}"
            rf" = w\, e^{{{sign}{tex.n(step.member.say, 4)}}} = w \times {tex.term(factor, 4)}"
            for fate, sign, factor in (fates[:1] if is_samme else fates)
        ]
        text = self._text(step, ".samme" if is_samme else "")
        return Explanation(self.heading(step), text, formulas, self._weights(step, is_divided=False))

    @for_step
    def normalised(self, step: boosting.Normalised) -> Explanation:
        update, wrong = step.update, step.wrong
        pairs = (wrong.weight, update.up), (update.previous.sum() - wrong.weight, update.down)
        parts = " + ".join(rf"{_ratio(weight)} \times {tex.term(factor, 4)}" for weight, factor in pairs)
        formula = rf"Z = \sum_i w_i = {parts} = {tex.n(update.z, 4)}"
        text = self._text(step, z=num(update.z, 4), share=percent(step.weights[wrong.rows].sum()))
        return Explanation(self.heading(step), text, [formula], self._weights(step, is_divided=True))

    @for_step
    def voted(self, step: boosting.Voted) -> Explanation:
        formulas = []
        if step.round > worked_rounds(self.job):
            formulas = [self._epsilon(step, step.update.previous), self._alpha(step)[1]]
        elif {name.lstrip("+") for name in self.classes} == {"1", "-1"}:
            # With classes +1 and −1 the vote is the sign of one sum, as books write it.
            terms = [rf"{tex.n(one.say, 4)}\, h_{{{one.number}}}" for one in self.members[: step.tally.size]]
            formulas = [rf"H = \operatorname{{sign}}({tex.total(terms, 4)})"]
        return self.new_vote(step, step.tally, step.changed, self._text(step), formulas)

    def vote_formulas(self, step: Consulting) -> list[str]:
        says = np.array([member.say for member in self.members[: len(step.answers)]])
        lines = [r"H(x) = \operatorname*{arg\,max}_c \sum_t \alpha_t\, [h_t(x) = c]"]
        for at in greatest(step.votes, 2):
            terms = says[step.answers == at]
            total = f" = {tex.n(step.votes[at], 4)}" if len(terms) > 1 else ""
            lines.append(rf"c = {tex.short(self.classes[at], 80)}:\quad {tex.added(terms, 4, places=4)}{total}")
        return lines

    def _text(self, step: boosting.Judged, variant: str = "", **values: object) -> str:
        """The words boost.KIND, which may quote the member's figures."""
        values |= {"error": num(step.wrong.error, 4), "say": num(step.member.say, 4), "chance": 1 - 1 / self.view.k}
        return self.say(f"boost.{step.kind}{variant}", name=name_of(step.member), **values)

    def _epsilon(self, step: boosting.Judged, weights: Floats) -> str:
        values, counts = np.unique(weights[step.wrong.rows].round(14), return_counts=True)
        terms = [
            rf"{count} \times {_ratio(value)}" if count > 1 else _ratio(value)
            for value, count in zip(values[::-1][:3], counts[::-1].tolist(), strict=False)
        ]
        factor, total = "", tex.total(terms if len(values) <= 3 else [*terms[:2], r"\cdots"])
        if step.wrong.is_over_n:
            factor, total = r"\frac{1}{n}", rf"{tex.frac(1, len(weights))} \left({total}\right)"
        return rf"\varepsilon = {factor} \sum_{{h(x_i) \ne y_i}} w_i = {total} = {tex.n(step.wrong.error, 4)}"

    def _alpha(self, step: boosting.Judged) -> list[str]:
        """The formula, and the same with numbers."""

        def alpha(error: str, others: object) -> str:
            odds = rf"\ln {tex.frac(f'1 - {error}', error)}"
            return rf"\alpha = \frac{{1}}{{2}} {odds}" if self.view.k == 2 else rf"\alpha = {odds} + \ln {others}"

        worked = alpha(tex.term(step.wrong.error, 4), self.view.k - 1)
        return [alpha(r"\varepsilon", "(K - 1)"), f"{worked} = {tex.n(step.member.say, 4)}"]

    def _weights(self, step: boosting.Updating, is_divided: bool) -> Grid:
        """Rows that had one weight and met one fate stay equal, so they share a line: the heaviest, wrong and right."""
        update, n = step.update, len(self.names)
        missed, keys = np.isin(np.arange(n), step.wrong.rows), np.log(update.previous).round(9)
        groups = [
            np.flatnonzero((missed == fate) & (keys == key))
            for fate in (True, False)
            for key in np.unique(keys[missed == fate])[::-1][: ROWS - 1]
        ]
        if len(groups) > ROWS:
            groups = [*groups[: ROWS // 2], *groups[-ROWS // 2 :]]
        rows: list[list[Entry]] = []
        for group in groups:
            row = group[0]
            names = self.view.tagged(group) if len(group) <= 4 else [self.say("boost.rows", count=len(group))]
            factor = Cell(num(update.up, 4), "bad", True) if missed[row] else Cell(num(update.down, 4), "good", True)
            rows.append([clipped_list(names, 110), fraction(update.previous[row]), factor, num(update.scaled[row], 4)])
            if is_divided:
                rows[-1].append(Cell(_both(step.weights[row]), bold=True))
        head = [*map(self.say, ("vote.row", "boost.old", "boost.factor", "boost.product")), "÷ Z"][: len(rows[0])]
        # The foot counts the data's rows, of which a line holds several.
        return Grid(head, rows, foot=left_out(self.say, sum(map(len, groups)), n))
