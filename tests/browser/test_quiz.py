"""Ask me before each step. All but the last test play an exported file, with the network off."""

import pytest
from playwright.sync_api import expect

from dm_viz.export.offline import playable_run
from dm_viz.lesson import catalog
from dm_viz.lesson.exercises import numeric_table
from tests.browser.answering import answer, questions
from tests.browser.pointing import pixel
from tests.lessons.support import solved


@pytest.fixture
def asking(new_tab, tmp_path):
    """Opens a run on the step before its first question of a kind, with the switch on."""

    def opened(run, kind=None, script=""):
        step, question = next(
            (at, one) for at, one in questions(run, "sheet").items() if kind in (None, run.steps[at - 1].kind)
        )
        (tmp_path / "run.html").write_text(playable_run(run, step - 2), encoding="utf-8")
        tab = new_tab(offline=True)
        tab.page.add_init_script(script)
        tab.open((tmp_path / "run.html").as_uri())
        tab.player.locator("input[name=ask]").check()
        tab.form = tab.player.locator(".dm-card form")
        expect(tab.form).to_contain_text(question.prompt)
        return tab, step, question

    return opened


def score(tab):
    return tab.player.locator("button[name=score]")


def test_typing_a_slip_names_it_and_the_right_numbers_reveal_the_step(asking):
    run = solved("kmeans")
    tab, step, _ = asking(run)
    for hidden in (".dm-story", ".dm-count", "[data-panel=progress]"):
        expect(tab.player.locator(hidden)).to_be_hidden()
    tab.press("next")
    assert tab.step == step - 1

    keys = tab.page.keyboard
    keys.type("0\n13\n")
    expect(tab.form.get_by_role("status")).to_contain_text("squared distance")
    expect(tab.form.locator("[aria-invalid=true]")).to_be_focused()
    keys.type("3,61\n√65\n \n")
    assert tab.step == step
    assert tab.text == run.explain(run.steps[step - 1]).text
    expect(tab.player.locator("[data-panel=progress]")).to_be_visible()
    expect(score(tab)).to_have_text("✓ 0 / 1")

    keys.press("ArrowRight")
    answer(tab.form, questions(run, "sheet")[step + 1])
    expect(score(tab)).to_have_text("✓ 1 / 2")
    tab.page.reload()
    tab.settle()
    tab.player.locator("input[name=ask]").check()
    expect(score(tab)).to_have_text("✓ 1 / 2")
    score(tab).click()
    expect(score(tab)).to_be_hidden()


def test_points_with_awkward_names_are_chosen_by_click(asking):
    places, names = [[0, 0], [1, 0], [5, 5], [9, 1]], ["<b>a&amp;", "50% $b$", "<img src=x onerror=alert(1)>", "d"]
    tab, step, _ = asking(solved("agnes", numeric_table(places, names)), "closest")
    tab.form.get_by_role("textbox").fill("1")
    for pair, outcome in (((2, 3), "wrong"), ((1, 0), "right")):
        for at in pair:
            tab.page.mouse.click(*pixel(tab, places[at]))
        expect(tab.player.locator(".dm-chosen")).to_have_count(2)
        tab.press("check")
        expect(tab.player.locator(".dm-verdict")).to_have_attribute("data-outcome", outcome)
    assert tab.step == step


@pytest.mark.parametrize("name", ["id3", "c45"])
def test_an_attribute_is_chosen_by_clicking_its_label_with_the_scores_out_of_sight(asking, name):
    tab, step, _ = asking(solved(name, "weather-nominal"), "chose")
    lanes = tab.player.locator("[data-panel=lanes]")
    expect(lanes.get_by_text("0.247")).to_be_hidden()
    expect(lanes.locator(".js-fill:visible")).to_have_count(2)  # the trays, and the lane in hand
    tab.player.locator(".dm-target[title=windy]").click()
    expect(tab.form.get_by_role("status")).to_have_attribute("data-outcome", "wrong")
    tab.player.locator(".dm-target[title=outlook]").click()
    assert tab.step == step
    expect(tab.player.locator(".dm-target")).to_have_count(0)
    expect(lanes.get_by_text("0.247")).to_be_visible()


@pytest.mark.parametrize(
    ("feature", "typed", "told"),
    [
        (0, "0", "Not right"),
        (0, "0.171", "natural logarithms"),
        (1, "0.020", "natural logarithms"),
        (2, "0.141", "Not"),
    ],
)
def test_a_guess_a_slip_or_a_nearby_gain_costs_the_mark(asking, feature, typed, told):
    tab, *_ = asking(solved("id3"), "scored")
    for _ in range(feature):
        tab.page.keyboard.press("PageDown")
        tab.press("next")
    tab.form.get_by_role("textbox").fill(typed)
    tab.press("check")
    expect(tab.form.get_by_role("status")).to_have_attribute("data-outcome", "wrong")
    expect(tab.form.get_by_role("status")).to_contain_text(told)
    expect(score(tab)).to_have_text("✓ 0 / 1")


