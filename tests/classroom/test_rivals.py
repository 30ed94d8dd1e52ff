"""Two runs on the same rows."""

from itertools import permutations
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest

from dm_viz.classroom import rivals
from dm_viz.classroom.overview import card
from dm_viz.lesson import catalog
from dm_viz.lesson.exercises import numeric_table
from dm_viz.lesson.loading import load_job
from dm_viz.lesson.queries import from_query
from dm_viz.recording.encode import encode
from dm_viz.recording.solve import solve
from dm_viz.spec.links import Rival, rival_query, to_query
from dm_viz.spec.request import RunSpec
from tests.defaults.tables import two_classes


def job(lesson, data="", **settings):
    return load_job(RunSpec(lesson, data, {name: str(value) for name, value in settings.items()}), lenient=True)


def beside(first, lesson=""):
    return rivals.second(first, rivals.opening(first, lesson))


def problems(one):
    return [note.message.key for note in one.notes if note.tone == "problem"]


@pytest.mark.parametrize("lesson", catalog.names())
def test_a_comparison_opens_on_one_change_that_changes_the_result(lesson):
    first = job(lesson)
    second = beside(first)
    assert rivals.differences(first, second)
    assert not problems(second)
    one, other = (encode(dict(solve(side).view.result())) for side in (first, second))
    assert one != other


@pytest.mark.parametrize(
    "first",
    [
        ("cart", "moons", {"n": 40, "noise": 0.6, "seed": 5, "test": 0.25}),
        ("knn", "iris", {"features": "sepal_width,petal_width", "query": "", "sample": 30, "test": 0.5, "seed": 2}),
        ("em", "iris", {"features": "sepal_width,petal_width"}),
        ("dbscan", "blobs", {"n": 30, "seed": 9}),
        ("kmeans", "exercise-large", {"seed": 3}),
    ],
    ids=lambda first: first[0],
)
def test_every_peer_gets_the_same_rows_and_the_same_test_rows(first):
    first = job(first[0], first[1], **first[2])
    peers = [rivals.peer(first, page) for page in rivals.peers(first)]
    usable = [peer for peer in peers if not peer.stopped]
    assert len(usable) >= max(2, len(peers) - 1)
    for peer in usable:
        assert not problems(peer)
        assert np.array_equal(peer.samples.x, first.samples.x)
        assert np.array_equal(peer.samples.test.x, first.samples.test.x)


def test_a_clusterer_is_refused_beside_a_test_split_and_the_fix_works():
    first = job("cart", "moons")
    ((_, fix),) = beside(first, "kmeans").stopped.fixes
    rival, shared = rivals.changed(rivals.opening(first, "kmeans"), fix)
    assert not rivals.second(load_job(first.spec.changed(shared)), rival).stopped


def test_a_classifier_beside_a_clusterer_trains_on_every_row():
    assert len(beside(job("kmeans", "moons"), "cart").samples.x) == 150


def test_the_other_lesson_brings_the_settings_that_suit_the_example():
    assert beside(job("kmeans", "moons"), "dbscan").texts["eps"] == job("dbscan", "moons").texts["eps"]


def test_the_number_of_clusters_carries_over_but_not_into_a_number_of_neighbours():
    first = job("kmeans", "blobs", k=6)
    assert beside(first, "agnes").texts["k"] == "6"
    assert beside(first, "knn").texts["k"] == job("knn", "blobs").texts["k"] != "6"


COUNTING = ("kmeans", "bisecting-kmeans", "fuzzy-cmeans", "em", "agnes", "diana", "kmedoids")


@pytest.mark.parametrize(("one", "other"), list(permutations(COUNTING, 2)))
def test_every_clusterer_takes_the_number_of_clusters_from_every_other(one, other):
    first = job(one, "moons", k=4)
    assert beside(first, other).texts["k"] == "4"
    assert "k" not in rivals.differences(first, beside(first, other))


def test_em_gets_the_two_clusters_of_kmeans_on_the_moons():
    assert beside(job("kmeans", "moons"), "em").texts["k"] == "2"


@pytest.mark.parametrize(
    ("one", "ours", "other", "theirs"),
    [
        ("bagging", "rounds", "random-forest", "trees"),
        ("random-forest", "trees", "adaboost", "rounds"),
        ("cart", "max_depth", "c45", "max_depth"),
        ("bagging", "max_depth", "random-forest", "max_depth"),
        ("kmeans", "max_rounds", "em", "max_rounds"),
    ],
)
def test_a_number_carries_over_to_the_setting_that_means_the_same(one, ours, other, theirs):
    assert beside(job(one, "moons", **{ours: 7}), other).texts[theirs] == "7"


def test_a_like_name_or_label_carries_nothing():
    assert beside(job("backprop", "blobs", epochs=7, test=0), "som").texts["epochs"] == "12"
    assert beside(job("bagging", "moons"), "boosting").texts["max_depth"] == job("boosting", "moons").texts["max_depth"]


@pytest.mark.parametrize("lesson", ["cart", "backprop"])
def test_a_second_lesson_that_the_units_would_spoil_scales_and_the_link_says_so(lesson):
    first = job(lesson, two_classes((4, 15_000)))
    second = beside(first, "svm")
    assert second.texts["scale"] == "true"
    link = from_query(lesson, dict(parse_qsl(f"{to_query(first)}&{urlencode(rival_query(second))}")), "en")
    assert rivals.second(load_job(link.spec), link.rival).texts == second.texts
    undone, _ = rivals.changed(link.rival, {"scale": "false"})
    assert rivals.second(first, undone).texts["scale"] == "false"


def test_two_miners_are_compared_at_the_same_thresholds():
    second = beside(job("apriori", "market", min_count=3, min_confidence=0.45), "fp-growth")
    assert (second.texts["min_count"], second.texts["min_confidence"]) == ("3", "0.45")


def test_unlabelled_data_is_not_offered_to_classifiers():
    first = job("kmeans", numeric_table(np.arange(12.0).reshape(6, 2), list("ABCDEF")))
    assert {page.family for page in rivals.candidates(first)} == {"clustering"}


def test_a_link_holds_both_runs():
    first = job("kmeans", "moons", n=40)
    second = rivals.second(first, Rival("dbscan", {"eps": "0.9"}))
    link = from_query("kmeans", dict(parse_qsl(f"{to_query(first)}&{urlencode(rival_query(second))}")), "en")
    again = load_job(link.spec)
    assert (again.texts, rivals.second(again, link.rival).texts, link.problems) == (first.texts, second.texts, [])


def test_a_link_to_an_unknown_second_lesson_says_so():
    link = from_query("kmeans", {"with": "nothing", "with.k": "2"}, "en")
    assert (link.rival, len(link.problems)) == (Rival(), 1)


def test_a_card_has_the_last_picture_and_the_scores():
    run = solve(job("kmeans", "han-kmeans"))
    assert ("SSE", "14.333") in card(run)["scores"]
    assert ">A1<" in card(run)["svg"]
