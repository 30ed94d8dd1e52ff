"""C4.5's gain ratios, and each of its pruning decisions."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.steps import Step
from dm_core.trees.c45 import Collapsed, Rated
from dm_core.trees.grow import Validated
from dm_core.trees.prune import Estimated, Revisited
from dm_core.trees.tree import Node, RowSample
from dm_viz.lesson.parts import for_step
from dm_viz.views.chart import bars
from dm_viz.views.marks import Panel

from ..common.picture import LOWER, UPPER, DecisionTreePicture
from ..common.picture_scores import ScoresSoFar
from ..common.picture_sheets import lines_in, row_sheets, rule_sheet, way_sheet


class C45Picture(DecisionTreePicture):
    def set_up(self) -> None:
        super().set_up()
        if any(isinstance(step, Estimated) and step.action == "raise" for step in self.steps):
            self.keeps_outline = False

    def outline(self) -> Node:
        """With the splits that were turned down."""
        tree = super().outline()
        for step in self.steps:
            if type(step) is Validated and step.pruned:
                tree = tree.grafted(step.at.path, step.split)
        return tree

    def prunings(self) -> Mapping[Step, Node]:
        return {step: step.at.tree for step in self.steps if isinstance(step, Validated | Estimated)}

    @for_step
    def rated(self, step: Rated) -> Sequence[Panel]:
        return self._scoring(step, ScoresSoFar(step.candidate, step.index + 1, step.index + 1))

    @for_step
    def validated(self, step: Validated) -> Sequence[Panel]:
        at = step.at
        return *self._growing(at, before=at.tree.grafted(at.path, step.split)), *self._verdicts(step)

    @for_step
    def revisited(self, step: Revisited) -> Sequence[Panel]:
        at = step.at
        return *self._pruned(at.tree, at.tree.grafted(at.path, step.split), at.path), *self._verdicts(step)

    @for_step
    def collapsed(self, step: Collapsed) -> Sequence[Panel]:
        main = self._pruned(step.tree, step.before, step.paths[0], step.paths)
        if self.regions:
            return *main, way_sheet(self.view, step.tree, step.paths[0], UPPER), self.growth(LOWER).plot()
        return *main, rule_sheet(self.view, step.tree, self.below)

    @for_step
    def estimated(self, step: Estimated) -> Sequence[Panel]:
        say, at = self.say, step.at
        names, values = [say("prune.leaf"), say("prune.split")], [step.leaf.expected, step.as_split]
        if step.as_branch is not None:
            names, values = [*names, say("prune.branch")], [*values, step.as_branch]
        lit = ("leaf", "keep", "raise").index(step.action)
        chart = bars(self.for_bars, names, values, title=say("chart.estimates"), lit=[lit])
        before = at.tree if step.action == "raise" else at.tree.grafted(at.path, step.split)
        return *self._pruned(at.tree, before, at.path), chart, self._leaves_left(step)

    def _verdicts(self, step: Validated) -> Sequence[Panel]:
        """Which held-out rows each choice gets right. Of many, those that the choice affects come first."""
        say, rights = self.say, {"prune.leaf": step.leaf_right, "prune.split": step.split_right}
        if self.regions:
            counts, title = [float(step.as_leaf), float(step.as_split)], say("chart.validation", rows=step.rows)
            names, lit = list(map(say, rights)), 0 if step.pruned else 1
            chart = bars(UPPER, names, counts, title=title, lit=[lit], top=step.rows)
            return chart, self._leaves_left(step)
        held = np.setdiff1d(np.arange(len(self.names)), self.diagram.sample.rows)
        order = np.argsort((step.leaf_right == step.split_right) & (len(held) > lines_in(self.below)), kind="stable")
        ticks = [(say(f"{key}.short"), np.where(right[order], "✓", "✗")) for key, right in rights.items()]
        sample = RowSample(held[order], np.ones(len(held)))
        return row_sheets(self.view, sample, say("rows.held"), self.below, more=ticks)
