"""The settings of the random forest lesson."""

import math

from dm_viz.spec.columns import MOST_FEATURES
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Choice, Number, Switch, Typed, Whole, find
from dm_viz.spec.spelling import nested, spell

from ..common.settings import count_of

TREES = count_of("trees", 15)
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
FEATURE_DRAW = Choice("feature_draw", "node", ("node", "tree"), where="folded")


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
