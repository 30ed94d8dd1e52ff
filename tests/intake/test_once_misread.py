"""Files that were once misread with no word about it."""

from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import dm_viz
from dm_viz.cli import main
from tests.intake.files import baskets, columns, notes, reading, refusal, workbook, written

INPUTS = Path(__file__).parent / "inputs"
KINDS = {"baskets": ["baskets"], "graph": ["graph"], "matrix": ["table", "distances"]}
READS = {
    "graph-arrow-list.txt": "A: B,C / B: C / C: A / D: C",
    "graph-transition.txt": "1: 1,2 / 2: 1,3 / 3: 2",
    "baskets-one-comma.txt": "bread,milk / milk / bread / milk / jam",
    "baskets-equals-braces.txt": "P,Q,R / Q,R,S / P,R / P,Q,R,S / Q,S",
    "baskets-numbered.txt": "Bread,Milk / Bread,Eggs / Bread,Eggs,Milk",
    "baskets-letters.txt": "a,b,c,d / b,d / a,b,e / b,c,d",
    "baskets-spmf-names.txt": "jam,tea / bun,jam,tea / bun,tea / jam,tea",
    "baskets-nan-padding.csv": "bun,jam,tea / tea / bun,jam / bun,tea / bun",
    "baskets-quantities.csv": "bun,tea / bun,jam / jam,tea / bun,egg,tea / bun / bun,jam,tea",
    "baskets-wide.arff": "g1,g2,g3 / g1,g2,g4 / g1,g2,g5 / g1,g2,g6 / g1,g2,g7 / g1,g2,g8",
    "points-bullets.txt": "P1: 1,3 / P2: 2,10 / P3: 8,4 / P4: 9,5",
    "points-and.txt": "A1: 2,10 / A2: 2,5 / B1: 5,8 / C2: 4,9",
    "points-full-stop.txt": "1,3 / 2,2 / 8,4 / 9,5",
    "points-plus-minus-one.txt": "A: 1,1 / B: 2,-1 / C: 4,1 / D: 5,-1",
    "points-one-line.txt": "1 / 3 / 5 / 14 / 16 / 21",
    "points-sideways.txt": "2,1 / 1,2 / 2,2 / 8,7 / 9,7 / 8,9",
    "table-orange-categories.tab": "adult,male,no / child,female,yes / adult,female,yes / child,male,no",
    "table-hidden-and-merged.xlsx": "sunny,weak,no / sunny,strong,no / sunny,weak,no"
    " / rain,weak,yes / rain,strong,no / rain,weak,yes",
    "table-multiline.csv": "1 High St,\nTown,\nUK: 3,a / 2 Low St: 4,b / 3 Mid St: 5,b",
}


def opened(name, **options):
    return reading((INPUTS / name).read_bytes(), *KINDS.get(name.split("-")[0], []), **options)


def run(capsys, lesson, name, *options):
    main(["run", lesson, "--data", str(INPUTS / name), *options])
    return capsys.readouterr().out


def stopped(capsys, lesson, name):
    with pytest.raises(SystemExit):
        run(capsys, lesson, name)
    return capsys.readouterr().err


@pytest.mark.parametrize("name", READS)
def test_the_reading(name):
    assert written(opened(name).data) == READS[name]


@pytest.mark.parametrize(
    ("name", "ranks"),
    [("graph-arrow-list.txt", {"C": 0.394}), ("graph-transition.txt", {"1": 0.382, "2": 0.399, "3": 0.219})],
)
def test_the_ranks(name, ranks):
    found = dm_viz.run("pagerank", INPUTS / name).result["ranks"]
    assert {page: round(found[page], 3) for page in ranks} == ranks
    assert max(found, key=found.get) == max(ranks, key=ranks.get)


def test_bulleted_points_cluster_as_by_hand():
    assert dm_viz.run("kmeans", INPUTS / "points-bullets.txt", k=2, start="P1,P3").result["sse"] == 26


@pytest.mark.parametrize(
    ("lesson", "name", "said"),
    [
        ("pagerank", "graph-pajek.net", "Pajek"),
        ("pagerank", "graph-gml.gml", "GML"),
        ("svm", "table-libsvm.txt", "LIBSVM"),
        ("agnes", "matrix-similarity.csv", "similarities"),
        ("kmeans", "matrix-similarity.csv", "similarities"),
    ],
)
def test_a_refusal_names_the_format(lesson, name, said, capsys):
    assert said in stopped(capsys, lesson, name)


@pytest.mark.parametrize(
    ("name", "features", "target"),
    [
        ("points-plus-minus-one.txt", ["x", "y"], None),
        ("table-percent-header.csv", ["% fat", "age"], None),
        ("table-class-first.csv", ["x1", "x2", "x3"], "x1"),
        ("table-serial-second.csv", ["类别", "甲", "乙"], "类别"),
        ("table-count-column.csv", ["team", "grade", "shift", "count"], "shift"),
    ],
)
def test_the_columns_and_the_class(name, features, target):
    table = opened(name).data
    assert ([column.name for column in table.columns if not column.is_label], table.target) == (features, target)


def test_categories_with_no_header_give_named_items():
    assert baskets(opened("baskets-headerless-categories.csv").data)[0] == {"x1=yes", "x2=no", "x3=red"}


