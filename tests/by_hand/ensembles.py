from collections import Counter
from math import exp, log, log2

from dm_viz.text.numbers import subscript
from tests.by_hand import asked, r
from tests.by_hand.classification import CARS, FORTY, kept

PLANE = "x1,x2,y\n1,5,1\n2,2,1\n3,1,-1\n4,6,-1\n6,8,1\n6,5,-1\n7,9,1\n8,7,1\n9,8,-1\n10,2,-1"
SEVEN = "x,y\n1,1\n2,1\n3,-1\n4,-1\n5,1\n6,-1\n7,1"
THREE_KINDS = "x,y\n1,a\n2,a\n3,b\n4,b\n5,b\n6,c\n7,c\n8,a\n9,c"
SAMPLES = [[1, 2, 2, 3, 4, 6, 7, 7, 9, 10], [1, 3, 3, 4, 5, 5, 6, 8, 9, 9], [2, 2, 4, 5, 6, 6, 7, 8, 10, 10]]
PROBLEMS = {
    "bagging": [
        (PLANE, {"samples": SAMPLES, "learner": "stump", "query": "5,5"}),
        (PLANE, {}),
        (CARS, {"samples": SAMPLES, "learner": "gini", "max_depth": 1, "query": "red,suv,home"}),
        (FORTY, {"rounds": 3, "max_depth": 1}),
    ],
    "boosting": [
        (PLANE, {"samples": SAMPLES, "learner": "stump", "query": "5,5"}),
        (PLANE, {"rounds": 3, "max_depth": 1}),
        (CARS, {"rounds": 4, "learner": "gini", "max_depth": 1}),
        (SEVEN, {"resample": True}),
    ],
    "adaboost": [
        (PLANE, {"rounds": 3}),
        (SEVEN, {}),
        (SEVEN, {"rounds": 8, "query": 4.2}),
        (CARS, {"rounds": 3, "query": "red,suv,home"}),
        (THREE_KINDS, {"rounds": 3, "query": 7.2}),
        (FORTY, {"rounds": 5}),
    ],
    "random-forest": [
        (CARS, {"samples": SAMPLES, "max_features": 2, "max_depth": 1, "query": "red,suv,home"}),
        (CARS, {"trees": 3, "max_features": 2}),
        (PLANE, {}),
        (FORTY, {"trees": 5}),
    ],
}
# α = ½ ln((1 − ε)/ε) triples the error of an ε near 0.2, and a vote adds up several α.
REACH = {"boosting": 0.03, "adaboost": 0.03}
IMPURITIES = {
    "gini": lambda shares: 1 - sum(r(share**2) for share in shares),
    "entropy": lambda shares: -sum(r(share * r(log2(share))) for share in shares if share),
    "stump": lambda shares: 1 - max(shares),
}


def weighted(sides, measure):
    """Each side is its rows' counts by class."""
    total = sum(map(sum, sides))
    return sum(r(r(sum(side) / total) * IMPURITIES[measure]([r(n / sum(side)) for n in side])) for side in sides)


def score(samples, member, test, measure):
    sides = [Counter(), Counter()]
    for value, label, count in zip(samples.x[:, test.feature], samples.y, member.weights, strict=True):
        sides[bool(value in test.subset if test.cut is None else value <= test.cut)][label] += count
    return weighted([list(side.values()) for side in sides], measure)


def bagging(run):
    samples, measure, typed = run.job.samples, run.job.texts.get("learner", "gini"), {}
    members = {f"h{subscript(step.round)}": step.member for step in run.steps if step.kind == "trained"}
    for step, question in asked(run).items():
        if step.kind == "offered" and question.use == "sheet":
            typed[step] = [score(samples, step.member, test, measure) for test, _ in step.split.offers]
        elif step.kind == "offered":
            typed[step] = [weighted(step.split.winner.table.tolist(), measure)]
        elif step.kind == "shuffled":
            _, size, before, after = step.counts[0]
            typed[step] = [r(after / size) - r(before / size)]
        elif step.kind in ("started", "checked") and not question.is_result:
            named = [members[row[0].split()[0]] for row in question.rows]
            typed[step] = [score(samples, member, member.tree.test, measure) for member in named]
    return typed


def say(error, classes):
    odds = r((1 - error) / error)
    return r(log(odds) / 2) if classes == 2 else r(log(odds)) + r(log(classes - 1))


def boosting(run):
    """Z is the sum of the updated weights. On large data only α is asked, from figures in the picture."""
    y, classes, questions = run.job.samples.y.tolist(), run.steps[0].classes, asked(run)
    weights = equal = [r(1 / len(y))] * len(y)
    says, typed = [], {}
    for step in run.steps:
        if step.kind == "measured":
            missed = [guess != label for guess, label in zip(step.member.predicted, y, strict=True)]
            error = sum(weight for weight, is_wrong in zip(weights, missed, strict=True) if is_wrong)
            if run.job.texts["error"] == "tan":
                error = kept(error / len(y))
            typed[step] = [error]
        elif step.kind == "reset":
            weights = equal
        elif step.kind == "trusted":
            says.append(say(error if questions[step].use == "both" else r(step.wrong.error), classes))
            typed[step] = says[-1:]
        elif step.kind == "normalised":
            up, down = r(exp(says[-1])), r(exp(-says[-1])) if classes == 2 else 1
            scaled = [r(weight * (up if is_wrong else down)) for weight, is_wrong in zip(weights, missed, strict=True)]
            weights = [r(weight / sum(scaled)) for weight in scaled]
            named = {f"w({name})": weight for name, weight in zip(run.job.samples.names, weights, strict=True)}
            if step in questions:
                typed[step] = [sum(scaled), *(named[row[0]] for row in questions[step].rows[1:])]
        elif step.kind == "answered" and step in questions:
            if questions[step].use == "quiz":
                says = [r(member.say) for member in run.view.model.members]
            cast = list(zip(says, step.answers, strict=True))
            typed[step] = [sum(one for one, label in cast if label == c) for c in range(len(step.votes))]
    return typed


STUDENTS = {"bagging": bagging, "random-forest": bagging, "boosting": boosting, "adaboost": boosting}
