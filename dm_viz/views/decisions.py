"""A decision tree in the reader's words: its tests, branches and rules, and the look of its nodes."""

from collections.abc import Sequence

from dm_core.trees.tree import Node, Path, Test
from dm_viz.data.samples import Feature
from dm_viz.text.names import Family, Joined, Name, join
from dm_viz.text.numbers import num
from dm_viz.views.colours import colour
from dm_viz.views.marks import Box
from dm_viz.views.tree import Look, TreeView


def trail(path: Path) -> list[Path]:
    return [path[:depth] for depth in range(len(path) + 1)]


def tally(counts: Sequence[float]) -> str:
    return " : ".join(num(count, 2) for count in counts)


class Naming:
    def __init__(self, features: Sequence[Feature], classes: Sequence[str]) -> None:
        self.features, self.classes = features, classes

    def branch(self, test: Test, branch: int) -> str:
        """sunny, ≤ 3.5 or ∉ {low, high}."""
        labels = self.features[test.feature].labels
        if test.cut is not None:
            return f"{'≤>'[branch]} {num(test.cut, 4)}"
        if test.subset is None:
            return labels[branch]
        if len(labels) == 2:
            return labels[test.subset[0] ^ branch]
        names = [labels[level] for level in test.subset[:6]]
        if len(test.subset) > 6:
            names.append("…")
        if len(names) == 1:
            return Joined("=≠"[branch], " ", names[0])
        # More than two names cannot share the room of a branch, so such a list is cut at its end.
        listed = join(", ", names) if len(names) == 2 else Name(", ".join(names), Family([]))
        return Joined("∈∉"[branch], " {", listed, "}")

    def condition(self, test: Test, branch: int) -> str:
        title, label = self.features[test.feature].title, self.branch(test, branch)
        if label.startswith(tuple(f"{sign} " for sign in "≤>=≠∈∉")):
            return Joined(title, " ", label)
        return Joined(title, " ∈ " if label.startswith("(") and label.endswith("]") else " = ", label)

    def test(self, test: Test) -> str:
        return self.features[test.feature].title if test.multiway else self.condition(test, 0)

    def conditions(self, tree: Node, path: Path) -> list[str]:
        """What is true of the rows at a path."""
        found = []
        for branch in path:
            assert tree.test
            found.append(self.condition(tree.test, branch))
            tree = tree.children[branch]
        return found

    def look(self, tree: Node, path: Path) -> Look | None:
        """None if the tree has no such node."""
        node, test = tree, None
        for branch in path:
            if branch >= len(node.children):
                return None
            node, test = node.children[branch], node.test
        edge, counts = self.branch(test, path[-1]) if test else "", node.counts.tolist()
        note = tally(counts) if len(counts) <= 4 else num(sum(counts), 2)
        shares = node.shares.tolist() if any(counts) else []
        each = [f"{name}: {num(count)}" for name, count in zip(self.classes, counts, strict=True) if count]
        hover = "\n".join([self.condition(test, path[-1]), *each] if test else each)
        if node.stop:
            label = node.label
            return Look(self.classes[label], note, edge, colour(label), shares, hover=hover)
        if node.test:
            return Look(self.features[node.test.feature].title, note, edge, shares=shares, hover=hover)
        return Look("?", note, edge, shares=shares, state="waiting", hover=hover)

    def view(self, tree: Node, box: Box) -> TreeView[Path]:
        def children(path: Path) -> list[Path]:
            return [(*path, branch) for branch in range(len(tree.at(path).children))]

        return TreeView((), children, lambda path: self.look(tree, path) or Look(""), box)
