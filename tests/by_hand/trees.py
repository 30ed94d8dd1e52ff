from math import log, log2

from tests.by_hand import r


def rows(count, features):
    """A table whose class follows two of its features, with a few exceptions."""
    values = [[(i * step + i // (step + 1)) % 3 for step in range(1, features + 1)] for i in range(count)]
    lines = [
        [*(f"v{v}" for v in row), "yes" if (row[0] + row[1] > 2) != (i % 11 == 0) else "no"]
        for i, row in enumerate(values)
    ]
    return "\n".join(",".join(line) for line in [[*(f"f{j}" for j in range(features)), "class"], *lines])


LOANS = """age,job,house,credit,class
young,no,no,fair,no\nyoung,no,no,good,no\nyoung,yes,no,good,yes\nyoung,yes,yes,fair,yes\nyoung,no,no,fair,no
middle,no,no,fair,no\nmiddle,no,no,good,no\nmiddle,yes,yes,good,yes\nmiddle,no,yes,best,yes\nmiddle,no,yes,best,yes
old,no,yes,best,yes\nold,no,yes,good,yes\nold,yes,no,good,yes\nold,yes,no,best,yes\nold,no,no,fair,no"""
MIXED = "a1,a2,a3,class\nT,T,1,+\nT,T,6,+\nT,F,5,-\nF,F,4,+\nF,T,7,-\nF,T,3,-\nF,F,8,-\nT,F,7,+\nF,T,5,-"
_PROBLEMS = [(LOANS, {}), (MIXED, {}), (rows(40, 4), {}), (rows(18, 10), {})]
PROBLEMS = dict.fromkeys(("id3", "c45", "cart", "tree-induction"), _PROBLEMS)
PROBLEMS["cart"] = [*_PROBLEMS, (rows(40, 4), {"alpha": 0.02})]


def impurity(counts, measure, logarithm):
    shares = [r(r(count) / sum(map(r, counts))) for count in counts if r(count)]
    if measure == "entropy":
        return sum(r(-p * logarithm(p)) for p in shares if p)
    return 1 - sum(r(p * p) for p in shares) if measure == "gini" else 1 - max(shares)


def student(logarithm):
    def work(run):
        view, typed = run.view, {}

        def mixed(counts, measure=view.impurity):
            return impurity(counts, measure, logarithm)

        def after(c):
            return sum(r(r(sum(part) / c.table.sum()) * mixed(part)) for part in c.table if sum(part))

        def gain(c):
            return r(r(c.known_share) * (mixed(c.table.sum(axis=0)) - after(c))) - r(c.penalty)

        def rating(c):
            info = mixed([*c.sizes, c.missing], "entropy")
            return [info, gain(c) / info if info else 0]

        score = after if view.merit == "after" else gain
        for step in run.steps:
            question = run.ask(step)
            if not question:
                continue
            if step.kind == "opened":
                typed[step] = [mixed(step.counts)]
            elif step.kind == "rated":
                typed[step] = [x for c in (step.candidates if question.head else [step.candidate]) for x in rating(c)]
            elif step.kind in ("scored", "tried") and not question.head:
                typed[step] = [score(step.candidate)]
            elif step.kind in ("scored", "chose") and question.head:
                scores, typed[step] = {c.feature: score(c) for c in step.candidates}, []
                idle = mixed(step.counts) if view.merit == "after" else 0
                for feature, row in enumerate(question.rows[: len(run.job.samples.features)]):
                    typed[step] += [*(cut.answer for cut in row[1:-1] if cut), scores.get(feature, idle)]
            elif step.kind == "estimated":
                expected = [r(r(leaf.weight) * r(leaf.rate)) for leaf in (step.leaf, *step.leaves)]
                typed[step] = [expected[0], sum(expected[1:])]
            elif step.kind in ("weighed", "spared"):
                at, n = step.weakest[0], step.before.weight
                typed[step] = [(r(step.as_leaf[at] / n) - r(step.as_split[at] / n)) / (step.leaves[at] - 1)]
        return typed

    return work


STUDENTS = {
    "id3": student(lambda p: r(r(log(p)) / 0.693)),
    "c45": student(lambda p: r(log2(p))),
    "cart": student(log2),
    "tree-induction": student(log2),
}
