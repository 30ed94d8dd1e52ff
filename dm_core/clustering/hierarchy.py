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


class Partition(Facts):
    """The clusters of one moment, oldest first, and labels (n,) with the number of each point's cluster."""

    clusters: tuple[Cluster, ...]
    labels: Ints

    def split(self, fork: Fork) -> "Partition":
        return self._exchange((fork.whole,), fork.parts)

    def merge(self, fork: Fork) -> "Partition":
        return self._exchange(fork.parts, (fork.whole,))

    def _exchange(self, old: tuple[Cluster, ...], new: tuple[Cluster, ...]) -> "Partition":
        clusters, labels = list(self.clusters), self.labels.copy()
        for cluster in old:
            clusters.remove(cluster)
        for cluster in new:
            labels[cluster.members] = cluster.number
        return Partition((*clusters, *new), labels)

    def flat(self) -> Ints:
        """Labels (n,) from 0, in the order of each cluster's first row."""
        _, first_rows, labels = np.unique(self.labels, return_index=True, return_inverse=True)
        return np.argsort(np.argsort(first_rows))[labels]


class Hierarchy(Facts):
    """The forks from the root down, and the clusters that were asked for."""

    forks: tuple[Fork, ...]
    cut: Partition

    @property
    def root(self) -> Cluster:
        return self.forks[0].whole if self.forks else self.cut.clusters[0]


def singletons(n: int) -> Partition:
    return Partition(tuple(Cluster(i, np.array([i]), 0.0) for i in range(n)), np.arange(n))


def undivided(n: int, height: float) -> Partition:
    return Partition((Cluster(0, np.arange(n), height),), np.zeros(n, dtype=np.intp))
