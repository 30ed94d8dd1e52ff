"""HITS as half rings on the graph, and as two columns, hubs and authorities, that feed each other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dm_core.links.hits import Ended, Expanded, OneSided, Rooted, Scores, Scoring, Summed, links_within
from dm_core.steps import Bools, Floats, Ints
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.text.numbers import num
from dm_viz.views.colours import mix, tint
from dm_viz.views.graph import GraphDiagram, arrows
from dm_viz.views.marks import HEAD, Areas, Box, Key, Labels, Mark, Panel, Plot, Sheet
from dm_viz.views.shapes import boxes, clipped, midpoints, spots

from ..common.picture import BESIDE, GRAPH, ScoreHistory, ranking
from ..common.run import READABLE
from ..common.view import best, decimals
from .view import HitsView

HUB, AUTHORITY = "c1", "c0"
ROOTED, ADDED = mix("focus", "paper", 0.5), mix("good", "paper", 0.3)
UPPER, LOWER = BESIDE._replace(height=214), Box(BESIDE.x, 216, BESIDE.width, 214)


class ShownScores(NamedTuple):
    """The scores on display, and the side and the page that are being added up."""

    scores: Scores
    side: str = ""
    hand: int = -1
    is_scored: bool = True

    def added_up(self, links: Ints) -> Bools:
        return np.equal(links[:, 1 if self.side == "authority" else 0], self.hand)


class HitsPicture(Picture[HitsView]):
    def set_up(self) -> None:
        view, model = self.view, self.view.model
        self.links_out, self.links_in = (np.bincount(ends, minlength=view.n) for ends in view.links.T)
        weights = np.maximum(*(side / (side.max() or 1) for side in (model.hubs, model.authorities))) + model.base
        keep = [step.page for step in self.view.every(Summed)] + np.flatnonzero(view.root)[:8].tolist()
        self.diagram = GraphDiagram(view.graph, GRAPH, self.say, weights, keep)
        self.listed = np.arange(view.n) if view.n <= READABLE else view.base
        tops = [(step.scores.hubs.max(), step.scores.authorities.max()) for step in view.by_round.values()]
        self.tops = np.max(tops or [(1, 1)], axis=0)
        authorities = {t: step.scores.authorities for t, step in view.by_round.items()}
        final = best(model.authorities, 4).tolist()
        leaders = dict.fromkeys([*final[:2], *(int(scores.argmax()) for scores in authorities.values()), *final])
        changes = {t: step.change for t, step in view.by_round.items()}
        self.history = ScoreHistory(view, list(leaders)[:4], authorities, changes)

    @for_step
    def rooted(self, step: Rooted) -> Sequence[Panel]:
        return self._panels(0, unscored(step.root))

    @for_step
    def expanded(self, step: Expanded) -> Sequence[Panel]:
        return self._panels(0, unscored(step.base), is_expanding=True)

    @for_step
    def whole(self, step: Scoring) -> Sequence[Panel]:
        return self._panels(step.round, ShownScores(step.scores))

    @for_step
    def one_side(self, step: OneSided) -> Sequence[Panel]:
        return self._panels(step.round - 1, ShownScores(step.scores, step.side))

    @for_step
    def summed(self, step: Summed) -> Sequence[Panel]:
        return self._panels(step.round - 1, ShownScores(step.scores, step.side, step.page))

    @for_step
    def ended(self, step: Ended) -> Sequence[Panel]:
        return self._panels(step.rounds, ShownScores(step.scores), most=100)

    def _panels(self, t: int, shown: ShownScores, is_expanding: bool = False, most: int = 7) -> Sequence[Panel]:
        """After t whole rounds."""
        graph, history = self._graph(shown, is_expanding), self.history.plots(t)
        if len(self.listed) <= READABLE:
            return graph, self._columns(shown), *history
        view, say, base = self.view, self.say, np.flatnonzero(shown.scores.base)
        a, h = shown.scores.authorities, shown.scores.hubs
        authorities = ranking(view, base[best(a[base], most)], a, say("web.in"), self.links_in)
        hubs = ranking(view, base[best(h[base], most)], h, say("web.out"), self.links_out)
        upper = Sheet("authorities", UPPER, authorities, say("best.authority"))
        return graph, upper, Sheet("hubs", LOWER, hubs, say("best.hub")), *history

    def _shares(self, scores: Scores) -> tuple[Floats, Floats]:
        """Hubs and authorities from 0 to 1. Sums that are not yet normalised are drawn against their own greatest."""
        h, a = scores.hubs, scores.authorities
        return h / max(self.tops[0], h.max()), a / max(self.tops[1], a.max())

    def _graph(self, shown: ShownScores, is_expanding: bool) -> Plot:
        diagram, say, scores, root = self.diagram, self.say, shown.scores, self.view.root
        hubs, authorities = map(diagram.radii, self._shares(scores))
        core, outer = diagram.radii(), np.maximum(hubs, authorities)
        sources, targets = diagram.links.T
        inside, base = scores.base[sources] & scores.base[targets], scores.base[diagram.nodes]
        lit = root[sources] != root[targets] if is_expanding else shown.added_up(diagram.links)
        fills = np.where(root[diagram.nodes], ROOTED, np.where(base & is_expanding, ADDED, "paper"))

        def hover(page: int) -> str:
            if not scores.base[page] or not shown.is_scored:
                return say("hover.base" if scores.base[page] else "hover.outside")
            return say("hover", authority=num(scores.authorities[page], 4), hub=num(scores.hubs[page], 4))

        marks = [
            diagram.rings("hubs", hubs, mix(HUB, "paper", 0.5), -1),
            diagram.rings("authorities", authorities, mix(AUTHORITY, "paper", 0.5), 1),
            diagram.arrows("outside", core, tint("faint", 0.5), chosen=~inside),
            diagram.arrows("links", core, tint("soft", 0.8), chosen=inside),
            diagram.arrows("lit", core, "focus", 0.25, lit & inside),
            *diagram.dots(hover, fills, ["circle"] * len(base), np.where(base, "ink", "faint")),
            diagram.focus(shown.hand, outer) if shown.hand >= 0 else None,
            diagram.captions(outer, lambda _: "", np.where(base, "ink", "faint")),
        ]
        legend = [Key(say("key.root"), ROOTED)] if root[diagram.nodes].any() else []
        if shown.is_scored:
            legend += [Key(say("key.hub"), HUB), Key(say("key.authority"), AUTHORITY)]
        if is_expanding:
            legend.append(Key(say("key.added"), ADDED))
        return diagram.plot(*marks, legend=legend)

    def _columns(self, shown: ShownScores) -> Plot:
        """Every page stands twice. The arrows point the way that the scores are being added up."""
        say, scores = self.say, shown.scores
        pages = self.listed if self.view.n <= READABLE else np.flatnonzero(scores.base)
        links = links_within(self.view.links, scores.base)
        pitch = min(76, (BESIDE.height - HEAD - 22) / len(self.listed))
        y = midpoints(HEAD + 20, pitch, len(pages))
        ends = BESIDE.width / 2 + np.array([-44, 44]) + 1j * y[np.searchsorted(pages, links)]
        paths, lit = ends[:, ::-1] if shown.side == "hub" else ends, shown.added_up(links)
        tone = {"hub": AUTHORITY, "authority": HUB}.get(shown.side, "soft")
        heads = spots([38, BESIDE.width - 38], HEAD + 10)
        hubs, authorities = self._shares(scores)
        marks = [
            Areas("links", arrows(paths[~lit], np.full((~lit).sum(), 1.0)), tint(tone, 0.45)),
            Areas("lit", arrows(paths[lit], np.full(lit.sum(), 2.4)), "focus"),
            *self._column(shown, "hub", pages, y, scores.hubs, hubs),
            *self._column(shown, "authority", pages, y, scores.authorities, authorities),
            Labels("heads", heads, [say("as.hub"), say("as.authority")], [HUB, AUTHORITY], size=12, bold=True),
        ]
        return Plot("columns", BESIDE, marks, title=say("columns"))

    def _column(self, shown: ShownScores, side: str, pages: Ints, y: Floats, own: Floats, shares: Floats) -> list[Mark]:
        inner, outer, colour = (75, 1, HUB) if side == "hub" else (BESIDE.width - 75, BESIDE.width - 1, AUTHORITY)
        hand, inside = y[pages == (shown.hand if side == shown.side else -1)], shown.scores.base[pages]
        names, figures = self.view.labels(pages), np.where(inside & shown.is_scored, decimals(own[pages]), "")
        texts = [f"{clipped(name, 38, 12)}  {figure}" for name, figure in zip(names, figures, strict=True)]
        starts, tips = spots(min(inner, outer) + 4, y), inner + (outer - inner) * shares[pages]
        outline = boxes(inner, hand - 11, outer, hand + 11)
        return [
            Areas(f"{side}-tracks", boxes(inner, y - 11, outer, y + 11), "panel"),
            Areas(f"{side}-bars", boxes(inner, y - 11, tips, y + 11), tint(colour, 0.42), glide=True),
            Areas(f"{side}-hand", outline, tint("focus", 0), edge="focus", edge_width=2.5),
            Labels(f"{side}-scores", starts, texts, np.where(inside, "ink", "faint"), size=12, align="left"),
        ]


def unscored(pages: Bools) -> ShownScores:
    return ShownScores(Scores(pages, np.zeros(len(pages)), np.zeros(len(pages))), is_scored=False)