def test_a_member_with_several_dates_is_asked_about(capsys):
    asked = stopped(capsys, "apriori", "baskets-member-and-date.csv")
    assert "--layout=visits" in asked and "--layout=item-rows" in asked
    assert written(opened("baskets-member-and-date.csv", layout="visits").data) == "tea / jam / tea / jam / bun,tea"
    assert len(opened("baskets-member-and-date.csv", layout="item-rows").data.names) == 3


def test_a_class_at_either_end_is_asked_about(capsys):
    name = "table-class-first-named.csv"
    assert "--target=edible" in stopped(capsys, "id3", name)
    assert "“edible”" in run(capsys, "id3", name, "--target=edible")
    with pytest.raises(ValueError, match=r"reading=\{'target': 'edible'\}"):
        dm_viz.run("id3", INPUTS / name)
    assert dm_viz.run("id3", INPUTS / name, reading={"target": "edible"}).settings["target"] == ["edible"]
    assert dm_viz.run("id3", INPUTS / name, target="place").settings["target"] == ["place"]


def test_every_run_names_the_class_that_it_guessed(capsys):
    assert "The class is taken to be the column “x1”." in run(capsys, "c45", "table-class-first.csv")
    assert "“x1” is taken to be a class" in run(capsys, "kmeans", "table-class-first.csv")
    frame = pd.DataFrame({"size": [1, 2, 8, 9], "kind": list("aabb")})
    assert "已把“kind”列当作类别。" in dm_viz.run("cart", frame, lang="zh").notes
    assert not dm_viz.run("cart", frame, target="kind").notes


def test_short_labels_in_gbk(capsys):
    printed = run(capsys, "c45", "table-gbk-labels.csv")
    assert "是" in printed and "否" in printed


@pytest.mark.parametrize(
    ("labels", "encoding"),
    [(labels, "gbk") for labels in ("男 女", "高 中 低", "好瓜 坏瓜", "甲 乙", "良性 恶性")]
    + [(labels, "gbk") for labels in ("是 否", "有 无", "好 坏", "正 负", "对 错", "大 小", "真 假", "买 不买")]
    + [
        (labels, "gbk")
        for labels in ("晴 阴 雨", "优 良 差", "合格 不合格", "通过 拒绝", "猫 狗", "阳性 阴性", "红 绿")
    ]
    + [(labels, "cp1252") for labels in ("café thé", "não sim", "grün weiß", "año mes")]
    + [("√ ×", "utf-8")],
)
def test_labels_that_repeat_do_not_hide_the_encoding(labels, encoding):
    text = "x,class\n" + "".join(f"1.5,{label}\n" for label in labels.split()) * 700
    assert reading(text.encode(encoding)).data.columns[1].levels == tuple(labels.split())


@pytest.mark.parametrize("last", ["Average,2,3", "Mean,2,3\nStd,1,1\nMax,3,4", "平均值,2,3", "Total,6,9\nAverage,2,3"])
def test_summary_rows_are_left_out(last):
    result = reading(f"name,x,y\nA,1,2\nB,2,3\nC,3,4\n{last}\n")
    assert result.data.names == ("A", "B", "C")
    assert "line 5" in notes(result)


@pytest.mark.parametrize("last", ["Max,2,c", "Max,2,3", "Average,2,c"])
def test_a_name_or_a_category_is_no_summary(last):
    assert len(reading(f"name,x,y\nA,1,?\nB,2,?\nC,3,?\n{last}\n").data.names) == 4


def test_a_bar_in_quotation_marks_separates_nothing():
    assert columns(reading('"p|","q|"\n"a|","b|"\n"a|","c|"\n').data) == {"p|": ["a|", "a|"], "q|": ["b|", "c|"]}


def test_a_comment_may_touch_a_value_in_arff():
    text = "@relation r\n@attribute n real\n@attribute c {a,b}\n@data\n1,a%comment\n2,b\n"
    assert columns(reading(text).data)["c"] == ["a", "b"]


def test_weights_that_are_dropped_are_noted():
    assert "weights" in notes(opened("graph-weighted.csv"))
    assert "weights" in notes(reading("A -> B (3), C (1)\nB -> C (2)\n", "graph"))
    graph = nx.DiGraph([("a", "b", {"weight": 9}), ("b", "a")])
    assert "weights" in " ".join(dm_viz.run("pagerank", graph).notes)
    assert "weights" not in " ".join(dm_viz.run("pagerank", nx.DiGraph(list(graph.edges))).notes)


def test_baskets_as_wide_and_long_as_a_supermarket_s():
    header = "".join(f"@attribute d{at} {{t}}\n" for at in range(216)) + "@attribute total {low,high}\n"
    rows = (",".join("?t"[(row + at) % 12 == 0] for at in range(216)) + ",low\n" for row in range(4627))
    data = reading(f"@relation shop\n{header}@data\n{''.join(rows)}", "baskets").data
    assert (len(data.names), len(data.items), len(data.baskets[0])) == (4627, 217, 19)
    assert "200" in str(refusal(f"@relation shop\n{header}@data\n"))


def test_a_merged_title_stays_a_title():
    cells = {"A1": "Spring term", "A2": "kind", "B2": "size", "A3": "red", "B3": 1, "B4": 2}
    table = reading(workbook(merged=["A1:B1", "A3:A4"], One=cells)).data
    assert columns(table) == {"kind": ["red", "red"], "size": [1, 2]}
