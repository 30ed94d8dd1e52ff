"""k-means, bisecting k-means, fuzzy c-means and the self-organising map."""

import re
from math import exp

from tests.by_hand import asked, r
from tests.by_hand.points import (
    LINE,
    SEVEN,
    TEN,
    WIDE,
    distance,
    fine,
    flat,
    mean,
    parts,
    rows_of,
    scattered,
    square,
    typed,
    written,
)

BITS = typed([(1, 1, 0, 0), (0, 0, 0, 1), (1, 0, 0, 0), (0, 0, 1, 1)], "a,b,c,d")
PROBLEMS = {
    "kmeans": [
        (SEVEN, {"start": "P1,P4"}),
        (LINE, {"start": "P1,P2"}),
        (TEN, {"start": "P1,P2", "update": "online"}),
        (WIDE, {"k": 8}),
        (scattered(25), {"k": 3, "update": "online"}),
        (scattered(60), {"k": 8, "start": "canopy"}),
    ],
    "bisecting-kmeans": [
        (TEN, {"k": 3}),
        (LINE, {"k": 4, "choose": "largest"}),
        (scattered(20), {"k": 3, "start": "random", "trials": 2}),
    ],
    "fuzzy-cmeans": [
        (typed([(1, 3), (2, 5), (4, 8), (7, 9)]), {"k": 2, "max_rounds": 2}),
        (SEVEN, {"start": "P1,P4", "max_rounds": 6}),
        (LINE, {"start": "[[3],[11]]", "m": 3}),
        (WIDE, {"start": "P1,P2,P3,P4,P5", "max_rounds": 2}),
        (scattered(60), {"start": "P1,P2,P3", "max_rounds": 4}),
    ],
    "som": [
        (BITS, {"grid": "1,2", "neighbourhood": "winner", "epochs": 3}),
        (SEVEN, {"grid": "3,3", "epochs": 5}),
        (SEVEN, {"grid": "2,2", "epochs": 4, "shuffle": True}),
        (TEN, {"grid": "1,4", "epochs": 2, "neighbourhood": "mexican-hat", "radius": 1.5}),
        (WIDE, {"grid": "1,3", "epochs": 1}),
    ],
}
REACH = {"fuzzy-cmeans": 0.08, "som": 0.04}


def error(points, centre):
    return sum(r(distance(x, centre) ** 2) for x in points)


def members(points, labels, j):
    return [x for x, label in zip(points, labels, strict=True) if label == j]


def kmeans(run):
    """Keeps to the run's clusters, as a student does who is told of a tie."""
    points, answers, questions = rows_of(run), {}, asked(run)
    centres = [[r(value) for value in centre] for centre in run.view.start]
    for step in run.steps:
        if step.kind in ("measured", "absorbed"):
            answers[step] = [distance(points[step.point], centre) for centre in centres]
        if step.kind == "assigned" and step in questions:
            table = [[distance(x, centre) for centre in centres] for x in points]
            if questions[step].use == "quiz":
                table = [table[step.changed[0]]]
            is_brief = len(questions[step].blanks) < len(table) * (len(centres) + 1)
            answers[step] = [min(row) for row in table] if is_brief else flat(table)
        if step.kind in ("absorbed", "averaged", "moved"):
            held = [members(points, step.state.labels, j) for j in range(len(centres))]
            centres = [mean(own) if own else old for own, old in zip(held, centres, strict=True)]
        if step.kind == "averaged":
            answers[step] = centres[step.cluster]
        if step.kind == "moved":
            answers[step] = flat(centres)
        if step.kind in ("converged", "gave_up") and step in questions:
            sse = sum(error(members(points, step.state.labels, j), centre) for j, centre in enumerate(centres))
            answers[step] = [*flat(centres), sse][-len(questions[step].blanks) :]
    return answers


def bisecting_kmeans(run):
    points, answers = rows_of(run), {}

    def sse(rows):
        own = [points[row] for row in rows]
        return error(own, mean(own))

    for step in asked(run):
        if step.kind == "tried":
            answers[step] = [sse(half) for half in step.trial.halves]
        elif step.kind == "split":
            answers[step] = [sum(sse(cluster.members) for cluster in step.state.clusters)]
    return answers


def memberships(squares, m):
    if 0 in squares:
        return parts([gap == 0 for gap in squares])
    pulls = [(1 / gap) ** (1 / (m - 1)) for gap in squares]
    return parts(written(pulls))


