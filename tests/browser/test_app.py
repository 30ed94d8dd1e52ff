"""The page around the player: the gallery, the sidebar, the keys and the address bar."""

import sys

import pytest
from playwright.sync_api import expect

from dm_viz.lesson import catalog
from dm_viz.lesson.exercises import numeric_table
from dm_viz.spec.links import packed
from tests.browser.acting import forgive_the_network
from tests.browser.harness import dmviz, free_port, running
from tests.lessons.variations import SPREAD


def test_the_gallery_has_a_picture_of_each_lesson_one_click_from_a_running_animation(tab):
    tab.page.goto(tab.url)
    pictures = tab.page.locator("[class*=st-key-card-] img")
    expect(pictures).to_have_count(len(catalog.names()))
    assert all(
        pictures.evaluate_all(
            "all => Promise.all(all.map(img => (img.loading = 'eager', img.decode().then(() => img.naturalWidth))))"
        )
    )
    tab.page.locator(".st-key-card-kmeans").click()
    tab.page.wait_for_selector("[data-step='2']")


def test_everything_fits_a_laptop_screen(tab):
    tab.open("kmeans?step=17")
    for part in (tab.page.get_by_test_id("stMain"), tab.player.locator(".dm-story")):
        assert part.evaluate("part => part.scrollHeight <= part.clientHeight + 1")


def test_keys_step_with_no_traffic_to_the_server(tab):
    traffic = tab.overhear()
    tab.open("kmeans")
    assert any("_dmviz/reply" in sent for sent in traffic)
    traffic.clear()
    for key, step in [("ArrowRight", 2), ("PageDown", 3), ("ArrowLeft", 2), ("End", 27), ("PageUp", 26), ("Home", 1)]:
        tab.page.keyboard.press(key)
        assert tab.step == step
    tab.page.keyboard.press(" ")
    tab.wait_for_address("step=3")
    assert traffic == []


def test_round_by_round_skips_single_calculations(tab):
    tab.open("kmeans").player.locator("select[name=detail]").select_option("rounds")
    tab.press("next")
    assert tab.step == 10


def test_a_dragged_slider_keeps_the_learner_at_the_end_and_the_newest_value_wins(tab):
    tab.open("kmeans?example=blobs&step=end")
    box = tab.player.locator("input[name=k]").bounding_box()
    tab.page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + box["height"] / 2)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + box["width"], box["y"], steps=12)
    expect(tab.player.locator(".dm-text")).to_contain_text("k = 8")
    tab.page.mouse.up()
    tab.settle()
    tab.wait_for_address("k=8")
    assert tab.step == tab.steps


@pytest.mark.slow
def test_the_address_restores_everything_on_a_cold_server_in_the_other_language(tab, new_tab):
    tab.open("kmeans?lang=zh")
    with tab.new_run():
        tab.page.get_by_role("button", name="为什么分不开双月").click()
    tab.slide("k", 4)
    tab.player.locator(".dm-timeline input").fill("9")
    tab.wait_for_address("step=9")
    path = tab.page.url.removeprefix(f"{tab.url}/")
    assert "example=moons" in path
    assert "update=batch" in path
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "app.py", f"--server.port={port}", "--server.headless=true"]
    with running(command, port) as cold:
        other = new_tab(cold.url).open(path)
        assert (other.step, other.text) == (9, tab.text)
        assert other.player.get_attribute("data-run") == tab.player.get_attribute("data-run")
        assert other.page.get_by_role("button", name="Deploy").count() == 0
        other.page.goto("about:blank")


def test_a_change_of_language_keeps_the_run_and_the_step(tab):
    tab.open("kmeans?k=2&step=5")
    with tab.new_run():
        tab.page.get_by_text("中文").click()
    assert tab.step == 5
    assert "归入簇" in tab.text
    tab.wait_for_address("k=2")


def test_a_bad_value_in_a_link_gets_a_message_and_a_fix(tab):
    tab.open("kmeans?k=banana&step=-3")
    alerts = tab.player.get_by_role("alert")
    expect(alerts).to_contain_text(["step cannot be “-3”", "k cannot be “banana”"])
    alerts.get_by_role("button", name="Use the default").click()
    expect(alerts).to_have_count(0)


def test_a_run_that_cannot_be_made_offers_a_fix(tab):
    tab.page.goto(f"{tab.url}/kmeans?k=20")
    tab.page.get_by_role("button", name="Use k = 8").click()
    tab.settle()
    tab.wait_for_address("k=8")


def test_a_mistyped_setting_stays_in_its_field(tab):
    field = tab.open("kmeans").page.get_by_role("textbox", name="Starting centres")
    field.fill("A1,Z9")
    field.press("Enter")
    expect(tab.player.get_by_role("alert")).to_contain_text("Give row names")
    expect(field).to_have_value("A1,Z9")
    with tab.new_run():
        tab.choose("Starting centres", "k-means++")
    tab.wait_for_address("start=kmeans%2B%2B")


def test_the_menu_and_the_back_button(tab):
    tab.open("kmeans?k=2&step=4").wait_for_address("update=batch")
    tab.page.get_by_test_id("stTopNavSection").filter(has_text="Clustering").last.click()
    with tab.new_run():
        tab.page.get_by_test_id("stTopNavDropdownLink").filter(has_text="DBSCAN").click()
    assert tab.step == 1
    with tab.new_run():
        tab.page.go_back()
    assert tab.step == 4
    assert tab.player.locator("input[name=k]").input_value() == "2"


def test_about(tab):
    tab.open("kmeans").page.get_by_role("button", name="About").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("Lloyd")


@pytest.mark.slow
def test_after_a_restart_the_page_comes_back_at_the_same_step_with_its_data(new_tab):
    port = free_port()
    with dmviz(port) as first:
        tab = new_tab(first.url).open(f"kmeans?data={packed(numeric_table(SPREAD))}")
        tab.slide("k", 4)
        tab.player.locator(".dm-timeline input").fill("7")
        before = tab.text
    with dmviz(port):
        tab.page.wait_for_selector("[data-testid=stApp][data-test-connection-state=CONNECTED]")
        tab.slide("k", 2)
        tab.slide("k", 4)
        assert (tab.step, tab.text) == (7, before)
        tab.page.goto("about:blank")
    forgive_the_network(tab)
