"""A lecture is never lost, doubled or out of date."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from dm_viz.classroom.lecture import Lecture, Scene, read
from dm_viz.lesson.exercises import numeric_table
from dm_viz.lesson.loading import load_job
from dm_viz.spec.request import RunSpec
from tests.browser.acting import beside, rest
from tests.browser.harness import ROOT

pytestmark = pytest.mark.slow
KEPT = ROOT / "tests" / "classroom" / "kept" / "lecture.dmviz.json"
COUNT = len(read(KEPT.read_bytes()).scenes)


def scenes(tab):
    return tab.page.locator(".dm-sidebar .dm-scene")


def opened(tab, path):
    tab.page.goto(f"{tab.url}/lecture")
    tab.page.locator("input[type=file]").set_input_files(path)
    tab.settle()
    return tab


def saved(tab):
    with tab.page.expect_download() as coming:
        tab.click("Save")
    return coming.value.path()


@pytest.fixture
def lecture(tab):
    return opened(tab, KEPT)


def test_save_straight_after_typing_a_caption_holds_that_caption(lecture):
    for caption in ("One", "Two", "三"):
        scenes(lecture).first.get_by_role("textbox").fill(caption)
        assert json.loads(saved(lecture).read_bytes())["scenes"][0]["caption"] == caption


def test_a_double_click_removes_one_scene_and_undo_brings_it_back(lecture):
    before = saved(lecture).read_bytes()
    scenes(lecture).first.get_by_role("button", name="Remove").dblclick(delay=80)
    expect(scenes(rest(lecture))).to_have_count(COUNT - 1)
    lecture.page.reload()
    lecture.click("Undo")
    expect(scenes(lecture)).to_have_count(COUNT)
    assert saved(lecture).read_bytes() == before


def test_a_double_click_adds_one_scene_and_an_open_lecture_follows(tab):
    other = beside(tab)
    other.page.goto(f"{tab.url}/lecture")
    tab.open("kmeans?step=3").click("Share")
    tab.page.get_by_role("button", name="Add this step").dblclick(delay=80)
    expect(tab.page.get_by_role("dialog")).to_contain_text("Added as scene 1.")
    expect(scenes(other)).to_have_count(1)
    assert len(json.loads(saved(other).read_bytes())["scenes"]) == 1


def test_opening_the_saved_lecture_where_it_is_held_adds_nothing_and_opening_another_can_be_undone(lecture, tmp_path):
    chooser = lecture.page.locator("input[type=file]")
    chooser.set_input_files(saved(lecture))
    expect(lecture.page.get_by_role("alert")).to_contain_text("here already")
    expect(scenes(lecture)).to_have_count(COUNT)
    (tmp_path / "more.json").write_bytes(Lecture((Scene(RunSpec("hits"), 0, "More"),)).file)
    chooser.set_input_files(tmp_path / "more.json")
    expect(lecture.player).to_have_attribute("data-scene", str(COUNT + 1))
    lecture.click("Undo")
    expect(scenes(lecture)).to_have_count(COUNT)


def test_a_large_lecture_outlasts_a_reload_at_its_scene_and_step(tab, tmp_path):
    rng, names = np.random.default_rng(0), list(map(str, range(900)))
    jobs = (
        load_job(RunSpec("kmeans", numeric_table(rng.random((900, 2)), names), {"max_rounds": "1"})) for _ in range(56)
    )
    (path := tmp_path / "large.json").write_bytes(Lecture(tuple(Scene.of(job, 1) for job in jobs), "Large").file)
    assert path.stat().st_size > 2 * 2**20
    opened(tab, path).page.keyboard.press("PageDown")
    expect(tab.player).to_have_attribute("data-scene", "2")
    tab.press("next")
    tab.wait_for_address("scene=2&step=3")
    tab.page.reload()
    expect(tab.player).to_have_attribute("data-scene", "2")
    assert (tab.step, saved(tab).read_bytes()) == (3, path.read_bytes())