def test_1_is_not_an_entropy_of_0_940_and_a_right_answer_after_a_reload_is_not_scored(asking):
    tab, step, _ = asking(solved("id3"), "opened")
    tab.page.keyboard.type("1\n")
    expect(tab.form.get_by_role("status")).to_have_attribute("data-outcome", "wrong")
    answer_again(tab, "0.940")
    assert tab.step == step
    expect(score(tab)).to_have_text("✓ 0 / 1")


def test_what_was_shown_is_not_scored_after_a_reload(asking):
    tab, *_ = asking(solved("id3"), "opened")
    tab.press("reveal")
    answer_again(tab, "0.9403")
    expect(tab.player.locator(".dm-outcome")).to_contain_text("not scored")
    expect(score(tab)).to_have_text("✓ 0 / 1")


def answer_again(tab, typed):
    """On the run's first question, after a reload."""
    tab.page.reload()
    tab.settle()
    tab.player.locator(".dm-timeline input").fill("1")
    tab.player.locator("input[name=ask]").check()
    tab.page.keyboard.type(f"{typed}\n")


def test_another_pairs_distance_is_not_the_height_of_a_merge(asking):
    run = solved("agnes")
    tab, *_ = asking(run, "closest")
    step, question = [one for one in questions(run, "sheet").items() if run.steps[one[0] - 1].kind == "closest"][2]
    tab.page.keyboard.press("Escape")
    tab.player.locator(".dm-timeline input").fill(str(step - 1))
    tab.press("next")
    for typed, outcome in (("0.151", "wrong"), ("0.148", "right")):
        tab.form.get_by_role("textbox").fill(typed)
        tab.press("check")
        expect(tab.form.locator(".dm-blank:has(input[type=text])")).to_have_attribute("data-outcome", outcome)
    assert f"{question.blanks[-1].answer:.3f}" == "0.148"


def test_itemsets_are_ticked_by_click_and_it_works_without_storage(asking):
    refuse = """for (const name of ["indexedDB", "localStorage"]) {
      Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
    }"""
    tab, step, question = asking(solved("apriori"), "kept", refuse)
    first, *rest = sorted(question.blanks[0].answer)
    for name in (first, first, first, *rest):
        tab.player.locator(f".dm-target[title='{name}']").click()
    tab.press("check")
    assert tab.step == step
    expect(score(tab)).to_have_text("✓ 1 / 1")
    tab.page.reload()
    tab.settle()
    tab.player.locator("input[name=ask]").check()
    expect(score(tab)).to_be_hidden()


def test_a_tied_choice_is_right_and_the_run_says_how_it_goes_on(asking):
    tab, step, _ = asking(solved("kmeans", numeric_table([[1, 0], [0, 0], [2, 0]], "ABC"), start="B,C"))
    tab.page.keyboard.type("1\n1\n")
    tab.page.keyboard.press("ArrowRight")
    tab.page.keyboard.press("Enter")
    assert tab.step == step
    expect(tab.player.locator(".dm-outcome")).to_contain_text("μ₂ ties with μ₁. The run goes on with μ₁")


def test_playing_round_by_round_stops_for_questions_and_a_clicker_goes_on(asking):
    tab, step, _ = asking(solved("kmeans"))
    tab.player.locator("select[name=detail]").select_option("rounds")
    tab.press("reveal")
    expect(tab.player.locator(".dm-outcome")).to_contain_text("3.6056")
    tab.press("play")
    expect(tab.form).to_be_visible()
    assert tab.step == step
    tab.page.keyboard.press("PageDown")
    assert tab.step == step + 1
    tab.player.locator("input[name=ask]").uncheck()
    tab.press("next")
    assert tab.step > step + 2


@pytest.mark.parametrize("name", catalog.names())
@pytest.mark.slow
def test_each_kind_of_question_can_be_answered(asking, name):
    run = solved(name)
    firsts = {run.steps[at - 1].kind: (at, one) for at, one in reversed(questions(run, "sheet").items())}
    assert firsts
    tab, *_ = asking(run)
    for step, question in firsts.values():
        tab.page.keyboard.press("Escape")
        tab.player.locator(".dm-timeline input").fill(str(step - 1))
        tab.press("next")
        answer(tab.form, question)
        assert tab.step == step, question.prompt
    expect(score(tab)).to_have_text(f"✓ {len(firsts)} / {len(firsts)}")


def test_in_the_app_a_press_on_a_centre_answers_and_drags_nothing(tab):
    tab.open("kmeans").player.locator("input[name=ask]").check()
    run = tab.player.get_attribute("data-run")
    x, y = pixel(tab, (5, 8))
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    tab.page.mouse.move(x + 8, y, steps=4)
    tab.page.mouse.up()
    expect(tab.player.get_by_role("radio", name="μ₂")).to_be_checked()
    tab.settle()
    assert tab.player.get_attribute("data-run") == run
