"""The settings of the bagging lesson."""

from ..common.settings import count_of, depth_of

ROUNDS = count_of("rounds", 15)
MAX_DEPTH = depth_of(lambda job: 1 if len(job.samples.features) == 1 else "none")
