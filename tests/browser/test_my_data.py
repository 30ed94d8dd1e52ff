"""Nothing that a learner has brought, drawn or typed is lost."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.acting import beside, bring, go, is_as_a_fresh_tab_would_be, my_data, rest, size, source, switch
from tests.browser.pointing import data_of, query_of, stroke
from tests.intake.files import columns

pytestmark = pytest.mark.slow
SMALL = b"name,x,y\nA,1,1\nB,2,1\nC,8,8\nD,9,9\nE,5,2\n"
LARGE = "\n".join(["a,b,c,d", *(",".join(map(str, row)) for row in np.random.default_rng(0).random((400, 4)))]).encode()
RECORDS = """async () => {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await done(indexedDB.open("dmviz"));
  const tables = [...database.objectStoreNames].map((name) => database.transaction(name).objectStore(name));
  return (await Promise.all(tables.map((table) => done(table.getAllKeys())))).flat();
}"""


def cell(tab, row, column):
    return tab.page.locator(f"[name=cell-{row}-{column}]")


def test_a_large_upload_and_a_long_spray_outlast_a_reload_and_no_other_browser_has_them(tab, new_tab):
    bring(tab.open("kmeans"), LARGE).page.reload()
    assert "400 rows" in size(tab)
    stranger = new_tab().open(tab.page.url)
    expect(stranger.player.get_by_role("alert")).to_contain_text("too large to fit in this link")
    tab.page.get_by_text("Rows and columns").click()
    for name in "cd":
        tab.page.get_by_role("group", name="Features").get_by_label(name, exact=True).uncheck()
    rest(tab).press("draw")
    tab.press("spray")
    stroke(tab, (0.1, 0.1), (0.9, 0.9), (0.1, 0.9))
    sprayed = size(tab)
    tab.page.reload()
    assert "400 rows" not in size(tab) == sprayed
    assert my_data(tab) == ["mine.csv"]


def test_neither_a_nudged_example_nor_other_data_nor_prose_replaces_an_upload(tab):
    bring(tab.open("kmeans"), SMALL)
    source(tab).select_option("han-kmeans")
    stroke(rest(tab), (2, 5), (3, 6))
    bring(tab, b"x,y\n1,2\n3,4\n5,7\n")
    go(tab, "apriori")
    bring(rest(tab), b"milk,bread\nmilk,tea\n", "shop.csv").click("Use my own data…")
    switch(tab, "way", "paste")
    tab.page.locator("textarea").fill("Dear all, there is no class next week. Please read chapter five.")
    tab.page.keyboard.press("Escape")
    assert my_data(tab) == ["shop.csv"]
    go(tab, "kmeans")
    assert my_data(tab) == ["mine.csv 2", "Eight points (Han) (edited)", "mine.csv"]
    source(tab).select_option(label="mine.csv")
    assert data_of(rest(tab)).names == tuple("ABCDE")


def test_a_second_file_in_the_open_dialog_is_read_by_its_own_guesses(tab):
    tab.open("kmeans").click("Use my own data…")
    chooser, dialog = tab.page.locator("input[type=file]"), tab.page.get_by_role("dialog")
    chooser.set_input_files(
        {"name": "one.csv", "mimeType": "text/csv", "buffer": "甲;乙\n1,5;2\n3,5;4\n".encode("gbk")}
    )
    expect(dialog).to_contain_text("one.csv: 2 rows")
    tab.choose("First row", "Data")
    chooser.set_input_files({"name": "two.csv", "mimeType": "text/csv", "buffer": SMALL})
    expect(dialog).to_contain_text("two.csv: 5 rows, 3 columns")
    tab.click("Use this data")
    assert columns(data_of(tab))["x"] == [1, 2, 8, 9, 5]


def test_a_file_past_the_limit_gets_a_message_in_place_of_the_last_preview(tab, tmp_path):
    (tmp_path / "big.csv").write_bytes(b"1,2\n" * (22 * 2**18))
    tab.open("kmeans?lang=zh").click("使用自己的数据…")
    chooser, dialog = tab.page.locator("input[type=file]"), tab.page.get_by_role("dialog")
    chooser.set_input_files({"name": "one.csv", "mimeType": "text/csv", "buffer": SMALL})
    expect(dialog).to_contain_text("one.csv")
    chooser.set_input_files(tmp_path / "big.csv")
    expect(dialog.get_by_role("alert")).to_contain_text("20 MB")
    expect(dialog).not_to_contain_text("one.csv")
    expect(dialog.locator("[name=use]")).to_be_disabled()


def test_an_abandoned_edit_is_not_applied_but_can_be_brought_back_and_an_empty_table_can_be_undone(tab):
    tab.open("kmeans").click("Edit…")
    cell(tab, 1, 1).fill("99")
    tab.click("Close")
    tab.click("Edit…")
    expect(cell(tab, 1, 1)).to_have_value("2")
    tab.click("Bring back what I typed last time")
    expect(cell(tab, 1, 1)).to_have_value("99")
    tab.click("Close")
    tab.click("Edit…")
    cell(tab, 2, 1).fill("3")
    tab.click("Empty table")
    expect(cell(tab, 2, 1)).to_have_value("")
    tab.page.get_by_role("dialog").locator("[name=undo]").click()
    expect(cell(tab, 2, 1)).to_have_value("3")
    tab.click("Use this data")
    assert columns(data_of(tab))["x"][:2] == [2, 3]


def test_a_block_is_pasted_into_an_empty_table_which_becomes_a_data_set_of_its_own(tab):
    bring(tab.open("kmeans"), SMALL).click("Edit…")
    tab.click("Empty table")
    expect(cell(tab, 1, 0)).to_have_value("")
    paste = """(input, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      input.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }"""
    cell(tab, 1, 0).evaluate(paste, "".join(f"{at}.5\t{at * at}\r\n" for at in range(8)))
    tab.click("Delete row 1")
    with tab.new_run():
        tab.click("Use this data")
    assert columns(data_of(tab))["y"] == [at * at for at in range(1, 8)]
    assert my_data(tab) == ["Typed table", "mine.csv"]


def test_a_dragged_centre_an_edit_elsewhere_and_undo_outlast_the_menu_back_and_a_reload(tab):
    bring(tab.open("kmeans"), SMALL).page.goto(f"{tab.page.url}&start=A,C&k=2")
    stroke(rest(tab), (1, 1), (3, 4))
    start = query_of(tab)["start"]
    assert json.loads(start) == [[3, 4], [8, 8]]
    go(tab, "dbscan")
    stroke(rest(tab), (5, 2), (6, 3))
    go(tab, "kmeans")
    assert (query_of(rest(tab))["start"], columns(data_of(tab))["x"][-1]) == (start, 6)
    tab.page.evaluate("history.go(-2)")
    assert (query_of(rest(tab))["start"], columns(data_of(tab))["x"][-1]) == (start, 6)
    tab.page.reload()
    rest(tab).page.keyboard.press("Control+z")
    assert (query_of(rest(tab))["start"], columns(data_of(tab))["x"][-1]) == (start, 5)
    tab.page.keyboard.press("Control+z")
    assert query_of(rest(tab))["start"] == "A,C"
    assert my_data(tab) == ["mine.csv"]


def test_erasing_a_row_that_a_centre_starts_at(tab):
    tab.open("kmeans").press("draw")
    tab.press("erase")
    stroke(tab, (2, 10))
    assert "A1" not in data_of(tab).names
    expect(tab.player.get_by_role("alert")).to_have_count(0)


def test_edits_of_one_data_set_in_two_tabs_are_both_kept(tab):
    other = beside(bring(tab.open("dbscan"), SMALL))
    other.page.goto(tab.page.url)
    stroke(rest(other), (5, 2), (6, 3))
    expect(source(tab).locator("option:checked")).to_have_text("mine.csv")
    stroke(tab, (5, 2), (4, 3))
    assert len(my_data(tab)) == 2
    source(tab).select_option(label="mine.csv")
    assert columns(data_of(rest(tab)))["x"][-1] == 6


def test_a_data_set_is_renamed_and_its_removal_is_undone_even_after_a_reload(tab):
    name = "<b>Survey</b>"
    bring(tab.open("kmeans"), LARGE).click("My data and this browser…")
    tab.page.get_by_role("textbox", name="Name").fill(name)
    tab.page.get_by_role("button", name="Remove").dblclick()
    assert (my_data(tab), query_of(tab)["example"]) == ([], "han-kmeans")
    tab.page.reload()
    rest(tab).click("My data and this browser…")
    expect(tab.page.get_by_role("dialog")).to_contain_text(f"Removed: {name}")
    tab.click("Undo")
    tab.click("Open")
    assert (my_data(tab), "400 rows" in size(tab)) == ([name], True)
    assert is_as_a_fresh_tab_would_be(tab)


def test_clearing_leaves_nothing_in_the_browser_and_can_be_undone(tab):
    tab.context.add_init_script("""localStorage["dmviz.quiz"] = '[["kmeans",[1,2]]]';""")
    bring(tab.open("kmeans"), SMALL).click("My data and this browser…")
    kept = tab.page.evaluate(RECORDS)
    assert "quiz/kmeans" in kept
    tab.click("Clear everything")
    tab.wait_for_address("example=")
    assert rest(tab).page.evaluate(RECORDS) == []
    assert not [key for key in tab.page.evaluate("Object.keys(localStorage)") if key.startswith("dmviz")]
    tab.click("Undo")
    assert (my_data(tab), tab.page.evaluate(RECORDS)) == (["mine.csv"], kept)


def test_a_browser_that_refuses_storage_says_so_and_still_works(tab):
    tab.context.add_init_script("IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') }")
    bring(tab.open("kmeans"), LARGE)
    expect(tab.player.get_by_role("alert")).to_contain_text("not letting DMViz store")
    go(tab, "dbscan")
    assert "400 rows" in size(tab)


def test_an_exercise_in_two_tabs_keeps_the_tables_that_either_has_finished(tab):
    other = beside(tab)
    for one in (tab, other):
        one.page.goto(f"{tab.url}/kmeans?view=practise")
    for _ in range(2):
        rest(tab).page.locator(".dm-parts > form").last.locator("[name=fill]").click()
    forms = other.page.locator(".dm-parts > form")
    expect(forms).to_have_count(3)
    forms.last.get_by_role("textbox").first.fill("1.25")
    expect(tab.page.locator(".dm-parts > form").last.get_by_role("textbox").first).to_have_value("1.25")
    tab.page.reload()
    expect(tab.page.locator(".dm-parts > form[data-done]")).to_have_count(2)
