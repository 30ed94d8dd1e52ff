"""Data in and out of CSV, JSON, Python objects and the editable sheet; and any input at all into the readers."""

import csv
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dm_viz.intake import Options, from_python, pack, rows_to_csv, to_csv, unpack
from dm_viz.intake.options import LAYOUTS, SEPARATORS
from dm_viz.intake.sheets import blank_sheet, from_sheet, renamed, to_sheet
from dm_viz.text.words import InputError, Words
from tests.intake.files import TRICKY, baskets, columns, links, reading, workbook

TEXTS = {
    "table": "id,x,kind\nA,0.1,red\nB,,blue\nC,-3e-9,\nD,4,red\n",
    "distances": ",A,B,C\nA,0\nB,1,0\nC,2,3.5,0\n",
    "baskets": 'T1,whole milk,"salt, fine"\nT2,whole milk\nT3\n',
    "graph": "source,target\nA,B\nB,B\nC,\n",
}
KINDS = [["table"], ["table", "distances"], ["distances"], ["baskets"], ["graph"]]


@pytest.mark.parametrize("kind", TEXTS)
def test_data_comes_back_unchanged(kind):
    data = reading(TEXTS[kind], kind).data
    assert pack(unpack(json.loads(json.dumps(pack(data), allow_nan=False)))) == pack(data)
    assert pack(reading(to_csv(data), kind).data) == pack(data)
    assert pack(from_sheet(to_sheet(data), kind, data).data) == pack(data)


def test_the_packed_form_never_changes():
    assert [pack(reading(TEXTS[kind], kind).data) for kind in TEXTS] == [
        {
            "kind": "table",
            "names": ["A", "B", "C", "D"],
            "target": "kind",
            "columns": [
                {"name": "id", "values": [0, 1, 2, 3], "levels": ["A", "B", "C", "D"], "label": True},
                {"name": "x", "values": [0.1, None, -3e-9, 4]},
                {"name": "kind", "values": [0, 1, None, 0], "levels": ["red", "blue"]},
            ],
        },
        {"kind": "distances", "names": ["A", "B", "C"], "matrix": [[0, 1, 2], [1, 0, 3.5], [2, 3.5, 0]]},
        {
            "kind": "baskets",
            "names": ["T1", "T2", "T3"],
            "items": ["salt, fine", "whole milk"],
            "baskets": [[0, 1], [1], []],
        },
        {"kind": "graph", "names": ["A", "B", "C"], "links": [[0, 1], [1, 1]]},
    ]


@pytest.mark.parametrize("text", [*TRICKY, "# of legs", "@home", "-x", "a;=1+1"])
def test_odd_text_stays_text_through_a_download(text):
    table = reading(rows_to_csv([[text, "n"], [text + "!", 1], ["b", 2], ["b", -3]])).data
    assert columns(table) == {text: [text + "!", "b", "b"], "n": [1, 2, -3]}
    assert not any(row[0].startswith(tuple("=+-@")) for row in csv.reader(to_csv(table).splitlines()))
    assert baskets(reading(rows_to_csv([[text, "b"], ["b"], [text]]), "baskets").data) == [{text, "b"}, {"b"}, {text}]
    assert links(reading(rows_to_csv([[text, "b"], ["b", text]]), "graph").data) == {(text, "b"), ("b", text)}


def test_python_objects():
    frame = pd.DataFrame({"x": [1.5, None], "c": pd.Categorical([2, 1], [2, 1])}, index=["p", "q"])
    table = from_python(frame, ["table"])
    assert (table.names, columns(table)["x"], table.columns[2].levels) == (("p", "q"), [1.5, None], ("2", "1"))
    array = np.array([[1, 5, 0], [2, 6, 1], [3, 7, 0], [4, 8, 1]], np.float32)
    table = from_python(array, ["table"])
    assert (table.target, [c.values.tolist() for c in table.columns]) == (None, array.T.tolist())
    assert from_python(1 - np.eye(3), ["table", "distances"]).kind == "distances"
    assert baskets(from_python([["T1", "a b"], {"T2"}, []], ["baskets"])) == [{"T1", "a b"}, {"T2"}, set()]
    assert baskets(from_python([["a b"], ["c, d"]], ["baskets"])) == [{"a b"}, {"c, d"}]
    assert links(from_python([(1, 2), (2, 1)], ["graph"])) == {("1", "2"), ("2", "1")}
    assert links(from_python(nx.DiGraph([("a", "b")]), ["graph"])) == {("a", "b")}
    for wrong in (5, np.zeros((2, 2, 2)), [], table):
        with pytest.raises(InputError):
            from_python(wrong, ["baskets"])


