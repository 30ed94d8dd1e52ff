"""axe-core finds no serious fault in any screen."""

import pytest

from dm_viz.cli import main
from dm_viz.lesson import catalog
from tests.browser.test_own_data import POINTS, paste, shows, use
from tests.browser.test_share import KEPT, at_scene, share, upload

pytestmark = pytest.mark.slow
THEMES = pytest.mark.parametrize(("theme", "lang"), [("light", "en"), ("dark", "zh")])


def dialog(tab, key, part):
    tab.page.locator(f"button[name={key}]").click()
    tab.answered().locator(part).first.wait_for()


def test_a_planted_fault_is_found(new_tab, faults):
    tab = new_tab()
    tab.page.set_content("<html lang=en><title>Planted</title><button></button>")
    assert [fault.split(": ")[1] for fault in faults(tab, "planted")] == ["button-name"]


@THEMES
def test_the_screens_around_a_lesson(new_tab, server, faults, theme, lang):
    tab = new_tab(server, color_scheme=theme, locale=lang)
    tab.page.goto(server)
    tab.page.locator(".st-key-card-pagerank").wait_for()
    faults(tab, "gallery")
    tab.open("kmeans?step=2")
    for key, part in [("about", "h3"), ("own-open", "[name=use]"), ("own-edit", "[name=cell-1-1]")]:
        dialog(tab, key, part)
        faults(tab, key)
        tab.page.keyboard.press("Escape")
    share(tab)
    tab.page.locator("[name=add-scene]").wait_for()
    faults(tab, "share")
    tab.page.keyboard.press("Escape")
    for name in ("draw", "capture", "present"):
        tab.press(name)
        faults(tab, name)
    tab.player.locator("[name=ask]").check()
    faults(tab, "ask me")
    faults(tab.open("kmeans?view=practise"), "practise")
    dialog(tab, "homework", "[name=homework-make]")
    faults(tab, "homework")
    tab.open("kmeans?view=compare").press("more")
    faults(tab, "compare")
    tab.press("form")
    tab.page.wait_for_selector(".dm-overview[aria-busy=false]")
    faults(tab, "overview")
    tab.page.goto(f"{server}/lecture")
    upload(tab, KEPT)
    at_scene(tab, 1)
    assert faults(tab, "lecture") == []


@THEMES
def test_the_dialogs_of_own_data(new_tab, server, faults, theme, lang):
    tab = new_tab(server, color_scheme=theme, locale=lang).open("kmeans")
    dialog(tab, "my-data", ".dm-empty")
    faults(tab, "no data")
    tab.page.keyboard.press("Escape")
    paste(tab, "x\ty\n1,234\t1\n2,500\t2\n7,125\t3\n")
    tab.answered().locator("[name=fix-0]").wait_for()
    faults(tab, "doubt")
    tab.answered().locator("textarea").fill(POINTS)
    shows(tab, "身高")
    faults(tab, "preview")
    tab.answered().locator("textarea").fill(POINTS.replace("?", "60"))
    use(tab)
    dialog(tab, "own-edit", "[name=cell-1-1]")
    faults(tab, "edit")
    tab.page.keyboard.press("Escape")
    dialog(tab, "my-data", "[name=remove]")
    faults(tab, "my data")
    tab.answered().locator("[name=remove]").click()
    tab.answered().locator("[name=restore]").wait_for()
    assert faults(tab, "removed") == []


@pytest.mark.parametrize("lesson", {page.family: page.name for page in catalog.pages()}.values())
def test_a_lesson_of_each_family_in_the_middle_and_at_the_end(new_tab, server, faults, lesson):
    tab = new_tab(server).open(f"{lesson}?step=end")
    faults(tab, "end")
    tab.page.emulate_media(color_scheme="dark")
    tab.player.locator(".dm-timeline input").fill(str(tab.steps // 2))
    assert faults(tab, "middle") == []


@THEMES
def test_the_exported_files(new_tab, faults, tmp_path, theme, lang):
    tab = new_tab(color_scheme=theme)
    main(["export", str(KEPT), "--lang", lang, "-o", str(tmp_path / "lecture.html")])
    faults(tab.open((tmp_path / "lecture.html").as_uri()), "offline")
    main(["export", "kmeans", "--lang", lang, "-o", str(tmp_path / "solution.print.html")])
    main(["exercises", "kmeans", "--count", "1", "--seed", "1", "--lang", lang, "-o", str(tmp_path / "homework")])
    for page in [tmp_path / "solution.print.html", *(tmp_path / "homework").glob("*.html")]:
        tab.page.goto(page.as_uri())
        found = faults(tab, page.name)
    assert found == []
