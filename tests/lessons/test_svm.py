"""What the SVM lesson shows, and what its scenes claim."""

import numpy as np
import pytest

from tests.lessons.support import on_screen, solved, tried


def test_li_hangs_example_shows_the_books_machine():
    run = solved("svm", "lihang-svm")
    result, text = run.view.result(), on_screen(run)
    assert (result["positive"], result["support_vectors"]) == ("1", ["1", "3"])
    assert [*result["w"], result["b"]] == pytest.approx([0.5, 0.5, -2])
    assert "18 + 2 − 2 × 6 = 8" in text
    assert "2.828" in text


def test_updates_that_are_not_shown_are_counted():
    run = solved("svm", "circles")
    shown, passed = run.view.updates, sum(run.view.skipped.values())
    assert 0 < passed == shown[-1].round - len(shown)
    assert "not shown" in run.explain(shown[-1]).text


def test_an_impossible_hard_margin_is_said_so():
    run = solved("svm", "xor-table", kernel="linear")
    assert [note.message.key for note in run.notes] == ["warning.inseparable"]


def test_three_classes_vote_on_the_query():
    run = solved("svm", "iris", query="1.5,0.3")
    assert (len(run.view.result()["machines"]), run.view.result()["prediction"]) == (3, "setosa")
    assert run.steps[-1].votes[0] == 2


def test_one_outlier_squeezes_a_hard_margin():
    hard, soft = tried("svm", "outlier").view, tried("svm", "outlier", c=0.1).view
    assert "6" in hard.result()["support_vectors"]
    assert soft.model[0].margins[5] < 0
    assert soft.result()["margin"] > 3 * hard.result()["margin"]


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_circles_need_a_kernel(kernel):
    assert tried("svm", "circles").view.result()["train_accuracy"] < 0.7
    assert tried("svm", "circles", kernel=kernel).view.result()["train_accuracy"] == 1


def test_the_lift_raises_the_inner_ring():
    run = tried("svm", "lift")
    inner = np.linalg.norm(run.job.samples.x - 5, axis=1) < 3
    assert run.steps[-1].stage == "raised"
    assert np.array_equal(run.steps[-1].machine.values > 0, inner)


def test_a_small_quiz_shows_all_that_the_errors_need():
    run = solved("svm", "lihang-svm")
    at = next(at for at, step in enumerate(run.steps) if step.kind == "solved")
    assert "lie at (3, 3) and (1, 1), and their y are +1 and −1." in run.ask(run.steps[at]).prompt
    assert [key.text for key in run.picture(run.steps[at - 1])[0].legend[-2:]] == [
        "i: α = 0, f = 0",
        "j: α = 0, f = 0",
    ]
