"""What the k-means lesson shows, and what its scenes claim."""

from ast import literal_eval

import numpy as np
from pytest import approx
from sklearn.metrics import adjusted_rand_score

from tests.lessons.support import on_screen, solved, tried


def true_classes(run):
    return run.job.table.columns[-1].values.astype(int)


def test_hans_example_shows_the_books_centres():
    text = on_screen(solved("kmeans", "han-kmeans"))
    assert "((8, 4) + (5, 8) + (7, 5) + (6, 4))/4 = (6.5, 5.25)" in text
    assert "14.333" in text


def test_a_start_can_be_rows_or_coordinates():
    by_name, by_place = (solved("kmeans", "han-kmeans", start=start) for start in ("a1, b1, c1", "(2,10),(5,8),(1,2)"))
    assert np.array_equal(by_name.view.start, by_place.view.start)


def test_a_start_of_the_wrong_length_is_completed_with_a_note():
    run = solved("kmeans", "han-kmeans", k=4)
    assert len(run.view.start) == 4
    assert [note.message.key for note in run.notes] == ["start.completed"]


def test_a_bad_start_splits_one_blob_and_joins_two():
    stuck, freed = tried("kmeans", "bad-start"), tried("kmeans", "bad-start", start="kmeans++")
    main_cluster = [np.bincount(stuck.view.model.labels[true_classes(stuck) == blob]).argmax() for blob in range(5)]
    assert len(set(main_cluster)) == 4
    assert freed.view.sse < 0.7 * stuck.view.sse


def test_outliers_take_a_centre_and_two_groups_share_one():
    run = tried("kmeans", "outlier")
    sizes = np.bincount(run.view.model.labels)
    assert sizes.min() <= 7
    assert sizes.max() > 1.8 * np.bincount(true_classes(run)).max()


def test_the_border_cuts_both_moons():
    run = tried("kmeans", "moons")
    assert all(len(set(run.view.model.labels[true_classes(run) == moon])) == 2 for moon in (0, 1))
    assert adjusted_rand_score(true_classes(run), run.view.model.labels) < 0.5


def test_the_watermelons_take_five_rounds_or_two_by_their_start():
    assert [solved("kmeans", name).view.rounds for name in ("watermelon-4", "watermelon-27")] == [5, 2]


def test_the_table_of_a_long_sum_adds_up():
    run = solved("kmeans", "five-blobs")
    drawn = [step for step in run.steps if step.kind == "picked"][1]
    *terms, total = run.explain(drawn).grid.rows
    assert sum(float(row[2]) for row in terms) == approx(float(total[2].value), abs=0.005)
    averaged = next(step for step in run.steps if step.kind == "averaged")
    *terms, total = run.explain(averaged).grid.rows
    places = np.array([literal_eval(row[1].replace("−", "-")) for row in terms])
    assert places.sum(axis=0) == approx(literal_eval(total[1].value))


def test_large_data_asks_three_kinds_of_question():
    run = solved("kmeans", "five-blobs")
    assert {step.kind for step in run.steps if run.ask(step)} == {"measured", "assigned", "averaged"}


def test_a_column_of_members_is_not_headed_as_a_count():
    for example, head in (("han-kmeans", "成员"), ("blobs", "样本数")):
        run = solved("kmeans", example, "zh")
        assert head in run.explain(run.steps[-1]).grid.head
