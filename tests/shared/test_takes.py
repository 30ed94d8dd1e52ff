"""What a lesson can ask of its data, beyond what today's lessons do: a number to predict, weights, and order."""

import numpy as np
import pytest

from dm_viz.app.own import size
from dm_viz.data import examples
from dm_viz.data.kinds import Sequences, Series
from dm_viz.export.outline import data_grid
from dm_viz.intake import pack, unpack
from dm_viz.intake.writing import to_rows
from dm_viz.lesson.exercises import table
from dm_viz.lesson.loading import load_job
from dm_viz.spec.common import SEED
from dm_viz.spec.job import Job
from dm_viz.spec.links import packed, unpacked
from dm_viz.spec.prepare import prepare
from dm_viz.spec.request import RunSpec
from dm_viz.spec.takes import Takes
from dm_viz.text.words import InputError, Words

HOUSES = table({"area": [5, 6, 7, 8], "count": [3, 0, 1, 2], "price": [50, 61, 72, 83], "town": list("abab")})
SEQUENCES = Sequences(("s1", "s2"), ("a", "b", "c"), (((0,), (0, 1, 2), (2,)), ((1,),)))
SERIES = Series(("up", "flat"), (np.array([1, 2.5, 4]), np.array([3.0, 3])))


def job_on(data, takes, **settings):
    job = Job(RunSpec("", data, settings), takes, (), Words("en"), lenient=False)
    job.data = data
    job.take(SEED)
    return job


def test_a_numeric_target_is_the_last_column_of_numbers_and_no_class():
    samples = prepare(job_on(HOUSES, Takes(target="number"), test="0.25"))
    assert [feature.name for feature in samples.features] == ["area", "count"]
    assert (samples.target, len(samples.x), len(samples.test.x)) == (None, 3, 1)
    assert samples.outputs[:, 0].tolist() == (11 * samples.x[:, 0] - 5).tolist()
    assert samples.test_outputs[:, 0].tolist() == (11 * samples.test.x[:, 0] - 5).tolist()


def test_a_numeric_target_cannot_hold_categories():
    with pytest.raises(InputError, match="area, count and price"):
        prepare(job_on(HOUSES, Takes(target="number"), target="town"))
    with pytest.raises(InputError, match="no column holds numbers"):
        prepare(job_on(table({"u": list("ab"), "v": list("ab")}), Takes(target="number")))


def test_weights_are_no_feature_and_follow_their_rows():
    takes = Takes(target="class", weights=True)
    samples = prepare(job_on(HOUSES, takes, weight="count", test="0.5"))
    assert [feature.name for feature in samples.features] == ["area", "price"]
    assert samples.weights.tolist() == [[3, 0, 1, 2][row] for row in samples.rows]
    assert prepare(job_on(HOUSES, takes)).weights is None


@pytest.mark.parametrize("counts", [[1, -1], [1, np.nan], [0, 0]])
def test_bad_weights_are_refused(counts):
    with pytest.raises(InputError, match="weights in “n”"):
        prepare(job_on(table({"x": [1, 2], "n": counts}), Takes(weights=True), weight="n"))


@pytest.mark.parametrize(
    ("data", "row", "printed", "counted"),
    [
        (SEQUENCES, ["s1", "a", "a, b, c", "c"], "(a) (a, b, c) (c)", "2 sequences, 3 items."),
        (SERIES, ["up", "1", "2.5", "4"], "1, 2.5, 4", "2 series of up to 3 values."),
    ],
)
def test_ordered_data_goes_into_links_downloads_and_print(data, row, printed, counted):
    opened = unpacked(packed(data))
    assert pack(opened) == pack(data)
    assert to_rows(opened)[:2] == [["id", "t1", "t2", "t3"], row]
    assert data_grid(job_on(opened, Takes((data.kind,)))).rows[0] == (row[0], printed)
    assert size(opened, Words("en")) == counted
    with pytest.raises(InputError, match="takes a table, not"):
        load_job(RunSpec("kmeans", opened))


@pytest.mark.parametrize(
    "damage", [{"sequences": [[[0]]]}, {"sequences": [[[1, 0]], [[0]]]}, {"sequences": [[[3]], [[0]]]}]
)
def test_damaged_sequences_are_refused(damage):
    with pytest.raises(InputError):
        unpack(pack(SEQUENCES) | damage)


@pytest.mark.parametrize(("data", "rows"), [(SEQUENCES, "s1,a; c b a; c\ns2,b"), (SERIES, "up,1 2.5 4\nflat,3 3")])
def test_ordered_data_can_be_an_example(data, rows, tmp_path, monkeypatch):
    (tmp_path / f"{data.kind}.csv").write_text(f"id,values\n{rows}\n")
    (tmp_path / f"{data.kind}.toml").write_text(f'kind = "{data.kind}"')
    monkeypatch.setattr(examples, "FOLDER", tmp_path)
    monkeypatch.setattr(examples, "names", lambda: (data.kind,))
    assert pack(examples.load(data.kind, "en")) == pack(data)
