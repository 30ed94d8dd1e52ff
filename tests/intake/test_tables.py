import pytest

from dm_viz.intake import Options
from tests.intake.files import columns, notes, reading, refusal

TIDY = "size,mass,kind\n1.5,20,red\n-2.25,1300,blue\n3,40.5,red\n4,50,blue\n"
READ = {"size": [1.5, -2.25, 3, 4], "mass": [20, 1300, 40.5, 50], "kind": ["red", "blue", "red", "blue"]}
HEADER, *BODY = TIDY.splitlines(keepends=True)
UNTIDY = {
    "tabs": TIDY.replace(",", "\t"),
    "semicolons and decimal commas": TIDY.replace(",", ";").replace(".", ","),
    "spaces and decimal commas": TIDY.replace(",", "  ").replace(".", ","),
    "doubled tabs": TIDY.replace(",", "\t").replace("20", "20\t"),
    "Chinese commas": TIDY.replace(",", "，"),
    "both commas": TIDY.replace(",", "，", 5),
    "aligned": "  size   mass kind\n   1.5     20 red\n -2.25   1300 blue\n     3   40.5 red\n     4     50 blue\n",
    "Markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n" for line in TIDY.replace("\n", "\n---,---,---\n", 1).split()
    ),
    "code fence": f"```csv\n{TIDY}```\n",
    "old Mac line ends": TIDY.replace("\n", "\r"),
    "stray spaces": TIDY.replace(",", " , "),
    "trailing commas": TIDY.replace("\n", ",,\n"),
    "trailing commas on data only": HEADER + "".join(BODY).replace("\n", ",\n"),
    "empty margin": "".join("," + line for line in TIDY.splitlines(keepends=True)),
    "empty rows": "\n" + TIDY.replace("\n", "\n\n,,\n"),
    "title": "Table 1\n" + TIDY,
    "padded title": "Table 1,,\nSpring term,,\n,,\n" + TIDY,
    "title with a comma": "Fruit, spring term\n" + TIDY,
    "title of three words": "Fruit by size\n" + TIDY.replace(",", " "),
    "long title": "Fruit that we weighed in spring\n" + TIDY.replace(",", " "),
    "comments": "# one, two; three\n" + TIDY.replace("3,", "% checked\n3,") + "#end\n",
    "commented header": "# " + TIDY,
    "Excel's separator line": "sep=;\n" + TIDY.replace(",", ";"),
    "units row": HEADER + "(cm),(g),\n" + "".join(BODY),
    "footer": TIDY + "\nSource: our own\n",
    "total": TIDY + "Total,1410.5,\n",
    "repeated header": TIDY.replace("\n3,", f"\n{HEADER}3,"),
    "thousands": TIDY.replace("1300", '"1,300"'),
    "typographic minus and wide digits": TIDY.replace("-", "−").replace("20", "２０"),
    "negative in brackets": TIDY.replace("-2.25", "(2.25)"),
    "trailing minus": TIDY.replace("-2.25", "2.25-"),
    "currency": TIDY.replace(",20,", ",$20,").replace(",50,", ",$50,"),
    "case of a category": TIDY.replace("40.5,red", "40.5,R ed"),
}


@pytest.mark.parametrize("text", UNTIDY.values(), ids=UNTIDY)
def test_an_untidy_table_reads_like_the_tidy_one(text):
    table = reading(text).data
    assert columns(table) == READ
    assert table.target == "kind"


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("title", "line 1"),
        ("total", "line 6"),
        ("units row", "line 2"),
        ("case of a category", "“R ed” → “red”"),
        ("currency", "$"),
    ],
)
def test_what_is_left_out_or_merged_is_said(name, said):
    assert said in notes(reading(UNTIDY[name]))


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("青绿", e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gbk")]
    + [("café", "cp1252"), ("café", "utf-8")],
)
def test_encodings(word, encoding):
    assert columns(reading(TIDY.replace("red", word).encode(encoding)).data)["kind"][0] == word


def test_plain_letters_are_reported_as_utf_8():
    assert reading("outlook,play\nsunny,no\nrainy,yes\nsunny,no\n").options.encoding == "utf-8"


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("1,2\n3,4\n", False),
        ("sunny,no\nrainy,yes\nsunny,yes\n", False),
        ("outlook,play\nsunny,no\nrainy,yes\n", True),
        ("?,2\n3,4\n5,6\n", False),
        ("name,2019,2020\nAsh,1,2\nElm,3,4\n", True),
        (",0,1\n0,1.5,2\n1,3,4\n", True),
        ("x y\nA 1 2\nB 3 4\nC 5 6\n", True),
        ("1\n2\n2\n", False),
        ("value\n1\n2\n", True),
        ("taille, cm;poids, kg\n1,5;2,5\n3,5;4,5\n", True),
    ],
)
def test_the_header_is_guessed(text, header):
    result = reading(text)
    assert result.options.header is header
    assert len(result.data.names) == text.count("\n") - header


