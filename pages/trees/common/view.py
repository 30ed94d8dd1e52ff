"""The tree above; below it the rows in hand, as a table and trays, or as points in the plane."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from dm_core.evaluation import Evaluated
from dm_core.steps import Floats, Step
from dm_core.trees.bins import Binned
from dm_core.trees.c45 import Collapsed
from dm_core.trees.grow import Branched, Chose, Grown, Leaf, Opened, Scored, Started, Validated
from dm_core.trees.prune import Estimated, Revisited, Weighed
from dm_core.trees.splits import Candidate
from dm_core.trees.tree import Node, Path, whole
from dm_core.trees.use import Answered, Asked, Deepened
from dm_viz.lesson.accuracy import accuracy_result, accuracy_scores, accuracy_tables
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import Bound
from dm_viz.lesson.results import Rows, figures, heads
from dm_viz.lesson.view import View
from dm_viz.views.chart import Progress
from dm_viz.views.colours import colour, shape
from dm_viz.views.decisions import trail
from dm_viz.views.magnify import magnified, shrunk
from dm_viz.views.marks import Box, Key, Mark, Panel, Plot
from dm_viz.views.shapes import clipped
from dm_viz.views.tree import Look, TreeView

from .boxes import Boxes
from .context import Context, Style
from .ending import explain_ending
from .partitions import lanes, number_lines, settled, sweep
from .pruning import PRUNING, comparison, explain_pruning
from .questions import Questions
from .room import BESIDE, FOOT, LOW_TOP, LOWER, PLANE, UPPER, Room, parted
from .sheets import row_sheets, rule_sheet, validation_sheets, way_sheet
from .working import Working


class DecisionView(View[Node]):
    @abstractmethod
    def style(self) -> Style: ...

    def set_up(self) -> None:
        self.context = context = Context(self.job, self.steps, self._stated_style())
        self.working: Working = Working(context)
        self.questions: Questions = Questions(context, self.steps)
        flat = len(context.features) > 1 and all(feature.levels is None for feature in context.samples.features)
        self.boxes = Boxes(context, PLANE) if flat else None
        self.legend = [Key(clipped(name, 80), colour(at), shape(at)) for at, name in enumerate(context.classes[:5])]
        self.grown = next(step.tree for step in self.steps if isinstance(step, Grown))
        self.outline = self.grown
        """Every node that growth shows, the splits that were turned down included."""
        for step in self.steps:
            if type(step) is Validated and step.pruned:
                self.outline = self.outline.grafted(step.at.path, step.split)
        self.raised = any(isinstance(step, Estimated) and step.action == "raise" for step in self.steps)
        self.sample = next(step.at.sample for step in self.steps if isinstance(step, Started))
        shallow = context.small and all(len(path) < 3 for path, _ in self.outline.walk())
        self.counters = shallow and not flat and not np.isnan(context.problem.x).any()
        """There is room to draw the rows on the tree."""
        self.room = Room(context, self.outline, flat, self.counters)
        decisions = [step for step in self.steps if isinstance(step, PRUNING)]
        self.cuts: dict[Step, int] = {step: number for number, step in enumerate(decisions, 1)}
        self.judged = next((step for step in reversed(decisions) if isinstance(step, Validated)), None)
        self._charts: dict[tuple[bool, Box], Progress] = {}
        self._views: dict[Node, TreeView[Path]] = {}

    def _stated_style(self) -> Style:
        """A problem prints the whole table, so it must say if the tree may not ask about every column."""
        style, samples = self.style(), self.job.samples
        taken = {feature.name for feature in (*samples.features, samples.target) if feature}
        if all(column.is_label or column.name in taken for column in self.job.table.columns):
            return style
        used = self.say("list.comma").join(feature.title for feature in samples.features)
        return replace(style, rules=[self.say("statement.used", features=used), *style.rules])

    def picture(self, step: Step) -> Sequence[Panel]:
        context, room = self.context, self.room
        if isinstance(step, Binned):
            if self.boxes:
                return self.boxes.plot(None, None, None, self.boxes.grid()), number_lines(context, LOW_TOP)
            sheets = row_sheets(context, whole(len(context.problem.y)), self.say("rows.all"), room.bottom)
            return number_lines(context, room.top), *sheets
        tree, before, path = self._state(step)
        drawn = magnified(self._tree(step, tree, before, path), room.top, room.zoom)
        is_early = isinstance(step, Started | Opened) and not path
        if not self.boxes:
            if is_early:
                return replace(drawn, box=room.root), *self._below(step, tree, room.under_root)
            return drawn, *self._below(step, tree, room.bottom)
        candidate = _in_hand(step)
        over: list[Mark] = [self.boxes.plane.test_points] * isinstance(step, Deepened | Evaluated)
        if isinstance(step, Asked | Answered) and context.samples.query is not None:
            over.append(self.boxes.plane.query(context.samples.query, getattr(step, "prediction", -1)))
        plane = self.boxes.plot(tree, path, candidate.test if candidate else None, *over)
        if not is_early:
            return plane, drawn, *self._beside(step)
        top, rest = parted(round(self._view(self.outline).layout().spots[()].y) + 26)
        return replace(plane, box=rest._replace(height=FOOT.y - rest.y)), replace(drawn, box=top), self._foot(step)

    def _foot(self, step: Step) -> Plot:
        """Under the plane. A sweep along the plane's first axis lines up with it."""
        if isinstance(step, Opened) and (candidate := _in_hand(step)) and not self.context.bins:
            plot = sweep(self.context, step, candidate, FOOT)
            if self.boxes and plot.axes and candidate.feature == self.context.samples.axes[0]:
                return replace(plot, axes=(replace(self.boxes.plane.axes[0], title=""), plot.axes[1]))
            return plot
        return lanes(self.context, step, FOOT) if isinstance(step, Opened) else self._progress(step, FOOT)

    def _state(self, step: Step) -> tuple[Node, Node, Path | None]:
        """The tree, the tree with what this step cuts off, and the node in hand."""
        match step:
            case Validated() | Estimated():
                return step.at.tree, step.at.tree.grafted(step.at.path, step.split), step.at.path
            case Started() | Opened() | Branched() | Leaf():
                return step.at.tree, step.at.tree, step.at.path
            case Weighed():
                return step.tree, step.before, step.paths[step.weakest[0]]
            case Collapsed():
                return step.tree, step.before, step.paths[0]
            case Asked() | Answered():
                return step.tree, step.tree, step.path if isinstance(step, Asked) else step.paths[step.weights.argmax()]
        tree = step.tree if isinstance(step, Grown | Deepened) else self.model
        return tree, tree, None

    def _view(self, tree: Node) -> TreeView[Path]:
        if tree not in self._views:
            self._views[tree] = self.context.naming.view(tree, self.room.inside)
        return self._views[tree]

    def _tree(self, step: Step, tree: Node, before: Node, path: Path | None) -> Plot:
        naming, view = self.context.naming, self._view(self.outline)
        if isinstance(step, Estimated) and step.action == "raise":
            before = tree
        pruning = isinstance(step, Revisited | Estimated | Weighed | Collapsed)
        if isinstance(step, Evaluated | Asked | Answered) or (pruning and (self.raised or not view.whole)):
            view = self._view(before)
        title = self.say(
            "tree.growing" if step.round or isinstance(step, Started) else "tree.size", count=tree.leaf_count
        )
        if path is None and not view.whole and tree.leaf_count > 10:
            return self._view(tree).sketch(title, self.legend)

        def look(at: Path) -> Look | None:
            if (seen := naming.look(tree, at)) or before is tree:
                return seen
            gone = naming.look(before, at)
            return gone and replace(gone, state="cut")

        lit: list[Path] = []
        ringed = None
        if isinstance(step, Answered):
            lit, ringed = [at for leaf in step.paths for at in trail(leaf)], step.paths
        elif isinstance(step, Asked) or (isinstance(step, Branched) and step.test.ways < 30):
            start = path or ()
            ways = range(len(tree.at(start).children))
            lit = [(*start, way) for way in ways if getattr(step, "branch", -1) in (way, -1)]
        elif isinstance(step, Weighed | Collapsed):
            ringed = tuple(step.paths[at] for at in step.weakest) if isinstance(step, Weighed) else step.paths
        way = [] if path is None else trail(path)
        plot = view.plot(look, way, ringed=ringed, lit=lit, title=title, legend=self.legend)
        if self.counters and view.whole:
            floor = shrunk(self.room.top, self.room.zoom).height
            return replace(plot, marks=[*plot.marks, *settled(self.context, before, self.sample, view.whole, floor)])
        return plot

    def _below(self, step: Step, tree: Node, box: Box) -> Sequence[Panel]:
        context = self.context
        match step:
            case Scored() if step.candidate.splits.cuts is not None and step.candidate.count > 1:
                if step.kind != "rated":
                    return [sweep(context, step, step.candidate, box)]
            case Started() | Branched() | Leaf():
                title = self.say("rows.at", where=context.where(tree, step.at.path))
                title = title if step.at.path else self.say("rows.all")
                return row_sheets(context, step.at.sample, title, box, getattr(step, "test", None))
            case Validated():
                held = np.setdiff1d(np.arange(len(context.problem.y)), self.sample.rows)
                return validation_sheets(context, step, held, box)
            case Deepened():
                return [self._depths(step, box)]
        if isinstance(step, Opened):
            return [lanes(context, step, box)]
        if isinstance(step, PRUNING):
            left, right = box._replace(width=380), box._replace(x=BESIDE.x, width=BESIDE.width)
            return [comparison(context, step, left), self._progress(step, right)]
        lit = step.paths if isinstance(step, Answered) else ()
        return [rule_sheet(context, tree, box, lit)]

    def _beside(self, step: Step) -> Sequence[Panel]:
        context, candidate = self.context, _in_hand(step)
        if isinstance(step, Opened) and context.bins:
            return [lanes(context, step, BESIDE)]
        tree, _, path = self._state(step)
        if path is None:
            deepened = next((each for each in self.steps if isinstance(each, Deepened)), None)
            if deepened and (step is deepened or (isinstance(step, Evaluated) and not self.cuts)):
                return [self._depths(deepened, BESIDE)]
            return [self._progress(step, BESIDE)]
        if isinstance(step, PRUNING):
            return [comparison(context, step, UPPER), self._progress(step, LOWER)]
        if isinstance(step, Opened) and candidate:
            return [sweep(context, step, candidate, UPPER), self._progress(step, LOWER)]
        return [way_sheet(context, tree, path, UPPER), self._progress(step, LOWER)]

    def _depths(self, step: Deepened, box: Box) -> Plot:
        series = {self.say("chart.train"): step.train, self.say("chart.test"): step.test}
        depths = np.arange(len(step.train))
        return Progress(self.say("chart.depth"), depths, series, box, latest=False, id="depths").plot()

    def _progress(self, step: Step, box: Box) -> Plot:
        """Training errors while the tree grows, then leaves while it is pruned."""
        pruning = bool(self.cuts) and (step in self.cuts or isinstance(step, Evaluated | Asked | Answered))
        if (pruning, box) not in self._charts:
            if pruning:
                x, y = list(self.cuts.values()), [float(self._state(each)[0].leaf_count) for each in self.cuts]
            else:
                made = [each for each in self.steps if isinstance(each, Started | Branched)]
                x, y = [each.round for each in made], [each.at.tree.leaf_errors for each in made]
            self._charts[pruning, box] = Progress(self.say("chart.pruning" if pruning else "chart.growth"), x, y, box)
        growing = isinstance(step, Started | Opened | Branched | Leaf)
        upto = step.round - isinstance(step, Opened) if growing else self.cuts.get(step, np.inf)
        return self._charts[pruning, box].plot(upto)

    def explain(self, step: Step) -> Explanation:
        if isinstance(step, Started | Opened | Branched | Leaf):
            return self.working.explain(step)
        if isinstance(step, (*PRUNING, Collapsed)):
            return explain_pruning(self.context, step)
        return explain_ending(self.context, step, self.model, self.judged, with_rules=bool(self.boxes))

    def bounds(self) -> Sequence[Bound]:
        return self.questions.bounds

    def result(self) -> Mapping[str, object]:
        samples = self.job.samples
        result = {"tree": self._plain(self.model), "leaves": self.model.leaf_count}
        if isinstance(answer := self.steps[-1], Answered):
            result["prediction"] = samples.class_name(answer.prediction)
        return result | accuracy_result(self.job, self.steps)

    def _plain(self, node: Node) -> dict[str, object]:
        plain: dict[str, object] = {"class": self.job.samples.class_name(node.label), "counts": node.counts}
        if test := node.test:
            feature = self.context.features[test.feature]
            levels = feature.levels or ()
            plain["feature"] = feature.name
            if test.cut is not None:
                plain["threshold"] = test.cut
            else:
                plain["subset" if test.subset else "values"] = [levels[at] for at in test.subset or range(test.ways)]
            plain["children"] = [self._plain(child) for child in node.children]
        return plain

    def tables(self) -> list[Rows]:
        job, naming, tree = self.job, self.context.naming, self.model
        nodes: list[list[object]] = [[*heads(job, "node", "split", "threshold", "prediction"), *naming.classes]]
        for path, node in tree.walk():
            where = self.say("list.comma").join(naming.conditions(tree, path)) or self.say("tree.root")
            test = [naming.features[node.test.feature].title, node.test.cut] if node.test else ["", ""]
            nodes.append([where, *test, "" if node.test else naming.classes[node.label], *node.counts])
        last = self.steps[-1]
        prediction = last.prediction if isinstance(last, Answered) else None
        return [nodes, figures(job, leaves=tree.leaf_count), *accuracy_tables(job, self.steps, prediction)]

    def scores(self) -> Mapping[str, str]:
        return {self.say("tree.leaves"): str(self.model.leaf_count)} | accuracy_scores(self.job, self.steps)

    def handles(self) -> Mapping[str, Floats]:
        query = self.job.samples.query
        return {"query": query[None]} if self.boxes and query is not None and not np.isnan(query).any() else {}


def _in_hand(step: Step) -> Candidate | None:
    return step.candidate if isinstance(step, Scored) else step.winner if isinstance(step, Chose) else None
