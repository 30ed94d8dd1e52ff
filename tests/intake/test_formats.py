import pytest

from tests.intake.files import baskets, columns, notes, reading, refusal, workbook

ARFF = """% a comment
@RELATION 'my fruit'
@attribute\t'the size' REAL [0,9]
@attribute 色泽{青绿, '乌, 黑', none}
@attribute seen date "yyyy-MM-dd"
@attribute class {2, 4}
@data
1.5, '乌, 黑', 2020-01-01, 4 % ripe
?,青绿,?,2,{3}
{0 7, 2 2021-01-01}
%
"""


def test_arff_keeps_what_it_declares():
    result = reading(ARFF.encode("utf-8-sig"))
    table = result.data
    assert columns(table) == {
        "the size": [1.5, None, 7],
        "色泽": ["乌, 黑", "青绿", "青绿"],
        "seen": ["2020-01-01", "", "2021-01-01"],
        "class": ["4", "2", "2"],
    }
    assert (table.columns[1].levels, table.columns[2].is_label, table.target) == (
        ("青绿", "乌, 黑", "none"),
        True,
        "class",
    )
    assert "weights" in notes(result)


def test_faults_in_arff_name_their_line():
    assert "Line 5" in str(refusal(ARFF.replace("seen date", "seen relational")))
    assert "Line 12 has 2 values" in str(refusal(ARFF + "1,none\n"))


def test_arff_with_one_value_an_attribute_is_baskets():
    text = "@relation r\n@attribute a {t}\n@attribute b {t}\n@data\nt,?\nt,t\n?,t\n"
    assert baskets(reading(text, "baskets").data) == [{"a"}, {"a", "b"}, {"b"}]


@pytest.mark.parametrize(("roles", "target"), [("meta\t\tclass", "mass"), ("\t\t", "legs"), ("", "legs")])
def test_orange_declares_types_and_roles(roles, target):
    table = reading(f"animal\tlegs\tmass\nstring\td\tc\n{roles}\nfrog\t4\t1.5\nhen\t2\t3\n").data
    assert columns(table) == {"animal": ["frog", "hen"], "legs": ["4", "2"], "mass": [1.5, 3]}
    assert (table.names, table.target) == (("frog", "hen"), target)


def test_categories_named_like_orange_types_stay_data():
    assert len(reading("p\tq\nc\td\na\tb\nc\tb\n").data.names) == 3


BOOK = workbook(
    Empty={},
    Fruit={"B2": "Spring", "B4": "size", "C4": "kind", "B5": 1, "C5": "NA", "B6": 2.5, "C6": "red"},
    Other={"A1": "n", "A2": 7},
)


def test_excel_reads_the_first_sheet_with_data_or_the_chosen_one():
    assert columns(reading(BOOK).data) == {"size": [1, 2.5], "kind": ["NA", "red"]}
    assert "line 2" in notes(reading(BOOK))
    assert columns(reading(BOOK, sheet="Other").data) == {"n": [7]}
    assert "Empty, Fruit and Other" in str(refusal(BOOK, sheet="Nope"))


@pytest.mark.parametrize("content", [BOOK[:300], b"\xd0\xcf\x11\xe0" + bytes(600)])
def test_a_damaged_workbook_is_refused(content):
    assert "damaged" in str(refusal(content))


MATRICES = {
    "whole": "id,A,B,C\nA,0,1,2\nB,1,0,3.5\nC,2,3.5,0\n",
    "empty corner": ",A,B,C\nA,0,1,2\nB,1,0,3.5\nC,2,3.5,0\n",
    "no corner": "  A B C\nA 0 1 2\nB 1 0 3.5\nC 2 3.5 0\n",
    "top names only": "A,B,C\n0,1,2\n1,0,3.5\n2,3.5,0\n",
    "lower": "A 0\nB 1 0\nC 2 3.5 0\n",
    "lower with a title": "Distances\n\n,A,B,C\nA,0,,\nB,1,0,\nC,2,3.5,0\n",
    "lower without a diagonal": ",A,B,C\nA\nB,1\nC,2,3.5\n",
    "bare lower": ",A,B\nB,1\nC,2,3.5\n",
    "upper": ",A,B,C\nA,0,1,2\nB,,0,3.5\nC,,,0\n",
    "bare upper": ",B,C\nA,1,2\nB,,3.5\n",
    "dashes": "x A B C\nA - 1 2\nB 1 - 3.5\nC 2 3.5 -\n",
    "decimal commas": ";A;B;C\nA;0;1;2\nB;1;0;3,5\nC;2;3,5;0\n",
    "half zeros": ",A,B,C\nA,0,0,0\nB,1,0,0\nC,2,3.5,0\n",
}
NUMBERED = ["0 1 2\n1 0 3.5\n2 3.5 0\n", "0\n1 0\n2 3.5 0\n", ",1,2,3\n1,0,1,2\n2,1,0,3.5\n3,2,3.5,0\n"]


@pytest.mark.parametrize("text", [*MATRICES.values(), *NUMBERED], ids=[*MATRICES, "bare", "bare triangle", "numbered"])
def test_a_distance_matrix_in_any_form(text):
    data = reading(text, "table", "distances").data
    assert data.matrix.tolist() == [[0, 1, 2], [1, 0, 3.5], [2, 3.5, 0]]
    assert data.names == (("1", "2", "3") if text in NUMBERED else ("A", "B", "C"))


@pytest.mark.parametrize("text", ["0,1\n1,0\n", "1,2,3\n4,5,6\n7,8,9\n", "id,x,y\nA,0,1\nB,1,0\n", "x,y\n1,2\n3,\n"])
def test_a_square_table_is_still_a_table(text):
    assert reading(text, "table", "distances").data.kind == "table"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("B,1,", "B,9,", "from B to A it is 9"),
        ("A,0,", "A,4,", "A to itself"),
        ("2,3.5,0", "2,-3.5,0", "line 4"),
        ("C,2,3.5", "C,,3.5", "triangle"),
    ],
)
def test_a_faulty_matrix_is_told_its_fault(old, new, said):
    assert said in str(refusal(MATRICES["whole"].replace(old, new), "table", "distances"))
