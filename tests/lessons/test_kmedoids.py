"""What the k-medoids lesson shows, and what its scenes claim."""

import numpy as np
import pytest

from dm_viz.lesson.exercises import numeric_table
from dm_viz.text.words import InputError
from tests.lessons.support import on_screen, solved, tried


def test_maos_example_shows_the_books_swap():
    run = solved("kmedoids", "mao-pam")
    assert "A → C lowers it most: by 2. It is the first of 5 that tie" in on_screen(run)
    assert (run.view.result()["medoids"], run.view.result()["cost"]) == (["C", "B"], 5)


def test_a_short_start_is_completed_and_a_repeated_one_refused():
    run = solved("kmedoids", "mao-pam", start="E", k=2)
    assert [step.kind for step in run.steps[:2]] == ["picked", "started"]
    assert run.notes
    with pytest.raises(InputError):
        solved("kmedoids", "mao-pam", start="A,A")


def test_the_outlier_moves_the_mean_and_not_the_medoid():
    run = tried("kmedoids", "outlier")
    x, names, labels = run.job.samples.x, run.job.samples.names, run.view.model.labels
    for points in (x, x[:-1], np.vstack([x[:-1], x[-1] + [0, 8]])):
        result = solved("kmedoids", numeric_table(points, names[: len(points)]), start="A,B").view.result()
        assert sorted(result["medoids"]) == ["C", "H"]
    cluster = x[labels == labels[-1]]
    assert cluster.mean(axis=0)[1] > cluster[:-1, 1].max()


def blobs_of(run, rows):
    return run.job.table.columns[-1].values[rows]


def test_four_swaps_spread_the_medoids_from_one_blob_to_five():
    run = tried("kmedoids", "jump")
    states = [step.state for step in run.steps if step.kind in ("started", "swapped")]
    assert [len(set(blobs_of(run, state.medoids))) for state in states[:5]] == [1, 2, 3, 4, 5]


def test_both_moons_are_cut():
    run = tried("kmedoids", "moons")
    assert len(set(zip(blobs_of(run, slice(None)), run.view.model.labels, strict=True))) == 4


def test_a_thinned_run_counts_all_its_rounds(monkeypatch):
    whole = solved("kmedoids", "blobs", k=12, start="random")
    monkeypatch.setattr("dm_viz.recording.solve.BUDGET", 12)
    thinned = solved("kmedoids", "blobs", k=12, start="random")
    assert len(thinned.view.by_round) < len(whole.view.by_round) == thinned.view.rounds
    assert thinned.statement().text == whole.statement().text
