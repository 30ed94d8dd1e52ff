import pytest

from tests.intake.files import baskets, links, notes, reading, refusal

BOUGHT = [{"milk", "bread"}, {"beer"}, {"milk", "beer", "jam"}, {"bread", "jam"}]
LINES = "milk,bread\nbeer\nmilk,beer,jam\nbread,jam\n"
WITH_IDS = "T1,milk,bread\nT2,beer\nT3,milk,beer,jam\nT4,bread,jam\n"
ROWS = "1,milk\n1,bread\n2,beer\n3,milk\n3,beer\n3,jam\n4,bread\n4,jam\n"
FLAGS = "milk,bread,beer,jam\n1,1,0,0\n0,0,1,0\n1,0,1,1\n0,1,0,1\n"
BASKETS = {
    "lines": LINES,
    "spaces": LINES.replace(",", " "),
    "Chinese commas": LINES.replace(",", "，"),
    "Chinese list commas": LINES.replace(",", "、"),
    "padded": "milk,bread,\nbeer,,\nmilk,beer,jam\nbread,jam,\n",
    "quoted lines": '"milk,bread"\nbeer\n"milk,beer,jam"\n"bread,jam"\n',
    "untidy items": "milk, bread ,milk\nbeer\nMilk,beer,jam\nbread,,jam\n",
    "braces": "{milk, bread}\n{beer}\n{milk, beer, jam}\n{bread, jam}\n",
    "Python lists": "['milk', 'bread'],\n['beer'],\n['milk', 'beer', 'jam'],\n['bread', 'jam']\n",
    "title": "Corner shop\n\n" + LINES,
    "one heading": "Items\n" + LINES,
    "numbered headings": "Item 1,Item 2,Item 3\n" + LINES,
    "code fence": f"```csv\n{LINES}```",
    "ids": WITH_IDS,
    "ids and a header": "Shop\nTID,Items\n" + WITH_IDS,
    "number ids": WITH_IDS.replace("T", ""),
    "ids and colons": "T1: milk, bread\nT2: beer\nT3: milk, beer, jam\nT4: bread, jam\n",
    "ids, colons and spaces": "T1: milk bread\nT2: beer\nT3: milk beer jam\nT4: bread jam\n",
    "ids and braces": "TID items\nT100 {milk, bread}\nT200 {beer}\nT300 {milk, beer, jam}\nT400 {bread, jam}\n",
    "ids and tabs": "TID\tItems\n1\tmilk, bread\n2\tbeer\n3\tmilk, beer, jam\n4\tbread, jam\n",
    "items in one cell": "tid,items\n1,milk bread\n2,beer\n3,milk beer jam\n4,bread jam\n",
    "semicolons in one cell": "1,milk;bread\n2,beer\n3,milk;beer;jam\n4,bread;jam\n",
    "rows": ROWS,
    "rows and a header": "id,Goods\n" + ROWS,
    "rows, item first": "item,order\n" + "".join(",".join(row.split(",")[::-1]) + "\n" for row in ROWS.split()),
    "rows and more columns": "date,order,product,price\n" + "".join(f"May,{row},1.5\n" for row in ROWS.split()),
    "rows with merged ids": "id,item\n1,milk\n,bread\n2,beer\n3,milk\n,beer\n,jam\n4,bread\n,jam\n",
    "flags": FLAGS,
    "flags and a title": "Shop\n" + FLAGS,
    "true and false": FLAGS.replace("1", "True").replace("0", "False"),
    "ticks with ids": "tid,milk,bread,beer,jam\n1,x,x,,\n2,,,x,\n3,x,,x,x\n4,,x,,x\n",
}


@pytest.mark.parametrize("text", BASKETS.values(), ids=BASKETS)
def test_baskets_in_any_layout(text):
    assert baskets(reading(text, "baskets").data) == BOUGHT


