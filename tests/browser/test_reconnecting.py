"""The server restarts, or the network drops, and the page goes on."""

import pytest
from playwright.sync_api import expect

from tests.browser.acting import bring, forgive_the_network, rest, restarting, screen, size, switch
from tests.browser.test_my_data import LARGE

pytestmark = pytest.mark.slow


def test_a_page_on_which_no_slider_was_touched_answers_one_after_a_restart(new_tab):
    with restarting(new_tab) as (server, tab):
        tab.open("kmeans?example=blobs&step=end").open("kmeans?example=blobs&step=end")
        with server.away(tab):
            pass
        tab.slide("k", 5)
        assert "k = 5" in tab.text


def test_large_data_a_comparison_and_presenting_outlast_a_restart(new_tab):
    with restarting(new_tab) as (server, tab):
        switch(bring(tab.open("kmeans"), LARGE), "view", "compare")
        rest(tab).player.locator(".dm-timeline input").fill("6")
        before = screen(tab)
        with server.away(tab):
            pass
        assert screen(tab) == before
        switch(tab, "view", "watch")
        rest(tab).press("present")
        tab.player.locator("input[name=code]").uncheck()
        with server.away(tab):
            tab.page.keyboard.press("End")
            assert tab.step == tab.steps
        tab.slide("k", 2)
        assert "400 rows" in size(tab)
        assert {"dm-presenting", "dm-no-code"} <= set(tab.player.get_attribute("class").split())


def test_back_while_the_server_is_away_is_followed_by_the_whole_page(new_tab):
    with restarting(new_tab) as (server, tab):
        tab.page.goto(tab.url)
        rest(tab).page.locator(".st-key-card-kmeans").click()
        with server.away(rest(tab)):
            tab.page.go_back()
        expect(tab.page.locator(".st-key-card-kmeans")).to_be_visible()
        expect(tab.player).to_have_count(0)


def test_a_change_made_without_a_network_is_kept_and_made_when_it_is_back(tab):
    tab.open("kmeans?example=blobs&step=end")
    tab.context.set_offline(True)
    tab.player.locator("input[name=k]").fill("5")
    expect(tab.page.locator(".dm-toast")).to_contain_text("No connection")
    tab.context.set_offline(False)
    expect(tab.player.locator(".dm-text")).to_contain_text("k = 5")
    expect(tab.page.locator(".dm-toast")).to_be_hidden()
    forgive_the_network(tab)
