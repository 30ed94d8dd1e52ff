"""The settings of the fuzzy c-means lesson."""

from dm_viz.spec.settings import Number, Whole

from ..common.settings import start_settings

START, K = start_settings("random", "kmeans++", "equal", is_soft=True)
M = Number("m", 2, 1.01, 20, where="headline", span=(1.1, 6, 0.1))
TOLERANCE = Number("tolerance", 0.0001, 0, 0.5, where="folded", stops=(1e-6, 1e-5, 0.0001, 0.001, 0.01, 0.1))
MAX_ROUNDS = Whole("max_rounds", 100, 1, 200, where="folded", means="rounds")
