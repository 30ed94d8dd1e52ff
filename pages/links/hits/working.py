"""HITS in words, formulas and tables."""

import numpy as np

from dm_core.links.hits import AllSummed, Ended, Expanded, Iterated, Rooted, Scaled, Started, Summed, Unlinked, Updated
from dm_viz.lesson.parts import Explanation, Working, for_step
from dm_viz.text import tex

from ..common.run import SHOWN_ROUNDS
from ..common.working import ROWS, score_table, term
from .settings import NORM
from .view import SUMS, HitsView


class HitsWorking(Working[HitsView]):
    @for_step
    def rooted(self, step: Rooted) -> Explanation:
        return Explanation(self.heading(step), self.say("rooted", names=self.view.labels(np.flatnonzero(step.root))))

    @for_step
    def expanded(self, step: Expanded) -> Explanation:
        view, say = self.view, self.say
        cited, citing = view.labels(np.flatnonzero(step.cited)), view.labels(np.flatnonzero(step.citing))
        sizes = say("expanded.size", size=len(view.base), left=view.n - len(view.base))
        return Explanation(self.heading(step), say.sentences(say("expanded", cited=cited, citing=citing), sizes))

    @for_step
    def started(self, step: Started) -> Explanation:
        text = self.say("started", size=len(self.view.base), links=step.links)
        return Explanation(self.heading(step), text, [formula.format("p") for formula in SUMS.values()])

    @for_step
    def unlinked(self, step: Unlinked) -> Explanation:
        return Explanation(self.heading(step), self.say("unlinked"))

    @for_step
    def summed(self, step: Summed) -> Explanation:
        heading, side, others, name = self.heading(step), step.side, step.neighbours, self.view.label(step.page)
        formula, total = SUMS[side].format(tex.text(name) if len(name) <= 5 else "p"), term(step.own[step.page])
        if not len(others):
            return Explanation(heading, self.say(f"summed.{side}.none", name=name), [f"{formula} = 0"])
        text = self.say(f"summed.{side}", name=name, names=self.view.labels(others))
        if len(others) > 7:
            grid = score_table(self.view, others, step.other, {"a(q)" if side == "hub" else "h(q)": step.other})
            return Explanation(heading, text, [f"{formula} = {total}"], grid)
        formula += " = " + " + ".join(map(term, step.other[others]))
        return Explanation(heading, text, [f"{formula} = {total}" if len(others) > 1 else formula])

    @for_step
    def all_summed(self, step: AllSummed) -> Explanation:
        view, side = self.view, step.side
        text = self.say(f"all.{side}", names=view.leaders(step.own), top=step.own.max())
        columns = {"a" if side == "hub" else "h": step.other, self.say(f"column.{side}"): step.own}
        grid = score_table(view, view.base, step.own, columns)
        return Explanation(self.heading(step), text, [SUMS[side].format("p")], grid)

    @for_step
    def scaled(self, step: Scaled) -> Explanation:
        say, norm, letter, sums = self.say, self.job[NORM], step.side[0], step.raw[step.raw > 0]
        shown = [*sums[:5], sums[-1]] if len(sums) > 5 else sums
        size = {
            "l2": rf"\sqrt{{\sum {letter}^2}} = \sqrt{{{tex.total([f'{tex.term(value)}^2' for value in shown], 5)}}}",
            "max": rf"\max {letter}",
            "sum": rf"\sum {letter} = {tex.total([term(value) for value in shown], 5)}",
        }[norm]
        columns = {say(f"column.{step.side}"): step.raw, say("column.scaled"): step.own}
        text, grid = say(f"scaled.{norm}", norm=step.norm), score_table(self.view, self.view.base, step.own, columns)
        return Explanation(self.heading(step), text, [f"{size} = {term(step.norm)}"], grid)

    @for_step
    def updated(self, step: Updated) -> Explanation:
        view, say, a, h = self.view, self.say, step.scores.authorities, step.scores.hubs
        aside = say("web.skipped") if step.round > SHOWN_ROUNDS else self._leaders(step)
        text = say.sentences(say("updated", a=step.norms[0], h=step.norms[1]), aside)
        columns = {say("column.authority"): step.raw[0], "a": a, say("column.hub"): step.raw[1], "h": h}
        return Explanation(self.heading(step), text, [change(step)], score_table(view, view.base, a + h, columns))

    @for_step
    def ended(self, step: Ended) -> Explanation:
        view, say, a, h = self.view, self.say, step.scores.authorities, step.scores.hubs
        text = say.sentences(say(step.kind, t=step.rounds), self._leaders(step))
        grid = score_table(view, view.base, a + h, {say("as.authority"): a, say("as.hub"): h}, ROWS + 1)
        return Explanation(self.heading(step), text, [change(step)], grid)

    def _leaders(self, step: Iterated) -> str:
        leaders = self.view.leaders
        return self.say("leaders", authorities=leaders(step.scores.authorities), hubs=leaders(step.scores.hubs))


def change(step: Iterated) -> str:
    return rf"\sum |\Delta a| + \sum |\Delta h| = {tex.n(step.change)}"
