"""Uploading, pasting, editing and downloading."""

import csv
import io

import pytest
from playwright.sync_api import expect

from dm_viz.intake import rows_to_csv
from tests.browser.pointing import data_of, downloaded
from tests.intake.files import TRICKY, baskets, columns, written
from tests.intake.test_printed import PROBLEMS

POINTS = "名称;身高;体重\n甲;1,5;50\n乙;1,6;?\n丙;1,8;80\n丁;1,9;90\n"


def bring(tab, way):
    tab.page.locator("button[name=own-open]").click()
    tab.answered().locator(f"[data-name=way] [value={way}]").click()
    return tab.answered()


def upload(tab, content, name="mine.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    bring(tab, "upload").locator("input[type=file]").set_input_files(file)
    tab.answered()


def paste(tab, text):
    bring(tab, "paste").locator("textarea").fill(text)
    tab.answered()


def shows(tab, text):
    expect(tab.page.get_by_role("dialog")).to_contain_text(text)


def use(tab):
    with tab.new_run():
        tab.page.locator("dialog button[name=use]").click()


def test_a_file_is_shown_corrected_and_run_and_follows_the_learner(tab):
    tab.open("kmeans")
    upload(tab, POINTS.encode("gbk"))
    shows(tab, "4 rows, 3 columns. 1 missing value.")
    expect(tab.page.get_by_role("combobox", name="Encoding").locator(":checked")).to_have_text("GBK")
    tab.choose("Type of column 3", "ID or name")
    expect(tab.page.locator(".dm-own-name.dm-own-label")).to_have_count(2)
    use(tab)
    assert columns(data_of(tab))["身高"] == [1.5, 1.6, 1.8, 1.9]
    with tab.new_run():
        tab.page.get_by_text("中文").click()
    tab.page.get_by_test_id("stTopNavSection").filter(has_text="聚类", visible=True).click()
    tab.page.locator("a[href$=dbscan]").filter(visible=True).click()
    tab.wait_for_address("dbscan?data=")
    assert data_of(tab).names == tuple("甲乙丙丁")


def test_a_refusal_keeps_the_text_and_offers_a_fix_and_no_one_else_sees_it(tab, new_tab):
    text = "x\ty\n1,234\t1\n2,500\t2\n7,125\t3\n"
    paste(tab.open("kmeans"), text)
    shows(tab, "could mark decimals or thousands")
    tab.click("Close")
    tab.click("Use my own data…")
    expect(tab.page.locator("textarea")).to_have_value(text)
    tab.click("The comma marks decimals")
    shows(tab, "3 rows")
    use(tab)
    assert columns(data_of(tab))["x"] == [1.234, 2.5, 7.125]
    assert "example=" in new_tab(tab.url).open("kmeans").page.url


@pytest.mark.parametrize("name", ["first/points-zh", "first/baskets-monkey", "first/graph-sentences"])
def test_a_whole_problem_is_pasted_and_run(tab, name):
    problem = PROBLEMS[name]
    paste(tab.open(problem["lesson"]), problem["text"])
    shows(tab, "Not read as data")
    use(tab)
    assert written(data_of(tab)) == problem["reads"]


def test_a_question_has_a_button_for_each_reading(tab):
    problem = PROBLEMS["second/sideways-words"]
    paste(tab.open("kmeans"), problem["text"])
    shows(tab, "is the table on its side")
    expect(tab.page.get_by_role("button", name="Use this data")).to_be_disabled()
    expect(tab.page.get_by_role("button", name="Read it as: Table", exact=True)).to_be_visible()
    tab.click("Read it as: Table on its side")
    shows(tab, "6 rows, 2 columns")
    use(tab)
    assert written(data_of(tab)) == problem["reads"]


def test_renaming_a_column_keeps_the_class(tab):
    tab.open("c45?example=weather-nominal&target=windy&features=outlook,play&query=")
    tab.click("Edit…")
    names = tab.answered().locator("input[name=titles]")
    names.fill(names.input_value().replace("outlook", "sky").replace("windy", "gusty"))
    names.press("Enter")
    expect(tab.page.get_by_role("dialog").locator("th", has_text="gusty")).to_be_attached()
    use(tab)
    tab.wait_for_address("target=gusty&features=sky,play")


def test_an_example_is_edited_as_a_table_and_downloaded_with_its_result(tab):
    tab.open("kmeans?example=han-kmeans")
    tab.click("Edit…")
    cell = tab.answered().locator("input[name=cell-1-1]")
    expect(cell).to_have_value("2")
    cell.fill("2.5")
    use(tab)
    tab.wait_for_address("data=")
    assert "start=A1,B1,C1" in tab.page.url
    assert downloaded(tab, "The data (CSV)").splitlines()[:2] == ["id,x,y", "A1,2.5,10"]
    assert downloaded(tab, "The result (CSV)").splitlines()[:2] == ["id,x,y,cluster", "A1,2.5,10,1"]


def stays_text(tab):
    assert not tab.page.locator("img[src=x], a[href=b], .katex").count()


@pytest.mark.parametrize("lesson", ["id3", "knn"])
def test_odd_column_names_and_values_stay_text(tab, lesson):
    values = [[at if lesson == "knn" else text] * 5 + [text] for at, text in enumerate(TRICKY)] * 2
    paste(tab.open(lesson), rows_to_csv([TRICKY, *values]))
    shows(tab, "6 columns")
    tab.choose("First row", "Header")
    shows(tab, "12 rows, 6 columns")
    expect(tab.page.locator(".dm-own-name b")).to_have_text(TRICKY)
    expect(tab.page.locator(".dm-own-cells.dm-own-target div")).to_have_text([*TRICKY, *TRICKY[:3]])
    stays_text(tab)
    use(tab)
    seen = ""
    for _ in range(min(tab.steps, 25)):
        seen += tab.player.text_content()
        stays_text(tab)
        tab.press("next")
    assert all(text in seen for text in TRICKY[1:])
    header, *rows = csv.reader(io.StringIO(downloaded(tab, "The data (CSV)")))
    assert header == [row[-1] for row in rows[:6]] == [*TRICKY[:-1], "'=1+1"]


def test_odd_items_stay_text(tab):
    paste(tab.open("apriori"), rows_to_csv([TRICKY, TRICKY[:3], TRICKY[2:]]))
    shows(tab, "3 baskets, 6 items")
    use(tab)
    tab.press("last")
    stays_text(tab)
    assert baskets(data_of(tab))[0] == set(TRICKY)
    assert not any(
        cell.startswith("=") for row in csv.reader(io.StringIO(downloaded(tab, "The result (CSV)"))) for cell in row
    )
