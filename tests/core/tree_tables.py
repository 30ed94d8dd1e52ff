"""Textbook tables as tree problems, and trees in the textbook files' notation."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from dm_core.trees.tree import Problem
from tests import books


class Book:
    def __init__(self, frame, settings):
        self.frame, self.features = frame, settings["features"]
        domains = settings.get("domains", {})
        columns = [
            frame[name].map({True: "TRUE", False: "FALSE"}) if frame[name].dtype == bool else frame[name]
            for name in self.features
        ]
        self.levels = [
            [] if pd.api.types.is_numeric_dtype(c) else domains.get(c.name, list(c.dropna().unique())) for c in columns
        ]
        coded = [
            c.map({v: i for i, v in enumerate(vs)}) if vs else c for c, vs in zip(columns, self.levels, strict=True)
        ]
        target = frame[settings["target"]]
        self.classes = domains.get(target.name, list(target.unique()))
        self.x, self.y = np.column_stack(coded).astype(float), target.map(self.classes.index).to_numpy()
        self.problem = self.part(settings.get("train", frame.index))

    @classmethod
    def of(cls, name, run):
        """The classes are in the book's order, which settles tied majorities."""
        settings, nodes = run["settings"], run["expect"].get("nodes")
        domains = {settings["target"]: list(nodes[0]["class_weight"])} if nodes else {}
        return cls(books.table(name), settings | {"domains": domains})

    def part(self, names):
        rows = self.frame.index.get_indexer([str(name) for name in names])
        return Problem(self.x[rows], self.y[rows], tuple(map(len, self.levels)), len(self.classes))

    def question(self, test):
        name = self.features[test.feature]
        if test.subset:
            return f"{name} in {{{', '.join(self.levels[test.feature][level] for level in test.subset)}}}"
        return f"{name}<={test.cut:g}"

    def nested(self, node, binary=False, leaf=None):
        if not node.test:
            return leaf(node) if leaf else self.classes[node.label]
        cut = node.test.cut
        ways = ["true", "false"] if binary else self.levels[node.test.feature] or [f"<={cut:g}", f">{cut:g}"]
        below = {way: self.nested(child, binary, leaf) for way, child in zip(ways, node.children, strict=True)}
        return {self.question(node.test) if binary else self.features[node.test.feature]: below}


def played(run):
    """All the steps of a run, and its model."""
    steps = []
    while True:
        try:
            steps.append(next(run))
        except StopIteration as stop:
            return steps, stop.value


@st.composite
def problems(draw, missing=0.0):
    """Small mixed tables, full of ties and duplicates."""
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    n, classes = draw(st.integers(1, 40)), draw(st.integers(2, 4))
    levels = tuple(draw(st.lists(st.sampled_from([0, 2, 3, 5]), min_size=1, max_size=4)))
    x = np.column_stack([rng.integers(0, size or 8, n) for size in levels]).astype(float)
    x[rng.random(x.shape) < missing] = np.nan
    return Problem(x, rng.integers(0, classes, n), levels, classes)
