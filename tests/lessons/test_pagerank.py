"""What the PageRank lesson shows, and what its scenes claim."""

import re

import numpy as np
import pytest

from dm_viz.data.kinds import Graph
from dm_viz.lesson.exercises import numbered
from dm_viz.text.words import InputError
from tests.lessons.support import on_screen, solved, tried


def ranks(run):
    return run.view.result()["ranks"]


def test_the_spider_trap_shows_the_books_fractions():
    text = on_screen(solved("pagerank", "mmds-spider-trap"))
    assert re.search(r"A +1/4 +9/60 +41/300 +543/4500", text)
    assert "0.8×(1/12+1/4+1/8)+0.2/4=5/12" in text.replace(" ", "")


def test_wikipedias_example_ends_on_its_figures():
    assert "First place goes to B, with 0.384." in on_screen(solved("pagerank", "wikipedia-pagerank"))


@pytest.mark.parametrize(("start", "first"), [("b", [0, 1, 0, 0]), ("1/2,1/2,0,0", [0.5, 0.5, 0, 0])])
def test_a_typed_start_leads_to_the_same_ranks(start, first):
    run = solved("pagerank", "mmds-spider-trap", start=start)
    assert run.steps[0].ranks.tolist() == first
    assert ranks(run)["C"] == pytest.approx(95 / 148)


def test_a_start_is_scaled_with_a_note_and_must_cover_every_page():
    run = solved("pagerank", "mmds-spider-trap", start="1,1,1,1")
    assert (run.steps[0].ranks[0], [note.message.key for note in run.notes]) == (0.25, ["rescaled"])
    with pytest.raises(InputError):
        solved("pagerank", "mmds-spider-trap", start="1,1,1")


def test_a_large_graph_is_ranked_whole_and_drawn_in_part():
    links = np.column_stack([np.arange(1, 3000), np.arange(1, 3000) // 7])
    run = solved("pagerank", Graph(numbered(3000), links))
    assert sum(ranks(run).values()) == pytest.approx(1)
    panel = run.picture(run.steps[-1])[0]
    (nodes,) = (mark for mark in panel.marks if mark and mark.id == "nodes")
    assert panel.title == f"{len(nodes.names)} of 3,000 nodes"
    assert max(ranks(run), key=ranks(run).get) in nodes.names


def test_a_trap_takes_all_the_rank_until_there_is_damping():
    assert ranks(tried("pagerank", "trap"))["C"] == pytest.approx(1)
    assert ranks(tried("pagerank", "trap", damping=0.8))["C"] < 0.65


def test_a_dead_end_drains_all_the_rank_unless_it_is_spread():
    assert sum(ranks(tried("pagerank", "dead-end")).values()) < 1e-6
    assert sum(ranks(tried("pagerank", "dead-end", dangling="spread")).values()) == pytest.approx(1)


def test_the_farm_puts_its_target_first_with_one_real_link():
    run = tried("pagerank", "farm")
    names = run.job.graph.names
    assert max(ranks(run), key=ranks(run).get) == "T"
    assert [names[a] for a, b in run.job.graph.links if names[b] == "T" and names[a][0] != "F"] == ["G"]
