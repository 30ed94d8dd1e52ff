"""The number of clusters at which a tree of clusters is cut."""

from dm_viz.spec.job import Job

from .settings import check_clusters, cluster_count

K = cluster_count(lambda job: min(2, len(job.names)))


def clusters_wanted(job: Job) -> int:
    check_clusters(job[K], len(job.names))
    return job[K]
