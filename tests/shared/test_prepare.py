"""From a table to samples: nothing is left out, filled or scaled without a word."""

import numpy as np
import pytest

from dm_viz.lesson.exercises import numeric_table, table
from dm_viz.lesson.loading import load_job
from dm_viz.spec.request import RunSpec
from dm_viz.text.words import InputError

MIXED = table(
    {"u": [1, 2, 3, 6], "v": [0, np.nan, 4, 8], "w": ["p", "q", "r", "p"], "c": ["a", "b", "a", "b"]}, target="c"
)


def job(lesson, data, **settings):
    return load_job(RunSpec(lesson, data, settings))


def said(job):
    return [note.message.key for note in job.notes]


def test_missing_values_stop_a_run_and_each_fix_works():
    with pytest.raises(InputError, match=r"They are in v, in 1 row: 2") as refusal:
        job("kmeans", MIXED)
    dropped, filled = (job("kmeans", MIXED, **settings) for _, settings in refusal.value.fixes)
    assert dropped.samples.names == ("1", "3", "4")
    assert filled.samples.x[1].tolist() == [2, 4]
    assert "note.dropped" in said(dropped)
    assert "note.filled" in said(filled)


def test_a_nominal_column_is_left_out_with_an_offer_to_encode_it():
    plain = job("kmeans", MIXED, missing="drop")
    (offer,) = (note for note in plain.notes if note.message.key == "note.nominal")
    encoded = job("kmeans", MIXED, missing="drop", **offer.fixes[0][1])
    assert [feature.name for feature in encoded.samples.features] == ["u", "v", "w=p", "w=q", "w=r"]
    assert encoded.samples.x[1].tolist() == [3, 4, 0, 0, 1]


def test_a_query_is_typed_in_the_tables_units():
    scaled = job("knn", MIXED, features="U, w", scale="true", query="3.5,Q")
    assert scaled.samples.query.tolist() == [0.5, 0, 1, 0]
    with pytest.raises(InputError, match="has 1 value, and needs 2"):
        job("knn", MIXED, features="u,w", query="3")


def test_too_many_rows_are_refused_with_an_offer_of_a_seeded_sample():
    data = numeric_table(np.arange(12_000).reshape(-1, 2))
    with pytest.raises(InputError, match="limit is 5,000") as refusal:
        job("kmeans", data)
    one, same, other = (job("kmeans", data, seed=seed, **refusal.value.fixes[0][1]) for seed in "112")
    assert len(one.samples.names) == 5000
    assert one.samples.names == same.samples.names != other.samples.names
    assert said(one) == ["note.sampled"]


def test_test_rows_are_apart_from_the_training_rows_and_from_the_scaling():
    samples = job("knn", "blobs", n="100", test="0.3", scale="true").samples
    assert not {*samples.names} & {*samples.test_names}
    assert np.bincount(samples.test.y).tolist() == [10, 10, 10]
    assert (samples.x.min(axis=0).tolist(), samples.x.max(axis=0).tolist()) == ([0, 0], [1, 1])


def test_a_setting_of_the_algorithm_moves_no_point():
    assert np.array_equal(job("kmeans", "blobs", k="2").samples.x, job("kmeans", "blobs", k="5").samples.x)


def test_an_examples_query_gives_way_to_another_choice_of_features():
    assert job("knn", "iris").samples.query is not None
    assert job("knn", "iris", features="petal_length,petal_width").samples.query is None
