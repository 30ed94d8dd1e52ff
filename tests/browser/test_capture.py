"""Pictures and animations saved from the player."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

import dm_viz
from tests.export.support import NAMES, awkward_table

pytestmark = pytest.mark.slow


@pytest.fixture
def opened(new_tab, tmp_path):
    def open_run(run, step=1, **options):
        run.save(tmp_path / "run.html", step)
        return new_tab(offline=True, **options).open((tmp_path / "run.html").as_uri())

    return open_run


def saved(tab, kind):
    tab.press("capture")
    with tab.page.expect_download() as download:
        tab.press(kind)
    assert download.value.suggested_filename.endswith(f".{kind}")
    return download.value.path().read_bytes()


def texts(svg):
    return {"".join(text.itertext()) for text in ElementTree.fromstring(svg).findall(".//{*}text")}


def test_the_apps_svg_has_every_title_legend_table_and_label_on_the_stage(tab):
    tab.open("agnes?example=tan-six-points&step=8&lang=zh")
    parts = tab.player.locator(".dm-panel:visible").locator("text, td, th, .dm-head b, .dm-head span")
    shown = set(parts.all_text_contents()) - {""}
    svg = saved(tab, "svg")
    assert tab.player.locator(".dm-sheet td").count()
    assert any("距离" in text for text in shown)
    assert shown <= texts(svg)
    assert b"font/woff2" in svg
    assert not any(foreign in svg for foreign in (b"foreignObject", b"var(--", b"color(srgb"))


def test_names_stay_text_in_an_svg_saved_on_a_phone(opened):
    svg = saved(opened(dm_viz.run("kmeans", awkward_table(), k=2, target=NAMES[1]), width=390), "svg")
    assert set(NAMES[2:]) <= texts(svg)
    assert ElementTree.fromstring(svg).get("viewBox") == "0 0 680 570"


def test_the_png_looks_like_the_stage(opened):
    tab = opened(dm_viz.run("id3", "watermelon-2", lang="zh"), 25, color_scheme="dark")
    screen = Image.open(io.BytesIO(tab.player.locator(".dm-board").screenshot()))
    picture = Image.open(io.BytesIO(saved(tab, "png")))
    assert picture.size == (2040, 1710)
    one, other = (
        np.array(image.convert("L").resize((132, 110))) for image in (screen, picture.crop((30, 30, 2010, 1680)))
    )
    assert np.corrcoef(one.ravel(), other.ravel())[0, 1] > 0.95


def test_the_gif_loops_through_the_run_and_ends_on_its_last_picture(opened):
    run = dm_viz.run("kmeans", awkward_table(), k=2, target=NAMES[1], lang="zh")
    tab = opened(run, "end")
    tab.player.locator("select[name=detail]").select_option("rounds")
    gif = Image.open(io.BytesIO(saved(tab, "gif")))
    assert gif.info["loop"] == 0
    held = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif) if frame.info["duration"] > 100]
    assert len({frame.tobytes() for frame in held}) == sum(step.grain >= 2 for step in run.steps)
    last = Image.open(io.BytesIO(saved(tab, "png"))).convert("RGB").resize((1020, 855), Image.Resampling.BOX)
    assert np.abs(held[-1][:855] - np.array(last, dtype=int)).mean() < 1.5
    assert held[-1][860:-8].min() < 80, "The sentence is under the picture."
    assert tab.step == tab.steps


def test_an_animation_shows_progress_and_can_be_cancelled_by_keyboard(opened):
    tab, downloads = opened(dm_viz.run("dbscan")), []
    tab.page.on("download", lambda download: downloads.append(download))
    tab.player.locator("button[name=capture]").focus()
    for key in ("Enter", "Tab", "Tab", "Tab", "Enter"):
        tab.page.keyboard.press(key)
    tab.page.wait_for_function("document.querySelector('.dm-capturing progress').value > 0")
    tab.page.keyboard.press("Enter")
    tab.page.wait_for_selector(".dm-unseen", state="detached")
    assert not tab.player.get_by_role("dialog").is_visible()
    assert (downloads, tab.step) == ([], 1)
