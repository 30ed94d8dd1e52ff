"""A finished run of ID3. Its `problem` and `features` are as the tree saw them, after any binning."""

from dataclasses import replace
from itertools import pairwise

from dm_core.steps import Floats
from dm_core.trees.bins import Binned
from dm_viz.text.numbers import num

from ..common.view import DecisionTreeView


def bin_labels(edges: Floats) -> tuple[str, ...]:
    marks = [num(edge, 6) for edge in edges]
    middle = (f"({low}, {high}]" for low, high in pairwise(marks))
    return (f"≤ {marks[0]}", *middle, f"> {marks[-1]}") if marks else ("ℝ",)


class Id3View(DecisionTreeView):
    def set_up(self) -> None:
        super().set_up()
        if isinstance(bins := self.steps[0], Binned):
            self.bins, self.problem = bins, bins.problem(self.problem)
            for at, edges in bins.edges.items():
                self.features[at] = replace(self.features[at], levels=bin_labels(edges), labels=bin_labels(edges))
