"""What is chosen for own data never overrules a link, a saved lesson or an edited example."""

import json
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from dm_viz.app.editing import carried
from dm_viz.classroom import rivals
from dm_viz.lesson import catalog
from dm_viz.lesson.loading import load_job
from dm_viz.lesson.queries import from_query
from dm_viz.recording.solve import solve
from dm_viz.spec.links import given_settings, to_query
from dm_viz.spec.request import RunSpec
from tests.defaults.tables import two_classes

KEPT = json.loads((Path(__file__).parent / "kept-links.json").read_text(encoding="utf-8"))
"""Links from a version that chose other defaults, each with the scores that it gave."""


def opened(lesson, query):
    link = from_query(lesson, dict(parse_qsl(query, keep_blank_values=True)), "en")
    assert not link.problems
    return rivals.second(load_job(link.spec), link.rival) if link.rival.lesson else load_job(link.spec)


@pytest.mark.parametrize("kept", KEPT, ids=lambda kept: kept["lesson"])
def test_a_kept_link_gives_the_result_that_it_gave(kept):
    scores = solve(opened(kept["lesson"], kept["query"])).view.scores()
    for title, figure in kept["scores"].items():
        # A figure that was printed in powers of ten has only its first digits.
        assert scores[title] == figure or ("e+" in figure and f"{float(scores[title]):.4g}" == figure)


@pytest.mark.parametrize(
    ("lesson", "settings"),
    [("svm", {}), ("svm", {"c": "1"}), ("svm", {"scale": "false", "c": "10"}), ("backprop", {"rate": "0.3"})],
)
def test_a_new_link_opens_with_what_was_chosen_and_what_was_changed(lesson, settings):
    job = load_job(RunSpec(lesson, two_classes((1e-4, 1e-4), rows=12), settings))
    assert opened(lesson, to_query(job)).texts == job.texts


@pytest.mark.parametrize("lesson", ["svm", "knn", "backprop", "em", "dbscan", "apriori"])
def test_an_edited_example_keeps_its_settings_through_a_reload(lesson):
    for example in catalog.page(lesson).lesson.examples:
        job = load_job(RunSpec(lesson, example.name))
        own = load_job(RunSpec(lesson, job.data, given_settings(load_job(RunSpec(lesson, job.data, carried(job))))))
        assert own.texts == carried(job)
