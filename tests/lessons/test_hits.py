"""What the HITS lesson shows, and what its scenes claim."""

import re

import pytest

from tests.lessons.support import on_screen, solved, tried
from tests.lessons.variations import AWKWARD


def test_the_books_example_shows_its_fractions_and_limits():
    text = on_screen(solved("hits", "mmds-hits"))
    assert re.search(r"B +6/5 +12/29", text)
    assert re.search(r"D +0.791 +0.717", text)


def test_the_base_set_is_the_root_and_its_neighbours():
    result = solved("hits", "wikipedia-pagerank", root="d").view.result()
    assert result["base"] == ["A", "B", "D", "E"]
    assert result["hubs"]["G"] == 0


def test_pages_that_nobody_links_to_are_the_best_hubs():
    result = tried("hits", "roles").view.result()
    hubs, authorities = result["hubs"], result["authorities"]
    assert [hubs[page] for page in "GHI"] == pytest.approx([max(hubs.values())] * 3)
    assert [authorities[page] for page in "GHI"] == [0, 0, 0]
    assert sorted(authorities, key=authorities.get)[-2:] == ["E", "B"]


def test_one_car_page_in_the_root_set_takes_the_topic():
    drifted, kept = (
        run.view.result()["authorities"] for run in (tried("hits", "drift"), tried("hits", "drift", root="cat,zoo"))
    )
    assert drifted["cat"] + drifted["zoo"] < 1e-6
    assert max(kept, key=kept.get) == "cat"


def test_a_graph_without_links_takes_no_rounds():
    assert solved("hits", AWKWARD["graph"]["no links"]).view.result()["rounds"] == 0
