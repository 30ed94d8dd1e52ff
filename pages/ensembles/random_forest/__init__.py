"""The random forest lesson."""

import numpy as np

from dm_core.ensembles.bagging import Offered, bootstraps
from dm_core.ensembles.forest import Forests, Kept, Recipe, random_forest
from dm_core.steps import Step, Steps, narrated
from dm_viz.lesson.exercises import table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.text.words import Phrase

from ..common.exercise import clear_cut, is_untied, spelt
from ..common.run import given_samples, in_brief, put_to_use, worked_rounds
from ..common.settings import IRIS, MAX_DEPTH, SAMPLES, TAKES
from .picture import ForestPicture
from .questions import ForestQuestions
from .settings import DRAWN, ELIMINATE, FEATURE_DRAW, MAX_FEATURES, SAMPLE_SHARE, TREES
from .view import ForestView
from .working import ForestWorking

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


def run(job: Job) -> Steps[Forests]:
    trees, m, depth, d = job[TREES], job[MAX_FEATURES], job[MAX_DEPTH], len(job.samples.features)
    if m > d:
        job.note(Phrase("all-features", count=d))
    if drawn := job[DRAWN]:
        job.note(Phrase("given"), (Phrase("given.fix"), {DRAWN.name: ""}))
    samples = given_samples(job, trees)
    recipe = Recipe(trees, m, job[SAMPLE_SHARE], job[FEATURE_DRAW] == "tree", depth, samples, drawn)
    steps = random_forest(job.samples.problem, job.samples.test, recipe, job.rng(), eliminate=job[ELIMINATE])
    if depth != 1 and not drawn:
        steps = narrated(steps, first_tree_by_node)
    forests = yield from in_brief(steps, min(worked_rounds(job), 5))
    yield from put_to_use(job, forests.bags[forests.kept])
    return forests


def first_tree_by_node(step: Step) -> list[Step]:
    return [] if isinstance(step, Offered) and step.round > 1 else [step]


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    """Each yes-or-no feature agrees with the class on about three rows in four."""
    n = 9 if large else 6
    y = rng.permutation(n) % 2
    x = y[:, None] ^ (rng.random((n, 4)) < 0.25)
    columns = {name: np.array(["F", "T"])[values].tolist() for name, values in zip("ABCD", x.T, strict=True)}
    data = table(columns | {"y": np.array(["+1", "-1"])[y].tolist()}, target="y")
    return data, {"samples": spelt(list(bootstraps(n, n, 3, rng))), "max_depth": 1}


def good(view: ForestView) -> bool:
    """Each tree has two real offers and a clear winner, the trees differ, and no out-of-bag vote is tied."""
    splits, unseen = [step.split for step in view.every(Offered)], view.model.bags[0].out_of_bag
    clear = [s for s in splits if clear_cut(s) and np.ptp([score for _, score in s.offers]) > 0.03]
    differ = len({split.winner.feature for split in splits}) > 1
    return len(clear) == 3 and differ and is_untied(unseen) and len(unseen.judged) > 2


LESSON = Lesson(
    rank=4,
    task="classify",
    takes=TAKES,
    settings=(SAMPLES, TREES, MAX_FEATURES, ELIMINATE, SAMPLE_SHARE, FEATURE_DRAW, DRAWN, MAX_DEPTH),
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
        IRIS,
        *map(Example, ("moons", "circles", "spiral", "blobs", "xor")),
    ),
    tries=(
        Try("useless", "useless", at=Kept, trees=20, eliminate=True),
        Try("per-tree", "useless", trees=20, feature_draw="tree", sample_share="2/3"),
        Try("smooth", "moons", trees=40, noise=0.6),
    ),
    run=run,
    view=ForestView,
    picture=ForestPicture,
    working=ForestWorking,
    questions=ForestQuestions,
    sketch={"trees": 2, "eliminate": False},
    exercise=Exercise(draw, good),
    contrast={"trees": 1},
    cover="smooth",
)
