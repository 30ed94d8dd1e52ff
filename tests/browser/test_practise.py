"""The Practise view, and homework from the app."""

import zipfile
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from dm_viz.lesson.exercises import numeric_table
from dm_viz.spec.links import packed
from tests.browser.answering import answer, questions
from tests.lessons.support import solved

pytestmark = pytest.mark.slow


def practise(tab, query):
    tab.page.goto(f"{tab.url}/{query}&view=practise")
    tab.page.wait_for_selector(".dm-parts > *")
    return tab.page.locator(".dm-parts > form")


@pytest.mark.parametrize("name", ["kmeans", "id3", "apriori"])
def test_a_whole_exercise_is_finished_one_table_at_a_time(tab, name):
    run = solved(name, "exercise-small", seed=3)
    tables = list(questions(run, "quiz").values())
    forms = practise(tab, f"{name}?example=exercise-small&seed=3")
    expect(tab.page.locator(".dm-task")).to_contain_text(run.statement().text)
    expect(tab.player.locator(".dm-stage")).to_be_hidden()
    for done, table in enumerate(tables):
        expect(forms).to_have_count(done + 1)
        answer(forms.last, table)
    expect(tab.page.locator("[data-finished]")).to_contain_text(f"{len(tables)} of {len(tables)} parts")
    tab.press("again")
    expect(forms).to_have_count(1)


def test_working_is_checked_in_the_browser_and_survives_a_look_a_language_and_a_reload(tab):
    sent = tab.overhear()
    forms = practise(tab, "kmeans?example=han-kmeans")
    fields, verdict = forms.first.get_by_role("textbox"), forms.first.get_by_role("status")
    typed = ["0", "3.60555", "7.77777", "25"]
    for at, text in enumerate(typed):
        fields.nth(at).fill(text)
    forms.first.get_by_role("radio").first.check()
    tab.press("check")
    expect(fields.nth(2)).to_be_focused()
    expect(forms.first.locator("[data-outcome=wrong].dm-blank")).to_have_count(1)
    first_step, first = next(iter(questions(solved("kmeans"), "quiz").items()))
    expect(verdict).to_contain_text(first.hint)

    def is_kept():
        for at, text in enumerate(typed):
            expect(fields.nth(at)).to_have_value(text)
        expect(forms.first.get_by_role("radio").first).to_be_checked()

    tab.press("step")
    expect(tab.player.locator(".dm-stage")).to_be_visible()
    assert tab.step == first_step
    tab.press("working")
    is_kept()
    tab.page.get_by_text("中文").click()
    expect(forms.first).to_contain_text("第 1 轮")
    is_kept()
    tab.wait_for_address("lang=zh")
    tab.page.reload()
    is_kept()
    assert any("_dmviz/reply" in message and "han-kmeans" in message for message in sent)
    assert not any("7.77777" in message for message in sent)

    tab.press("fill")
    expect(fields.nth(2)).to_have_value("8.0623")
    expect(forms).to_have_count(2)


def test_own_data_stays_text_and_follows_the_sliders(tab):
    name = "<img src=x onerror=alert(1)>"
    data = packed(numeric_table([[0, 0], [1, 0], [5, 5], [9, 1]], [name, "b", "c", "d"]))
    forms = practise(tab, f"kmeans?data={data}&k=2")
    expect(forms.first).to_contain_text(name)
    expect(tab.page.locator(".dm-task")).to_contain_text(name)
    tab.player.locator("input[name=k]").fill("3")
    expect(forms.first.get_by_role("textbox")).to_have_count(12)
    tab.page.get_by_text("Watch", exact=True).click()
    expect(tab.player.locator(".dm-stage")).to_be_visible()
    expect(forms.first).to_be_hidden()


def test_a_run_that_starts_from_a_sketch_gets_its_tables(tab):
    expect(practise(tab, "random-forest?trees=14").first).to_contain_text("Gini")


def test_large_data_offers_an_exercise_which_has_a_link(tab):
    forms = practise(tab, "kmeans?example=blobs")
    notice = tab.page.locator(".dm-notice")
    expect(notice).to_contain_text("This run has 150 rows, and tables to fill in are made for up to 60.")
    notice.get_by_role("button", name="New longer exercise").click()
    expect(forms).to_have_count(1)
    tab.wait_for_address("example=exercise-large")
    link = dict(parse_qsl(urlsplit(tab.page.evaluate("location.href")).query))
    assert link["view"] == "practise"
    run = solved("kmeans", "exercise-large", seed=link["seed"])
    expect(tab.page.locator(".dm-task")).to_contain_text(run.statement().text)


def test_homework_downloads_as_a_zip(tab):
    practise(tab, "id3?lang=en")
    tab.page.get_by_role("button", name="Homework").click()
    dialog = tab.page.get_by_role("dialog")
    dialog.get_by_label("Sheets").fill("3")
    tab.choose("Language", "中文")
    dialog.get_by_role("button", name="Make the sheets").click()
    with tab.page.expect_download() as download:
        dialog.get_by_role("button", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.namelist() == ["sheets.html", "solutions.html", "answers.csv"]
        assert archive.read("sheets.html").decode().count("份作业</h1>") == 3


def test_homework_never_offers_the_zip_of_other_choices(tab):
    practise(tab, "kmeans?lang=en")
    tab.page.get_by_role("button", name="Homework").click()
    dialog = tab.page.get_by_role("dialog")
    count, make = dialog.get_by_label("Sheets"), dialog.get_by_role("button", name="Make the sheets")
    offer = dialog.get_by_role("button", name="Download")
    count.fill("2")
    make.click()
    expect(offer).to_contain_text("2 sheets")
    count.fill("500")
    expect(offer).to_be_hidden()
    make.click()
    expect(dialog.get_by_role("alert")).to_contain_text("500")
    expect(dialog.locator("[name=homework-zip]")).to_have_count(0)
    count.fill("1")
    for name, option in (("size", "exercise-large"), ("lang", "zh")):
        make.click()
        expect(offer).to_contain_text("1 sheet of")
        dialog.locator(f"select[name={name}]").select_option(option)
        expect(offer).to_have_count(0)
