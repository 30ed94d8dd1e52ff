"""HITS as half rings on the graph, and as two columns, hubs and authorities, that feed each other."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.links.flow import READABLE
from dm_core.links.hits import Converged, Expanded, Rooted, Scores, Scoring, Summed, Updated
from dm_core.steps import Bools, Floats, Ints, Step
from dm_viz.lesson.results import Rows, figures, heads, yes_or_no
from dm_viz.lesson.view import View
from dm_viz.text.numbers import num
from dm_viz.views.colours import mix, tint
from dm_viz.views.graph import Diagram, arrows
from dm_viz.views.marks import HEAD, Areas, Box, Key, Labels, Mark, Panel, Plot
from dm_viz.views.shapes import boxes, clipped

from ..common.web import BESIDE, GRAPH, History, Pages, best, decimals
from .questions import Questions
from .working import Working, own_and_other, side_of

HUB, AUTHORITY = "c1", "c0"
ROOTED, ADDED = mix("focus", "paper", 0.5), mix("good", "paper", 0.3)
UPPER, LOWER = BESIDE._replace(height=214), Box(BESIDE.x, 216, BESIDE.width, 214)


class HitsView(View[Scores]):
    def set_up(self) -> None:
        graph, model, first = self.job.graph, self.model, self.steps[0]
        self.pages = Pages(self.job)
        self.root = first.root if isinstance(first, Rooted) else np.zeros(self.pages.n, dtype=bool)
        self.links = graph.links[model.base[graph.links].all(axis=1)]
        self.out, self.into = (np.bincount(ends, minlength=self.pages.n) for ends in self.links.T)
        weights = np.maximum(*(side / (side.max() or 1) for side in (model.hubs, model.authorities))) + model.base
        keep = [step.page for step in self.steps if isinstance(step, Summed)] + np.flatnonzero(self.root)[:8].tolist()
        self.diagram = Diagram(graph, GRAPH, self.say, weights, keep)
        rounds = {rounds_done(step): step.scores for step in self.steps if isinstance(step, Updated)}
        self.tops = np.max([(s.hubs.max(), s.authorities.max()) for s in rounds.values()] or [(1, 1)], axis=0)
        self.listed = np.arange(self.pages.n) if self.pages.n <= READABLE else np.flatnonzero(model.base)
        leaders = [*best(model.authorities, 2).tolist(), *(int(s.authorities.argmax()) for s in rounds.values())]
        series = {
            self.pages.name(page, 70): np.array([scores.authorities[page] for scores in rounds.values()])
            for page in list(dict.fromkeys([*leaders, *best(model.authorities, 4).tolist()]))[:4]
        }
        changes = {rounds_done(step): step.change for step in self.steps if isinstance(step, Updated)}
        self.history = History(self.say, list(rounds), series, changes)
        self.working: Working = Working(self.job, self.pages, self.steps, self.links)
        self.questions = Questions(self.working)

    def picture(self, step: Step) -> Sequence[Panel]:
        if isinstance(step, Scoring):
            scores = step.scores
        else:
            nothing = np.zeros(self.pages.n)
            scores = Scores(step.base if isinstance(step, Expanded) else self.root, nothing, nothing)
        graph, history = self._graph(step, scores), self.history.plots(rounds_done(step))
        if len(self.listed) <= READABLE:
            return graph, self._columns(step, scores), *history
        say, most = self.say, 100 if isinstance(step, Converged) else 7
        return (
            graph,
            self.pages.ranking(
                "authorities",
                UPPER,
                say("best.authority"),
                scores.authorities,
                {say("web.in"): self.into},
                most,
                scores.base,
            ),
            self.pages.ranking(
                "hubs", LOWER, say("best.hub"), scores.hubs, {say("web.out"): self.out}, most, scores.base
            ),
            *history,
        )

    def _shares(self, scores: Scores) -> list[Floats]:
        """Hubs and authorities from 0 to 1. Sums that are not yet normalised are drawn against their own greatest."""
        return [
            side / max(top, side.max()) for side, top in zip((scores.hubs, scores.authorities), self.tops, strict=True)
        ]

    def _lit(self, step: Step, sources: Ints, targets: Ints) -> Bools:
        """Which links are being added up, or are bringing pages into the base set."""
        if isinstance(step, Summed):
            return np.equal(targets if side_of(step) == "authority" else sources, step.page)
        return (self.root[sources] ^ self.root[targets]) & isinstance(step, Expanded)

    def _graph(self, step: Step, scores: Scores) -> Plot:
        diagram, say = self.diagram, self.say
        hubs, authorities = map(diagram.radii, self._shares(scores))
        sources, targets = diagram.links.T
        inside, core = scores.base[sources] & scores.base[targets], diagram.radii()
        outer = np.maximum(hubs, authorities)
        base, root = scores.base[diagram.nodes], self.root[diagram.nodes]
        fills = np.where(root, ROOTED, np.where(base & isinstance(step, Expanded), ADDED, "paper"))

        def hover(page: int) -> str:
            if not scores.base[page] or not isinstance(step, Scoring):
                return say("hover.base" if scores.base[page] else "hover.outside")
            return say("hover", authority=num(scores.authorities[page], 4), hub=num(scores.hubs[page], 4))

        marks = [
            diagram.rings("hubs", hubs, mix(HUB, "paper", 0.5), -1),
            diagram.rings("authorities", authorities, mix(AUTHORITY, "paper", 0.5), 1),
            diagram.arrows("outside", core, tint("faint", 0.5), chosen=~inside),
            diagram.arrows("links", core, tint("soft", 0.8), chosen=inside),
            diagram.arrows("lit", core, "focus", 0.25, self._lit(step, sources, targets) & inside),
            *diagram.dots(hover, fills, ["circle"] * len(base), np.where(base, "ink", "faint")),
            diagram.focus(step.page, outer) if isinstance(step, Summed) else None,
            diagram.captions(outer, lambda _: "", np.where(base, "ink", "faint")),
        ]
        legend = [Key(say("key.root"), ROOTED)] * bool(root.any())
        if isinstance(step, Scoring):
            legend += [Key(say("key.hub"), HUB), Key(say("key.authority"), AUTHORITY)]
        return diagram.plot(*marks, legend=legend + [Key(say("key.added"), ADDED)] * isinstance(step, Expanded))

    def _columns(self, step: Step, scores: Scores) -> Plot:
        """Every page stands twice. The arrows point the way that the scores are being added up."""
        pages, side = self.listed, side_of(step)
        pages = pages if self.pages.n <= READABLE else pages[scores.base[pages]]
        sources, targets = self.links[scores.base[self.links].all(axis=1)].T
        pitch = min(76, (BESIDE.height - HEAD - 22) / len(self.listed))
        y, middle = HEAD + 20 + pitch * (np.arange(len(pages)) + 0.5), BESIDE.width / 2
        ends = [
            middle - 44 + 1j * y[np.searchsorted(pages, sources)],
            middle + 44 + 1j * y[np.searchsorted(pages, targets)],
        ]
        paths = np.column_stack(ends[::-1] if side == "hub" else ends)
        lit = self._lit(step, sources, targets) & isinstance(step, Summed)
        tone = {"hub": AUTHORITY, "authority": HUB}.get(side, "soft")
        marks: list[Mark] = [
            Areas("links", arrows(paths[~lit], np.full((~lit).sum(), 1.0)), tint(tone, 0.45)),
            Areas("lit", arrows(paths[lit], np.full(lit.sum(), 2.4)), "focus"),
        ]
        for name, shares in zip(("hub", "authority"), self._shares(scores), strict=True):
            marks += self._column(step, scores, name, pages, y, shares[pages])
        heads = np.array([(38, HEAD + 10), (BESIDE.width - 38, HEAD + 10)])
        marks.append(
            Labels("heads", heads, [self.say("as.hub"), self.say("as.authority")], [HUB, AUTHORITY], size=12, bold=True)
        )
        return Plot("columns", BESIDE, marks, title=self.say("columns"))

    def _column(self, step: Step, scores: Scores, side: str, pages: Ints, y: Floats, shares: Floats) -> list[Mark]:
        inner, outer, colour = (75, 1, HUB) if side == "hub" else (BESIDE.width - 75, BESIDE.width - 1, AUTHORITY)
        hand = y[pages == (step.page if isinstance(step, Summed) and side == side_of(step) else -1)]
        inside = scores.base[pages]
        figures = np.where(inside & isinstance(step, Scoring), decimals(own_and_other(scores, side)[0][pages]), "")
        texts = [
            f"{clipped(name, 38, 12)}  {figure}" for name, figure in zip(self.pages.names(pages), figures, strict=True)
        ]
        spots, tips = np.column_stack([0 * y + min(inner, outer) + 4, y]), inner + (outer - inner) * shares
        outline = boxes(inner, hand - 11, outer, hand + 11)
        return [
            Areas(f"{side}-tracks", boxes(inner, y - 11, outer, y + 11), "panel"),
            Areas(f"{side}-bars", boxes(inner, y - 11, tips, y + 11), tint(colour, 0.42), glide=True),
            Areas(f"{side}-hand", outline, tint("focus", 0), edge="focus", edge_width=2.5),
            Labels(f"{side}-scores", spots, texts, np.where(inside, "ink", "faint"), size=12, align="left"),
        ]

    def result(self) -> Mapping[str, object]:
        return {
            "hubs": self.pages.by_name(self.model.hubs),
            "authorities": self.pages.by_name(self.model.authorities),
            "base": [self.job.graph.names[page] for page in np.flatnonzero(self.model.base)],
            "rounds": rounds_done(self.steps[-1]),
        }

    def tables(self) -> list[Rows]:
        job, end = self.job, self.model
        pages, base = map(job.data.shown, job.graph.names), [yes_or_no(job, inside) for inside in end.base]
        scores = zip(pages, end.authorities, end.hubs, base, strict=True)
        return [
            [heads(job, "page", "authority", "hub", "base"), *scores],
            figures(job, rounds=rounds_done(self.steps[-1])),
        ]

    def scores(self) -> Mapping[str, str]:
        return {
            self.say("score.authority"): self.say.listed(self.pages.leaders(self.model.authorities)),
            self.say("score.hub"): self.say.listed(self.pages.leaders(self.model.hubs)),
            self.say("web.rounds"): str(rounds_done(self.steps[-1])),
        }


def rounds_done(step: Step) -> int:
    return step.rounds if isinstance(step, Converged) else step.round - (not isinstance(step, Updated))
