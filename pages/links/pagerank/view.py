"""PageRank as rings that grow and parcels of rank that travel along the links, beside the link matrix."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from dm_core.links.flow import READABLE
from dm_core.links.pagerank import Converged, Flowing, Shared, Started, Summed, Updated
from dm_core.steps import Bools, Floats, Step
from dm_viz.lesson.results import Rows, figures, heads, yes_or_no
from dm_viz.lesson.view import View
from dm_viz.text.numbers import num
from dm_viz.views.chart import bars
from dm_viz.views.colours import mix, tint
from dm_viz.views.graph import Diagram
from dm_viz.views.marks import HEAD, Areas, Box, Key, Labels, Lines, Mark, Panel, Plot, Points
from dm_viz.views.shapes import boxes, clipped

from ..common.web import BESIDE, GRAPH, History, Pages, best, decimals
from .questions import Questions
from .working import DAMPING, Working

MATRIX = BESIDE._replace(height=264)
BARS = Box(BESIDE.x, 268, BESIDE.width, 162)
LINKED, JUMPED = mix("c0", "paper", 0.4), mix("c2", "paper", 0.75)


class PageRankView(View[Floats]):
    def set_up(self) -> None:
        start = self.steps[0]
        assert isinstance(start, Started)
        self.pages, self.degrees = Pages(self.job), start.degrees
        self.linked = np.bincount(self.job.graph.links[:, 1], minlength=self.pages.n)
        self.ranks = {0: start.ranks} | {
            rounds_done(s): s.flow.ranks for s in self.steps if isinstance(s, Updated | Converged)
        }
        worked = [step.page for step in self.steps if isinstance(step, Summed)]
        self.diagram = Diagram(self.job.graph, GRAPH, self.say, self.model, worked)
        self.top = max(float(ranks.max()) for ranks in self.ranks.values())
        self.top_share = max(float(step.flow.shares.max()) for step in self.steps if isinstance(step, Flowing)) or 1
        series = {
            self.pages.name(page, 70): np.array([ranks[page] for ranks in self.ranks.values()])
            for page in best(self.model, 4).tolist()
        }
        changes = {rounds_done(s): s.flow.change for s in self.steps if isinstance(s, Updated | Converged)}
        self.history = History(self.say, list(self.ranks), series, changes)
        self.working: Working = Working(self.job, self.pages, self.ranks, self.linked)
        self.questions = Questions(self.working, self.steps[-1])

    def picture(self, step: Step) -> Sequence[Panel]:
        done = np.full(self.pages.n, isinstance(step, Updated | Converged))
        done = step.done if isinstance(step, Summed) else done
        ranks = np.where(done, step.flow.ranks, step.flow.previous) if isinstance(step, Flowing) else self.ranks[0]
        hand = step.page if isinstance(step, Summed) else -1
        graph, history = self._graph(step, ranks, done, hand), self.history.plots(rounds_done(step))
        if self.pages.n > READABLE:
            links = {self.say("web.in"): self.linked}
            most = 200 if isinstance(step, Converged) else 17
            return graph, self.pages.ranking("ranking", BESIDE, self.say("leaders"), ranks, links, most), *history
        top = best(ranks, 7)
        lit = np.flatnonzero(top == hand).tolist()
        leaders = bars(
            BARS, self.pages.names(top), ranks[top].tolist(), title=self.say("leaders"), lit=lit, top=self.top
        )
        return graph, self._matrix(hand) if hand >= 0 else self.plain_matrix, leaders, *history

    def _graph(self, step: Step, ranks: Floats, done: Bools, hand: int) -> Plot:
        diagram, say = self.diagram, self.say
        (sources, targets), is_dead = diagram.links.T, self.degrees[diagram.nodes] == 0
        radii = diagram.radii(ranks / self.top)
        shares, jumped = np.zeros(len(sources)), 0.0
        if isinstance(step, Flowing):
            shares = step.flow.shares[sources] / self.top_share
            jumped = step.flow.escape + self.job[DAMPING] * step.flow.spread
        figures = dict(zip(diagram.nodes.tolist(), decimals(ranks[diagram.nodes]), strict=True))

        def hover(page: int) -> str:
            return say("hover", rank=num(ranks[page], 4), into=self.linked[page], out=self.degrees[page])

        is_old = isinstance(step, Shared | Summed) & ~done[diagram.nodes]
        marks = [
            diagram.rings("ranks", radii, LINKED),
            diagram.rings("jumps", diagram.radii(done * jumped / self.top), JUMPED),
            diagram.arrows("links", radii, tint("soft", 0.55), shares),
            diagram.arrows("incoming", radii, "focus", shares, targets == hand),
            *self._parcels(step, radii, shares, done),
            *diagram.dots(
                hover, ["paper"] * len(is_dead), np.where(is_dead, "square", "circle"), np.where(is_dead, "bad", "ink")
            ),
            diagram.focus(hand, radii),
            diagram.captions(radii, figures.__getitem__, np.where(is_old, "soft", "ink")),
        ]
        legend = [Key(say("key.rank"), LINKED), Key(say("key.jumps"), JUMPED)]
        return diagram.plot(*marks, legend=legend + [Key(say("key.dead"), "bad", "square-open")] * bool(is_dead.any()))

    def _parcels(self, step: Step, radii: Floats, shares: Floats, done: Bools) -> list[Mark | None]:
        """They wait unseen inside their sources, come out along the links, and go into each target as it adds up."""
        diagram, (sources, targets) = self.diagram, self.diagram.links.T
        travelling = isinstance(step, Shared | Summed)
        stage = np.where(done[targets], 1, diagram.stops) * travelling
        sizes = 5 + (13 if diagram.is_roomy else 7) * np.sqrt(shares)
        parcels = Points(
            "parcels", diagram.along(radii, stage), "c0", size=sizes, opacity=float(travelling), glide=True
        )
        if not isinstance(step, Shared | Summed) or not diagram.is_roomy or len(sources) > 24:
            return [parcels]
        waiting = stage < 1
        texts = np.array(decimals(step.flow.shares[sources]), dtype=object)[waiting]
        return [parcels, Labels("shares", diagram.along(radii, stage, 14)[waiting], texts, "c0", size=11, halo=True)]

    @cached_property
    def plain_matrix(self) -> Plot:
        return self._matrix(-1)

    def _matrix(self, hand: int) -> Plot:
        """A column is what one page gives, and a row is what one page gets."""
        n, (sources, targets) = self.pages.n, self.job.graph.links.T
        names = [clipped(self.pages.name(page), 50, 11) for page in range(n)]
        left, top = (26 if self.diagram.are_short else 54), HEAD + 18
        wide, tall = min(52, (MATRIX.width - left - 2) / n), min(52, (MATRIX.height - top - 2) / n)
        x, y = left + wide * np.arange(n), top + tall * np.arange(n)
        dead, lit = x[self.degrees == 0], y[np.arange(n) == hand]
        rules = np.concatenate([boxes(left, y, x[-1] + wide, y + tall), boxes(x, top, x + wide, y[-1] + tall)])
        cells = np.column_stack([x[sources] + wide / 2, y[targets] + tall / 2])
        entries = [f"1/{degree}".removesuffix("/1") for degree in self.degrees[sources].tolist()]
        heads = [name if self.diagram.are_short else name[: max(1, int(wide // 11))] for name in names]
        marks: list[Mark] = [
            Areas("dead", boxes(dead, top, dead + wide, y[-1] + tall), tint("bad", 0.1)),
            Areas("entries", boxes(x[sources], y[targets], x[sources] + wide, y[targets] + tall), tint("c0", 0.18)),
            Lines("rules", rules, "line", width=1),
            Areas("row", boxes(1, lit, x[-1] + wide, lit + tall), tint("focus", 0.2), edge="focus", edge_width=1.5),
            Labels("figures", cells, entries, size=14 if n <= 6 else 11),
            Labels(
                "rows", np.column_stack([np.full(n, left - 4), y + tall / 2]), names, "soft", size=11, align="right"
            ),
            Labels("columns", np.column_stack([x + wide / 2, np.full(n, top - 8)]), heads, "soft", size=11),
        ]
        return Plot("matrix", MATRIX, marks, title=self.say("matrix"))

    def result(self) -> Mapping[str, object]:
        last = self.steps[-1]
        return {
            "ranks": self.pages.by_name(self.model),
            "rounds": rounds_done(last),
            "converged": type(last) is Converged,
        }

    def tables(self) -> list[Rows]:
        job, last = self.job, self.steps[-1]
        return [
            [heads(job, "page", "rank"), *zip(map(job.data.shown, job.graph.names), self.model, strict=True)],
            figures(job, rounds=rounds_done(last), converged=yes_or_no(job, type(last) is Converged)),
        ]

    def scores(self) -> Mapping[str, str]:
        first = int(best(self.model, 1)[0])
        return {
            self.say("score.first"): f"{self.pages.name(first)} ({num(self.model[first])})",
            self.say("score.total"): num(self.model.sum()),
            self.say("web.rounds"): str(rounds_done(self.steps[-1])),
        }


def rounds_done(step: Step) -> int:
    return step.rounds if isinstance(step, Converged) else step.round - isinstance(step, Shared | Summed)
