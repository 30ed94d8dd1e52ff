"""PageRank's conventions, and its steps in words, formulas and tables."""

from collections.abc import Mapping

import numpy as np

from dm_core.links.flow import READABLE, SHOWN_ROUNDS
from dm_core.links.pagerank import Converged, Flow, Flowing, Shared, Started, Summed, Updated
from dm_core.numeric import tied_greatest
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.parts import Explanation
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Choice, Number
from dm_viz.text import tex
from dm_viz.text.numbers import num
from dm_viz.views.grid import Grid

from ..common.web import ROWS, TOLERANCE, Pages, best, term

DAMPING = Number("damping", 0.85, 0, 1, where="headline")
DANGLING = Choice("dangling", "spread", ("spread", "leak"), where="headline")
TOTAL = Choice("total", "one", ("one", "n"), where="folded")


def total_rank(job: Job) -> float:
    return 1.0 if job[TOTAL] == "one" else float(len(job.graph.names))


class Working:
    def __init__(self, job: Job, pages: Pages, ranks: Mapping[int, Floats], linked: Ints) -> None:
        """`ranks` are those after each round that is shown, and `linked` (n,) the numbers of links in."""
        self.linked = linked
        self.job, self.say, self.pages, self.ranks = job, job.words, pages, ranks
        self.d, self.n, self.every = job[DAMPING], pages.n, np.arange(pages.n)
        self.dead = np.setdiff1d(self.every, job.graph.links[:, 0])
        self.spreads = bool(len(self.dead)) and job[DANGLING] == "spread"

    def explain(self, step: Step) -> Explanation:
        say = self.say
        heading = say(f"heading.{step.kind}", t=step.round)
        if isinstance(step, Started):
            key = "started" if np.ptp(step.ranks) == 0 else "started.given"
            text = say(key, n=self.n, links=len(self.job.graph.links), rank=step.ranks[0])
            columns = {"R": step.ranks, say("web.out"): step.degrees.astype(float)}
            grid = self.pages.table(self.every, step.ranks + step.degrees, columns, rows=ROWS - 1)
            return Explanation(heading, text, [self.formula("i")], grid)
        assert isinstance(step, Flowing)
        if isinstance(step, Shared):
            return Explanation(heading, *self._shared(step.flow))
        if isinstance(step, Summed):
            return Explanation(heading, *self._summed(step))
        change = rf"\sum_i |\Delta R(i)| = {tex.n(step.flow.change)}"
        if isinstance(step, Updated):
            return Explanation(
                heading, self._updated(step), [rf"{self._matrix_form(step.round)} \qquad {change}"], self._rounds(step)
            )
        assert isinstance(step, Converged)
        tolerance = (" < " if step.flow.change < self.job[TOLERANCE] else r" \ge ") + tex.n(self.job[TOLERANCE])
        return Explanation(heading, self._ended(step), [change + tolerance], self._final(step.flow.ranks))

    def formula(self, page: str, t: int = 0) -> str:
        """For round t, or for any round."""
        new, old = (t, t - 1) if t else ("t", "t-1")
        inflow = rf"\sum_{{j \to {page}}} \frac{{R_{{{old}}}(j)}}{{N(j)}}"
        return f"R_{{{new}}}({page}) = {self._damped(inflow)}"

    def _matrix_form(self, t: int) -> str:
        return f"R_{{{t}}} = " + self._damped(f"M R_{{{t - 1}}}")

    def _damped(self, inflow: str) -> str:
        inflow = rf"\left( {inflow} + \frac{{S}}{{n}} \right)" if self.spreads else inflow
        return rf"d\, {inflow} + {self._escape('1 - d', 'n')}"

    def _escape(self, top: str, n: str) -> str:
        return tex.frac(top, n) if self.job[TOTAL] == "one" else f"({top})"

    def _shared(self, flow: Flow) -> tuple[str, list[str], Grid]:
        say, formulas = self.say, []
        dead = say(f"shared.{self.job[DANGLING]}", names=self.pages.names(self.dead)) if len(self.dead) else ""
        if flow.degrees.any():
            page = int((flow.shares * flow.degrees**2).argmax())
            name, numbers = (
                tex.text(self.pages.name(page, 110)),
                rf"{term(flow.previous[page])} \div {flow.degrees[page]}",
            )
            formulas.append(rf"\frac{{R({name})}}{{N({name})}} = {numbers} = {term(flow.shares[page])}")
        if self.spreads:
            formulas.append(rf"\frac{{S}}{{n}} = {term(flow.stranded)} \div {self.n} = {term(flow.spread)}")
        columns = {"R": flow.previous, say("column.out"): flow.degrees.astype(float), "R / N": flow.shares}
        grid = self.pages.table(self.every, flow.shares, columns, rows=ROWS - len(formulas))
        return say.sentences(say("shared"), dead), formulas, grid

    def _summed(self, step: Summed) -> tuple[str, list[str], Grid | None]:
        say, flow, page, sources = self.say, step.flow, step.page, step.sources
        name = self.pages.name(page)
        key = "summed" if len(sources) else "summed.none"
        text = say(
            key,
            name=name,
            sources=self.pages.names(sources),
            inflow=flow.inflow[page],
            old=flow.previous[page],
            new=flow.ranks[page],
        )
        few = len(sources) <= 3
        parts = [term(share) for share in flow.shares[sources]] if few else [term(flow.inflow[page])]
        inflow = tex.total(parts + [term(flow.spread)] * self.spreads)
        rank = term(flow.ranks[page])
        rank += f" = {tex.n(flow.ranks[page])}" if "frac" in rank else ""
        numbers = (
            rf"= {tex.n(self.d, 6)} \times ({inflow}) + {self._escape(tex.n(1 - self.d, 6), str(self.n))} = {rank}"
        )
        columns = {"R(j)": flow.previous, "N(j)": flow.degrees.astype(float), "R(j) / N(j)": flow.shares}
        grid = self.pages.table(sources, flow.shares, columns, rows=ROWS - 2) if len(sources) else None
        return text, [self.formula(tex.text(name) if len(name) <= 5 else "i", step.round), numbers], grid

    def _updated(self, step: Updated) -> str:
        flow = step.flow
        page = int(tied_greatest(np.abs(flow.ranks - flow.previous))[0])
        key = "updated" if flow.change > 0.002 * flow.ranks.sum() else "updated.little"
        old, new = flow.previous[page], flow.ranks[page]
        # Enough decimals to tell the two apart.
        places = next((places for places in range(3, 9) if num(old, places) != num(new, places)), 3)
        text = self.say(key, name=self.pages.name(page), old=num(old, places), new=num(new, places), change=flow.change)
        leaks = flow.stranded and not self.spreads
        aside = self.say("updated.leak", total=flow.ranks.sum()) if leaks else ""
        return self.say.sentences(text, self.say("web.skipped") if step.round > SHOWN_ROUNDS else aside)

    def _rounds(self, step: Updated) -> Grid:
        rounds = [t for t in self.ranks if t <= step.round][-4:]
        columns = {self.say("round", n=t) if t else self.say("heading.started"): self.ranks[t] for t in rounds}
        return self.pages.table(self.every, step.flow.ranks, columns, common=True, rows=ROWS + 1)

    def _ended(self, step: Converged) -> str:
        ranks, total = step.flow.ranks, total_rank(self.job)
        text = self.say(step.kind, t=step.rounds)
        if ranks.sum() < 1e-4 * total:
            return self.say.sentences(text, self.say("ended.drained"))
        lead = self.say("ended", names=self.pages.leaders(ranks), rank=ranks.max())
        lost = self.say("updated.leak", total=ranks.sum()) if ranks.sum() < 0.9995 * total else ""
        return self.say.sentences(text, lead, lost)

    def _final(self, ranks: Floats) -> Grid:
        pages = best(ranks, self.n) if self.n <= READABLE else self.every
        return self.pages.table(
            pages, ranks, {self.say("web.in"): self.linked.astype(float), "R": ranks}, rows=READABLE - 1
        )
