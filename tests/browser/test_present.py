"""The player on a projector."""

import pytest
from playwright.sync_api import expect

SIZE = "part => parseFloat(getComputedStyle(part).fontSize)"


@pytest.mark.parametrize(("width", "height", "least"), [(1024, 768, 22), (1920, 1080, 32)])
def test_it_fills_the_screen_with_large_type(new_tab, server, width, height, least):
    tab = new_tab(server, width=width, height=height).open("kmeans?step=12")
    tab.press("present")
    tab.page.wait_for_selector("[data-player]:fullscreen")
    assert tab.player.bounding_box() == {"x": 0, "y": 0, "width": width, "height": height}
    assert tab.player.locator(".dm-text").evaluate(SIZE) >= least
    assert tab.player.locator(".dm-code li").first.evaluate(SIZE) >= 0.75 * least
    for part in (tab.player, tab.player.locator(".dm-caption")):
        assert part.evaluate("part => part.scrollHeight <= part.clientHeight + 1")


def test_keys_and_a_clicker_drive_it_and_leaving_puts_everything_back(tab):
    tab.open("kmeans?step=12")
    code, working = tab.player.locator(".dm-code"), tab.player.locator(".dm-working")
    for key in ("f", "PageDown", "PageDown", "PageUp", "c", "w"):
        tab.page.keyboard.press(key)
    assert (tab.step, code.is_visible(), working.is_visible()) == (13, False, False)
    assert tab.player.locator(".dm-stage").bounding_box()["width"] > 1300
    tab.page.keyboard.press("b")
    expect(tab.player.locator(".dm-body")).to_have_css("opacity", "0")
    tab.page.keyboard.press("PageDown")
    expect(tab.player.locator(".dm-body")).to_have_css("opacity", "1")
    tab.page.keyboard.press("Escape")
    expect(tab.player.locator(".dm-story .dm-text")).to_be_visible()
    assert code.is_visible()
    expect(tab.player.locator("[name=present]")).to_be_focused()
