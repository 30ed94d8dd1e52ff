"""What the lesson on self-organising maps shows, and what its scenes claim."""

import numpy as np
import pytest

from dm_viz.text.words import InputError
from tests import books
from tests.lessons.support import on_screen, solved, tried


def test_fausetts_example_shows_the_books_first_epoch():
    text = on_screen(solved("som", "fausett-som"))
    for figure in ("1.86", "0.98", "(0.92, 0.76, 0.28, 0.12)", "(0.032, 0.096, 0.68, 0.984)"):
        assert figure in text


@pytest.mark.parametrize(("name", "book"), books.runs("som"))
def test_the_presets_end_on_the_recomputed_weights(name, book):
    last = book["expect"]["weights_after_epoch"][str(book["settings"]["epochs"])]
    assert np.allclose(solved("som", name).view.result()["weights"], last)


def test_a_small_radius_leaves_a_twist_that_a_large_one_avoids():
    assert tried("som", "twist").view.model.twisted > 30
    assert tried("som", "twist", radius=3).view.model.twisted == 0


def test_the_chain_straightens_and_then_winds_through_the_square():
    run = tried("som", "chain")
    lengths = [np.hypot(*np.diff(step.weights, axis=0).T).sum() for step in run.steps if step.kind == "swept"]
    assert lengths[-1] > 3 * lengths[0]
    assert run.view.model.error < 0.6


def test_winners_alone_leave_a_tangle_and_dead_units():
    run = tried("som", "alone")
    assert run.view.model.twisted > len(run.job.samples.x) / 2
    assert (run.view.model.weights == run.view.start).all(axis=1).any()


def test_skipped_updates_are_announced():
    assert [note.message.key for note in solved("som", "blobs").notes] == ["glimpses"]
    assert solved("som", "mao-8-points").notes == []


@pytest.mark.parametrize("grid", ["2,3", "2x3", "2×3"])
def test_a_grid_can_be_spelt_several_ways(grid):
    assert solved("som", "blobs", grid=grid, epochs=1).view.result()["u_matrix"].shape == (2, 3)


def test_weights_that_do_not_fit_the_grid_are_refused_with_a_fix():
    with pytest.raises(InputError, match="misfit") as refusal:
        solved("som", "fausett-som", grid="2,2")
    ((_, fix),) = refusal.value.fixes
    assert len(solved("som", "fausett-som", grid="2,2", **fix).view.start) == 4


def test_the_hat_can_diverge_and_says_so():
    assert "Diverged" in on_screen(solved("som", "blobs", neighbourhood="mexican-hat", radius=1, fence=False))


def test_by_default_the_hat_stays_near_the_data_and_says_so():
    run = solved("som", "blobs", neighbourhood="mexican-hat")
    assert run.view.model.kind == "finished"
    assert run.view.model.error < run.steps[0].error
    assert "A push stops at the edge" in on_screen(run)
