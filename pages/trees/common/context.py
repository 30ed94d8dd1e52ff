"""What the pictures, the working and the questions of a tree lesson all need to know."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from dm_core.steps import Floats, Ints, Step
from dm_core.trees.bins import Binned
from dm_core.trees.splits import Candidate
from dm_core.trees.tree import Node, Path
from dm_viz.spec.job import Job
from dm_viz.text.numbers import num
from dm_viz.views.decisions import Naming
from dm_viz.views.shapes import clipped, clipped_list

from .growing import BY_HAND


@dataclass(frozen=True)
class Style:
    impurity: str
    merit: Literal["gain", "ratio", "after"]
    """The figure that a book compares splits by: CART's is the impurity after the split."""
    rules: Sequence[str] = ()
    """Sentences for an exercise's statement."""


def bin_labels(edges: Floats) -> tuple[str, ...]:
    marks = [num(edge, 6) for edge in edges]
    middle = (f"({low}, {high}]" for low, high in pairwise(marks))
    return (f"≤ {marks[0]}", *middle, f"> {marks[-1]}") if marks else ("ℝ",)


class Context:
    """`problem` and `features` are as the tree saw them, after any binning."""

    def __init__(self, job: Job, steps: Sequence[Step], style: Style) -> None:
        self.job, self.say, self.samples, self.style = job, job.words, job.samples, style
        self.bins = steps[0] if isinstance(steps[0], Binned) else None
        self.problem = self.bins.problem(job.samples.problem) if self.bins else job.samples.problem
        self.features = list(self.samples.features)
        for at, edges in self.bins.edges.items() if self.bins else ():
            self.features[at] = replace(self.features[at], levels=bin_labels(edges), labels=bin_labels(edges))
        self.classes = self.samples.classes
        self.naming = Naming(self.features, self.classes)
        self.small = len(self.problem.y) <= BY_HAND
        self.measure = self.say(f"impurity.{style.impurity}")
        self.figure = self.say("figure.after" if style.merit == "after" else "figure.gain")

    def title(self, feature: int) -> str:
        return clipped(self.features[feature].title, 220)

    def class_order(self, width: float) -> str:
        """The heading for a column of class counts."""
        return clipped_list(self.classes, width, " : ")

    def named(self, rows: Ints) -> list[str]:
        return [self.samples.names[row] for row in rows.tolist()]

    def mixture(self, counts: Floats) -> list[str]:
        """5 “no”, 9 “yes”."""
        pairs = zip(self.classes, counts.tolist(), strict=True)
        return [self.say("tree.count", count=count, name=clipped(name, 120)) for name, count in pairs if count]

    def where(self, tree: Node, path: Path) -> str:
        conditions = [clipped(condition, 220) for condition in self.naming.conditions(tree, path)]
        return "… " * (len(path) > 2) + self.say("list.comma").join(conditions[-2:]) or self.say("tree.root")

    def value(self, candidate: Candidate) -> float:
        return candidate.after if self.style.merit == "after" else candidate.gain
