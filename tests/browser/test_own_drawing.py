"""Drawing and dragging on the picture."""

import json

import numpy as np
import pytest

from tests.browser.pointing import data_of, pixel, query_of, stroke
from tests.intake.files import columns, links

pytestmark = pytest.mark.slow


def rows(tab):
    return [list(row) for row in zip(*columns(data_of(tab)).values(), strict=True)]


def test_a_dragged_point_stays_under_the_pointer_and_the_learner_keeps_their_place(tab):
    tab.open("kmeans?example=han-kmeans&step=5").press("draw")
    aim = pixel(tab, (11, 3))
    stroke(tab, (2, 10), (11, 3))
    assert (data_of(tab).names[0], rows(tab)[0][-2:], tab.step) == ("A1", [11, 3], 5)
    assert pixel(tab, (11, 3)) == pytest.approx(aim, abs=1)
    assert query_of(tab)["start"] == "A1,B1,C1"
    with tab.new_run():
        tab.page.keyboard.press("Control+z")
    assert query_of(tab)["example"] == "han-kmeans"
    with tab.new_run():
        tab.press("redo")
    assert rows(tab)[0][-2:] == [11, 3]


def test_a_starting_centre_is_dragged_without_changing_the_data(tab):
    stroke(tab.open("kmeans?example=han-kmeans"), (5, 8), (7, 9))
    query = query_of(tab)
    assert (query["example"], json.loads(query["start"])) == ("han-kmeans", [[2, 10], [7, 9], [1, 2]])


def test_quick_clicks_are_all_counted_and_points_are_sprayed_and_erased(tab):
    tab.open("kmeans?example=han-kmeans&step=end").press("draw")
    for at in [pixel(tab, (x, 7)) for x in (8, 9, 10)]:
        tab.page.mouse.click(*at)
    assert [row[-2:] for row in rows(tab)[8:]] == [[8, 7], [9, 7], [10, 7]]
    tab.press("erase")
    stroke(tab, (8, 7), (9, 7))
    assert [row[-2:] for row in rows(tab)[8:]] == [[10, 7]]
    tab.press("spray")
    stroke(tab, (-1, 4), (-1, 8))
    sprayed = rows(tab)[9:]
    assert len(sprayed) > 5 and all(abs(row[-2] + 1) < 2 for row in sprayed)
    assert tab.step == tab.steps


def test_a_point_takes_the_chosen_class_and_the_query_is_placed(tab):
    tab.open("svm?example=lihang-svm&step=end").press("draw")
    tab.player.locator(".dm-classes").get_by_role("button", name="-1").click()
    stroke(tab, (2, 1.5))
    assert rows(tab)[-1][-3:-1] == pytest.approx([2, 1.5], abs=0.02)
    assert float(rows(tab)[-1][-1]) == -1
    tab.press("query")
    stroke(tab, (3, 2))
    assert json.loads(f"[{query_of(tab)['query']}]") == pytest.approx([3, 2], abs=0.02)


def test_nodes_and_links_are_drawn_and_erased(tab):
    tab.open("pagerank?example=mmds-spider-trap&step=end").press("draw")
    plot = tab.player.locator("[data-panel=graph] .dm-plot")

    def at(name):
        # Plotly is given all the traces again only when the pointer comes.
        pointed = "plot => (plot.dispatchEvent(new Event('pointermove')), plot.data.find(trace => trace.meta?.drag))"
        trace = tab.page.wait_for_function(pointed, arg=plot.element_handle()).json_value()
        return np.array([trace["x"], trace["y"]]).T[trace["customdata"].index(name)]

    before = at("A")
    stroke(tab, at("C"), at("A"), panel="graph")
    assert ("C", "A") in links(data_of(tab))
    assert at("A") == pytest.approx(before, abs=0.2)
    tab.press("erase")
    stroke(tab, 0.7 * at("A") + 0.3 * at("D"), panel="graph")
    assert ("A", "D") not in links(data_of(tab))
    stroke(tab, at("B"), panel="graph")
    assert data_of(tab).names == ("A", "C", "D")
    tab.press("node")
    stroke(tab, (at("A") + at("D")) / 2, panel="graph")
    assert data_of(tab).names == ("A", "C", "D", "E")
