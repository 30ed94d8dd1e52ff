"""Every lesson, in a real browser."""

import pytest

from dm_viz.lesson import catalog
from tests.lessons.support import solved


@pytest.mark.parametrize("name", catalog.names())
def test_a_lesson_plays_to_its_end_steps_back_scrubs_and_follows_a_slider(tab, name):
    run = solved(name)
    texts = [" ".join(run.explain(step).text.split()) for step in run.steps]
    tab.open(name)
    assert (tab.step, tab.steps) == (1, len(texts))
    tab.player.locator("select[name=speed]").select_option("30")
    tab.press("play")
    tab.page.wait_for_selector(f"[data-step='{len(texts)}']")
    assert " ".join(tab.text.split()) == texts[-1]
    tab.press("back")
    assert " ".join(tab.text.split()) == texts[-2]
    tab.player.locator(".dm-timeline input").fill("2")
    assert " ".join(tab.text.split()) == texts[1]

    control = tab.player.locator(".dm-sliders :is(input, select)").first
    is_last = control.evaluate("c => c.options ? c.selectedIndex === c.length - 1 : c.value === c.max")
    with tab.new_run():
        control.press("ArrowUp" if control.evaluate("c => !c.options") != is_last else "ArrowDown")
    assert tab.step == min(2, tab.steps)


@pytest.mark.parametrize("name", ["kmeans", "dbscan", "id3", "apriori", "backprop"])
def test_on_a_phone_in_chinese_and_the_dark_theme(new_tab, server, name):
    tab = new_tab(server, width=390, height=800, locale="zh-CN", color_scheme="dark").open(name)
    tab.press("last")
    run = solved(name, lang="zh")
    assert tab.text.split() == run.explain(run.steps[-1]).text.split()
    assert tab.player.evaluate("root => getComputedStyle(root).backgroundColor") == "rgb(17, 21, 28)"
    assert tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
