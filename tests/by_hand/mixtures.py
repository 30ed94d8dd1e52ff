"""EM, for Gaussians and for coins."""

from math import exp, log, pi, sqrt

from tests.by_hand import asked, r
from tests.by_hand.points import LINE, SEVEN, TEN, WIDE, fine, flat, parts, rows_of, scattered, typed, written

SIX = typed([(x,) for x in (1, 2, 4, 6, 7, 9)], "x")
TOSSES = "heads,tosses"
PROBLEMS = {
    "em": [
        (SIX, {"start": "[[2],[7]]", "variance": 2}),
        (SIX, {"start": "[[2],[7]]", "variance": 4, "covariance": "tied", "max_rounds": 2}),
        (LINE, {"start": "P1,P6", "variance": 25, "max_rounds": 5}),
        (SEVEN, {"start": "P1,P4", "variance": 4, "covariance": "spherical", "max_rounds": 1}),
        (TEN, {"start": "P1,P9", "variance": 2, "max_rounds": 4}),
        (WIDE, {"k": 2, "covariance": "diagonal", "ridge": 0.1}),
        (scattered(60), {"k": 3, "covariance": "diagonal", "max_rounds": 2}),
    ],
    "em-coins": [
        (typed([(3, 4), (1, 4), (4, 4), (0, 4), (2, 4)], TOSSES), {"start": "0.5,0.7,0.4"}),
        (typed([(3, 3), (0, 3), (3, 3), (0, 3), (3, 3)], TOSSES), {"start": "0.3,0.3,0.6", "max_rounds": 3}),
        (typed([(i * i % 7, 6) for i in range(20)], TOSSES), {"start": "0.5,0.6,0.3", "max_rounds": 2}),
    ],
}
REACH = {"em": 0.085, "em-coins": 0.08}


def shares(weights, densities):
    return parts(written([weight * density for weight, density in zip(weights, written(densities), strict=True)]))


def density(x, mean, spread):
    """By the formula for two features, or else as a product of bells, for a covariance that is diagonal."""
    gaps = [a - b for a, b in zip(x, mean, strict=True)]
    if len(x) == 2:
        ((a, b), (_, c)), (u, v) = spread, gaps
        determinant = a * c - b * b
        return exp(-r((c * u * u - 2 * b * u * v + a * v * v) / determinant) / 2) / (2 * pi * sqrt(determinant))
    return exp(-sum(r(gap**2 / spread[i][i]) + log(2 * pi * spread[i][i]) for i, gap in enumerate(gaps)) / 2)


def expect(points, mixture):
    return [shares([weight for weight, _, _ in mixture], [density(x, *own) for _, *own in mixture]) for x in points]


def covariance(spread):
    return [written(row) for row in spread]


def maximise(points, table, shape, ridge):
    axes, fits = range(len(points[0])), []
    for column in zip(*table, strict=True):
        mass, pairs = sum(column), list(zip(column, points, strict=True))
        mean = [r(sum(fine(share * x[a]) for share, x in pairs) / mass) for a in axes]
        spread = [[sum(g * (x[a] - mean[a]) * (x[b] - mean[b]) for g, x in pairs) / mass for b in axes] for a in axes]
        fits.append((r(mass / len(points)), mean, spread))

    def entry(spread, a, b):
        if shape == "tied":
            return sum(weight * own[a][b] for weight, _, own in fits)
        if shape == "spherical" and a == b:
            return sum(spread[i][i] for i in axes) / len(axes)
        return spread[a][b] if shape == "full" or a == b else 0

    return [
        (weight, mean, covariance([[entry(spread, a, b) + ridge * (a == b) for b in axes] for a in axes]))
        for weight, mean, spread in fits
    ]


def figures(component, shape):
    weight, mean, spread = component
    entries = [(a, b) for a in range(len(mean)) for b in range(a, len(mean)) if a == b or shape in ("full", "tied")]
    return [weight, *mean, *(spread[a][b] for a, b in entries[: 1 if shape == "spherical" else None])]


def printed(text):
    return float(text.replace("−", "-"))


def copied(mixture):
    given = zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
    return [(r(weight), [r(at) for at in mean], covariance(spread)) for weight, mean, spread in given]


def em(run):
    """Carries their own figures, except that each round after the third starts from those in its prompt."""
    points, answers, mixtures = rows_of(run), {}, [copied(run.steps[0].mixture)]
    shape, ridge = run.job.texts["covariance"], float(run.job.texts["ridge"])
    starts = {step.round: step.mixture for step in run.steps if step.kind == "expected"}

    def refitted(mixture):
        return maximise(points, expect(points, mixture), shape, ridge)

    def after(rounds):
        while len(mixtures) <= rounds:
            mixtures.append(refitted(mixtures[-1]))
        return mixtures[rounds]

    def before(t):
        return after(t - 1) if t <= 3 else copied(starts[t])

    for step, question in asked(run).items():
        if step.kind == "weighed":
            answers[step] = shares(*([printed(row[at]) for row in question.rows] for at in (1, 2)))
        elif step.kind == "expected":
            answers[step] = flat(expect(points[: len(question.rows)], before(step.round)))
        elif step.kind == "refitted" and "σ²" in question.head:
            answers[step] = figures(after(step.round)[step.component], shape)
        elif step.kind == "refitted":
            answers[step] = [r(step.mass) / len(points), *(r(total) / r(step.mass) for total in step.total)]
        elif "D²" in question.head:
            rows = [[printed(text) for text in row[1:4]] for row in question.rows[:-1]]
            answers[step] = shares([row[2] for row in rows], [exp(-(row[0] + row[1]) / 2) for row in rows])
        else:
            mixture = refitted(before(step.round)) if step.round else after(max(starts))
            answers[step] = flat(zip(*(figures(component, shape) for component in mixture), strict=True))
    return answers


def em_coins(run):
    counts, start, answers = run.view.counts.tolist(), run.steps[0].coins, {}
    mix, chances, rounds = start.mix, [start.p, start.q], []
    for _ in range(max(step.round for step in run.steps)):
        first = [shares([mix, 1 - mix], [p**h * (1 - p) ** t for p in chances])[0] for h, t in counts]
        chances = [
            r(sum(r(g * h) for g, (h, _) in pairs) / sum(r(g * (h + t)) for g, (h, t) in pairs))
            for column in (first, [1 - share for share in first])
            for pairs in [list(zip(column, counts, strict=True))]
        ]
        if run.job.texts["update_mix"] == "true":
            mix = r(sum(first) / len(first))
        rounds.append((first, [mix, *chances]))
    for step, question in asked(run).items():
        first, estimates = rounds[step.round - 1]
        if step.kind == "weighed":
            answers[step] = [first[step.row]]
        elif step.kind == "expected":
            answers[step] = first
        elif step.kind == "estimated" and question.use == "quiz":
            answers[step] = [r(step.heads) / (r(step.heads) + r(step.tails))]
        elif step.kind == "estimated":
            answers[step] = [estimates[1 + step.coin]]
        elif step.kind == "mixed":
            answers[step] = estimates[:1]
        else:
            answers[step] = estimates[-len(question.blanks) :]
    return answers


STUDENTS = {"em": em, "em-coins": em_coins}
