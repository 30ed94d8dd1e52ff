"""A random forest as trees that choose among drawn features, and features shuffled to see what they are worth."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from dm_core.ensembles.bagging import Offered
from dm_core.ensembles.committee import Member
from dm_core.ensembles.forest import Compared, Dropped, Kept, Permutation, Ranked, Regrown, Shuffled
from dm_core.steps import Floats
from dm_core.trees.tree import Node, Path
from dm_viz.lesson.parts import for_step
from dm_viz.views.chart import Progress, bars, ticks
from dm_viz.views.colours import tint
from dm_viz.views.decisions import trail
from dm_viz.views.grid import Cell, Entry, window
from dm_viz.views.marks import STRIP, Areas, Axis, Lines, Panel, Plot, Points, Sheet
from dm_viz.views.shapes import boxes, clipped, segments
from dm_viz.views.tree import Look, TreeView

from ..common.picture import BagPicture
from ..common.picture_ballot import LINES, row_sheet
from ..common.picture_splits import curve
from ..common.view import LEFT, name_of
from .view import ForestView

BARS = 16


class ForestPicture(BagPicture[ForestView]):
    def set_up(self) -> None:
        super().set_up()
        self.tree_view, self.titles, rankings = cache(self._tree_view), self.view.titles, self.view.model.rankings
        self.top = float(np.nan_to_num([ranking.importance for ranking in rankings]).max())
        self.rises = np.concatenate([[0, 0.1], *(step.rises for step in self.view.every(Shuffled))])
        self.history = Progress(self.say("history"), range(len(rankings)), [r.error for r in rankings], id="history")
        across, up = self.history.axes
        sizes = {float(at): str(len(ranking.order)) for at, ranking in enumerate(rankings)}
        self.history.axes = replace(across, ticks=sizes), up

    @for_step
    def offered(self, step: Offered) -> Sequence[Panel]:
        split, tree = step.split, step.member.tree

        def look(path: Path) -> Look | None:
            """Nodes are grown in the order of their paths."""
            seen = self.view.naming.look(tree, path)
            if seen is None or path <= split.path:
                return seen
            return replace(seen, text="?", tone="", state="waiting") if path[:-1] <= split.path else None

        plot = self.tree_view(tree).plot(look, trail(split.path), title=name_of(step.member))
        has_cuts = split.winner.splits.cuts is not None
        chart = curve(self.view, split.winner, STRIP) if has_cuts else self.progress.plot(step.tally.size)
        if self.view.is_line:
            return self.plot("", self.rows(counts=step.member.weights)), plot, chart
        scores = {test.feature: score for test, score in split.offers}
        shown = range(len(self.titles)) if len(self.titles) <= BARS else split.features[:BARS]
        names, values = self.view.titled(shown), [scores.get(at, np.nan) for at in shown]
        lit, top = [place for place, at in enumerate(shown) if at == split.winner.feature], max(0.5, *scores.values())
        return plot, bars(self.gallery.box, names, values, title=self.say("drawn"), lit=lit, top=top, id="drawn"), chart

    @for_step
    def shuffled(self, step: Shuffled) -> Sequence[Panel]:
        member = self.view.trained.members[step.first.number - 1]
        main = self._moves(step.first, member) if self.view.has_maps else self._sheet(step, member)
        return main, self._importance(step.importance, range(len(self.titles)), step.feature), self._rises(step)

    @for_step
    def ranked(self, step: Ranked | Regrown) -> Sequence[Panel]:
        return self._forest(step, len(step.rankings) - 1)

    @for_step
    def dropped(self, step: Dropped) -> Sequence[Panel]:
        return self._forest(step, len(step.rankings) - 1, step.dropped)

    @for_step
    def kept(self, step: Kept) -> Sequence[Panel]:
        return self._forest(step, self.view.model.kept)

    def summary(self) -> Plot:
        kept = self.view.kept
        return super().summary() if self.plane.is_whole else self._importance(kept.importance, kept.order)

    def last_chart(self, upto: float = np.inf) -> Plot:
        return self.history.plot(upto) if len(self.view.model.bags) > 1 else super().last_chart()

    def _forest(self, step: Compared, at: int, dropped: Sequence[int] = ()) -> Sequence[Panel]:
        bag, ranking = self.view.model.bags[at], step.rankings[at]
        importance = self._importance(ranking.importance, ranking.order, dropped=dropped)
        return self.verdict(bag, self.rows()), importance, self.last_chart(len(step.rankings) - 1)

    def _tree_view(self, tree: Node) -> TreeView[Path]:
        """Only the splits that will be shown, so that they have all the room."""
        shown = {step.split.path for step in self.view.offers if step.member.tree is tree}
        box = self.gallery.box if self.view.is_line else LEFT
        whole = self.view.naming.view(tree, box)
        return TreeView((), lambda path: whole.children(path) if path in shown else (), whole.look, box)

    def _moves(self, trial: Permutation, member: Member) -> Plot:
        """One tree's out-of-bag rows, moved to where the shuffle puts them."""
        plane, y, names = self.plane, self.samples.y[trial.rows], self.named(trial.rows)
        was = plane.xy[trial.rows]
        now = was + plane.at(trial.x) - plane.at(self.samples.x[trial.rows])
        moved = Points("shuffled", now, size=self.size + 1, names=names, glide=True).by_label(y)
        moves = Lines("moves", segments(was, now), tint("soft", 0.4), width=1) if len(y) <= 150 else None
        ring = plane.ring(now[np.isin(trial.rows, trial.after)], "ring", "bad", self.size * 1.3 + 6)
        return self.alone(member, [moves, moved, replace(ring, edge_width=1.3, glide=True)])

    def _sheet(self, step: Shuffled, member: Member) -> Sheet:
        """The same rows, with the feature's values and the tree's mistakes before and after the shuffle."""
        trial, feature = step.first, self.samples.features[step.feature]
        rows, name = trial.rows[: LINES - 1].tolist(), name_of(member)
        before = "before", name, self.samples.x[rows], trial.before
        after = "after", f"{name}′", trial.x, trial.after
        columns: dict[str, list[Entry]] = {}
        for part, title, x, wrong in (before, after):
            values = x[: len(rows), step.feature]
            columns[self.say(f"ballot.{part}")] = [clipped(feature.show(value), 80) for value in values]
            columns[title] = [Cell("✗", "bad", True) if row in wrong else Cell("✓", "good") for row in rows]
        return row_sheet(self.view, rows, len(trial.rows), columns, self.say("ballot.shuffle", feature=feature.title))

    def _importance(self, importance: Floats, order: Sequence[int], lit: int = -1, dropped: Sequence[int] = ()) -> Plot:
        shown, title = [order[at] for at in window(len(order), max(lit, 0), BARS)], self.say("importance")
        if len(shown) < len(order):
            title += self.say("importance.more", shown=len(shown), count=len(order))
        marked = {lit: "focus", **dict.fromkeys(dropped, "bad")}
        tones = [marked.get(at, tint("accent", 0.55)) for at in shown]
        names, values = self.view.titled(shown), importance[shown].tolist()
        return bars(self.gallery.box, names, values, title=title, tones=tones, top=self.top, id="importance")

    def _rises(self, step: Shuffled) -> Plot:
        numbers, mean = step.counts[:, 0], step.importance[step.feature]
        low, high, last = self.rises.min(), self.rises.max(), len(self.view.trained.members)
        hover = [f"{t}: ({after} − {before})/{size}" for t, size, before, after in step.counts.tolist()]
        marks = (
            Areas("rises", boxes(numbers - 0.35, 0, numbers + 0.35, step.rises), tint("accent", 0.55)),
            Points("tips", np.column_stack([numbers, step.rises]), "accent", size=4, edge_width=0, hover=hover),
            Lines("mean", segments((0, mean), (last + 1, mean)), "focus", width=2, dash="dash"),
        )
        axes = (
            Axis(0.3, last + 0.7, ticks=ticks(1, last, 9, whole=True)),
            Axis(low - 0.03, high + 0.03, ticks=ticks(low, high, 3)),
        )
        return Plot("rises", STRIP, marks, axes, title=self.say("rises", feature=self.titles[step.feature]))
