"""PageRank as rings that grow and parcels of rank that travel along the links, beside the link matrix."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from dm_core.links.pagerank import Ended, Flow, Shared, Started, Summed, Updated
from dm_core.steps import Bools, Floats
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.text.numbers import num
from dm_viz.views.chart import bars
from dm_viz.views.colours import mix, tint
from dm_viz.views.graph import GraphDiagram
from dm_viz.views.marks import HEAD, Areas, Box, Key, Labels, Lines, Mark, Panel, Plot, Points, Sheet
from dm_viz.views.shapes import boxes, clipped, spots

from ..common.picture import BESIDE, GRAPH, ScoreHistory, ranking
from ..common.run import READABLE
from ..common.view import best, decimals
from .view import PageRankView

MATRIX = BESIDE._replace(height=264)
BARS = Box(BESIDE.x, 268, BESIDE.width, 162)
LINKED, JUMPED = mix("c0", "paper", 0.4), mix("c2", "paper", 0.75)


class PageRankPicture(Picture[PageRankView]):
    def set_up(self) -> None:
        view = self.view
        worked = [step.page for step in self.view.every(Summed)]
        self.diagram = GraphDiagram(view.graph, GRAPH, self.say, view.model, worked)
        self.top = max(float(ranks.max()) for ranks in view.ranks.values())
        self.top_share = max(float(flow.shares.max()) for flow in view.flows.values()) or 1
        changes = {t: flow.change for t, flow in view.flows.items()}
        self.history = ScoreHistory(view, best(view.model, 4).tolist(), view.ranks, changes)
        self.matrix = cache(self._matrix)
        self.no_page = np.zeros(view.n, dtype=bool)

    @for_step
    def started(self, step: Started) -> Sequence[Panel]:
        return self._panels(0, None, self.no_page)

    @for_step
    def shared(self, step: Shared) -> Sequence[Panel]:
        return self._panels(step.round - 1, step.flow, ~self.no_page)

    @for_step
    def summed(self, step: Summed) -> Sequence[Panel]:
        return self._panels(step.round - 1, step.flow, ~step.done, step.page)

    @for_step
    def updated(self, step: Updated) -> Sequence[Panel]:
        return self._panels(step.round, step.flow, self.no_page)

    @for_step
    def ended(self, step: Ended) -> Sequence[Panel]:
        return self._panels(step.rounds, step.flow, self.no_page, most=200)

    def _panels(self, t: int, flow: Flow | None, waiting: Bools, hand: int = -1, most: int = 17) -> Sequence[Panel]:
        """After t whole rounds. The `waiting` pages have not yet added up what the flow brings them."""
        view, title = self.view, self.say("leaders")
        ranks = np.where(waiting, flow.previous, flow.ranks) if flow else view.ranks[0]
        graph, history = self._graph(ranks, flow, waiting, hand), self.history.plots(t)
        if view.n > READABLE:
            grid = ranking(view, best(ranks, most), ranks, self.say("web.in"), view.links_in)
            return graph, Sheet("ranking", BESIDE, grid, title), *history
        top = best(ranks, 7)
        lit = np.flatnonzero(top == hand).tolist()
        leaders = bars(BARS, view.labels(top), ranks[top].tolist(), title=title, lit=lit, top=self.top)
        return graph, self.matrix(hand), leaders, *history

    def _graph(self, ranks: Floats, flow: Flow | None, waiting: Bools, hand: int) -> Plot:
        view, diagram, say = self.view, self.diagram, self.say
        (sources, targets), is_dead = diagram.links.T, view.degrees[diagram.nodes] == 0
        radii = diagram.radii(ranks / self.top)
        sent = flow.shares[sources] if flow else np.zeros(len(sources))
        jumped = flow.escape + view.d * flow.spread if flow else 0.0
        figures = dict(zip(diagram.nodes.tolist(), decimals(ranks[diagram.nodes]), strict=True))

        def hover(page: int) -> str:
            return say("hover", rank=num(ranks[page], 4), into=view.links_in[page], out=view.degrees[page])

        shapes, tones = np.where(is_dead, "square", "circle"), np.where(is_dead, "bad", "ink")
        marks = [
            diagram.rings("ranks", radii, LINKED),
            diagram.rings("jumps", diagram.radii(np.where(waiting, 0, jumped) / self.top), JUMPED),
            diagram.arrows("links", radii, tint("soft", 0.55), sent / self.top_share),
            diagram.arrows("incoming", radii, "focus", sent / self.top_share, targets == hand),
            *self._parcels(radii, sent, waiting[targets], is_moving=hand >= 0 or bool(waiting.any())),
            *diagram.dots(hover, ["paper"] * len(is_dead), shapes, tones),
            diagram.focus(hand, radii),
            diagram.captions(radii, figures.__getitem__, np.where(waiting[diagram.nodes], "soft", "ink")),
        ]
        legend = [Key(say("key.rank"), LINKED), Key(say("key.jumps"), JUMPED)]
        if is_dead.any():
            legend.append(Key(say("key.dead"), "bad", "square-open"))
        return diagram.plot(*marks, legend=legend)

    def _parcels(self, radii: Floats, sent: Floats, on_link: Bools, is_moving: bool) -> list[Mark]:
        """They wait unseen inside their sources, come out along the links, and go into each target as it adds up."""
        diagram = self.diagram
        stage = np.where(on_link, diagram.stops, 1 if is_moving else 0)
        sizes = 5 + (13 if diagram.is_roomy else 7) * np.sqrt(sent / self.top_share)
        parcels = Points("parcels", diagram.along(radii, stage), "c0", size=sizes, opacity=float(is_moving), glide=True)
        if not is_moving or not diagram.is_roomy or len(sent) > 24:
            return [parcels]
        texts = np.array(decimals(sent), dtype=object)[on_link]
        return [parcels, Labels("shares", diagram.along(radii, stage, 14)[on_link], texts, "c0", size=11, halo=True)]

    def _matrix(self, hand: int) -> Plot:
        """A column is what one page gives, and a row is what one page gets."""
        n, (sources, targets) = self.view.n, self.view.graph.links.T
        names = [clipped(name, 50, 11) for name in self.view.labels(self.view.pages)]
        left, top = (26 if self.diagram.are_short else 54), HEAD + 18
        wide, tall = min(52, (MATRIX.width - left - 2) / n), min(52, (MATRIX.height - top - 2) / n)
        x, y = left + wide * np.arange(n), top + tall * np.arange(n)
        dead, lit = x[self.view.dead], y[self.view.pages == hand]
        rules = np.concatenate([boxes(left, y, x[-1] + wide, y + tall), boxes(x, top, x + wide, y[-1] + tall)])
        entries = [f"1/{degree}".removesuffix("/1") for degree in self.view.degrees[sources].tolist()]
        heads = [name if self.diagram.are_short else name[: max(1, int(wide // 11))] for name in names]
        marks: list[Mark] = [
            Areas("dead", boxes(dead, top, dead + wide, y[-1] + tall), tint("bad", 0.1)),
            Areas("entries", boxes(x[sources], y[targets], x[sources] + wide, y[targets] + tall), tint("c0", 0.18)),
            Lines("rules", rules, "line", width=1),
            Areas("row", boxes(1, lit, x[-1] + wide, lit + tall), tint("focus", 0.2), edge="focus", edge_width=1.5),
            Labels("figures", spots(x[sources] + wide / 2, y[targets] + tall / 2), entries, size=14 if n <= 6 else 11),
            Labels("rows", spots(left - 4, y + tall / 2), names, "soft", size=11, align="right"),
            Labels("columns", spots(x + wide / 2, top - 8), heads, "soft", size=11),
        ]
        return Plot("matrix", MATRIX, marks, title=self.say("matrix"))
