"""Exported files, the static site and notebooks, played from disk with the network off."""

import json
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import dm_viz
from dm_viz.export.offline import Clip, playable
from dm_viz.lesson import catalog
from dm_viz.lesson.tries import example_names
from dm_viz.paths import ROOT
from dm_viz.recording.record import record
from dm_viz.spec.request import RunSpec
from tests.export.support import NAMES, awkward_table, notebook_outputs

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory, browser):
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "dm_viz", "site", "kmeans", "-o", folder], cwd=ROOT, check=True)
    return folder


@pytest.fixture
def disk(new_tab):
    return new_tab(offline=True)


@pytest.fixture
def lecture(tmp_path):
    first, second = record(RunSpec("kmeans", "han-kmeans")), record(RunSpec("id3", lang="zh"))
    scenes = [Clip(first, 3, NAMES[0]), Clip(first, len(first["kinds"]) - 2, "Nearly"), Clip(second, "end", "完")]
    (tmp_path / "lecture.html").write_text(playable(scenes, NAMES[0]), encoding="utf-8")
    return tmp_path / "lecture.html"


def on_display(tab):
    marks = tab.player.locator(".scatterlayer path").evaluate_all("paths => paths.map(p => p.getAttribute('d'))")
    return tab.player.get_attribute("data-run"), tab.step, tab.steps, tab.text, marks


def test_a_file_and_the_site_show_the_same_step_as_the_app(tab, disk, site, tmp_path):
    dm_viz.run("kmeans", "moons", lang="zh").save(tmp_path / "run.html", step=9)
    shown = on_display(tab.open("kmeans?example=moons&step=9&lang=zh"))
    for address in ((tmp_path / "run.html").as_uri(), (site / "zh/kmeans/moons.html").as_uri() + "#step=9"):
        assert on_display(disk.open(address)) == shown
        disk.page.keyboard.press("End")
        assert disk.step == disk.steps


def test_the_site_has_every_example_and_scene_and_no_dead_link(site):
    page = catalog.page("kmeans")
    for lang in ("en", "zh"):
        assert len(list(site.glob(f"{lang}/kmeans/*.html"))) == len(example_names(page)) + len(page.lesson.tries)
    for path in site.rglob("*.html"):
        links = re.findall(r'(?:href|src)="(?!data:)([^"#]*)', path.read_text(encoding="utf-8"))
        assert links, path
        assert [link for link in links if not (path.parent / link).is_file()] == [], path
    assert [path.name for path in site.rglob("*") if path.stat().st_size > 1e6] == ["plotly.min.js"]


def test_a_visitor_goes_from_the_gallery_to_a_scene_and_changes_language(new_tab, site):
    tab, page = new_tab(offline=True, locale="zh-CN"), catalog.page("kmeans")
    say, scene = page.words("zh"), next(scene for scene in page.lesson.tries if not scene.play)
    tab.page.goto((site / "index.html").as_uri(), wait_until="commit")
    tab.page.wait_for_url("**/zh/index.html")
    tab.page.wait_for_function("document.querySelector('.dm-cards img').naturalWidth > 0")
    tab.page.get_by_role("link", name=say("title")).click()
    expect(tab.player).to_have_attribute("data-step", "2")
    tab.page.get_by_role("link", name=say(f"try.{scene.name}")).click()
    expect(tab.player.locator(".dm-hint")).to_have_text(say(f"try.{scene.name}.watch"))
    assert tab.step == tab.steps
    tab.page.get_by_role("button", name="简介").click()
    expect(tab.page.get_by_text(say.raw("about.idea"))).to_be_visible()
    tab.page.keyboard.press("Escape")
    tab.press("back")
    step = str(tab.step)
    tab.wait_for_address(f"#step={step}")
    tab.page.get_by_role("link", name="English").click()
    expect(tab.player).to_have_attribute("lang", "en")
    expect(tab.player).to_have_attribute("data-step", step)


