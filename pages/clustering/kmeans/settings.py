"""The settings of the k-means lesson."""

from dm_core.clustering import starts
from dm_viz.spec.settings import Choice, Whole

from ..common.settings import MOST_CLUSTERS, cluster_span, start_setting

METHODS = {
    "random": starts.random_start,
    "kmeans++": starts.plus_plus,
    "farthest": starts.farthest_first,
    "canopy": starts.canopy,
    "hierarchical": starts.hierarchical,
}
START = start_setting(*METHODS)
K = Whole(
    "k",
    lambda job: min(3, len(job.samples.x)) if isinstance(job[START], str) else len(job[START]),
    1,
    MOST_CLUSTERS,
    where="headline",
    span=cluster_span,
    means="clusters",
)
UPDATE = Choice("update", "batch", ("batch", "online"), where="folded")
MAX_ROUNDS = Whole("max_rounds", 100, 1, 300, where="folded", means="rounds")
