"""Boxes never overlap, and the node in hand is always in sight."""

from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dm_viz.views.marks import HEAD, Box
from dm_viz.views.tree import Look, TreeView

BOX = Box(0, 0, 660, 296)


@given(st.integers(1, 400), st.sampled_from([0.02, 1, 30]), st.integers(0, 999))
def test_any_tree_fits_its_box_around_any_node(size, bushiness, seed):
    rng = np.random.default_rng(seed)
    parents = {node: min(int(node * rng.random() ** bushiness), node - 1) for node in range(1, size)}
    trail = [int(rng.integers(size))]
    while trail[0]:
        trail.insert(0, parents[trail[0]])

    def children(node):
        return [kid for kid, parent in parents.items() if parent == node]

    spots = TreeView(0, children, lambda node: Look("n" * (node % 12)), BOX).layout(trail).spots
    assert trail[-1] in spots
    for x, y, width in spots.values():
        assert 0 <= x - width / 2 < x + width / 2 <= BOX.width
        assert HEAD < y < BOX.height
    for a, b in pairwise(sorted(spots.values(), key=lambda spot: (spot.y, spot.x))):
        assert a.y != b.y or a.x + a.width / 2 < b.x - b.width / 2
