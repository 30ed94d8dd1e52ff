"""Links, saved lessons and lectures."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from dm_viz.classroom.addresses import qr_code
from dm_viz.classroom.lecture import Lecture, Scene
from dm_viz.cli import main
from dm_viz.lesson.exercises import numeric_table
from dm_viz.lesson.loading import load_job
from dm_viz.spec.request import RunSpec
from tests.browser.harness import ROOT, dmviz, free_port
from tests.browser.pointing import stroke

pytestmark = pytest.mark.slow
KEPT = ROOT / "tests" / "classroom" / "kept" / "lecture.dmviz.json"
MARKUP = "<img src=x> **bold** [a](b)"


def share(tab):
    tab.page.locator("button[name=share]").click()
    tab.answered()
    return tab.page.locator(".dm-share [name=link]").input_value()


def download(tab, key, path):
    """`key` names the file, such as lesson, lecture or offline."""
    with tab.page.expect_download() as coming:
        tab.page.locator(f"button[name=download-{key}]").click()
    coming.value.save_as(path)
    return path


def upload(tab, path):
    tab.page.locator("input[type=file]").set_input_files(path)


def at_scene(tab, number):
    tab.page.wait_for_selector(f"[data-scene='{number}']")
    tab.settle()
    return tab.player.locator(".dm-lecture p span").inner_text()


def test_a_link_with_drawn_data_opens_at_its_step_on_a_restarted_server_in_the_other_language(new_tab):
    port = free_port()
    with dmviz(port) as first:
        tab = new_tab(first.url, locale="zh-CN").open("kmeans")
        tab.press("draw")
        stroke(tab, (9, 8))
        tab.player.locator(".dm-timeline input").fill("11")
        link, shown = share(tab), (tab.step, tab.steps, tab.text)
        tab.page.goto("about:blank")
    assert "data=" in link
    with dmviz(port):
        other = new_tab(locale="en-GB").open(link)
        assert (other.step, other.steps, other.text) == shown
        other.page.goto("about:blank")


def test_the_link_is_copied_and_its_code_and_its_frame_show_the_same_step(tab, new_tab):
    tab.open("kmeans?step=3").press("next")
    link = share(tab)
    assert link.endswith("step=4")
    assert tab.page.locator(".dm-qr path").last.get_attribute("d") in qr_code(link)
    tab.page.locator("[name=copy-link]").click()
    tab.page.get_by_label("Caption").press("ControlOrMeta+v")
    expect(tab.page.get_by_label("Caption")).to_have_value(link)
    source = tab.page.locator(".dm-share [name=frame]").input_value().split('"')[1].replace("&amp;", "&")
    framed = new_tab().open(source)
    assert framed.step == 4
    assert framed.player.bounding_box()["width"] > 1330
    assert not framed.page.locator("h1").is_visible()


def test_data_too_large_for_a_link_goes_by_a_file_that_opens_whole(tab, tmp_path):
    table = numeric_table(np.random.default_rng(0).normal(size=(400, 2)), list(map(str, range(400))))
    given = tmp_path / "given.dmviz.json"
    given.write_bytes(Lecture((Scene.of(load_job(RunSpec("kmeans", table, {"k": "2"})), 6),)).file)
    tab.page.goto(f"{tab.url}/lecture")
    upload(tab, given)
    tab.wait_for_address("kmeans?data=kept.")
    tab.settle()
    assert (tab.step, share(tab)) == (7, "")
    expect(tab.page.get_by_role("dialog")).to_contain_text("too large for a link")
    assert download(tab, "lesson", tmp_path / "again.json").read_bytes() == given.read_bytes()


def test_scenes_are_collected_ordered_saved_and_kept_through_a_reload(tab, tmp_path):
    for number, (path, caption) in enumerate([("kmeans?step=5", MARKUP), ("apriori?step=end", "规则")], 1):
        share(tab.open(path))
        tab.page.get_by_label("Caption").fill(caption)
        tab.page.get_by_role("button", name="Add this step").click()
        tab.page.get_by_text(f"Added as scene {number}.").wait_for()
    tab.page.get_by_role("button", name="Go to the lecture").click()
    assert (at_scene(tab, 1), tab.step) == (MARKUP, 5)
    tab.page.keyboard.press("PageDown")
    assert (at_scene(tab, 2), tab.step) == ("规则", tab.steps)
    tab.page.locator(".dm-scene button[name=up]").nth(1).click()
    assert at_scene(tab, 1) == "规则"
    tab.page.get_by_role("button", name="Remove all").click()
    expect(tab.player).to_be_hidden()
    tab.page.get_by_role("button", name="Undo").click()
    at_scene(tab, 1)
    tab.page.get_by_role("button", name="Remove all").wait_for()
    scenes = json.loads(download(tab, "lecture", tmp_path / "saved.json").read_bytes())["scenes"]
    assert [(scene["lesson"], scene["step"]) for scene in scenes] == [("apriori", "end"), ("kmeans", 5)]


def test_a_damaged_file_loses_no_scene_and_a_lecture_plays_offline_as_in_the_app(tab, new_tab, tmp_path):
    tab.page.goto(f"{tab.url}/lecture")
    upload(tab, KEPT)
    at_scene(tab, 1)
    upload(tab, {"name": "cut.json", "mimeType": "application/json", "buffer": KEPT.read_bytes()[:200]})
    expect(tab.page.get_by_role("alert")).to_contain_text("damaged")
    tab.page.get_by_role("button", name="3 · DBSCAN").click()
    shown = at_scene(tab, 3), tab.step, tab.text
    main(["export", str(KEPT), "-o", str(tmp_path / "command.html")])
    file = download(tab, "offline", tmp_path / "app.html")
    assert file.read_bytes() == (tmp_path / "command.html").read_bytes()
    offline = new_tab(offline=True).open(file.as_uri())
    offline.press("present")
    for number in (2, 3):
        offline.page.keyboard.press("PageDown")
        at_scene(offline, number)
    assert (at_scene(offline, 3), offline.step, offline.text) == shown
    expect(offline.player.locator(".dm-caption .dm-text")).to_be_visible()