@pytest.mark.parametrize(
    "text",
    [
        "whole milk\nwhole milk,rye bread\npip fruit\nwhole milk\n",
        "1,3,4\n2,3,5\n1,2,3,5\n2,5\n",
        "I1,I2\nI2,I4\nI3,I4\n",
        "a,b\na,c\nb,c\n",
        "tea\njam,oil\nrye,oil\n",
        "x,y\ny,x\nt,x\n",
        "7up,tea\n2% milk,tea\n",
    ],
)
def test_no_item_is_taken_for_an_id_a_title_or_a_header(text):
    assert baskets(reading(text, "baskets").data) == [set(line.split(",")) for line in text.splitlines()]


def test_items_sort_as_a_book_lists_them():
    assert reading("I10,I2\nI2,I1\n", "baskets").data.items == ("I1", "I2", "I10")


def test_a_table_of_categories_gives_named_items():
    result = reading("sky,wind,play\n" + "sunny,no,yes\nrainy,yes,no\n" * 3, "baskets")
    assert baskets(result.data)[0] == {"sky=sunny", "wind=no", "play=yes"}


def test_measurements_are_neither_baskets_nor_links():
    text = "1.5\t2.5\n3.1\t4.7\n0.2\t1.1\n"
    assert "measurements" in str(refusal(text, "baskets"))
    assert "graph" in str(refusal(text, "graph"))


LINKED = {("A", "B"), ("A", "C"), ("B", "C"), ("C", "A")}
EDGES = "A,B\nA,C\nB,C\nC,A\n"
GRAPHS = {
    "edges": EDGES,
    "header": "source,target\n" + EDGES,
    "other header": "linker,linked\n" + EDGES,
    "reversed header": "to,from\nB,A\nC,A\nC,B\nA,C\n",
    "title": "A small web\n" + EDGES,
    "title and spaces": "A small web of pages\n\n" + EDGES.replace(",", " "),
    "comments": "# Nodes: 3\n# FromNodeId\tToNodeId\n" + EDGES.replace(",", "\t"),
    "weights": EDGES.replace("\n", ",0.5\n"),
    "repeats": EDGES + "a,B\n",
    "code fence": f"```\n{EDGES}```\n",
    "arrows": EDGES.replace(",", " -> "),
    "arrows on one line": "A→B, A→C, B→C, C→A",
    "chain": "A->B->C->A\nA->C\n",
    "arrows to several": "A -> B, C\nB -> C\nC -> A\n",
    "colons": "A: B C\nB: C\nC: A\n",
    "neighbours": "A B C\nB C\nC A\n",
    "pairs in brackets": "(A, B), (A, C), (B, C), (C, A)",
    "matrix": ",A,B,C\nA,0,1,1\nB,0,0,1\nC,1,0,0\n",
    "matrix with gaps": "page,A,B,C\nA,,1,1\nB,,,1\nC,1,,\n",
    "matrix with top names": "A B C\n0 1 1\n0 0 1\n1 0 0\n",
}


@pytest.mark.parametrize("text", GRAPHS.values(), ids=GRAPHS)
def test_a_graph_in_any_layout(text):
    graph = reading(text, "graph").data
    assert (graph.names, links(graph)) == (("A", "B", "C"), LINKED)


@pytest.mark.parametrize(
    "text", ["D,E\n" + EDGES, "0,1\n1,0\n", "http://a.org,http://b.org\nhttp://b.org,http://a.org\n"]
)
def test_no_link_is_taken_for_a_header_or_a_matrix(text):
    assert links(reading(text, "graph").data) == {tuple(line.split(",")) for line in text.split()}


def test_a_node_may_have_no_links_and_links_may_run_both_ways():
    result = reading("A,B\nC,\n", "graph", undirected=True)
    assert (result.data.names, links(result.data)) == (("A", "B", "C"), {("A", "B"), ("B", "A")})
    assert "line 2" in notes(result)


def test_a_matrix_whose_columns_sum_to_one_is_read_by_columns():
    result = reading(",A,B,C\nA,0,0,1\nB,1/2,0,0\nC,1/2,1,0\n", "graph")
    assert links(result.data) == LINKED
    assert "column" in notes(result)
