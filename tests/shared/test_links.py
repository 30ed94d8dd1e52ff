"""A run's address opens the same run."""

import base64
import zlib
from urllib.parse import parse_qsl

import pytest

from dm_viz.lesson import catalog
from dm_viz.lesson.loading import load_job
from dm_viz.lesson.queries import from_query
from dm_viz.lesson.tries import example_names
from dm_viz.recording.record import run_id
from dm_viz.spec.links import packed, to_query
from dm_viz.spec.request import RunSpec
from tests.lessons.variations import MARKUP


def reopened(job):
    return from_query(job.spec.lesson, dict(parse_qsl(to_query(job), keep_blank_values=True)), "en")


@pytest.mark.parametrize("name", catalog.names())
def test_every_example_has_a_link_that_holds_every_setting(name):
    page = catalog.page(name)
    for example in example_names(page):
        job = load_job(RunSpec(name, example, lang="zh"))
        assert {setting.name for setting in page.lesson.settings} <= dict(parse_qsl(to_query(job), True)).keys()
        link = reopened(job)
        assert (run_id(load_job(link.spec)), link.problems, link.spec.settings) == (run_id(job), [], {})


def test_small_data_travels_inside_the_link():
    job = load_job(RunSpec("kmeans", MARKUP["table"], {"k": "2"}))
    assert run_id(load_job(reopened(job).spec)) == run_id(job)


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
    assert load_job(link.spec).example == "han-kmeans"


ADDED = (
    "from isappinstalled fbclid gclid spm utm_source msclkid igshid mc_cid _ga si s t ref vd_source share_source "
    "scene clicktime enterid sessionid code state wxfid yclid ttclid xsec_token app_platform timestamp tdsourcetag "
    "continueFlag trk nsukey dt_dapp exportkey pass_ticket devicetype version nettype bd_vid srsltid"
)


@pytest.mark.parametrize("name", catalog.names())
def test_what_chat_apps_and_trackers_add_is_ignored(name):
    link = from_query(name, dict.fromkeys(ADDED.split(), "1") | {"seed": "5"}, "en")
    assert (link.spec.settings, link.problems) == ({"seed": "5"}, [])


def pointed_out(lesson, name):
    job = load_job(from_query(lesson, {name: "1"}, "en").spec, lenient=True)
    return any(note.message.key == "problem.setting" and note.message.values["name"] == name for note in job.notes)


@pytest.mark.parametrize("lesson", catalog.names())
def test_a_slip_in_any_setting_is_pointed_out(lesson):
    for name in (setting.name for setting in catalog.page(lesson).lesson.settings):
        slips = [name.upper(), name + name[-1], f"amp;{name}"]
        if len(name) > 2:
            slips += [name[:-1], name[1] + name[0] + name[2:], name.replace("_", "") + "s"]
        assert [slip for slip in slips if slip != "sample" and not pointed_out(lesson, slip)] == []


@pytest.mark.parametrize(
    ("lesson", "name"),
    [("kmeans", "n_clusters"), ("dbscan", "epsilon"), ("dbscan", "k"), ("apriori", "support"), ("id3", "exmaple")],
)
def test_a_guess_at_a_name_is_pointed_out(lesson, name):
    assert pointed_out(lesson, name)
