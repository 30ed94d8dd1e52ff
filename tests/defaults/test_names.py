"""Names that are shortened to fit can still be told apart."""

import pickle
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dm_viz.data.kinds import Baskets, Graph
from dm_viz.export.formats import FORMATS
from dm_viz.lesson import catalog
from dm_viz.lesson.exercises import table
from dm_viz.recording.encode import encode
from dm_viz.recording.record import recording
from dm_viz.text.names import Family, Name
from dm_viz.views.grid import shown
from dm_viz.views.shapes import clipped, text_width
from tests.defaults.tables import from_file
from tests.lessons.support import on_screen, solved


def cut(names, width):
    family = Family(names)
    return [clipped(Name(name, family), width) for name in names]


@given(st.lists(st.text("ab1 =书", max_size=30), unique=True, max_size=12), st.integers(10, 200))
def test_different_names_never_print_alike(names, width):
    assert len(set(cut(names, width))) == len(names)


def test_a_name_whose_start_tells_it_apart_loses_its_end():
    assert cut(["petal length in cm", "sepal length in cm"], 80) == ["petal le…", "sepal le…"]


def test_thousands_of_numbered_names_keep_their_numbers_and_fit():
    short = cut([f"customer number {n} of the shop" for n in range(1000, 3000)], 70)
    assert [int(re.search(r"\d+", name)[0]) for name in short] == list(range(1000, 3000))
    assert max(map(text_width, short)) <= 70


def test_a_name_is_sent_as_plain_text():
    assert type(pickle.loads(pickle.dumps(Name("a name", Family(["a name"]))))) is str


@pytest.mark.parametrize("lesson", ["apriori", "fp-growth"])
def test_opposite_rules_differ_on_the_screen_and_are_whole_in_text(lesson):
    run = from_file(lesson, "baskets-long-names.csv")
    rules = [shown(row[0]) for row in run.picture(run.steps[-1])[-1].grid.rows]
    assert len(set(rules)) == len(rules) == 24
    assert all(re.search("=(for|against)$", item) for rule in rules for item in re.split(", | ⇒ ", rule))
    markdown = FORMATS["markdown"].write(run, None)
    whole = "member-of-the-reading-group=for ⇒ supports-the-new-library-budget=against"
    assert whole in on_screen(run)
    assert whole in markdown.replace("\\", "")


def long_names(letters):
    """Only one Greek letter, in the middle, tells them apart."""
    return tuple(f"Qq with a long shared start {letter} and a shared end" for letter in letters)


def long_named(kind):
    rng, rows = np.random.default_rng(0), long_names("ΑΒΓΔΕΖΗΘ")
    if kind == "graph":
        return Graph(rows, np.array([(page, (3 * page + 1) % 8) for page in range(8)]))
    if kind == "baskets":
        return Baskets(rows, long_names("ΙΚΛΜ"), ((0, 1, 2), (0, 1, 3), (1, 2, 3), (0, 2)) * 2)
    x, y, target = long_names("ΙΚΛ")
    columns = {x: rng.permutation(8).tolist(), y: (8 + rng.permutation(8)).tolist(), target: long_names("ΜΝ") * 4}
    return table(columns, rows, target)


@pytest.mark.parametrize("lesson", catalog.names())
def test_every_lesson_keeps_the_letter_that_tells_a_name_apart(lesson):
    run = solved(lesson, long_named(catalog.page(lesson).lesson.takes.kinds[0]))
    everything = encode(recording(run)).decode()
    # A list may lose its last names, but a text of one name must say which it is.
    alone = re.findall(r'[">](Qq[a-z …]*…)["<]', everything)
    assert not alone
    assert re.search("…[Α-Ν]|[Α-Ν]…|[Α-Ν] a[a-z ]*…", everything)
