"""A run's address opens the same run."""

import base64
import zlib
from urllib.parse import parse_qsl

import pytest

from dm_viz.lesson import catalog
from dm_viz.lesson.job import Job
from dm_viz.lesson.links import from_query, packed, to_query
from dm_viz.lesson.scenes import example_names
from dm_viz.lesson.spec import RunSpec
from dm_viz.recording.record import run_id
from tests.lessons.variations import MARKUP


def reopened(job):
    return from_query(job.page.name, dict(parse_qsl(to_query(job), keep_blank_values=True)), "en")


@pytest.mark.parametrize("name", catalog.names())
def test_every_example_has_a_link_that_holds_every_setting(name):
    page = catalog.page(name)
    for example in example_names(page):
        job = Job(RunSpec(name, example, lang="zh"))
        assert {setting.name for setting in page.lesson.settings} <= dict(parse_qsl(to_query(job), True)).keys()
        link = reopened(job)
        assert (run_id(Job(link.spec)), link.problems, link.spec.settings) == (run_id(job), [], {})


def test_small_data_travels_inside_the_link():
    job = Job(RunSpec("kmeans", MARKUP["table"], {"k": "2"}))
    assert run_id(Job(reopened(job).spec)) == run_id(job)


@pytest.mark.parametrize(
    ("query", "key"),
    [
        ({"example": "/etc/hosts"}, "problem.example"),
        ({"step": "0"}, "problem.value"),
        ({"lang": "fr"}, "problem.value"),
        ({"v": "9"}, "link.version"),
        ({"data": packed(MARKUP["table"])[:-9]}, "link.damaged"),
        ({"data": "数据"}, "link.damaged"),
        ({"data": packed(MARKUP["graph"])}, "problem.kind"),
        ({"data": base64.urlsafe_b64encode(zlib.compress(bytes(30 * 2**20))).decode()}, "link.large"),
    ],
)
def test_a_bad_link_gets_a_message_and_a_lesson(query, key):
    link = from_query("kmeans", query, "en")
    assert [note.message.key for note in link.problems] == [key]
    assert Job(link.spec).example == "han-kmeans"
