"""The random forest lesson."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.ensembles.bagging import Detail, Offered, bootstraps
from dm_core.ensembles.committee import leading
from dm_core.ensembles.forest import Forests, Kept, Recipe, random_forest
from dm_core.steps import Step, Steps
from dm_viz.data.kinds import Table
from dm_viz.lesson.exercises import table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Try
from dm_viz.spec.columns import MOST_FEATURES
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Number, Switch, Typed, Whole, find
from dm_viz.spec.spelling import nested, spell
from dm_viz.text.words import Phrase

from ..common import common as common
from ..common.common import FEATURE_DRAW, MAX_DEPTH
from ..common.forest_view import ForestView

TREES = common.count_of("trees", 15)
MAX_FEATURES = Whole(
    "max_features",
    lambda job: math.isqrt(len(job.samples.features)),
    1,
    MOST_FEATURES,
    where="headline",
    span=lambda job: (1, max(len(job.samples.features), 2), 1),
)
ELIMINATE = Switch("eliminate", False)
SAMPLE_SHARE = Number("sample_share", 1, 0.05, 1, span=(0.05, 1, 0.05))
MELON_SAMPLES = [
    [1, 2, 2, 4, 5, 6, 6, 8, 8, 10, 11, 13, 14, 14, 15, 15, 17],
    [1, 4, 6, 6, 7, 7, 9, 10, 12, 12, 14, 15, 15, 16, 16, 17, 17],
    [2, 2, 4, 8, 8, 8, 9, 9, 9, 11, 11, 11, 12, 14, 15, 15, 16],
    [2, 3, 3, 4, 4, 7, 7, 9, 11, 11, 12, 14, 14, 14, 14, 17, 17],
    [1, 2, 4, 4, 8, 9, 10, 10, 10, 11, 12, 13, 14, 15, 16, 17, 17],
]
MELON_DRAWS = (
    "根蒂/触感/密度 根蒂/触感/密度 敲声/纹理/密度",
    "根蒂/密度/含糖率 纹理/脐部/触感 色泽/根蒂/密度 纹理/脐部/含糖率 脐部/密度/含糖率",
    "敲声/脐部/触感 色泽/根蒂/脐部 脐部/密度/含糖率 触感/密度/含糖率",
    "色泽/密度/含糖率 色泽/敲声/含糖率 敲声/触感/密度",
    "色泽/纹理/含糖率 敲声/密度/含糖率 色泽/纹理/密度 脐部/触感/含糖率",
)


def typed_draws(text: str, job: Job) -> list[list[list[int]]]:
    """[[["a","b"],["a","c"]],[["b","c"]]]: the features' names, by tree and then by node."""
    names = [feature.name for feature in job.samples.features]

    def listed(part: object) -> list[object]:
        if not (isinstance(part, list) and part):
            raise ValueError(text)
        return part

    return [
        [sorted({find(spell(name), names, job) for name in listed(node)}) for node in listed(tree)]
        for tree in nested(text)
    ]


def named_draws(draws: list[list[list[int]]], job: Job) -> list[list[list[str]]]:
    return [[[job.samples.features[at].name for at in node] for node in tree] for tree in draws]


DRAWN = Typed("drawn", "", typed_draws, writer=named_draws, where="folded")


def run(job: Job) -> Steps[Forests]:
    trees, m, depth, d = job[TREES], job[MAX_FEATURES], job[MAX_DEPTH], len(job.samples.features)
    if m > d:
        job.note(Phrase("all-features", count=d))
    if drawn := job[DRAWN]:
        job.note(Phrase("given"), (Phrase("given.fix"), {DRAWN.name: ""}))
    samples = common.given_samples(job, trees)
    recipe = Recipe(trees, m, job[SAMPLE_SHARE], job[FEATURE_DRAW] == "tree", depth, samples, drawn)
    worked = min(common.worked_rounds(job), 5)
    detail = Detail(worked, trees=worked if depth == 1 or drawn else 1)
    forests = yield from random_forest(job.samples.problem, job.samples.test, recipe, job.rng(), detail, job[ELIMINATE])
    yield from common.put_to_use(job, forests.bags[forests.kept])
    return forests


def draw(rng: np.random.Generator, large: bool) -> tuple[Table, Mapping[str, object]]:
    """Each yes-or-no feature agrees with the class on about three rows in four."""
    n = 9 if large else 6
    y = rng.permutation(n) % 2
    x = y[:, None] ^ (rng.random((n, 4)) < 0.25)
    columns = {name: np.array(["F", "T"])[values].tolist() for name, values in zip("ABCD", x.T, strict=True)}
    data = table(columns | {"y": np.array(["+1", "-1"])[y].tolist()}, target="y")
    return data, {"samples": common.spelt(list(bootstraps(n, n, 3, rng))), "max_depth": 1}


def good(steps: Sequence[Step], forests: Forests) -> bool:
    """Each tree has two real offers and a clear winner, the trees differ, and no out-of-bag vote is tied."""
    splits, unseen = [step.split for step in steps if isinstance(step, Offered)], forests.bags[0].out_of_bag
    clear = [s for s in splits if common.clear_cut(s) and np.ptp([score for _, score in s.offers]) > 0.03]
    untied = leading(unseen.votes[unseen.judged]).sum() == len(unseen.judged)
    return len(clear) == 3 and len({split.winner.feature for split in splits}) > 1 and untied and len(unseen.judged) > 2


LESSON = Lesson(
    rank=4,
    task="classify",
    takes=common.TAKES,
    settings=(common.SAMPLES, TREES, MAX_FEATURES, ELIMINATE, SAMPLE_SHARE, FEATURE_DRAW, DRAWN, MAX_DEPTH),
    examples=(
        Example("useless"),
        Example("watermelon-3", trees=5, max_features=3, query="青绿,蜷缩,浊响,清晰,凹陷,硬滑,0.6,0.3"),
        Example(
            "watermelon-given",
            "watermelon-3",
            samples=MELON_SAMPLES,
            drawn=[[node.split("/") for node in tree.split()] for tree in MELON_DRAWS],
            max_features=3,
        ),
        Example("weather-nominal", trees=9, query="sunny,cool,high,TRUE"),
        common.IRIS,
        *map(Example, ("moons", "circles", "spiral", "blobs", "xor")),
    ),
    tries=(
        Try("useless", "useless", at=Kept, trees=20, eliminate=True),
        Try("per-tree", "useless", trees=20, feature_draw="tree", sample_share="2/3"),
        Try("smooth", "moons", trees=40, noise=0.6),
    ),
    run=run,
    view=ForestView,
    sketch={"trees": 2, "eliminate": False},
    exercise=Exercise(draw, good),
    contrast={"trees": 1},
    cover="smooth",
)
