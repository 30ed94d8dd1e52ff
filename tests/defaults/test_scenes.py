"""A scene opens on a step that shows its claim, and its hint lasts while the claim holds."""

import numpy as np
import pytest
from dm_viz.web.session import Own, Session

from dm_viz.lesson import catalog
from dm_viz.lesson.job import Note
from dm_viz.lesson.spec import RunSpec
from dm_viz.recording.opening import try_place
from dm_viz.text.words import Phrase
from tests.defaults.tables import two_classes
from tests.lessons.support import tried


def opening(lesson, name):
    page, run = catalog.page(lesson), tried(lesson, name)
    place = try_place(page, next(scene for scene in page.lesson.tries if scene.name == name))
    return run, run.steps[-1 if place == "end" else place]


@pytest.mark.parametrize(("lesson", "name"), [("adaboost", "noise"), ("boosting", "weights"), ("boosting", "resample")])
def test_a_scene_about_weights_opens_where_the_heavy_rows_are_large(lesson, name):
    run, step = opening(lesson, name)
    points = next(mark for mark in run.view.picture(step)[0].marks if mark and mark.id == "points")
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
    assert claim in run.view.explain(step).text


@pytest.mark.parametrize(
    "change", [lambda s: s.visit.change({"k": "3"}), lambda s: s.edit_own(Own(two_classes()), {})], ids=["k", "data"]
)
def test_a_hint_goes_with_the_first_change(change):
    session = Session("en")
    session.enter("knn", {})
    session.visit.go(RunSpec("knn", settings={"k": "5"}), notes=[Note(Phrase("try.disagree.watch"), tone="hint")])
    change(session)
    assert not session.visit.notes
