"""The lessons that work from all the distances: AGNES, DIANA, DBSCAN and k-medoids."""

from itertools import combinations
from math import sqrt

from tests.by_hand import asked, r
from tests.by_hand.points import LINE, SEVEN, TEN, WIDE, distance, rows_of, scattered

KAUFMAN = "id,a,b,c,d,e\na,0,2,6,10,9\nb,2,0,5,9,8\nc,6,5,0,4,5\nd,10,9,4,0,3\ne,9,8,5,3,0"
TOWNS = [(i * 37 % 101, (i * i * 13 + 5 * i) % 97) for i in range(20)]
ROADS = "\n".join(
    [",".join(["id", *(f"T{i}" for i in range(len(TOWNS)))])]
    + [",".join([f"T{i}", *(str(abs(x - a) + abs(y - b)) for a, b in TOWNS)]) for i, (x, y) in enumerate(TOWNS)]
)
PROBLEMS = {
    "agnes": [
        (KAUFMAN, {"linkage": "average"}),
        (SEVEN, {"linkage": "ward"}),
        (TEN, {"linkage": "average", "k": 3}),
        (ROADS, {"linkage": "complete"}),
        (scattered(30), {"linkage": "ward", "k": 8}),
    ],
    "diana": [(KAUFMAN, {"k": 5}), (SEVEN, {"k": 3}), (TEN, {"k": 3}), (LINE, {"rule": "nearest"}), (ROADS, {"k": 4})],
    "dbscan": [
        (KAUFMAN, {"eps": 3, "min_pts": 2}),
        (TEN, {"eps": 2, "min_pts": 3}),
        (ROADS, {"eps": 30, "min_pts": 3}),
        (scattered(30), {"eps": 1.5, "min_pts": 3}),
    ],
    "kmedoids": [
        (KAUFMAN, {"start": "a,b"}),
        (TEN, {"start": "P2,P8"}),
        (WIDE, {"k": 3, "start": "build"}),
        (ROADS, {"start": "T0,T1,T2"}),
        (scattered(30), {"k": 8}),
    ],
}


def matrix(run):
    if run.job.data.kind == "distances":
        return [[r(gap) for gap in row] for row in run.job.data.matrix.tolist()]
    points = rows_of(run)
    return [[distance(p, q) for q in points] for p in points]


def linked(linkage, to_a, to_b, between, a, b, c):
    if linkage == "ward":
        return r(sqrt(((a + c) * to_a**2 + (b + c) * to_b**2 - c * between**2) / (a + b + c)))
    if linkage == "average":
        return r((a * to_a + b * to_b) / (a + b))
    return min(to_a, to_b) if linkage == "single" else max(to_a, to_b)


def agnes(run):
    """Each new row comes from the two rounded rows that it replaces."""
    linkage, questions, answers, gaps = run.job.texts["linkage"], asked(run), {}, {}
    if any(question.use != "quiz" for question in questions.values()):
        table = matrix(run)
        gaps = {frozenset(pair): table[pair[0]][pair[1]] for pair in combinations(range(len(table)), 2)}
        sizes = dict.fromkeys(range(len(table)), 1)
        for fork in reversed(run.view.model.forks):
            a, b = (part.number for part in fork.parts)
            both = sizes.pop(a), sizes.pop(b)
            for c, size in sizes.items():
                old = (gaps[frozenset(pair)] for pair in ((a, c), (b, c), (a, b)))
                gaps[frozenset((fork.whole.number, c))] = linked(linkage, *old, *both, size)
            sizes[fork.whole.number] = sum(both)
    for step, question in questions.items():
        if step.kind == "closest":
            answers[step] = [gaps[frozenset(part.number for part in step.fork.parts)]]
        elif question.use == "quiz":
            u, at = step.union, getattr(step, "other", 0)
            given = r(u.to_a[at]), r(u.to_b[at]), r(u.between)
            answers[step] = [linked(linkage, *given, u.size_a, u.size_b, u.sizes[at])]
        elif step.kind == "merged":
            others = step.matrix.clusters[:-1]
            answers[step] = [gaps[frozenset((step.fork.whole.number, other.number))] for other in others]
    return answers


def diana(run):
    questions, answers = {step: one for step, one in asked(run).items() if one.use != "quiz"}, {}
    table = matrix(run) if questions else []

    def to(point, group, rule=run.job.texts["rule"]):
        gaps = [table[point][other] for other in group if other != point]
        return r(sum(gaps) / len(gaps)) if rule == "average" else min(gaps)

    for step in questions:
        if step.kind == "seeded":
            means = [to(point, step.cluster.members, "average") for point in step.cluster.members]
            answers[step] = means if len(table) <= 12 else [max(means)]
        elif step.kind == "split":
            answers[step] = [max(table[p][q] for p in part.members for q in part.members) for part in step.fork.parts]
        else:
            rows = [(to(point, step.parties.old), to(point, step.parties.splinter)) for point in step.parties.old]
            in_full = [gap for row in rows for gap in row]
            answers[step] = in_full if len(table) <= 12 else [max(old - splinter for old, splinter in rows)]
    return answers


def dbscan(run):
    """Counts from rounded distances, but for those that the prompt gives with more digits."""
    question = run.ask(run.steps[-1])
    if not question:
        return {}
    table, names, eps = matrix(run), run.view.names, float(run.job.texts["eps"])
    for i, j in combinations(range(len(names)), 2):
        _, is_given, rest = question.prompt.partition(f"d({names[i]}, {names[j]}) = ")
        if is_given:
            table[i][j] = table[j][i] = float(rest.split(";")[0].rstrip("."))
    return {run.steps[-1]: [sum(gap <= eps for gap in row) for row in table]}


def kmedoids(run):
    table, names, answers = matrix(run), run.view.names, {}

    def cost(medoids):
        return sum(min(row[medoid] for medoid in medoids) for row in table)

    for step, question in asked(run).items():
        medoids = step.state.medoids.tolist()
        if step.kind == "tried":
            swaps = [(step.slot, step.new)]
        elif step.kind == "compared":
            brought = [names.index(row[0].removesuffix(" in")) for row in question.rows]
            swaps = [(slot, new) for new in brought for slot in range(len(medoids))]
        else:
            answers[step] = [cost(medoids)]
            continue
        answers[step] = [cost([*medoids[:slot], new, *medoids[slot + 1 :]]) - cost(medoids) for slot, new in swaps]
    return answers


STUDENTS = {"agnes": agnes, "diana": diana, "dbscan": dbscan, "kmedoids": kmedoids}
