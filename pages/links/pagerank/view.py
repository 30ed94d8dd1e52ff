"""A finished run of PageRank, and its outcome."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.links.pagerank import Converged, Ended, Updated
from dm_core.steps import Floats
from dm_viz.lesson.results import Listing, ResultTable, figures, heads
from dm_viz.text import tex
from dm_viz.text.numbers import num

from ..common.view import LinkView, best
from .settings import DAMPING, DANGLING, TOTAL


class PageRankView(LinkView[Floats]):
    def set_up(self) -> None:
        super().set_up()
        self.end = self.first(Ended)
        self.rounds = self.end.rounds
        self.flows = {step.round: step.flow for step in self.every(Updated)}
        self.flows[self.rounds] = self.end.flow
        self.ranks = {0: self.flows[1].previous} | {t: flow.ranks for t, flow in self.flows.items()}
        """At the start, and after each round that is shown."""
        self.d, self.pages, self.degrees = self.job[DAMPING], np.arange(self.n), self.end.flow.degrees
        self.links_in = np.bincount(self.graph.links[:, 1], minlength=self.n)
        self.dead = np.flatnonzero(self.degrees == 0)
        self.spreads = len(self.dead) > 0 and self.job[DANGLING] == "spread"
        self.has_converged = isinstance(self.end, Converged)

    def formula(self, page: str, t: int = 0) -> str:
        """For round t, or for any round."""
        new, old = (t, t - 1) if t else ("t", "t-1")
        inflow = rf"\sum_{{j \to {page}}} \frac{{R_{{{old}}}(j)}}{{N(j)}}"
        return f"R_{{{new}}}({page}) = {self.damped(inflow)}"

    def damped(self, inflow: str) -> str:
        inflow = rf"\left( {inflow} + \frac{{S}}{{n}} \right)" if self.spreads else inflow
        return rf"d\, {inflow} + {self.escape('1 - d', 'n')}"

    def escape(self, top: str, n: str) -> str:
        return tex.frac(top, n) if self.job[TOTAL] == "one" else f"({top})"

    def result(self) -> Mapping[str, object]:
        return {"ranks": self.by_name(self.model), "rounds": self.rounds, "converged": self.has_converged}

    def tables(self) -> Sequence[ResultTable]:
        ranks = list(zip(map(self.graph.shown, self.graph.names), self.model, strict=True))
        return [
            Listing(heads(self.job, "page", "rank"), ranks),
            figures(self.job, rounds=self.rounds, converged=self.has_converged),
        ]

    def scores(self) -> Mapping[str, str]:
        first = int(best(self.model, 1)[0])
        return {
            self.say("score.first"): f"{self.label(first)} ({num(self.model[first])})",
            self.say("score.total"): num(self.model.sum()),
            self.say("web.rounds"): str(self.rounds),
        }
