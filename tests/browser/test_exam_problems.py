"""Exam problems, pasted into the app and worked by hand in the Practise view."""

import json

import pytest
from playwright.sync_api import expect

from dm_viz.recording.record import recording
from dm_viz.spec.links import packed
from dm_viz.spec.spelling import spell
from tests.browser.answering import answer, questions
from tests.browser.test_own_data import paste, use
from tests.browser.test_practise import practise
from tests.by_hand import declared, pasted
from tests.by_hand.association import BREAD, MONKEY
from tests.lessons.support import solved

pytestmark = pytest.mark.slow
TEN_POINTS = "X1(2, 6), X2(3, 4), X3(3, 8), X4(4, 7), X5(6, 2), X6(6, 4), X7(7, 3), X8(7, 4), X9(8, 5), X10(7, 6)"
EIGHT_POINTS = "x1,x2,y\n3,1,1\n3,-1,1\n6,1,1\n6,-1,1\n1,0,-1\n0,1,-1\n0,-1,-1\n-1,0,-1"
LINKS = "A,B\nA,C\nB,C\nC,A"


def work(tab, run, tables):
    """With the figures of a student who keeps three decimals."""
    typed = declared("STUDENTS").get(run.job.spec.lesson, lambda run: {})(run)
    for step, table in tables.items():
        form = tab.page.locator(f".dm-parts > form[data-part='{step}']")
        answer(form, table, list(typed.get(run.steps[step - 1], [])))
        expect(form).to_have_attribute("data-done", "")


@pytest.mark.parametrize(
    ("name", "text", "settings", "kinds"),
    [
        ("apriori", BREAD, {"min_support": 0.6}, {"counted", "kept", "joined", "split"}),
        ("apriori", MONKEY, {"min_support": 0.6}, {"counted", "kept", "joined", "pruned", "split"}),
        ("fp-growth", MONKEY, {"min_support": 0.6}, {"ordered", "built", "conditioned", "grown", "split"}),
        ("kmedoids", TEN_POINTS, {}, {"started"}),
        ("svm", EIGHT_POINTS, {}, {"converged"}),
    ],
    ids=["bread", "monkey", "monkey-tree", "ten-points", "eight-points"],
)
def test_a_pasted_problem_has_its_tables_and_working_by_hand_gets_full_marks(tab, name, text, settings, kinds):
    tab.open(name)
    paste(tab, text)
    use(tab)
    for setting, value in settings.items():
        tab.slide(setting, spell(value))
    tab.page.get_by_text("Practise", exact=True).click()
    run = pasted(name, text, **settings)
    further = recording(run)["worksheet"]["further"]
    tables = {step: table for step, table in questions(run, "quiz").items() if step - 1 not in further}
    assert kinds <= {run.steps[step - 1].kind for step in tables}
    work(tab, run, tables)
    expect(tab.page.locator("[data-finished]")).to_contain_text(f"{len(tables)} of {len(tables)} parts")


def test_a_long_run_asks_for_three_rounds_and_the_result_and_lets_the_student_go_on(tab):
    run = pasted("pagerank", LINKS)
    forms = practise(tab, f"pagerank?data={packed(run.job.data)}")
    *rounds, result = questions(run, "quiz").items()
    work(tab, run, dict(rounds[:3]))
    expect(forms.last).to_contain_text("settles on")
    tab.press("further")
    work(tab, run, dict(rounds[3:5]))
    expect(forms.last).to_contain_text("after round 6")
    forms.last.locator("button[name=skip]").click()
    tab.page.reload()
    work(tab, run, dict([result]))
    expect(tab.page.locator("[data-finished]")).to_contain_text("6 of 6 parts")


def test_leaving_out_the_jump_term_is_named_and_costs_the_mark(tab):
    forms = practise(tab, "pagerank?example=exercise-small&seed=548000")
    forms.first.get_by_label("B · R").fill("0")
    tab.press("check")
    expect(forms.first.get_by_role("status")).to_contain_text("You left out the random jump term")
    run = solved("pagerank", "exercise-small", seed=548000)
    work(tab, run, questions(run, "quiz"))
    expect(tab.page.locator("[data-finished]")).to_contain_text("1 of 2 parts")


def test_what_was_filled_in_is_still_not_the_students_own_after_a_reload(tab):
    forms = practise(tab, "pagerank?example=exercise-small&seed=1")
    for at in range(2):
        forms.nth(at).locator("button[name=fill]").dblclick()
        expect(tab.page.locator("form[data-done]")).to_have_count(at + 1)
    tab.page.reload()
    expect(tab.page.locator("[data-finished]")).to_contain_text("0 of 2 parts")
    expect(tab.page.locator(".dm-blank[data-outcome=shown]")).to_have_count(8)
    expect(tab.page.locator(".dm-blank[data-outcome=right]")).to_have_count(0)


def test_what_practise_filled_in_is_not_scored_in_the_player(tab):
    forms = practise(tab, "id3?lang=en")
    forms.first.locator("button[name=fill]").click()
    tab.open("id3?lang=zh").player.locator("input[name=ask]").check()
    tab.page.keyboard.type("0.940\n")
    expect(tab.player.locator(".dm-outcome")).to_contain_text("不再计分")
    expect(tab.player.locator("button[name=score]")).to_be_hidden()


def test_working_and_scores_that_the_first_release_stored_open_whole(tab):
    """That release had two tables for this run, and let the first figure here pass."""
    working = {
        "6": {"typed": ["0.148", "0.216", "0.423", "0.216"], "done": True},
        "12": {"typed": ["0.13", "", "", ""]},
    }
    stored = {"dmviz.working": [["90f0eb143c7791c1", working]], "dmviz.quiz": [["pagerank", [3, 4]]]}
    tab.page.add_init_script(
        "".join(f"localStorage['{k}'] ??= {json.dumps(json.dumps(v))};" for k, v in stored.items())
    )
    forms = practise(tab, "pagerank?example=mmds-spider-trap")
    expect(forms.first).to_have_attribute("data-done", "")
    expect(forms.first.get_by_role("textbox").first).to_have_value("0.148")
    expect(forms.nth(1).get_by_role("textbox").first).to_have_value("0.13")
    tab.open("pagerank").player.locator("input[name=ask]").check()
    expect(tab.player.locator("button[name=score]")).to_have_text("✓ 3 / 4")