def test_aligned_values_may_hold_single_spaces():
    text = "home town   size\nNew York    1\nRome        2\nNew York    3\n"
    assert columns(reading(text).data) == {"home town": ["New York", "Rome", "New York"], "size": [1, 2, 3]}


def test_points_as_a_paper_lists_them():
    table = reading("A1(2, 10), A2(2, 5),\nB1 = (−5, 8.5).").data
    assert table.names == ("A1", "A2", "B1")
    assert list(columns(table).values())[1:] == [[2, 2, -5], [10, 5, 8.5]]


def test_none_and_na_are_categories_but_not_numbers():
    result = reading("pension,wage\nNone,1\nNA,NA\n?,#DIV/0!\n,?\nfull,4\n")
    assert columns(result.data) == {"pension": ["None", "NA", "", "", "full"], "wage": [1, None, None, None, 4]}
    assert "NA" in notes(result)


@pytest.mark.parametrize(
    ("text", "labels", "target"),
    [
        ("编号,密度,好瓜\n1,0.6,是\n2,0.7,否\n", ["编号"], "好瓜"),
        ("Day,wind,play\n1,a,no\n2,b,no\n3,a,yes\n4,a,no\n", ["Day"], "play"),
        ("x,z,y\n0,5,1\n1,6,1\n2,7,-1\n3,7,1\n", [], "y"),
        ("PersonId,Survived,port\n7,0,S\n9,1,C\n", ["PersonId"], "Survived"),
        ("point,x,y\nA,1,2\nB,3,4\n", ["point"], None),
        ("sort,x,y\na,1,2\nb,3,4\na,5,6\n", [], "sort"),
        ("x1,x2,x3\n1,0,1\n0,0,0\n", [], None),
        ("acid,fluid\n1,2\n3,4\n", [], None),
        ("".join(f"{100007 + 13 * i},{i % 7},{i % 3},{2 + i % 2 * 2}\n" for i in range(30)), ["x1"], "x4"),
    ],
)
def test_labels_and_the_class_are_guessed(text, labels, target):
    table = reading(text).data
    assert ([column.name for column in table.columns if column.is_label], table.target) == (labels, target)


def test_repeated_names_are_told_apart():
    table = reading("name,a,a\nfrog,1,2\nfrog,3,4\ntoad,5,6\n").data
    assert (table.names, list(columns(table))) == (("frog", "frog (2)", "toad"), ["name", "a", "a (2)"])


def test_every_guess_can_be_corrected():
    text = "id;n;c\n1;1.000;a\n2;-999;A\n"
    table = reading(text, decimal="comma", missing=("-999",), types={"id": "number"}, target="", exact=True).data
    assert (columns(table), table.target) == ({"id": [1, 2], "n": [1000, None], "c": ["a", "A"]}, None)
    assert len(reading(text, header=False).data.names) == 3
    assert len(reading(text, header=False, skip=2).data.names) == 1
    assert list(columns(reading(text, separator="comma").data)) == ["id;n;c"]


def test_a_slip_among_numbers_stops_the_reading_and_both_fixes_work():
    text = "x,y\n" + "".join(f"{i}.5,1\n" for i in range(12)) + "1O.5,1\n"
    problem = refusal(text)
    assert "“1O.5” on line 14" in str(problem)
    gap, category = (reading(text, **vars(Options().corrected(fix))).data for _, fix in problem.fixes)
    assert (columns(gap)["x"][-1], columns(category)["x"][-1]) == (None, "1O.5")


def test_an_ambiguous_comma_is_asked_about():
    text = "x\ty\n1,234\t1\n2,500\t2\n"
    readings = [reading(text, **vars(Options().corrected(fix))) for _, fix in refusal(text).fixes]
    assert [columns(result.data)["x"][0] for result in readings] == [1.234, 1234]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "no data"),
        (HEADER, "no data under it"),
        (TIDY + "5,60,red,extra\n", "Line 6 has 4 values where 3"),
        ("x,y\n1,5,2\n1,5,3\n2,5,4\n", "Line 2 has 3 values where 2"),
        (TIDY.replace(",", " ") + "5 red\n", "Line 6 has 2 values"),
        (TIDY.replace("20,red", '20,"red'), "line 2 is never closed"),
        ("a\na,b\na,b,c\nb,c,d,e\n" * 4, "as baskets do"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", "not a text or Excel file"),
        ("<!DOCTYPE html>\n<html>", "web page"),
    ],
)
def test_a_refusal_names_its_cause(content, said):
    assert said in str(refusal(content))


def test_an_unknown_column_is_refused():
    assert "size, mass and kind" in str(refusal(TIDY, target="colour"))
