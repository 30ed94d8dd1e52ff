"""The settings of the boosting lesson."""

from ..common.settings import BOOST_ROUNDS, ERROR, LEARNER, RESAMPLE, SAMPLES, depth_of

MAX_DEPTH = depth_of(lambda job: 1 if len(job.samples.features) == 1 else 2)
SETTINGS = (SAMPLES, LEARNER, BOOST_ROUNDS, MAX_DEPTH, RESAMPLE, ERROR)