def test_a_sheet_shows_and_takes_the_reader_s_language():
    data = unpack(pack(reading(TEXTS["table"]).data) | {"glossary": {"kind": "种类", "red": "红"}})
    sheet = to_sheet(data)
    assert (sheet[0], sheet[1]) == (["id", "x", "种类"], ["A", "0.1", "红"])
    edited = from_sheet([*sheet, ["", "7", "红"], ["", "", ""]], "table", data).data
    assert (edited.names[-1], edited.target, columns(edited)["kind"][-1]) == ("E", "kind", "red")


def test_half_of_a_blank_matrix_is_enough():
    sheet = blank_sheet("distances")
    with pytest.raises(InputError):
        from_sheet(sheet, "distances")
    for row in range(1, 5):
        sheet[row][1:row] = [str(row)] * (row - 1)
    assert from_sheet(sheet, "distances").data.matrix[0].tolist() == [0, 2, 3, 4]


def test_columns_and_objects_are_renamed_added_and_removed():
    assert renamed([["x", "y"], ["1", "2"]], ["y", "u", "v"], "table") == [["y", "u", "v"], ["2", "1", ""]]
    matrix = [["id", "A", "B"], ["A", "0", "5"], ["B", "5", "0"]]
    assert renamed(matrix, ["B"], "distances") == [["id", "B"], ["B", "0"]]
    assert renamed(matrix, ["A", "B", "C"], "distances")[2:] == [["B", "5", "0", ""], ["C", "", "", ""]]


def survives(attempt):
    """Data that is valid, or a message in both languages."""
    try:
        data = attempt()
    except InputError as error:
        phrases = [error.message, *(label for label, _ in error.fixes)]
        return all(phrase.say(Words(lang)) for phrase in phrases for lang in ("en", "zh"))
    return pack(unpack(pack(data))) == pack(data) and bool(to_csv(data))


ODD = '||0|0|1|2|1.5|1,5|-|?|NA|A|B|a|T1|T2: x|id|item|source|to|->|"|#|{|}|(1, 2)|1e999|²|青|class|d|Total|1/0'
CELLS = st.sampled_from(ODD.split("|"))
ROWS = st.lists(st.lists(CELLS, max_size=5), max_size=7)
OPTIONS = st.just(Options()) | st.builds(
    Options,
    layout=st.none() | st.sampled_from(list(LAYOUTS)),
    separator=st.none() | st.sampled_from(SEPARATORS),
    header=st.none() | st.booleans(),
    skip=st.none() | st.integers(0, 2),
)


@settings(max_examples=300)
@given(ROWS, st.sampled_from(",;\t ，"), OPTIONS)
def test_any_rows_give_data_or_a_message(rows, mark, options):
    text = "\n".join(map(mark.join, rows))
    for kinds in KINDS:
        assert survives(lambda kinds=kinds: reading(text, *kinds, **vars(options)).data)


SEEDS = [
    b"",
    workbook(One={"A1": "x", "A2": 1}),
    b"@relation r\n@attribute a {x,y}\n@attribute b real\n@data\nx,1\n{1 2}\n",
]


@settings(max_examples=150)
@given(
    st.sampled_from([*SEEDS, *map(str.encode, TEXTS.values())]),
    st.floats(0, 1),
    st.binary(max_size=12),
    st.sampled_from(KINDS),
)
def test_any_damage_to_a_file_gives_data_or_a_message(content, where, noise, kinds):
    at = int(where * len(content))
    assert survives(lambda: reading(content[:at] + noise + content[at + len(noise) :], *kinds).data)


JSON = st.recursive(st.none() | st.integers(-1, 3) | st.floats() | st.text(max_size=2), st.lists, max_leaves=5)


@settings(max_examples=150)
@given(st.sampled_from(list(TEXTS)), JSON, st.data())
def test_any_damage_to_packed_data_gives_data_or_a_message(kind, junk, draws):
    packed = holder = pack(reading(TEXTS[kind], kind).data)
    while True:
        key = draws.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], list | dict) and holder[key] and draws.draw(st.booleans())):
            break
        holder = holder[key]
    holder[key] = junk
    assert survives(lambda: unpack(packed))
