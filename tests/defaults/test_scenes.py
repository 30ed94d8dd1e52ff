"""A scene opens on a step that shows its claim."""

import numpy as np
import pytest

from dm_viz.lesson import catalog
from dm_viz.recording.opening import try_place
from tests.lessons.support import tried


def opening(lesson, name):
    page, run = catalog.page(lesson), tried(lesson, name)
    place = try_place(page, next(scene for scene in page.lesson.tries if scene.name == name))
    return run, run.steps[-1 if place == "end" else place]


@pytest.mark.parametrize(("lesson", "name"), [("adaboost", "noise"), ("boosting", "weights"), ("boosting", "resample")])
def test_a_scene_about_weights_opens_where_the_heavy_rows_are_large(lesson, name):
    run, step = opening(lesson, name)
    points = next(mark for mark in run.picture(step)[0].marks if mark and mark.id == "points")
    assert points.size[step.weights.argmax()] > 2 * np.median(points.size)
    assert step.round == int(run.job.texts["rounds"])


@pytest.mark.parametrize(
    ("lesson", "name", "claim"),
    [
        ("boosting", "too-strong", "Boosting stops"),
        ("random-forest", "useless", "The forest on x and y"),
        ("fp-growth", "packing", "51 nodes"),
        ("fp-growth", "scattered", "600 nodes"),
    ],
)
def test_a_scene_opens_on_the_sentence_that_bears_it_out(lesson, name, claim):
    run, step = opening(lesson, name)
    assert claim in run.explain(step).text
