"""The shared picture of a directed graph."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dm_core.numeric import pairwise
from dm_viz.data import examples
from dm_viz.text.words import Words
from dm_viz.views.graph import GraphDiagram, places_at
from dm_viz.views.graph_layout import PART, part, spread
from dm_viz.views.marks import MAIN


@given(st.integers(2, 30), st.integers(0, 40), st.integers(0, 99))
def test_a_layout_keeps_nodes_apart_and_inside(n, m, seed):
    places = spread(n, np.random.default_rng(seed).integers(n, size=(m, 2)))
    assert 0 <= places.min() <= places.max() <= 1
    assert (pairwise(places, places) + np.eye(n)).min() > 0.09


def test_a_part_holds_the_nodes_in_hand_and_the_heaviest_within_its_limits():
    links = np.unique(np.random.default_rng(0).integers(100, size=(1500, 2)), axis=0)
    nodes = part(links, np.arange(100.0), keep=[3])
    assert {3, 99, 98} <= set(nodes)
    assert np.isin(links, nodes).all(axis=1).sum() <= PART[1]


def test_a_drawn_node_can_be_read_back_as_its_place():
    graph = examples.load("wikipedia-pagerank", "en")
    at = GraphDiagram(graph, MAIN, Words("en"), np.zeros(11)).at
    np.testing.assert_allclose(places_at(np.column_stack([at.real, at.imag]), MAIN.width, MAIN.height), graph.places)
