"""PageRank in words, formulas and tables."""

import numpy as np

from dm_core.links.pagerank import Ended, Flow, Shared, Started, Summed, Updated
from dm_core.numeric import tied_greatest
from dm_viz.lesson.parts import Explanation, Working, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import num

from ..common.run import READABLE, SHOWN_ROUNDS
from ..common.settings import TOLERANCE
from ..common.view import best
from ..common.working import ROWS, score_table, term
from .settings import DANGLING, total_rank
from .view import PageRankView


class PageRankWorking(Working[PageRankView]):
    @for_step
    def started(self, step: Started) -> Explanation:
        view, key = self.view, "started" if np.ptp(step.ranks) == 0 else "started.given"
        text = self.say(key, n=view.n, links=len(view.graph.links), rank=step.ranks[0])
        columns = {"R": step.ranks, self.say("web.out"): step.degrees.astype(float)}
        grid = score_table(view, view.pages, step.ranks + step.degrees, columns, ROWS - 1)
        return Explanation(self.heading(step), text, [view.formula("i")], grid)

    @for_step
    def shared(self, step: Shared) -> Explanation:
        view, say, flow, formulas = self.view, self.say, step.flow, []
        dead = say(f"shared.{self.job[DANGLING]}", names=view.labels(view.dead)) if len(view.dead) else ""
        if flow.degrees.any():
            page = int((flow.shares * flow.degrees**2).argmax())
            name, numbers = tex.text(view.label(page, 110)), rf"{term(flow.previous[page])} \div {flow.degrees[page]}"
            formulas.append(rf"\frac{{R({name})}}{{N({name})}} = {numbers} = {term(flow.shares[page])}")
        if view.spreads:
            formulas.append(rf"\frac{{S}}{{n}} = {term(flow.stranded)} \div {view.n} = {term(flow.spread)}")
        columns = {"R": flow.previous, say("column.out"): flow.degrees.astype(float), "R / N": flow.shares}
        grid = score_table(view, view.pages, flow.shares, columns, ROWS - len(formulas))
        return Explanation(self.heading(step), say.sentences(say("shared"), dead), formulas, grid)

    @for_step
    def summed(self, step: Summed) -> Explanation:
        view, flow, sources, name = self.view, step.flow, step.sources, self.view.label(step.page)
        inflow, old, new = flow.inflow[step.page], flow.previous[step.page], flow.ranks[step.page]
        key = "summed" if len(sources) else "summed.none"
        text = self.say(key, name=name, sources=view.labels(sources), inflow=inflow, old=old, new=new)
        parts = [term(share) for share in flow.shares[sources]] if len(sources) <= 3 else [term(inflow)]
        if view.spreads:
            parts.append(term(flow.spread))
        rank = f"{term(new)} = {tex.n(new)}" if "frac" in term(new) else term(new)
        escape = view.escape(tex.n(1 - view.d, 6), str(view.n))
        formulas = [
            view.formula(tex.text(name) if len(name) <= 5 else "i", step.round),
            rf"= {tex.n(view.d, 6)} \times ({tex.total(parts)}) + {escape} = {rank}",
        ]
        columns = {"R(j)": flow.previous, "N(j)": flow.degrees.astype(float), "R(j) / N(j)": flow.shares}
        grid = score_table(view, sources, flow.shares, columns, ROWS - 2) if len(sources) else None
        return Explanation(self.heading(step), text, formulas, grid)

    @for_step
    def updated(self, step: Updated) -> Explanation:
        view, say, flow, t = self.view, self.say, step.flow, step.round
        aside = say("updated.leak", total=flow.ranks.sum()) if flow.stranded and not view.spreads else ""
        text = say.sentences(self._greatest_move(flow), say("web.skipped") if t > SHOWN_ROUNDS else aside)
        formula = rf"R_{{{t}}} = {view.damped(f'M R_{{{t - 1}}}')} \qquad {change(flow)}"
        rounds = [at for at in view.ranks if at <= t][-4:]
        columns = {say("round", n=at) if at else say("heading.started"): view.ranks[at] for at in rounds}
        grid = score_table(view, view.pages, flow.ranks, columns, ROWS + 1, common=True)
        return Explanation(self.heading(step), text, [formula], grid)

    @for_step
    def ended(self, step: Ended) -> Explanation:
        view, say, ranks, total = self.view, self.say, step.flow.ranks, total_rank(self.job)
        if ranks.sum() < 1e-4 * total:
            outcome = say("ended.drained")
        else:
            lost = say("updated.leak", total=ranks.sum()) if ranks.sum() < 0.9995 * total else ""
            outcome = say.sentences(say("ended", names=view.leaders(ranks), rank=ranks.max()), lost)
        sign = "<" if view.has_converged else r"\ge"
        formula = f"{change(step.flow)} {sign} {tex.n(self.job[TOLERANCE])}"
        pages = best(ranks, view.n) if view.n <= READABLE else view.pages
        grid = score_table(view, pages, ranks, {say("web.in"): view.links_in.astype(float), "R": ranks}, READABLE - 1)
        return Explanation(self.heading(step), say.sentences(say(step.kind, t=step.rounds), outcome), [formula], grid)

    def _greatest_move(self, flow: Flow) -> str:
        page = int(tied_greatest(np.abs(flow.ranks - flow.previous))[0])
        key = "updated" if flow.change > 0.002 * flow.ranks.sum() else "updated.little"
        old, new = flow.previous[page], flow.ranks[page]
        # Enough decimals to tell the two apart.
        places = next((places for places in range(3, 9) if num(old, places) != num(new, places)), 3)
        return self.say(key, name=self.view.label(page), old=num(old, places), new=num(new, places), change=flow.change)


def change(flow: Flow) -> str:
    return rf"\sum_i |\Delta R(i)| = {tex.n(flow.change)}"
