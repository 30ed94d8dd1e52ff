"""The tree above; below it the rows in hand, as a table and trays, or as points in the plane."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from dm_core.evaluation import Evaluated
from dm_core.steps import Floats, Step
from dm_core.trees.grow import Branched, Chose, Grown, Leaf, Opened, Scored, Started, TreePosition
from dm_core.trees.tree import Node, Path, Test
from dm_core.trees.use import Answered, Asked, Deepened
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.views.chart import Progress
from dm_viz.views.decisions import trail
from dm_viz.views.marks import HEAD, Box, Panel, Plot

from .picture_regions import LeafRegions
from .picture_scores import ScoresSoFar, lanes, sweep
from .picture_sheets import row_sheets, rule_sheet, way_sheet
from .picture_tree import TreeDiagram, parted
from .view import DecisionTreeView

PLANE, BESIDE = Box(0, 240, 384, 310), Box(388, 240, 272, 310)
UPPER, LOWER = Box(388, 240, 272, 186), Box(388, 428, 272, 122)
FOOT = Box(0, 400, 660, 150)
"""Until the root is split, the plane has the room above this."""


class DecisionTreePicture(Picture[DecisionTreeView]):
    def set_up(self) -> None:
        made = [step for step in self.steps if isinstance(step, Started | Branched)]
        self.regions = LeafRegions(self.view, PLANE) if self.view.has_plane else None
        self.diagram = TreeDiagram(self.view, self.outline(), made[0].at.sample)
        self.below, self.keeps_outline = self.diagram.below, bool(self.diagram.outline.whole)
        self.root, self.under_root = parted(HEAD + round(104 * self.diagram.zoom))
        """Until the root is split, the rows have the room."""
        self.for_bars = UPPER if self.regions else self.below._replace(width=380)
        self.cuts = self.prunings()
        rounds, errors = [step.round for step in made], [step.at.tree.leaf_errors for step in made]
        self.growth = self.ending = cache(partial(Progress, self.say("chart.growth"), rounds, errors))
        """For a box: the training errors while the tree grows. If it is pruned, the ending counts leaves instead."""
        if self.cuts:
            numbers, leaves = np.arange(len(self.cuts)) + 1, [float(tree.leaf_count) for tree in self.cuts.values()]
            self.ending = cache(partial(Progress, self.say("chart.pruning"), numbers, leaves))

    def outline(self) -> Node:
        return self.view.first(Grown).tree

    def prunings(self) -> Mapping[Step, Node]:
        """Each pruning decision, and the tree that it leaves."""
        return {}

    def handles(self) -> Mapping[str, Floats]:
        query = self.job.samples.query
        return {"query": query[None]} if self.regions and query is not None and not np.isnan(query).any() else {}

    @for_step
    def started(self, step: Started) -> Sequence[Panel]:
        rest = [self.growth(FOOT).plot(0)] if self.regions else self._rows(step.at, self.under_root)
        return *self._growing(step.at), *rest

    @for_step
    def opened(self, step: Opened) -> Sequence[Panel]:
        return self._scoring(step, ScoresSoFar())

    @for_step
    def scored(self, step: Scored) -> Sequence[Panel]:
        has_cuts = step.candidate.splits.cuts is not None and step.candidate.count > 1
        return self._scoring(step, ScoresSoFar(step.candidate, step.index + 1, step.index), has_cuts)

    @for_step
    def chose(self, step: Chose) -> Sequence[Panel]:
        return self._scoring(step, ScoresSoFar(step.winner, len(step.gains), len(step.gains), step.choice))

    @for_step
    def branched(self, step: Branched) -> Sequence[Panel]:
        lit = [(*step.at.path, way) for way in range(step.test.ways)] if step.test.ways < 30 else []
        return *self._growing(step.at, lit=lit), *self._node(step.at, step.round, step.test)

    @for_step
    def leaf(self, step: Leaf) -> Sequence[Panel]:
        return *self._growing(step.at), *self._node(step.at, step.round)

    @for_step
    def grown(self, step: Grown) -> Sequence[Panel]:
        drawn = self.diagram.plot(step.tree)
        if self.regions:
            return self.regions.plot(step.tree), drawn, self.growth(BESIDE).plot()
        return drawn, rule_sheet(self.view, step.tree, self.below)

    @for_step
    def deepened(self, step: Deepened) -> Sequence[Panel]:
        drawn = self.diagram.plot(step.tree)
        if self.regions:
            return self.regions.tested(step.tree), drawn, self._depths(step, BESIDE)
        return drawn, self._depths(step, self.below)

    @for_step
    def evaluated(self, step: Evaluated) -> Sequence[Panel]:
        tree = self.view.model
        drawn = self.diagram.plot(tree, frame=tree)
        if not self.regions:
            return drawn, rule_sheet(self.view, tree, self.below)
        depths = self.view.every(Deepened)
        chart = self._depths(depths[0], BESIDE) if depths and not self.cuts else self.ending(BESIDE).plot()
        return self.regions.tested(tree), drawn, chart

    @for_step
    def asked(self, step: Asked) -> Sequence[Panel]:
        tree, path = step.tree, step.path
        lit = [(*path, way) for way in range(len(tree.at(path).children)) if step.branch in (way, -1)]
        return self._query(self.diagram.plot(tree, path, frame=tree, lit=lit), path)

    @for_step
    def answered(self, step: Answered) -> Sequence[Panel]:
        path, lit = step.paths[step.weights.argmax()], [at for leaf in step.paths for at in trail(leaf)]
        drawn = self.diagram.plot(step.tree, path, frame=step.tree, lit=lit, ringed=step.paths)
        return self._query(drawn, path, step.prediction, step.paths)

    def _growing(
        self, at: TreePosition, trial: Test | None = None, lit: Sequence[Path] = (), before: Node | None = None
    ) -> list[Plot]:
        """The tree, after the plane if there is one. A root that is still waiting needs little room."""
        drawn = self.diagram.plot(at.tree, at.path, before=before, is_growing=True, lit=lit)
        is_waiting = not (at.tree.test or at.tree.stop)
        if not self.regions:
            return [replace(drawn, box=self.root) if is_waiting else drawn]
        plane = self.regions.plot(at.tree, at.path, trial)
        if not is_waiting:
            return [plane, drawn]
        top, rest = parted(round(self.diagram.outline.layout().spots[()].y) + 26)
        return [replace(plane, box=rest._replace(height=FOOT.y - rest.y)), replace(drawn, box=top)]

    def _scoring(self, step: Opened, so_far: ScoresSoFar, has_cuts: bool = False) -> Sequence[Panel]:
        view, at, candidate = self.view, step.at, so_far.in_hand
        main = self._growing(at, candidate.test if candidate else None)
        if not self.regions:
            box = self.below if at.path else self.under_root
            if candidate and has_cuts:
                return *main, sweep(view, step, candidate, box)
            return *main, lanes(view, step, so_far, box)
        if at.path and not view.bins:
            upper = sweep(view, step, candidate, UPPER) if candidate else way_sheet(view, at.tree, at.path, UPPER)
            return *main, upper, self.growth(LOWER).plot(step.round - 1)
        if view.bins or not candidate:
            return *main, lanes(view, step, so_far, BESIDE if at.path else FOOT)
        foot = sweep(view, step, candidate, FOOT)
        if foot.axes and candidate.feature == view.samples.axes[0]:
            # A sweep along the plane's first axis lines up with it.
            foot = replace(foot, axes=(replace(self.regions.plane.axes[0], title=""), foot.axes[1]))
        return *main, foot

    def _node(self, at: TreePosition, t: int, test: Test | None = None) -> Sequence[Panel]:
        if self.regions:
            return way_sheet(self.view, at.tree, at.path, UPPER), self.growth(LOWER).plot(t)
        return self._rows(at, self.below, test)

    def _rows(self, at: TreePosition, box: Box, test: Test | None = None) -> Sequence[Panel]:
        title = self.say("rows.at", where=self.view.where(at.tree, at.path)) if at.path else self.say("rows.all")
        return row_sheets(self.view, at.sample, title, box, test)

    def _depths(self, step: Deepened, box: Box) -> Plot:
        series = {self.say("chart.train"): step.train, self.say("chart.test"): step.test}
        depths = np.arange(len(step.train))
        return Progress(self.say("chart.depth"), depths, series, box, latest=False, id="depths").plot()

    def _query(self, drawn: Plot, path: Path, label: int = -1, leaves: Sequence[Path] = ()) -> Sequence[Panel]:
        tree = self.view.model
        if not self.regions:
            return drawn, rule_sheet(self.view, tree, self.below, leaves)
        plane = self.regions.plot(tree, path, over=self.regions.plane.query(self.job.samples.query, label))
        return plane, drawn, way_sheet(self.view, tree, path, UPPER), self.ending(LOWER).plot()

    def _pruned(self, tree: Node, before: Node, path: Path, ringed: Sequence[Path] | None = None) -> list[Plot]:
        frame = None if self.keeps_outline else before
        drawn = self.diagram.plot(tree, path, before=before, frame=frame, ringed=ringed)
        return [self.regions.plot(tree, path), drawn] if self.regions else [drawn]

    def _leaves_left(self, step: Step) -> Plot:
        box = LOWER if self.regions else self.below._replace(x=BESIDE.x, width=BESIDE.width)
        return self.ending(box).plot(list(self.cuts).index(step) + 1)
