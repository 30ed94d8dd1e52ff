"""The tables of the classifiers and ensembles: what they ask, what they give, and the books' own figures."""

import pytest

from dm_viz.lesson.questions import MOST_ROUNDS
from dm_viz.recording.record import recording
from dm_viz.recording.room import Marker
from tests.by_hand import asked, numeric, pasted
from tests.by_hand.classification import CLOSE, EIGHT, FORTY, GATE, HAN, TAN_EIGHT, TWELVE, XOR
from tests.by_hand.ensembles import PLANE, SAMPLES, SEVEN
from tests.lessons.support import solved


def tables(run, kind=""):
    return [one for step, one in asked(run).items() if one.use != "quiz" and kind in ("", step.kind)]


def answers(question):
    return [blank.answer for blank in question.blanks]


def passes(run, kind, figures):
    """For the numbers of all the tables of a kind, whether each figure is within its room. None skips one."""
    rooms = [Marker(one).room(blank) for one in tables(run, kind) for blank in numeric(one)]
    pairs = zip(rooms, figures, strict=True)
    return [bool(room.low <= figure <= room.high) for room, figure in pairs if figure is not None]


@pytest.mark.parametrize(
    ("lesson", "example", "kind", "printed"),
    [
        ("naive-bayes", "han-buys-computer", "multiplied", [0.007, 0.028]),
        ("naive-bayes", "weather-nominal", "multiplied", [0.0206, 0.0053]),
        ("naive-bayes", "weather-nominal", "decided", [0.795]),
        ("naive-bayes", "weather-numeric", "multiplied", [None, 0.000036]),
        ("naive-bayes", "watermelon-3", "multiplied", [0.052, 6.80e-5]),
        ("backprop", "han-backprop", "fired", [-0.7, 0.332, 0.1, 0.525, -0.105, 0.474]),
        ("backprop", "han-backprop", "blamed", [0.1311, -0.0087, -0.0065]),
        ("adaboost", "lihang-adaboost", "measured", [0.3, 0.2143, 0.1820]),
        ("adaboost", "lihang-adaboost", "trusted", [0.4236, 0.6496, 0.7514]),
        ("adaboost", "tan-printed", "trusted", [1.738, 2.7784, 4.1195]),
    ],
)
def test_what_the_books_print_passes(lesson, example, kind, printed):
    assert all(passes(solved(lesson, example), kind, printed))


def test_tans_multipliers_pass_though_they_come_from_other_digits():
    run = pasted("svm", TAN_EIGHT, c="inf")
    assert all(passes(run, "clipped", [0, 65.5261, 65.5261]) + passes(run, "updated", [-6.64, -9.32]))


def test_the_alpha_of_another_round_does_not_pass():
    assert passes(solved("adaboost", "lihang-adaboost"), "trusted", [0.43, 0.752, 0.65]) == [False] * 3


def test_a_long_svm_run_ends_with_what_geometry_gives():
    run = pasted("svm", EIGHT, c="inf")
    result = tables(run)[-1]
    assert result.is_result
    assert answers(result)[0] == {"1", "2", "5"}
    assert answers(result)[1:] == pytest.approx([1, 0, -2, 2], abs=1e-3)
    assert max(step.round for step in asked(run)) == MOST_ROUNDS
    assert recording(run)["worksheet"]["further"]


def test_a_row_on_the_margin_is_a_support_vector_even_if_this_run_left_its_alpha_at_0():
    run = pasted("svm", TWELVE, c=1)
    assert "10" in answers(tables(run)[-1])[0] - set(run.view.result()["support_vectors"])


def test_xor_asks_for_its_kernel_matrix():
    (matrix,) = tables(pasted("svm", XOR, kernel="poly", gamma=1, c="inf"), "started")
    assert answers(matrix) == [9, 1, 1, 1, 9, 1, 1, 9, 1, 9]


@pytest.mark.parametrize(
    ("lesson", "example", "settings", "told"),
    [
        ("svm", "iris", {"sample": 40}, "3 classes, and tables to fill in are made for up to 2."),
        ("backprop", "xor-table", {"hidden": 8}, "8 units in one layer, and tables to fill in are made for up to 6."),
    ],
)
def test_a_refusal_names_a_limit_other_than_the_rows(lesson, example, settings, told):
    assert told in recording(solved(lesson, example, **settings))["worksheet"]["refusal"]


