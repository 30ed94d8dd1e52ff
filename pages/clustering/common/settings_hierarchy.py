"""The number of clusters at which a tree of clusters is cut."""

from dm_viz.spec.job import Job
from dm_viz.spec.settings import Whole

from .settings import MOST_CLUSTERS, check_clusters, cluster_span

K = Whole(
    "k", lambda job: min(2, len(job.names)), 1, MOST_CLUSTERS, where="headline", span=cluster_span, means="clusters"
)


def clusters_wanted(job: Job) -> int:
    check_clusters(job[K], len(job.names))
    return job[K]