def fuzzy_rounds(run, m):
    points, start = rows_of(run), run.steps[0].state
    centres, shares = ([[r(value) for value in row] for row in part] for part in (start.centres, start.memberships))
    for _ in range(max(step.round for step in run.steps)):
        squares = [[fine(square(x, centre)) for centre in centres] for x in points]
        if centres:
            shares = [memberships(row, m) for row in squares]
        weights = [[fine(share**m) for share in column] for column in zip(*shares, strict=True)]
        centres = [
            [r(sum(w * x for w, x in zip(own, xs, strict=True)) / sum(own)) for xs in zip(*points, strict=True)]
            for own in weights
        ]
        terms = (weights[j][i] * fine(square(x, c)) for j, c in enumerate(centres) for i, x in enumerate(points))
        yield squares, shares, centres, sum(map(fine, terms))


def fuzzy_cmeans(run):
    m, answers, questions = float(run.job.texts["m"]), {}, asked(run)
    rounds = list(fuzzy_rounds(run, m)) if any(one.use != "quiz" for one in questions.values()) else []
    for step, question in questions.items():
        if step.kind == "measured":
            answers[step] = memberships([fine(gap) for gap in step.squares[step.point]], m)
            continue
        squares, shares, centres, objective = rounds[step.round - 1]
        if step.kind == "shared":
            table = [[*gaps, *own][1 - len(question.head) :] for gaps, own in zip(squares, shares, strict=True)]
            answers[step] = flat(table[: len(question.rows)])
        elif step.kind == "averaged":
            answers[step] = centres[step.cluster]
        elif step.kind == "moved":
            answers[step] = flat(centres)
        else:
            answers[step] = [*flat(centres), objective][-len(question.blanks) :]
    return answers


def pull(shape, apart, radius):
    far = apart / radius**2
    return r({"gaussian": exp(-far / 2), "mexican-hat": (1 - far) * exp(-far / 2), "winner": apart == 0}[shape])


def som_turns(run, turns):
    """The weights before the first turn and after each. A winner that a prompt or a tie names is taken."""
    settings, points, start = run.job.texts, rows_of(run), run.steps[0].weights.tolist()
    columns = run.view.result()["u_matrix"].shape[1]
    weights, rate, radius = [[r(w) for w in unit] for unit in start], float(settings["rate"]), float(settings["radius"])
    box = [(min(column), max(column)) for column in zip(*points, *start, strict=True)]
    first = [step.point for step in run.steps if step.kind == "competed"]
    calls = re.findall(r"(w\S+) wins point (\S+) in epoch (\d+)", " ".join(one.prompt for one in asked(run).values()))
    names, units = run.job.samples.names, run.view.units
    told = {(int(t) - 1) * len(points) + names.index(name): units.index(unit) for unit, name, t in calls}
    contests = [one.blanks[-1] for step, one in asked(run).items() if step.kind == "competed"]
    yield weights
    for turn in range(turns):
        if turn and not turn % len(points):
            rate, radius = fine(rate * float(settings["decay"])), max(0.001, r(radius * float(settings["decay"])))
        x = points[first[turn] if turn < len(first) else turn % len(points)]
        own = min(range(len(weights)), key=lambda j: square(x, weights[j]))
        if turn < len(contests) and units[own] in contests[turn].ties:
            own = units.index(contests[turn].answer)
        won = divmod(told.get(turn, own), columns)
        pulls = [pull(settings["neighbourhood"], square(divmod(j, columns), won), radius) for j in range(len(weights))]
        weights = [
            [min(max(r(w + rate * h * (at - w)), low), high) for w, at, (low, high) in zip(unit, x, box, strict=True)]
            for unit, h in zip(weights, pulls, strict=True)
        ]
        yield weights


def som(run):
    """Trains a small map from its start, and takes a large one's weights from the labels."""
    points, answers, units = rows_of(run), {}, run.view.units
    is_small, turn = len(points) <= 60 and len(units) <= 9, 0
    history = list(som_turns(run, len(points) * run.steps[-1].epochs)) if is_small else []
    for step, question in asked(run).items():
        shown = [units.index(row[0].split()[0]) for row in question.rows if not row[1].options]
        if step.kind == "pulled" and is_small:
            answers[step] = flat(history[step.turn + 1])
        elif step.kind == "pulled":
            x, strides = points[step.point], [r(step.rate) * r(h) for h in step.pulls]
            answers[step] = [
                r(w) + r(strides[j] * (at - r(w))) for j in shown for w, at in zip(step.previous[j], x, strict=True)
            ]
        elif len(shown) == len(question.rows):
            answers[step] = flat(history[step.round * len(points) or -1])
        else:
            is_carried = is_small and step.kind == "competed"
            weights = history[turn] if is_carried else [[r(w) for w in unit] for unit in step.weights]
            answers[step] = [square(points[getattr(step, "point", 0)], weights[j]) for j in shown]
            turn += 1
    return answers


STUDENTS = {"kmeans": kmeans, "bisecting-kmeans": bisecting_kmeans, "fuzzy-cmeans": fuzzy_cmeans, "som": som}
