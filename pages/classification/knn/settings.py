"""The settings of the k-nearest neighbours lesson."""

import numpy as np

from dm_viz.spec.settings import Choice, Number, Whole

ORDERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
POWERS = {"majority": 0, "inverse": 1, "inverse-square": 2}
COMPARED = 25
K = Whole(
    "k",
    lambda job: min(3, len(job.samples.x)),
    1,
    99,
    where="headline",
    span=lambda job: (1, min(COMPARED, len(job.samples.x)), 1),
)
METRIC = Choice("metric", "euclidean", (*ORDERS, "minkowski"), where="headline")
P = Number("p", 3, 0.5, 10, span=(0.5, 10, 0.5), when=lambda job: job[METRIC] == "minkowski")
VOTE = Choice("vote", "majority", tuple(POWERS), where="headline")