def test_many_rows_ask_only_for_the_smallest_distances():
    run = pasted("knn", FORTY, query="4,4", k=3)
    (table,) = tables(run, "sorted")
    assert answers(table) == pytest.approx(sorted(run.view.voted.distances)[:5])


def test_the_sorted_distances_are_covered_while_the_neighbours_are_asked_for():
    assert "distances" in tables(solved("knn"), "circled")[0].hide


def test_neighbours_that_three_decimals_cannot_order_are_given_in_order():
    close, clear = (tables(pasted("knn", CLOSE, query="0,0", k=k), "circled")[0].prompt for k in (2, 3))
    assert close.endswith("nearest first: 3, 2.")
    assert "nearest first" not in clear


def test_a_posterior_from_tiny_scores_has_little_room():
    run = solved("naive-bayes", "weather-numeric")
    assert [passes(run, "decided", [figure]) for figure in (0.7, 0.792, 0.9)] == [[False], [True], [False]]


def test_an_error_that_rounding_takes_to_a_half_is_given():
    text = "x,y\n" + "0,p\n" * 4 + "0,q\n" * 3 + "1,p\n" * 2 + "1,q\n" * 5
    prompts = [table.prompt for table in tables(pasted("adaboost", text, rounds=8), "trusted")]
    assert "Its error is" not in prompts[0]
    assert any("Its error is 0.49" in prompt for prompt in prompts)


def test_naive_bayes_states_a_variance_that_the_rows_cannot_give():
    run = pasted("naive-bayes", "x,kind\n1,a\n1,a\n3,b\n7,b", query=2)
    assert "“a”, x has no variance of its own: take μ = 1 and σ² = 0.06." in run.statement().text


def test_a_shuffled_batch_names_its_first_row_and_gives_the_means():
    run = solved("backprop")
    row = next(step for step in run.steps if step.kind == "fired").update.rows[0]
    assert f"Row {run.job.samples.names[row]} has the inputs" in tables(run, "fired")[0].prompt
    assert {"the means of Err × input are" in table.prompt for table in tables(run, "adjusted")} == {True}


def test_a_few_epochs_are_worked_to_the_end_and_many_end_with_a_forward_pass():
    few = pasted("backprop", "x1,x2,x3,t\n1,0,1,1", rate=0.9, epochs=3, **HAN)
    assert answers(tables(few)[-1])[-3:-1] == few.view.model.weights[-1].ravel().tolist()
    many = pasted("backprop", GATE, hidden=2, epochs=50)
    assert [len(table.blanks) for table in tables(many)[-2:]] == [9, 3]
    assert tables(few)[-1].is_result
    assert tables(many)[-1].is_result


def test_bagging_on_two_features_asks_for_each_models_test_among_all_of_them():
    run = pasted("bagging", PLANE, samples=SAMPLES, learner="stump")
    (table,) = tables(run, "started")
    assert len(table.rows) == len(SAMPLES)
    assert {option.split()[0] for option in table.blanks[0].options} == {"x1", "x2"}


@pytest.mark.parametrize("query", ["", "5,5"])
def test_boosting_on_two_features_either_asks_for_a_test_or_tells_it(query):
    run = pasted("adaboost", PLANE, rounds=5, query=query)
    chosen = [row for table in tables(run) if "test" in table.head for row in table.rows]
    told = [table for table in tables(run, "trusted") if "Its first test is" in table.prompt]
    assert chosen
    assert len(chosen) + len(told) == 5


def test_the_votes_are_given_only_if_the_rounds_are_too_many_to_work():
    short, long = (tables(pasted("adaboost", SEVEN, rounds=rounds))[-1] for rounds in (5, 20))
    assert "votes" not in short.head
    assert "votes" in long.head


@pytest.mark.parametrize("lesson", ["svm", "bagging", "adaboost"])
def test_the_statement_names_the_features_since_the_data_may_have_more(lesson):
    assert "Use density and sugar." in solved(lesson, "watermelon-3").statement().text
