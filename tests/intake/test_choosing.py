"""How a reading is chosen: signatures, leftover syntax, text that is not accounted for, and questions."""

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dm_viz.intake import Options, pack, unpack
from dm_viz.text.words import InputError, Words
from tests.intake.files import baskets, links, notes, reading, refusal, workbook, written

GRAPH = nx.DiGraph([("a", "b"), ("b", "c")])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("GML", "\n".join(nx.generate_gml(GRAPH))),
        ("GML", 'Creator "someone"\ngraph\n[\n  node\n  [\n id 1 ] ]'),
        ("Pajek", "\n".join(nx.generate_pajek(GRAPH))),
        ("GraphML", "\n".join(nx.generate_graphml(GRAPH))),
        ("GEXF", "\n".join(nx.generate_gexf(GRAPH))),
        ("Graphviz DOT", "// pages\ndigraph web {\n  a -> b;\n}\n"),
        ("Matrix Market", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n2 3\n"),
        ("DIMACS", "c pages\np edge 3 2\ne 1 2\ne 2 3\n"),
        ("JSON", '{"nodes": [{"id": "a"}], "links": []}'),
        ("JSON", '[\n {"x": 1, "y": 2}\n]'),
        ("XML", '<?xml version="1.0"?>\n<rows/>'),
        ("LIBSVM", "2 3:1 10:0.5\n4 1:1 2:1e-3 # one\n"),
        ("LIBSVM", "+1 1:0.5\n-1 1:2.5\n"),
        ("SPMF", "1 -1 2 3 -1 -2\n1 4 -1 3 -1 -2\n"),
        ("SPMF utility", "3 5 1:30:1 3 26\n"),
        ("PDF", "%PDF-1.7\n"),
    ],
)
@pytest.mark.parametrize("kind", ["table", "baskets", "graph"])
def test_another_program_s_format_is_refused_by_name(name, text, kind):
    assert f"in {name} format" in str(refusal(text, kind))


@pytest.mark.parametrize("text", ["1 10:30 11:45\n2 09:15 12:00\n3 08:00 09:10\n", "1 -1 -2\n3 4 5\n2 2 7\n"])
def test_times_and_negative_numbers_are_no_signature(text):
    assert len(reading(text).data.names) == 3


def test_json_of_plain_lists_is_read():
    assert links(reading('{"A": ["B", "C"], "B": ["A"]}', "graph").data) == {("A", "B"), ("A", "C"), ("B", "A")}
    assert written(reading("[\n [1, 2],\n [3, 5]\n]").data) == "1,2 / 3,5"


@pytest.mark.parametrize(
    ("kind", "text", "name"),
    [
        ("baskets", "tea,{jam\ntea,bun\nbun\n", "{jam"),
        ("baskets", "tea,jam\ntea => bun,jam\nbun\n", "tea => bun"),
        ("graph", "a,b\nb,1/2\nc,a\nd,a\ne,a\n", "1/2"),
        ("table", "n,c\n1,(a\n2,b\n3,b\n", "(a"),
    ],
)
def test_leftover_syntax_stops_the_reading_unless_it_is_really_a_name(kind, text, name):
    error = refusal(text, kind)
    assert f"“{name}”" in str(error)
    ((_, fix),) = error.fixes
    assert name in written(reading(text, kind, **vars(Options().corrected(fix))).data)


def test_an_odd_name_is_just_a_name_in_quotation_marks_or_among_many():
    assert "{jam" in reading('tea,"{jam"\ntea,bun\nbun\n', "baskets").data.items
    many = "".join(f"tea,item{at}\n" for at in range(60))
    assert "size 1)" in reading(many + "tea,size 1)\n", "baskets").data.items


def test_a_column_of_sentences_is_data():
    text = "stars,review\n1,It is the worst of the lot.\n5,This is what I was looking for!\n4,Use it for tea.\n"
    assert len(reading(text).data.names) == len(reading(text.replace(",", ", ")).data.names) == 3


@pytest.mark.parametrize(
    ("kind", "text", "missed"),
    [
        ("table", "P1(1, 2), P2(3, 4), P3(5, 6).\nThe last one is P4, at 7 and 8.", "The last one is P4"),
        ("table", "A(1, 2), B(3, 4), C(5), D(7, 8)", "C(5"),
        ("baskets", "T1: tea, jam\nT2 test kit, jam\nT3: tea, bun\nT4: bun, jam", "T2 test kit"),
        ("graph", "A links to B and C. B links to C. C is connected with A.", "C is connected with A"),
    ],
)
def test_data_in_another_notation_is_never_left_out_as_prose(kind, text, missed):
    assert f"“{missed}" in str(refusal(text, kind))


def test_the_prose_that_is_left_out_is_quoted():
    said = notes(reading("Cluster these: A(1, 2), B(3, 4). Start from the centre (0, 0)."))
    assert "“Cluster these:” and “Start from the centre (0, 0)”" in said


