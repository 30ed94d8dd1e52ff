from math import sqrt

from tests.by_hand import at_rest, r

FOUR = "A,B\nA,C\nA,D\nB,A\nB,D\nC,A\nD,B\nD,C"
RING = "\n".join(f"P{i},P{(i * step + 1) % 16}" for i in range(16) for step in (1, 3, 6)[: 1 + i % 3])
PROBLEMS = {
    "pagerank": [
        ("A,B\nA,C\nB,C\nC,A", {"damping": 0.5, "total": "n"}),
        (FOUR, {"damping": 1}),
        (FOUR, {"max_rounds": 5}),
        (FOUR, {"max_rounds": 25, "tolerance": 1e-12}),
        (RING, {}),
    ],
    "hits": [(FOUR, {}), (FOUR, {"norm": "sum", "max_rounds": 6}), (RING, {"norm": "max"})],
}


def pagerank(run):
    """Shares first, then the damping."""
    settings, links, n = run.job.texts, run.job.graph.links.tolist(), len(run.job.graph.names)
    d, out = float(settings["damping"]), [sum(a == page for a, _ in links) for page in range(n)]
    jump = r((1 - d) * (1 if settings["total"] == "n" else 1 / n))
    ranks = [[r(rank) for rank in run.steps[0].ranks]]
    for _ in range(run.steps[-1].rounds):
        old = ranks[-1]
        spread = r(sum(old[p] for p in range(n) if not out[p]) / n) if settings["dangling"] == "spread" else 0
        ranks.append([r(d * (sum(r(old[a] / out[a]) for a, b in links if b == p) + spread)) + jump for p in range(n)])
    typed = {run.steps[-1]: at_rest(ranks, run.view.model)}
    for step in run.steps:
        if step.kind == "updated":
            typed[step] = ranks[step.round]
        elif step.kind == "summed":
            typed[step] = [ranks[step.round][step.page]]
        elif step.kind == "shared":
            typed[step] = [ranks[step.round - 1][out.index(max(out))] / max(out)]
    return typed


def hits(run):
    base = [page for page, inside in enumerate(run.view.model.base) if inside]
    links = [(a, b) for a, b in run.job.graph.links.tolist() if a in base and b in base]
    size = {"l2": lambda v: r(sqrt(sum(r(x * x) for x in v))), "max": max, "sum": sum}[run.job.texts["norm"]]
    hubs, rounds = dict.fromkeys(base, 1), [None]
    for _ in range(run.steps[-1].rounds):
        into = {p: sum(hubs[a] for a, b in links if b == p) for p in base}
        authorities = {p: r(into[p] / size(into.values())) for p in base}
        out = {p: sum(authorities[b] for a, b in links if a == p) for p in base}
        hubs = {p: r(out[p] / size(out.values())) for p in base}
        rounds.append({"aut": (into, authorities), "hub": (out, hubs)})
    typed = {}
    for step in run.steps:
        now = rounds[step.round]
        if step.kind.endswith("_scaled"):
            typed[step] = [column[p] for p in base for column in now[step.kind[:3]]]
        elif step.kind in ("authority_summed", "hub_summed"):
            typed[step] = [now[step.kind[:3]][0][step.page]]
        elif step.kind == "updated":
            typed[step] = [now[side][1][p] for p in base for side in now]
    ends = zip(("aut", "hub"), (run.view.model.authorities, run.view.model.hubs), strict=True)
    last = [at_rest([list(one[side][1].values()) for one in rounds[1:]], exact[base]) for side, exact in ends]
    typed[run.steps[-1]] = [score for both in zip(*last, strict=True) for score in both]
    return typed


STUDENTS = {"pagerank": pagerank, "hits": hits}
