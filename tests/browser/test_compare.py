"""Two runs under one timeline, and the overview."""

import re

import pytest
from playwright.sync_api import expect

from dm_viz.lesson import catalog
from dm_viz.recording.record import record
from dm_viz.spec.request import RunSpec
from tests.browser.pointing import query_of

pytestmark = pytest.mark.slow
WALK = """async player => {
  const seen = [], line = player.querySelector(".dm-timeline input");
  for (let at = 1; at <= player.dataset.steps; at++) {
    line.value = at;
    line.dispatchEvent(new Event("input"));
    seen.push([...player.querySelectorAll(".dm-rival")].map((side) => side.dataset.step - 1));
  }
  return seen;
}"""


def sides(tab, part):
    return tab.player.locator(f".dm-rival {part}").all_inner_texts()


def test_it_opens_on_two_results_and_fits_a_laptop_screen(tab):
    with tab.open("kmeans").new_run():
        tab.page.get_by_text("Compare", exact=True).click()
    assert tab.step == tab.steps
    assert "14.333" in sides(tab, ".dm-scores")[0] != sides(tab, ".dm-scores")[1]
    assert sides(tab, ".dm-differs > span") == ["Clusters k"] * 2
    assert tab.page.get_by_test_id("stMain").evaluate("part => part.scrollHeight <= part.clientHeight + 1")
    assert tab.page.locator(".dm-heading").bounding_box()["height"] < 60


def test_the_runs_go_through_each_round_together_and_no_step_is_skipped(tab):
    tab.open("kmeans?example=moons&n=30&view=compare&with.k=5")
    runs = [record(RunSpec("kmeans", "moons", {"n": "30", "k": k}))["rounds"] for k in "25"]
    walked = tab.player.evaluate(WALK)
    for side, rounds in enumerate(runs):
        steps = [place[side] for place in walked]
        assert steps == sorted(steps)
        assert set(steps) == set(range(len(rounds)))
    both = min(map(max, runs))
    together = [(runs[0][a], runs[1][b]) for a, b in walked if 0 < max(runs[0][a], runs[1][b]) <= both]
    assert len(together) > 5
    assert all(left == right for left, right in together)


def test_another_lesson_is_chosen_and_tuned_and_the_address_holds_it_all(tab, new_tab):
    tab.open("kmeans?example=moons&n=40&view=compare")
    with tab.new_run():
        tab.player.locator("select[name=with]").select_option("dbscan")
    tab.slide("min_pts", 3)
    tab.slide("k", 4)
    tab.page.locator("h1").click()
    for key in ("Home", "PageDown", "ArrowRight"):
        tab.page.keyboard.press(key)
    query = query_of(tab)
    assert [query[name] for name in ("k", "with", "with.min_pts", "step")] == ["4", "dbscan", "3", "3"]
    other = new_tab().open(tab.page.url)
    assert (other.step, sides(other, ".dm-said")) == (3, sides(tab, ".dm-said"))


def test_a_setting_without_a_slider_is_changed_for_the_second_run_alone(tab):
    tab.open("kmeans?view=compare&with.k=3")
    expect(tab.player).to_contain_text("Both runs have the same settings")
    tab.press("more")
    with tab.new_run():
        tab.player.locator("select[name=update]").select_option("online")
    query = query_of(tab)
    assert (query["update"], query["with.update"]) == ("batch", "online")
    assert len(set(sides(tab, ".dm-differences"))) == 2


def test_a_lesson_that_cannot_have_the_same_rows_says_so_and_offers_a_fix(tab):
    tab.open("cart?example=moons&n=40&view=compare&with=kmeans")
    expect(tab.player.get_by_role("alert")).to_contain_text("same rows")
    with tab.new_run():
        tab.page.get_by_role("button", name="Train on every row").click()
    assert query_of(tab)["test"] == "0"
    expect(tab.player.get_by_role("alert")).to_have_count(0)


def test_the_overview_shows_every_clusterer_and_a_click_opens_one_on_the_same_data(tab):
    tab.open("kmeans?example=circles&n=40&seed=7&view=compare").press("form")
    tab.page.wait_for_selector(".dm-overview[aria-busy=false]")
    tab.wait_for_address("with=all")
    pictures, unfit = (tab.page.locator(part).count() for part in (".dm-tile-picture > svg", ".dm-unfit p"))
    assert pictures + unfit == sum(page.family == "clustering" for page in catalog.pages())
    assert unfit <= 1
    tab.page.locator(".dm-tile[name=dbscan]").click()
    expect(tab.page).to_have_url(re.compile(r"/dbscan\?example=circles&n=40&.*seed=7"))
