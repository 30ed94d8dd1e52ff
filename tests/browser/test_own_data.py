"""Uploading, pasting, editing and downloading."""

import csv
import io

import pytest
from playwright.sync_api import expect

from dm_viz.intake import rows_to_csv
from tests.browser.harness import dmviz, fetch, until
from tests.browser.pointing import data_of, downloaded
from tests.intake.files import TRICKY, baskets, columns, written
from tests.intake.test_printed import PROBLEMS

POINTS = "名称;身高;体重\n甲;1,5;50\n乙;1,6;?\n丙;1,8;80\n丁;1,9;90\n"


def click(tab, name):
    tab.page.get_by_role("button", name=name, exact=True).click()


def upload(tab, content, name="mine.csv"):
    click(tab, "Use my own data…")
    tab.page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def paste(tab, text):
    click(tab, "Use my own data…")
    tab.page.get_by_text("Paste text").click()
    tab.page.locator("textarea").fill(text)
    click(tab, "Preview")


def shows(tab, text):
    expect(tab.page.get_by_role("dialog")).to_contain_text(text)


def use(tab):
    with tab.new_run():
        click(tab, "Use this data")


def test_a_file_is_shown_corrected_and_run_and_follows_the_learner(tab):
    tab.open("kmeans")
    upload(tab, POINTS.encode("gbk"))
    shows(tab, "4 rows, 3 columns. 1 missing value.")
    expect(tab.page.get_by_role("combobox", name="Encoding")).to_have_value("GBK")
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
    click(tab, "Close")
    click(tab, "Use my own data…")
    expect(tab.page.locator("textarea")).to_have_value(text)
    click(tab, "The comma marks decimals")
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
    click(tab, "Read it as: Table on its side")
    shows(tab, "6 rows, 2 columns")
    use(tab)
    assert written(data_of(tab)) == problem["reads"]


def type_in_first_row(tab, old, new):
    """In the middle one of three columns. The grid is a canvas, which takes in each move only when it next draws."""
    cell = tab.page.get_by_test_id("glide-cell-2-0")
    expect(cell).to_have_text(old)
    tab.page.wait_for_selector("[data-test-script-state=notRunning]")
    grid = tab.page.get_by_role("dialog").locator(".dvn-scroller")
    grid.hover()  # which waits for the dialog to stop moving
    grid.click(position={"x": grid.bounding_box()["width"] / 2, "y": 48})
    expect(cell).to_have_attribute("aria-selected", "true")
    cell.press("Enter")
    field = tab.page.locator(".gdg-input")
    expect(field).to_have_value(old)
    field.fill(new)
    field.press("Enter")
    expect(cell).to_have_text(new)
    # The grid tells the server by a timer of 150 ms. The page's timers fire in order, however slow the machine.
    tab.page.evaluate("new Promise(done => setTimeout(done, 200))")


def test_renaming_a_column_keeps_the_class(tab):
    tab.open("c45?example=weather-nominal&target=windy&features=outlook,play&query=")
    click(tab, "Edit…")
    # Until the dialog has been drawn whole, Streamlit may still put the old names in the field.
    expect(tab.page.get_by_role("dialog").locator("canvas th", has_text="windy")).to_be_attached()
    tab.page.wait_for_selector("[data-test-script-state=notRunning]")
    names = tab.page.get_by_role("dialog").get_by_role("textbox")
    names.fill(names.input_value().replace("outlook", "sky").replace("windy", "gusty"))
    names.press("Enter")
    expect(tab.page.get_by_role("dialog").locator("canvas th", has_text="gusty")).to_be_attached()
    use(tab)
    tab.wait_for_address("target=gusty&features=sky,play")


def test_an_example_is_edited_as_a_table_and_downloaded_with_its_result(tab):
    tab.open("kmeans?example=han-kmeans")
    click(tab, "Edit…")
    type_in_first_row(tab, "2", "2.5")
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


def test_a_quiet_server_lets_go_of_an_upload_once_its_owner_has_left(new_tab):
    with dmviz(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1") as server:

        def holds_an_upload():
            return b"UploadedFileManager" in fetch(f"{server.url}/_stcore/metrics?families=cache_memory_bytes").read()

        tab = new_tab(server.url).open("kmeans")
        upload(tab, POINTS.encode())
        shows(tab, "4 rows")
        assert holds_an_upload()
        tab.page.goto("about:blank")
        until(lambda: not holds_an_upload())
