"""What the coin lesson shows, and what its scenes claim."""

import pytest

from dm_viz.intake import read
from dm_viz.lesson.exercises import table
from dm_viz.text.words import InputError
from tests import books
from tests.by_hand import pasted
from tests.lessons.support import on_screen, solved, tried


def estimates(run):
    return [run.view.result()[name] for name in ("pi", "p", "q")]


def test_two_coins_show_the_papers_figures():
    text = on_screen(solved("em-coins", "do-two-coins"))
    for figure in ("0.449", "21.297", "8.572", "0.713", "0.581", "p = 0.797 and q = 0.52"):
        assert figure in text


@pytest.mark.parametrize(("name", "book"), books.runs("em-coins"))
def test_li_hangs_starts_can_be_typed(name, book):
    run = solved("em-coins", name, start=list(book["settings"]["start"].values()))
    assert estimates(run) == pytest.approx(list(book["expect"]["converged"].values()))


def test_a_slider_overrides_its_part_of_the_start():
    first = solved("em-coins", "lihang-three-coins", p=0.2).steps[0].coins
    assert (first.mix, first.p, first.q) == (0.4, 0.2, 0.7)


def test_the_start_changes_the_answer_but_not_the_likelihood():
    one, other = tried("em-coins", "start"), tried("em-coins", "start", p=0.2)
    assert estimates(one) != pytest.approx(estimates(other), abs=0.05)
    assert one.view.likelihood == pytest.approx(other.view.likelihood)


def test_a_mirrored_start_swaps_the_coins():
    mix, p, q = estimates(solved("em-coins", "do-two-coins"))
    assert estimates(tried("em-coins", "mirror")) == pytest.approx([mix, q, p], abs=0.001)


def test_equal_coins_get_the_overall_share_until_nudged():
    assert estimates(tried("em-coins", "twins")) == pytest.approx([0.5, 33 / 50, 33 / 50])
    assert estimates(tried("em-coins", "twins", p=0.31))[1] == pytest.approx(0.797, abs=0.001)


def test_generated_coins_are_recovered():
    assert estimates(solved("em-coins", "coins", n=2000, noise=0)) == pytest.approx([0.6, 0.9, 0.2], abs=0.02)


def test_one_column_is_single_tosses():
    assert estimates(solved("em-coins", table({"y": [1, 1, 1, 0]}), start="0.5,0.5,0.5")) == [0.5, 0.75, 0.75]


@pytest.mark.parametrize(("heads", "tosses"), [(3, 2), (-1, 2), (0.5, 2), (0, 0), (1, 2e6)])
def test_impossible_counts_are_refused(heads, tosses):
    with pytest.raises(InputError, match="counts"):
        solved("em-coins", table({"heads": [1, heads], "tosses": [2, tosses]}))


@pytest.mark.parametrize("rows", [[(0, 5)], [(5, 5), (0, 5)], [(900_000, 1_000_000), (3, 1_000_000)]])
def test_extreme_counts_are_explained(rows):
    heads, tosses = zip(*rows, strict=True)
    text = on_screen(solved("em-coins", table({"heads": heads, "tosses": tosses})))
    assert "Converged" in text
    assert "—" not in text


def test_a_column_called_tails_is_not_taken_for_tosses():
    by_tails, by_tosses = ("heads,tails\n5,5\n4,6\n1,9", "heads,tosses\n5,10\n4,10\n1,10")
    assert pasted("em-coins", by_tails).view.counts.tolist() == pasted("em-coins", by_tosses).view.counts.tolist()


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("HTTTHHTHTH\nHHHHTHHHHH\nHTHHHHHTHH", [[5, 5], [9, 1], [8, 2]]),
        ("H T T\nH H H T", [[1, 2], [3, 1]]),
        ("T,T,H\nH,H,T\nT,T,T", [[1, 2], [2, 1], [0, 3]]),
        ("Two coins are tossed as follows.\nSet 1: HTT\nSet 2: H, H, T\nEstimate their biases.", [[1, 2], [2, 1]]),
        ("T1 HTT\nT2 TTT", [[1, 2], [0, 3]]),
        ("正反反\n正正正", [[1, 2], [3, 0]]),
        ("H\nT\nT", [[1, 0], [0, 1], [0, 1]]),
        ("The tosses were: H, T, T.", [[1, 0], [0, 1], [0, 1]]),
    ],
)
def test_tosses_typed_as_letters_are_counted(text, counts):
    assert pasted("em-coins", text).view.counts.tolist() == counts


def test_letters_stay_categories_beside_numbers_and_where_a_class_is_needed():
    assert read(b"1,H\n5,T\n2,H", "", ["table"]).data.columns[-1].levels == ("H", "T")
    assert read(b"H,T,H\nT,T,T\nH,H,H", "", ["table"], needs_class=True).data.columns[-1].levels == ("H", "T")


def test_a_thinned_run_ends_with_its_last_rounds_likelihood():
    run = solved("em-coins", "do-two-coins", tolerance=0, max_rounds=200)
    assert run.total > len(run.steps)
    assert run.view.rounds == 200
    assert run.view.result()["log_likelihood"] == run.steps[-1].likelihood
