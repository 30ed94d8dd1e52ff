"""The address says what is on display, whichever way it was reached."""

import pytest
from playwright.sync_api import expect

from tests.browser.acting import go, is_as_a_fresh_tab_would_be, rest, source, switch
from tests.browser.pointing import query_of

pytestmark = pytest.mark.slow


def test_back_across_a_change_of_language_takes_the_menu_along(tab):
    go(tab.open("kmeans"), "id3")
    switch(rest(tab), "language", "zh")
    rest(tab).page.go_back()
    assert (query_of(rest(tab))["lang"], tab.player.get_attribute("lang")) == ("en", "en")
    assert is_as_a_fresh_tab_would_be(tab)


@pytest.mark.parametrize(("path", "words"), [("", "一步一步"), ("lecture", "还没有场景")])
def test_the_gallery_and_the_lecture_keep_their_language_through_a_reload(tab, path, words):
    tab.page.goto(f"{tab.url}/{path}")
    switch(tab, "language", "zh")
    rest(tab).page.reload()
    expect(tab.page.get_by_test_id("stMain")).to_contain_text(words)


def test_a_jump_in_the_history_within_one_lesson(tab):
    tab.open("kmeans?step=4").slide("k", 2)
    for example in ("blobs", "moons"):
        source(rest(tab)).select_option(example)
    rest(tab).page.evaluate("history.go(-2)")
    expect(source(tab)).to_have_value("han-kmeans")
    assert (rest(tab).step, query_of(tab)["k"]) == (4, "2")
    assert is_as_a_fresh_tab_would_be(tab)


def test_going_back_twice_quickly_leaves_every_entry_as_it_was(tab):
    addresses = [rest(tab.open("kmeans?k=2")).page.url]
    for lesson in ("dbscan", "apriori"):
        go(tab, lesson)
        addresses.append(rest(tab).page.url)
    tab.page.evaluate("addEventListener('popstate', () => history.back(), { once: true }), history.back()")
    expect(tab.page).to_have_url(addresses[0])
    assert is_as_a_fresh_tab_would_be(tab)
    for address in addresses[1:]:
        tab.page.go_forward()
        assert rest(tab).page.url == address


def test_an_example_a_slider_and_a_language_chosen_at_once_all_count(tab):
    tab.open("kmeans").page.evaluate("""() => {
      const [example, k] = ["select[name=example]", "input[name=k]"].map((name) => document.querySelector(name));
      example.value = "blobs";
      example.dispatchEvent(new Event("change"));
      k.value = 6;
      k.dispatchEvent(new Event("input"));
      document.querySelector(".dm-language [value=zh]").click();
    }""")
    assert [query_of(rest(tab))[name] for name in ("example", "k", "lang")] == ["blobs", "6", "zh"]
    assert is_as_a_fresh_tab_would_be(tab)


def test_the_last_step_stays_the_last_through_a_reload_and_a_longer_run(tab):
    tab.open("kmeans?example=blobs&k=1").press("last")
    steps = tab.steps
    rest(tab).page.reload()
    rest(tab).slide("k", 7)
    assert tab.step == tab.steps > steps


def test_back_from_a_tile_returns_to_the_overview(tab):
    switch(tab.open("kmeans?example=circles&n=30"), "view", "compare")
    rest(tab).press("form")
    tab.page.locator(".dm-tile[name=dbscan]").click()
    tab.wait_for_address("/dbscan?")
    rest(tab).page.go_back()
    expect(tab.page.locator(".dm-tile[name=dbscan] svg").first).to_be_visible()
    assert is_as_a_fresh_tab_would_be(tab)


def test_back_to_the_gallery_and_on_to_a_lesson_as_it_was_left(tab):
    tab.page.goto(tab.url)
    rest(tab).page.locator(".st-key-card-kmeans").click()
    rest(tab).slide("k", 2)
    rest(tab).page.go_back()
    expect(tab.player).to_have_count(0)
    tab.page.locator(".st-key-card-kmeans").click()
    assert query_of(rest(tab))["k"] == "2"
