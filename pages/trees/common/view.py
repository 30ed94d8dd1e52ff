"""A finished run of a tree learner, and its outcome."""

from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from typing import Literal

from dm_core.trees.bins import Binned
from dm_core.trees.splits import SplitCandidate
from dm_core.trees.tree import Node, Path, Test
from dm_core.trees.use import Answered
from dm_viz.lesson.accuracy import ClassifierView
from dm_viz.lesson.results import Listing, ResultTable, figures, heads
from dm_viz.text.names import Shortened
from dm_viz.text.numbers import num
from dm_viz.views.decisions import Naming
from dm_viz.views.grid import Entry, Grid, keyed, window
from dm_viz.views.shapes import clipped, clipped_list, text_width


def cell_width(text: str) -> float:
    """In a table, whose Latin letters are narrow."""
    return text_width(text) * (0.85 if max(text, default="") < "\u2e80" else 1)


class DecisionTreeView(ClassifierView[Node]):
    impurity = "entropy"
    merit: Literal["gain", "ratio", "after"] = "gain"
    """The figure that a book compares splits by: CART's is the impurity after the split."""
    bins: Binned | None = None

    def set_up(self) -> None:
        self.samples = samples = self.job.samples
        self.problem, self.features = samples.problem, list(samples.features)
        self.naming = Naming(self.features, self.classes)
        self.has_plane = len(self.features) > 1 and all(feature.levels is None for feature in self.features)
        self.measure = self.say(f"impurity.{self.impurity}")
        self.figure = self.say("figure.after" if self.merit == "after" else "figure.gain")
        if isinstance(last := self.steps[-1], Answered):
            self.prediction = last.prediction

    def result(self) -> Mapping[str, object]:
        tree = {"tree": self._plain(self.model), "leaves": self.model.leaf_count}
        return tree | self.prediction_result() | self.accuracy_result()

    def _plain(self, node: Node) -> dict[str, object]:
        plain: dict[str, object] = {"class": self.samples.class_name(node.label), "counts": node.counts}
        if test := node.test:
            feature = self.features[test.feature]
            levels = feature.levels or ()
            plain["feature"] = feature.name
            if test.cut is not None:
                plain["threshold"] = test.cut
            else:
                plain["subset" if test.subset else "values"] = [levels[at] for at in test.subset or range(test.ways)]
            plain["children"] = [self._plain(child) for child in node.children]
        return plain

    def tables(self) -> Sequence[ResultTable]:
        job, tree, rows = self.job, self.model, []
        for path, node in tree.walk():
            where = self.say("list.comma").join(self.naming.conditions(tree, path)) or self.say("tree.root")
            if node.test:
                rows.append([where, self.features[node.test.feature].title, node.test.cut, "", *node.counts])
            else:
                rows.append([where, "", "", self.classes[node.label], *node.counts])
        nodes = Listing([*heads(job, "node", "split", "threshold", "prediction"), *self.classes], rows)
        return [nodes, figures(job, leaves=tree.leaf_count), *super().tables()]

    def scores(self) -> Mapping[str, str]:
        return {self.say("tree.leaves"): str(self.model.leaf_count), **super().scores()}

    def value(self, candidate: SplitCandidate) -> float:
        return candidate.after if self.merit == "after" else candidate.gain

    def deciding_value(self, candidate: SplitCandidate) -> float:
        return candidate.ratio if self.merit == "ratio" else self.value(candidate)

    def title(self, feature: int) -> str:
        return clipped(self.features[feature].title, 220)

    def test_name(self, test: Test | None, width: float = 220) -> str:
        assert test
        return clipped(self.naming.test(test), width)

    def class_order(self, width: float) -> str:
        """The heading for a column of class counts."""
        return clipped_list(self.classes, width, " : ")

    def where(self, tree: Node, path: Path) -> str:
        last = self.say("list.comma").join(clipped(each, 220) for each in self.naming.conditions(tree, path)[-2:])
        return f"… {last}" if len(path) > 2 else last or self.say("tree.root")

    def rules(self, tree: Node, width: int, lines: int, lit: Collection[Path] = ()) -> Grid:
        """One for each leaf. A rule that is too long loses its first conditions."""
        say, paths = self.say, (path for path, node in tree.walk() if not node.test)
        leaves = list(paths if lit else islice(paths, lines))
        room = lines - 1 if tree.leaf_count > lines else lines
        shown = [leaves[at] for at in window(len(leaves), leaves.index(min(lit)) if lit else 0, room)]
        rows: dict[Path, list[Entry]] = {}
        for path in shown:
            leaf, conditions, join = tree.at(path), self.naming.conditions(tree, path), say("rules.and").join
            tails = (join(["…", *conditions[at:]] if at else conditions) for at in range(len(conditions)))
            text = next((tail for tail in tails if cell_width(tail) < width - 140), None)
            text = text or (clipped(conditions[-1], width - 170) if conditions else say("rules.always"))
            right = f"{num(leaf.weight - leaf.errors, 2)} / {num(leaf.weight, 2)}"
            rows[path] = [Shortened(text, join(conditions) or text), self.class_cell(leaf.label, 90), right]
        return keyed([say("rules.if"), say("rules.then"), say("rules.right")], rows, *lit).part_of(tree.leaf_count, say)
