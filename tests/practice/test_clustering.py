"""The clustering lessons' tables: how far they go, what they ask of a long run, and where they stop."""

import re

import pytest

from dm_viz.export import outline
from dm_viz.lesson.questions import FIRST_ROUNDS, MOST_ROUNDS
from dm_viz.recording.record import recording
from tests.by_hand import asked, pasted, problems
from tests.by_hand.pairs import ROADS
from tests.by_hand.points import LINE, TEN, scattered, typed
from tests.lessons.support import solved

NINE_FEATURES = typed([[(i * i + i * j) % 7 + 0.5 for j in range(9)] for i in range(25)], "p,q,r,s,t,u,v,w,z")


def tables(run):
    return {step: one for step, one in asked(run).items() if one.use != "quiz"}


@pytest.mark.parametrize(
    ("name", "text", "settings", "words"),
    [
        ("kmeans", scattered(61), {}, "61 rows, .* up to 60"),
        ("kmeans", scattered(30), {"k": 9}, "9 clusters, .* up to 8"),
        ("kmeans", NINE_FEATURES, {}, "9 features, .* up to 8"),
        ("bisecting-kmeans", scattered(31), {}, "31 rows, .* up to 30"),
        ("fuzzy-cmeans", scattered(61), {"max_rounds": 1}, "61 rows, .* up to 60"),
        ("em", scattered(40), {"k": 9, "max_rounds": 1}, "9 clusters, .* up to 8"),
        ("som", NINE_FEATURES, {"epochs": 1}, "9 features, .* up to 8"),
        ("agnes", scattered(31), {}, "31 rows, .* up to 30"),
        ("diana", scattered(31), {}, "31 rows, .* up to 30"),
        ("dbscan", scattered(31), {}, "31 rows, .* up to 30"),
        ("kmedoids", scattered(20), {"k": 9}, "9 clusters, .* up to 8"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_just_past_a_limit_there_are_no_tables_and_the_refusal_names_it(name, text, settings, words):
    run = pasted(name, text, **settings)
    assert tables(run) == {}
    assert re.search(words, recording(run)["worksheet"]["refusal"])


@pytest.mark.parametrize(
    ("name", "example"),
    [("fuzzy-cmeans", "watermelon-4"), ("em", "watermelon-4"), ("em-coins", "do-two-coins"), ("som", "fausett-som")],
)
def test_a_long_run_goes_on_to_the_most_rounds_and_ends_with_its_result(name, example):
    run = solved(name, example)
    *rounds, (_, result) = tables(run).items()
    assert {step.round for step, _ in rounds} == set(range(1, MOST_ROUNDS + 1))
    assert result.is_result
    assert {run.steps[at].round for at in recording(run)["worksheet"]["further"]} == set(
        range(FIRST_ROUNDS + 1, MOST_ROUNDS + 1)
    )


@pytest.mark.parametrize("name", ["kmeans", "fuzzy-cmeans", "em", "som", "agnes", "diana", "dbscan", "kmedoids"])
def test_a_table_stays_of_a_size_that_a_person_would_fill_in(name):
    for run in problems(name):
        for one in tables(run).values():
            assert sum(not blank.options for blank in one.blanks) <= 120
            assert all(len(blank.options) <= 31 for blank in one.blanks)


def test_agnes_asks_for_each_merge_of_the_watermelons_and_then_the_books_seven_clusters():
    *merges, cut = tables(solved("agnes", "watermelon-4")).values()
    assert len(merges) == 29
    assert merges[0].blanks[0].answer == "1 + 29"
    assert [row[0] for row in cut.rows if row[1].answer == "1"] == ["1", "26", "29"]


def test_centres_that_three_decimals_cannot_tell_apart_tie():
    first, *_ = tables(pasted("kmeans", typed([(0,), (4,), (2.0001,)], "x"), start="P1,P2")).values()
    assert (first.blanks[-1].answer, first.blanks[-1].ties) == ("μ₂", ["μ₁"])


def test_dbscan_gives_a_distance_that_rounding_would_put_within_eps():
    (table,) = tables(pasted("dbscan", TEN, eps=2.236, min_pts=3)).values()
    assert "d(P1, P2) = 2.236068" in table.prompt
    (table,) = tables(pasted("dbscan", TEN, eps=2, min_pts=3)).values()
    assert "d(" not in table.prompt


def test_a_few_typed_numbers_are_fitted_as_they_stand_with_a_table_for_each_component():
    run = pasted("em", LINE, k=2, max_rounds=1)
    assert [step.kind for step in tables(run)] == ["expected", "refitted", "refitted"]


def test_a_matrix_that_has_tables_is_printed_in_full():
    grid = outline.data_grid(pasted("agnes", ROADS).job)
    assert (len(grid.head), len(grid.rows), grid.foot) == (21, 20, "")


def test_k_means_covers_the_picture_only_when_its_cells_show_the_nearest_centre():
    covered = {(step.kind, "plane" in one.hide) for step, one in asked(solved("kmeans", "moons")).items()}
    assert covered == {("measured", False), ("assigned", True), ("averaged", False)}


def test_a_map_names_a_winner_that_rounding_could_change():
    settings = {"grid": "1,2", "weights": "[[0],[1]]", "neighbourhood": "winner", "rate": 0.001, "epochs": 6}
    close, clear = ([*tables(pasted("som", f"x\n0\n1\n{x}", **settings)).values()][-1].prompt for x in (0.4999, 0.3))
    assert "w₁ wins point 3 in epoch 6" in close
    assert "wins" not in clear