def test_an_offline_file_asks_its_questions(disk, tmp_path):
    dm_viz.run("kmeans", "han-kmeans").save(tmp_path / "run.html")
    disk.open((tmp_path / "run.html").as_uri()).player.get_by_label("Ask me").check()
    disk.press("next")
    prompt = record(RunSpec("kmeans", "han-kmeans"))["questions"]["1"]["prompt"]
    expect(disk.player.get_by_text(prompt)).to_be_visible()
    assert disk.step == 1


def test_a_clicker_turns_the_scenes_of_a_lecture(disk, lecture):
    def press(key, scene):
        disk.page.keyboard.press(key)
        expect(disk.player).to_have_attribute("data-scene", str(scene))

    disk.open(lecture.as_uri())
    assert (disk.step, disk.page.title()) == (4, NAMES[0])
    assert NAMES[0] in disk.player.locator(".dm-lecture p").inner_text()
    press("PageUp", 1)
    press("ArrowRight", 1)
    assert disk.step == 5
    press("PageDown", 2)
    assert disk.step == disk.steps - 1
    disk.player.locator("[name=stepwise]").check()
    press("PageDown", 2)
    assert disk.step == disk.steps
    press("PageDown", 3)
    assert (disk.step, disk.player.get_attribute("lang")) == (disk.steps, "zh")
    disk.wait_for_address("#scene=3")
    disk.page.reload()
    expect(disk.player).to_have_attribute("data-scene", "3")
    disk.press("previous-scene")
    expect(disk.player).to_have_attribute("data-scene", "2")


def test_two_runs_in_a_notebook_are_played_apart(disk, tmp_path):
    first, _, second, _ = notebook_outputs()
    page = tmp_path / "notebook.html"
    page.write_text(f"<!doctype html><meta charset=utf-8>{first._repr_html_()}{second._repr_html_()}", encoding="utf-8")
    disk.page.goto(page.as_uri())
    one, other = (disk.page.frame_locator("iframe").nth(at).locator("[data-player][data-run]") for at in (0, 1))
    expect(other.locator(".dm-stage")).to_contain_text("天气")
    one.locator("button[name=next]").click()
    disk.page.keyboard.press("ArrowRight")
    expect(one.locator(".dm-text")).to_have_text(first.explain(first.steps[2]).text)
    assert other.get_attribute("data-step") == other.get_attribute("data-steps")
    assert disk.page.evaluate("window.Plotly") is None


@pytest.mark.parametrize("ending", ["html", "print.html", "svg"])
def test_names_stay_text(disk, tmp_path, ending):
    path = tmp_path / f"run.{ending}"
    dm_viz.run("kmeans", awkward_table(), k=2, target=NAMES[1]).save(path, step=6)
    disk.page.goto(path.as_uri())
    # A picture shortens the longer names.
    for name in NAMES if ending == "print.html" else NAMES[2:]:
        disk.page.wait_for_function(f"document.documentElement.textContent.includes({json.dumps(name)})")
    assert disk.page.locator("img, a, parsererror").count() == 0


def test_paper_is_light_in_a_dark_browser_and_fits_the_page(new_tab, tmp_path):
    dm_viz.run("agnes", "tan-six-points").save(tmp_path / "run.print.html")
    page = new_tab(offline=True, color_scheme="dark", width=673).page
    page.goto((tmp_path / "run.print.html").as_uri())
    expect(page.locator("article")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") == 673


def test_axe_finds_no_serious_fault(disk, site, lecture, tmp_path, faults):
    dm_viz.run("kmeans", "han-kmeans").save(tmp_path / "run.print.html")
    for path in (site / "en/index.html", tmp_path / "run.print.html"):
        disk.page.goto(path.as_uri())
        assert faults(disk, path.name) == []
    for path in (site / "en/kmeans/index.html", lecture):
        disk.open(path.as_uri()).press("capture")
        assert faults(disk, path.name) == []
