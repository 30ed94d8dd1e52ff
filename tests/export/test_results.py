from dm_viz.export.results import result_rows


def test_clusters_stand_beside_their_rows_and_count_from_one():
    result = {"labels": [1, -1], "memberships": [[0.2, 0.8], [0.5, 0.5]], "centres": [[1], [2]], "sse": 3.5}
    assert result_rows(result, [["id"], ["a"], ["b"]]) == [
        ["id", "cluster", "memberships 1", "memberships 2"],
        ["a", 2, 0.2, 0.8],
        ["b", "noise", 0.5, 0.5],
        [],
        ["centres 1", 1],
        ["centres 2", 2],
        ["sse", 3.5],
    ]


def test_scores_by_node_share_a_table_and_records_get_their_own():
    result = {
        "hubs": {"A": 1, "B": 0},
        "authorities": {"B": 1, "A": 0},
        "itemsets": [{"items": ["x", "y"], "count": 2}],
    }
    assert result_rows(result, [["id"]]) == [
        ["", "hubs", "authorities"],
        ["A", 1, 0],
        ["B", 0, 1],
        [],
        ["itemsets", "items", "count"],
        [1, "x, y", 2],
    ]
