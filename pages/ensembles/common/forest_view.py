"""A random forest as trees that choose among drawn features, and features shuffled to see what they are worth."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from dm_core.ensembles.bagging import Offered
from dm_core.ensembles.committee import OutOfWork
from dm_core.ensembles.forest import Dropped, Forests, Kept, Ranked, Ranking, Shuffled
from dm_core.steps import Step
from dm_core.trees.tree import Node, Path
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import Bound
from dm_viz.lesson.results import Rows, heads, yes_or_no
from dm_viz.text import tex
from dm_viz.text.numbers import fixed
from dm_viz.views.chart import Progress, bars, ticks
from dm_viz.views.colours import colours, shapes, tint
from dm_viz.views.decisions import trail
from dm_viz.views.grid import Entry, Grid, window
from dm_viz.views.marks import STRIP, Areas, Axis, Lines, Panel, Plot, Points, Sheet
from dm_viz.views.shapes import boxes, clipped_list, segments
from dm_viz.views.tree import Look, TreeView

from .bag_view import BagView
from .common import FEATURE_DRAW
from .forest_questions import ForestQuestions
from .stage import LEFT, name_of
from .view import ROWS

BARS = 16


class ForestView(BagView[Forests]):
    def set_up(self) -> None:
        self.fill(self.model.bags[0], self.model.bags[self.model.kept], "gini")
        self.titles = [feature.title for feature in self.samples.features]
        self.tree_view = cache(self._tree_view)
        self.offers = [step for step in self.steps if isinstance(step, Offered)]
        self.questions: ForestQuestions = ForestQuestions(self, self.offers)
        rankings = self.model.rankings
        self.top = float(np.nan_to_num([ranking.importance for ranking in rankings]).max())
        self.rises = np.concatenate([[0, 0.1], *(step.rises for step in self.steps if isinstance(step, Shuffled))])
        self.history = Progress(self.say("history"), range(len(rankings)), [r.error for r in rankings], id="history")
        across, up = self.history.axes
        sizes = {float(at): str(len(ranking.order)) for at, ranking in enumerate(rankings)}
        self.history.axes = replace(across, ticks=sizes), up

    def training_picture(self, step: Step) -> Sequence[Panel]:
        match step:
            case Offered():
                return self._growing(step)
            case Shuffled():
                ranking = Ranking(np.nan, step.importance, tuple(range(len(self.titles))))
                return self._shuffling(step), self._importance(ranking, step.feature), self._rises(step)
            case Ranked():
                at = self._in_hand(step)
                plane = self.voting(self.model.bags[at].members, *self.stage.rows())
                chart = self.history.plot(len(step.rankings) - 1) if len(self.model.bags) > 1 else self.progress.plot()
                dropped = step.dropped if isinstance(step, Dropped) else ()
                return plane, self._importance(step.rankings[at], dropped=dropped), chart
        return super().training_picture(step)

    def table(self, step: Step) -> Sheet:
        if isinstance(step, Shuffled):
            return self.ballot.shuffle(step, self.bag.members[step.first.number - 1])
        if isinstance(step, Ranked):
            bag = self.model.bags[self._in_hand(step)]
            return self.ballot.votes(bag.members, bag.tally)
        return super().table(step)

    def _in_hand(self, step: Ranked) -> int:
        return self.model.kept if isinstance(step, Kept) else len(step.rankings) - 1

    def ending(self) -> Sequence[Panel]:
        gallery, chart = super().ending()
        ranking = self.model.rankings[self.model.kept]
        chart = self.history.plot() if len(self.model.bags) > 1 else chart
        return gallery if self.stage.plane.is_whole else self._importance(ranking), chart

    def _tree_view(self, tree: Node) -> TreeView[Path]:
        """Only the splits that will be shown, so that they have all the room."""
        shown = {step.split.path for step in self.offers if step.member.tree is tree}
        box = self.stage.gallery.box if self.stage.is_line else LEFT
        whole = self.splits.naming.view(tree, box)
        return TreeView((), lambda path: whole.children(path) if path in shown else (), whole.look, box)

    def _growing(self, step: Offered) -> Sequence[Panel]:
        split, tree, naming = step.split, step.member.tree, self.splits.naming

        def look(path: Path) -> Look | None:
            """Nodes are grown in the order of their paths."""
            seen = naming.look(tree, path)
            if seen is None or path <= split.path:
                return seen
            return replace(seen, text="?", tone="", state="waiting") if path[:-1] <= split.path else None

        plot = self.tree_view(tree).plot(look, trail(split.path), title=name_of(step.member))
        scores = {test.feature: score for test, score in split.offers}
        shown = range(len(self.titles)) if len(self.titles) <= BARS else split.features[:BARS]
        drawn = bars(
            self.stage.gallery.box,
            [self.titles[at] for at in shown],
            [scores.get(at, np.nan) for at in shown],
            title=self.say("drawn"),
            lit=[place for place, at in enumerate(shown) if at == split.winner.feature],
            top=max(0.5, *scores.values()),
            id="drawn",
        )
        is_cut = split.winner.splits.cuts is not None
        chart = self.splits.curve(split, STRIP) if is_cut else self.progress.plot(step.tally.size)
        if self.stage.is_line:
            return self.stage.plot("", *self.stage.rows(counts=step.member.weights)), plot, chart
        return plot, drawn, chart

    def _shuffling(self, step: Shuffled) -> Plot:
        """One tree's out-of-bag rows, moved to where the shuffle puts them."""
        plane, trial, y = self.stage.plane, step.first, self.samples.y[step.first.rows]
        was = plane.xy[trial.rows]
        now = was + plane.at(trial.x) - plane.at(self.samples.x[trial.rows])
        names = self.named(trial.rows)
        moved = Points("shuffled", now, colours(y), shape=shapes(y), size=self.stage.size + 1, names=names, glide=True)
        moves = Lines("moves", segments(was, now), tint("soft", 0.4), width=1) if len(y) <= 150 else None
        ring = plane.ring(now[np.isin(trial.rows, trial.after)], "ring", "bad", self.stage.size * 1.3 + 6)
        return self.alone(self.bag.members[trial.number - 1], moves, moved, replace(ring, edge_width=1.3, glide=True))

    def _importance(self, ranking: Ranking, lit: int = -1, dropped: Sequence[int] = ()) -> Plot:
        order = [ranking.order[at] for at in window(len(ranking.order), max(lit, 0), BARS)]
        tones = ["bad" if at in dropped else "focus" if at == lit else tint("accent", 0.55) for at in order]
        more = self.say("importance.more", shown=len(order), count=len(ranking.order))
        title = self.say("importance") + more * (len(order) < len(ranking.order))
        names, values = [self.titles[at] for at in order], ranking.importance[order].tolist()
        return bars(self.stage.gallery.box, names, values, title=title, tones=tones, top=self.top, id="importance")

    def _rises(self, step: Shuffled) -> Plot:
        numbers, mean = step.counts[:, 0], step.importance[step.feature]
        low, high, last = self.rises.min(), self.rises.max(), len(self.bag.members)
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

    def explain(self, step: Step) -> Explanation:
        told = super().explain(step)
        is_late = isinstance(step, OutOfWork) and isinstance(self.steps[self.index[step] - 1], Ranked)
        return replace(told, text=self.say("no-more-forests")) if is_late else told

    def training_words(self, step: Step) -> Explanation:
        say = self.say
        if not isinstance(step, Offered | Shuffled | Ranked):
            return super().training_words(step)
        heading = say(f"heading.{step.kind}", t=step.round)
        match step:
            case Offered():
                split, key = step.split, f"offered.{self.job[FEATURE_DRAW]}"
                text = say(key, drawn=self._titled(split.features), test=self.splits.naming.test(split.winner.test))
                idle = self._titled(sorted(set(split.features) - {test.feature for test, _ in split.offers}))
                text = say.sentences(text, say("offered.idle", features=idle) * bool(idle), self.splits.tie(split))
                return Explanation(heading, text, [self.splits.formula(split)], self.splits.table(split))
            case Shuffled():
                number, size, before, after = step.counts[0].tolist()
                name, value = name_of(self.bag.members[number - 1]), step.importance[step.feature]
                text = say(
                    "shuffled", feature=self.titles[step.feature], name=name, size=size, before=before, after=after
                )
                terms = [tex.frac(f"{b} - {a}", n) for _, n, a, b in step.counts[:3].tolist()]
                total = tex.total(terms + [r"\cdots"] * (len(step.counts) > 3))
                general = r"I = \frac{1}{T} \sum_t (e_t^{" + tex.text(say("shuffled.mark")) + "} - e_t)"
                numbers = rf"= {tex.frac(1, len(step.counts))} \left({total}\right) = {tex.n(value)}"
                return Explanation(heading, text, [general, numbers])
        last = step.rankings[-1]
        facts: dict[str, object] = {"count": len(last.order), "error": last.error, "trees": len(self.bag.members)}
        if isinstance(step, Dropped):
            facts["dropped"] = self._titled(step.dropped)
        elif isinstance(step, Kept):
            kept = step.rankings[step.tied[-1]]
            text = say("kept", features=self._titled(kept.order), error=kept.error)
            return Explanation(
                heading,
                say.sentences(text, say("kept.tie") * (len(step.tied) > 1)),
                grid=self._forests(step, step.tied[-1]),
            )
        elif type(step) is Ranked:
            best = last.order[0]
            key = "ranked.none" if np.isnan(last.importance[best]) else "ranked"
            return Explanation(heading, say(key, feature=self.titles[best], value=last.importance[best]))
        return Explanation(heading, say(step.kind, **facts), grid=self._forests(step, len(step.rankings) - 1))

    def _titled(self, features: Sequence[int]) -> list[str]:
        return [self.titles[at] for at in features]

    def _forests(self, step: Ranked, lit: int) -> Grid:
        shown = window(len(step.rankings), lit, ROWS)
        rows: list[list[Entry]] = [
            [clipped_list(self._titled(ranking.order), 220), len(ranking.order), fixed(ranking.error)]
            for ranking in step.rankings[shown.start : shown.stop]
        ]
        return Grid([self.say("features"), self.say("count"), self.say("bag.oob")], rows, lit=[lit - shown.start])

    def bounds(self) -> Sequence[Bound]:
        return self.questions.bounds

    def tables(self) -> list[Rows]:
        job, first, kept = self.job, self.model.rankings[0], self.model.rankings[self.model.kept]
        features = self.samples.features
        ranked = [[features[at].title, first.importance[at], yes_or_no(job, at in kept.order)] for at in first.order]
        return [*super().tables(), [heads(job, "feature", "importance", "kept"), *ranked]]

    def result(self) -> Mapping[str, object]:
        first, kept, features = self.model.rankings[0], self.model.rankings[self.model.kept], self.samples.features
        importance = {features[at].name: first.importance[at] for at in first.order}
        return {**super().result(), "importance": importance, "kept": [features[at].name for at in sorted(kept.order)]}
