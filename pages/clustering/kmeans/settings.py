"""The settings of the k-means lesson."""

from dm_core.clustering import starts
from dm_viz.spec.settings import Choice, Whole

from ..common.settings import start_settings

METHODS = {
    "random": starts.random_start,
    "kmeans++": starts.plus_plus,
    "farthest": starts.farthest_first,
    "canopy": starts.canopy,
    "hierarchical": starts.hierarchical,
}
START, K = start_settings(*METHODS)
UPDATE = Choice("update", "batch", ("batch", "online"), where="folded")
MAX_ROUNDS = Whole("max_rounds", 100, 1, 300, where="folded", means="rounds")