@pytest.mark.parametrize(
    ("kind", "text", "readings"),
    [
        ("table", "1 2 3 4 5\n6 7 8 9 1\n", ["1,2,3,4,5 / 6,7,8,9,1", "1,6 / 2,7 / 3,8 / 4,9 / 5,1"]),
        ("baskets", "tea\neat\nate\n", ["a,e,t / a,e,t / a,e,t", "tea / eat / ate"]),
        ("graph", "A-B\nB-C\n", ["A: B / B: C / C", "A: B / B: A,C / C: B"]),
        ("graph", "0 .5 .5 0\n0 0 .5 .5\n.5 0 0 .5\n.5 .5 0 0\n", ["1: 2,3 / 2: 3,4", "1: 3,4 / 2: 1,4"]),
        ("graph", "1 2 3\n2 1 3\n3 1 2\n4 1 2\n", ["1: 2 / 2: 1", "1: 2,3 / 2: 1,3"]),
    ],
)
def test_where_two_readings_remain_each_is_offered(kind, text, readings):
    answers = [vars(Options().corrected(fix)) for _, fix in refusal(text, kind).fixes]
    found = [written(reading(text, kind, **answer).data) for answer in answers]
    assert [one[: len(start)] for one, start in zip(found, readings, strict=True)] == readings


@pytest.mark.parametrize(
    ("kind", "text", "reads"),
    [
        ("graph", "A=>B;C\nB=>C", "A: B,C / B: C / C"),
        ("graph", "start -> test\ntest -> end", "end / start: test / test: end"),
        ("graph", "http://a.org/?p=x -> http://b.org", "http://a.org/?p=x: http://b.org / http://b.org"),
        ("graph", "½ ½ 0\n½ 0 1\n0 ½ 0", "1: 1,2 / 2: 1,3 / 3: 2"),
        ("graph", "1 1 0\n1 0 1\n0 1 0", "1: 1,2 / 2: 1,3 / 3: 2"),
        ("graph", "\n".join(nx.generate_edgelist(GRAPH)), "a: b / b: c / c"),
        ("baskets", "#1 tea, jam\n#2 tea", "jam,tea / tea"),
        ("baskets", ",0,1\n0,tea,jam\n1,tea,NaN", "jam,tea / tea"),
        ("baskets", "T1: tea with milk, jam\nT2: jam, bun (minsup = 2)", "jam,tea with milk / bun,jam"),
        ("baskets", "a,y,y\nb,n,n\nb,y,n", "x1=a,x2=y,x3=y / x1=b,x2=n,x3=n / x1=b,x2=y,x3=n"),
        ("table", "o P1 (1,3)\no P2 (8,4)", "P1: 1,3 / P2: 8,4"),
        ("table", 'P1,"(1,3)"\nP2,"(8,4)"', "P1: 1,3 / P2: 8,4"),
        ("table", "% fat,kind\nhigh,a\nlow,b\nlow,a", "high,a / low,b / low,a"),
    ],
)
def test_names_and_marks_that_look_like_something_else(kind, text, reads):
    assert written(reading(text, kind).data) == reads


def test_a_column_of_pairs_is_not_a_column_of_debts():
    assert "pairs such as (1,3)" in str(
        refusal("at;size;mass\n(1,3);5;1\n(8,4);6;2\n(2,2);7;3\n", separator="semicolon")
    )


def test_a_count_of_title_rows_includes_the_prose():
    text = "Use the table to find the root of the tree.\nx,kind\n1,a\n2,b\n3,a\n"
    assert reading(text).options.skip == 1
    assert written(reading(text, skip=1).data) == written(reading(text).data) == "1,a / 2,b / 3,a"


def test_a_long_text_in_a_notation_is_read_to_its_end():
    text = "".join(f"T{at} = {{tea, i{at % 7}}}\n" for at in range(1, 3001))
    data = reading(text, "baskets").data
    assert (len(data.names), data.names[-1], len(data.items)) == (3000, "T3000", 8)
    assert "line 2500" in str(refusal(text.replace("T2500 = {", "T2500 = "), "baskets"))


def test_lines_typed_down_a_column_of_a_sheet():
    book = workbook(One={"A1": "T1: tea, jam", "A2": "T2: tea"})
    assert baskets(reading(book, "baskets").data) == [{"tea", "jam"}, {"tea"}]


SCRAPS = "A|B|T1|T2|x|1|2.5|1/2|(|)|{|}|[|]|,|, |;|:|=|->|-|\n|\n| |.|。|、"
SCRAPS += "|and| links to |指向|k = 2|the|class A|$|\\\\|&|•|1. |①"


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(SCRAPS.split("|")), max_size=40))
def test_any_scraps_of_notation_give_data_or_a_message(scraps):
    for kinds in (["table"], ["table", "distances"], ["baskets"], ["graph"]):
        try:
            data = reading("".join(scraps), *kinds).data
        except InputError as error:
            assert error.message.say(Words("zh"))
        else:
            assert pack(unpack(pack(data))) == pack(data)
