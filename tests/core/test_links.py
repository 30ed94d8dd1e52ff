import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from dm_core.links import hits, pagerank
from dm_core.steps import finish, narrated
from tests import books

N = 7
LINKS = st.sets(st.tuples(st.integers(0, N - 1), st.integers(0, N - 1)), max_size=25).map(
    lambda pairs: np.array(sorted(pairs), dtype=np.intp).reshape(-1, 2)
)


def book_links(name, nodes):
    return books.table(name).map(nodes.index).to_numpy()


def even(n):
    return np.full(n, 1 / n)


def digraph(links):
    graph = nx.empty_graph(N, nx.DiGraph)
    graph.add_edges_from(links.tolist())
    return graph


@pytest.mark.parametrize(("name", "run"), books.runs("pagerank"))
def test_pagerank_textbook_rounds(name, run):
    expect = run["expect"]
    links = book_links(name, expect["nodes"])
    steps = list(pagerank.pagerank(links, even(len(expect["nodes"])), run["settings"]["damping"]))
    rounds = [step.flow.ranks for step in steps if isinstance(step, pagerank.Updated)]
    np.testing.assert_allclose(rounds[:3], expect["iterations"], atol=1e-9)
    assert steps[-1].kind == "converged"
    np.testing.assert_allclose(steps[-1].flow.ranks, expect["converged"], atol=run["tolerance"])


@given(LINKS, st.floats(0, 1), st.sampled_from([1, N]))
def test_rank_is_conserved_and_each_sum_is_its_parts(links, damping, total):
    def close_up(step):
        return [*pagerank.page_by_page(step, links, range(N)), step] if isinstance(step, pagerank.Updated) else [step]

    run = pagerank.pagerank(links, even(N) * total, damping, total=total, max_rounds=30)
    for step in list(narrated(run, close_up))[1:]:
        flow = step.flow
        assert flow.ranks.sum() == pytest.approx(total)
        if isinstance(step, pagerank.Summed):
            sent = sum(flow.previous[j] / flow.degrees[j] for j in step.sources)
            assert flow.ranks[step.page] == pytest.approx(damping * (sent + flow.spread) + flow.escape)


@given(LINKS, st.floats(0, 0.9))
def test_pagerank_agrees_with_networkx(links, damping):
    theirs = nx.pagerank(digraph(links), damping, tol=1e-12, max_iter=1000)
    np.testing.assert_allclose(finish(pagerank.pagerank(links, even(N), damping)), list(theirs.values()), atol=1e-6)


def test_a_leaking_dead_end_loses_rank():
    ranks = finish(pagerank.pagerank(book_links("wikipedia-pagerank", list("ABCDEFGHIJK")), even(11), leak=True))
    assert (ranks.sum(), ranks[1]) == pytest.approx((0.843, 0.324), abs=5e-4)


@pytest.mark.parametrize(
    ("damping", "rounds", "ending"), [(1, 99, "flipped"), (0.9, 999, "converged"), (0.9, 5, "gave_up")]
)
def test_two_pages_swap_rank_for_ever_only_without_damping(damping, rounds, ending):
    links = np.array([[0, 1], [1, 0], [2, 0]])
    assert list(pagerank.pagerank(links, even(3), damping, max_rounds=rounds))[-1].kind == ending


@pytest.mark.parametrize(("name", "run"), books.runs("hits"))
def test_hits_textbook_rounds(name, run):
    expect = run["expect"]
    everything = np.ones(len(expect["nodes"]), dtype=bool)
    steps = list(hits.hits(book_links(name, expect["nodes"]), everything, run["settings"]["normalise"]))
    rounds = [step for step in steps if isinstance(step, hits.Updated)]
    for step, book in zip(rounds[:3], expect["iterations"], strict=True):
        ours = [*step.raw, step.scores.authorities, step.scores.hubs]
        np.testing.assert_allclose(ours, [book[k] for k in ("authority_raw", "hub_raw", "authority", "hub")], atol=1e-8)
    np.testing.assert_allclose(steps[-1].scores.authorities, expect["converged"]["authority"], atol=run["tolerance"])
    np.testing.assert_allclose(steps[-1].scores.hubs, expect["converged"]["hub"], atol=run["tolerance"])


@given(LINKS, st.sets(st.integers(0, N - 1), min_size=1), st.sampled_from(list(hits.NORMS)))
def test_hits_sums_over_the_base_set_and_scales_to_one(links, root, norm):
    graph = digraph(links)
    base = root | {other for page in root for other in nx.all_neighbors(graph, page)}
    graph = graph.subgraph(base)

    def close_up(step):
        return [*hits.page_by_page(step, links, base), step] if isinstance(step, hits.AllSummed) else [step]

    for step in narrated(hits.hits(links, np.isin(np.arange(N), list(root)), norm, max_rounds=30), close_up):
        if isinstance(step, hits.Scoring):
            a, h = step.scores.authorities, step.scores.hubs
            assert set(np.flatnonzero(a + h)) <= set(np.flatnonzero(step.scores.base)) == base
        if isinstance(step, hits.AuthoritySummed):
            assert a[step.page] == pytest.approx(h[list(graph.predecessors(step.page))].sum())
        if isinstance(step, hits.HubSummed):
            assert h[step.page] == pytest.approx(a[list(graph.successors(step.page))].sum())
        if isinstance(step, hits.Iterated):
            assert (hits.NORMS[norm](a), hits.NORMS[norm](h)) == pytest.approx((1, 1))
    assert (step.kind == "unlinked") == (graph.number_of_edges() == 0)


@given(LINKS)
def test_hits_agrees_with_networkx(links):
    graph = digraph(links)
    first, second = np.linalg.svdvals(nx.to_numpy_array(graph))[:2]
    assume(second < 0.95 * first)  # with a tie, the answer depends on the start
    scores = finish(hits.hits(links, np.ones(N, dtype=bool), "sum"))
    theirs = [list(side.values()) for side in nx.hits(graph, tol=1e-12)]
    np.testing.assert_allclose([scores.hubs, scores.authorities], theirs, atol=1e-6)
