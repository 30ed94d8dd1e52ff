"""Numbers, formulas and the spelling of settings."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dm_viz.spec.spelling import items, number, numbers, spell
from dm_viz.text import tex
from dm_viz.text.formula import mathml, plain
from dm_viz.text.words import Words

printable = st.text(st.characters(categories=("L", "N", "P", "S")), min_size=1)


@given(printable | st.text("\\{}$&#%^_~`'\"-<>=+()[]", min_size=1))
def test_any_name_goes_through_a_formula_as_text(name):
    (inside,) = re.findall("<mtext>(.*?)</mtext>", mathml(f"d({tex.text(name)}) = 1"))
    assert "<" not in inside
    assert html.unescape(inside) == name


def test_a_long_formula_can_wrap_only_outside_brackets():
    assert mathml(r"a = (b + c) + \frac{d + e}{f} + \left[g - h\right] = i").count("<math") == 5


def test_formulas_read_as_plain_text():
    assert plain(rf"\sqrt{{{tex.squared_gaps([1], [-2])}}} = {tex.ratio(2 / 3)}") == "√((1 − (−2))^2) = 2/3"
    assert plain(r"\binom{5}{2}") == "(5 choose 2)"
    assert plain(tex.n(1.5e-7)) == "1.5 × 10^(−7)"


@pytest.mark.parametrize("text", ["0.25", "0,25", "1/4", "25%", "０.２５"])
def test_numbers_as_people_type_them(text):
    assert number(text) == 0.25


@given(st.lists(printable, min_size=1))
def test_a_list_of_names_survives_its_spelling(names):
    assert items(spell(names)) == names


def test_nested_lists_take_either_bracket():
    assert numbers("(1,2),(3,−4)").tolist() == numbers(spell([[1, 2], [3, -4]])).tolist() == [[1, 2], [3, -4]]


@pytest.mark.parametrize(("name", "said"), [("根蒂", "抽到根蒂后"), ("x", "抽到 x 后"), ("甲 乙", "抽到甲 乙后")])
def test_a_name_in_chinese_is_set_off_by_spaces_only_if_it_is_latin(tmp_path, name, said):
    (file := tmp_path / "words.toml").write_text('drew = { en = "{name}", zh = "抽到 {name} 后" }', encoding="utf-8")
    assert Words("zh", file)("drew", name=name) == said
