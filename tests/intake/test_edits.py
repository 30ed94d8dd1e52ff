from dataclasses import replace

import numpy as np
import pytest

from dm_viz.intake import edits, pack, unpack
from dm_viz.text.words import InputError
from tests.intake.files import columns, links, reading

TABLE = reading("id,x,y,z,class\np1,1,2,5,a\np2,3,4,7,b\n").data
GRAPH = replace(reading("A,B\nB,C\nC,A\n", "graph").data, places=np.array([[0, 0], [0.5, 0.5], [1, 1]]))


def test_a_new_point_continues_the_names_and_may_start_a_class():
    table = unpack(pack(edits.add_points(TABLE, {"x": [9], "y": [8], "class": ["c"]})))
    assert [values[-1] for values in columns(table).values()] == ["p3", 9, 8, 6, "c"]
    assert table.names == ("p1", "p2", "p3")


def test_moving_and_deleting_touch_only_that_point():
    assert columns(edits.move_point(TABLE, "p2", {"x": 0, "y": -1})) == columns(TABLE) | {"x": [1, 0], "y": [2, -1]}
    left = edits.delete_points(TABLE, {"p1"})
    assert (left.names, columns(left)["class"], left.columns[-1].levels) == (("p2",), ["b"], ("a", "b"))
    with pytest.raises(InputError):
        edits.delete_points(left, {"p2"})


def test_nodes_and_links_come_and_go():
    graph = edits.toggle_link(edits.add_node(GRAPH, (0.2, 7)), "D", "C")
    graph = unpack(pack(edits.remove_node(edits.toggle_link(graph, "C", "A"), "B")))
    assert (graph.names, links(graph)) == (("A", "C", "D"), {("D", "C")})
    assert edits.move_node(graph, "A", (0.3, 0.4)).places.tolist() == [[0.3, 0.4], [1, 1], [0.2, 1]]
