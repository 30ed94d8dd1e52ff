"""The settings of the k-means lesson."""

from dm_viz.spec.settings import Choice, Whole

from ..common.settings import METHODS, start_settings

START, K = start_settings(*METHODS)
UPDATE = Choice("update", "batch", ("batch", "online"), where="folded")
MAX_ROUNDS = Whole("max_rounds", 100, 1, 300, where="folded", means="rounds")
