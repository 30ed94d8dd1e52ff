"""A tree of clusters, whether it is built by merging or by splitting."""

import numpy as np

from dm_core.steps import Facts, Ints


class Cluster(Facts):
    """Clusters are numbered in the order they appear. The height is a merge's distance, a diameter or an SSE."""

    number: int
    members: Ints
    height: float


class Fork(Facts):
    whole: Cluster
    parts: tuple[Cluster, Cluster]


class Hierarchy(Facts):
    """The clusters of the moment, oldest first; labels (n,) with each point's cluster number; the forks so far."""

    clusters: tuple[Cluster, ...]
    labels: Ints
    forks: tuple[Fork, ...] = ()

    def split(self, fork: Fork) -> "Hierarchy":
        return self._exchange((fork.whole,), fork.parts, fork)

    def merge(self, fork: Fork) -> "Hierarchy":
        return self._exchange(fork.parts, (fork.whole,), fork)

    def _exchange(self, old: tuple[Cluster, ...], new: tuple[Cluster, ...], fork: Fork) -> "Hierarchy":
        clusters, labels = list(self.clusters), self.labels.copy()
        for cluster in old:
            clusters.remove(cluster)
        for cluster in new:
            labels[cluster.members] = cluster.number
        return Hierarchy((*clusters, *new), labels, (*self.forks, fork))

    def flat(self) -> Ints:
        """Labels (n,) from 0, in the order of each cluster's first row."""
        _, first_rows, labels = np.unique(self.labels, return_index=True, return_inverse=True)
        return np.argsort(np.argsort(first_rows))[labels]


def undivided(n: int, height: float) -> Hierarchy:
    return Hierarchy((Cluster(0, np.arange(n), height),), np.zeros(n, dtype=np.intp))
