"""How a member chose its test: in words and as charts."""

from dataclasses import replace

import numpy as np

from dm_core.ensembles.committee import Member
from dm_core.ensembles.learners import Split
from dm_viz.spec.job import Job
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num
from dm_viz.views.chart import bars, ticks
from dm_viz.views.colours import colour
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.marks import STRIP, Axis, Box, Key, Labels, Lines, Plot, Points
from dm_viz.views.shapes import clipped

from .stage import Stage, fraction, name_of

LABELLED = 12
SYMBOLS = {"entropy": "H", "gini": r"\mathrm{Gini}"}


class Splits:
    def __init__(self, job: Job, stage: Stage, measure: str) -> None:
        """The `measure` that the learner makes least is entropy, gini, or for a stump the error."""
        self.say, self.samples, self.stage, self.measure = job.words, job.samples, stage, measure
        self.naming = stage.naming
        self.title = self.say(f"split.measure.{measure}")

    def explain(self, member: Member, split: Split | None) -> tuple[str, list[str], Grid | None]:
        say, tree, classes = self.say, member.tree, self.samples.classes
        if split is None:
            key = "split.pure" if np.count_nonzero(tree.counts) < 2 else "split.none"
            return say(key, name=name_of(member), label=classes[tree.label]), [], None
        test, leaves = self.naming.test(split.winner.test), len(tree.leaves())
        if leaves > 2:
            text = say("split.tree", name=name_of(member), leaves=leaves, test=test, measure=self.title)
        else:
            yes, no = (classes[child.label] for child in tree.children)
            key = "split.same" if yes == no else "split.stump"
            text = say(key, name=name_of(member), test=test, yes=yes, no=no, measure=self.title)
        titles = [self.samples.features[at].title for at in split.features]
        among = say("split.among", features=titles) * (len(titles) < len(self.samples.features))
        return say.sentences(text, among, self.tie(split)), [self.formula(split)], self.table(split)

    def tie(self, split: Split) -> str:
        return self.say("split.tie", test=self.naming.test(split.tied[0])) if split.tied else ""

    def formula(self, split: Split) -> str:
        winner = split.winner
        parts = list(zip(winner.sizes / winner.known, winner.impurities[winner.best], strict=True))
        if self.measure == "stump":
            terms = [tex.ratio(share * wrong, most=200) for share, wrong in parts]
            return f"{tex.text(self.say('split.outvoted'))} = {tex.total(terms)} = {tex.n(winner.after)}"
        terms = [rf"{tex.ratio(share, most=200)} \times {tex.term(impurity)}" for share, impurity in parts]
        return (
            rf"\sum_v \frac{{|D_v|}}{{|D|}} {SYMBOLS[self.measure]}(D_v) = {tex.total(terms)} = {tex.n(winner.after)}"
        )

    def table(self, split: Split) -> Grid:
        winner = split.winner
        shown = np.sort(np.argsort(-winner.table.sum(axis=0), kind="stable")[:4]).tolist()
        head: list[Entry] = [self.say("split.corner")]
        head += [self.class_cell(at) for at in shown]
        show = fraction if winner.known < 1.5 else num
        rows = [
            [clipped(self.naming.condition(winner.test, branch), 150), *map(show, counts[shown].tolist())]
            for branch, counts in enumerate(winner.table)
        ]
        return Grid(head, rows)

    def class_cell(self, label: int) -> Cell:
        classes = self.samples.classes
        return Cell(clipped(classes[label], 80 if len(classes) <= 3 else 60), colour(label), True)

    def charts(self, split: Split) -> list[Plot]:
        """The winning feature's score at every cut, beside the other features' best scores."""
        has_curve, has_rivals = split.winner.splits.cuts is not None, len(split.offers) > 1
        if has_curve and not has_rivals:
            return [self.curve(split, STRIP)]
        offers = sorted(split.offers, key=lambda offer: (offer[0].feature != split.winner.feature, offer[1]))[:5]
        names = [self.samples.features[test.feature].title for test, _ in offers]
        box = STRIP._replace(x=444, width=216) if has_curve else STRIP
        rivals = bars(box, names, [score for _, score in offers], title=self.say("split.best"), lit=[0], id="rivals")
        return [self.curve(split, STRIP._replace(width=440)), rivals] if has_curve else [rivals]

    def curve(self, split: Split, box: Box) -> Plot:
        winner, cuts = split.winner, split.winner.splits.cuts
        assert cuts is not None
        xy = np.column_stack([cuts, winner.afters])
        low, high = float(winner.afters.min()), float(winner.afters.max())
        tall, wide = high - low if high - low > 1e-6 else 0.1, float(np.ptp(cuts)) or 1
        across = Axis(cuts[0] - 0.06 * wide, cuts[-1] + 0.06 * wide)
        if winner.feature == self.samples.axes[0]:
            across = replace(self.stage.plane.axes[0], title="")
        up = Axis(low - 0.2 * tall, high + 0.5 * tall, ticks=ticks(low, low + tall, 2))
        few = xy if len(cuts) <= LABELLED else xy[[winner.best]]
        marks = (
            Lines("scores", xy, "accent", width=2),
            Points("cuts", few, "accent", size=7, hover=[f"≤ {num(cut, 4)}: {num(y)}" for cut, y in few.tolist()]),
            Points("least", xy[[winner.best]], "focus", size=12, edge="ink"),
            Labels("figures", few + np.array([0, 0.32 * tall]), [fixed(y) for y in few[:, 1]], size=12, halo=True)
            if few is xy and (np.diff(cuts) > 36 * (across.high - across.low) / box.width).all()
            else None,
        )
        title = self.say("split.curve", measure=self.title, feature=self.samples.features[winner.feature].title)
        return Plot(
            "curve",
            box,
            marks,
            (across, up),
            title=title,
            legend=[Key(f"{num(cuts[winner.best], 4)}: {fixed(winner.after)}", "focus")],
        )
