"""When a run stops."""

from dm_viz.spec.settings import Number, Whole

MAX_ROUNDS = Whole("max_rounds", 1000, 1, 1000, where="folded", span=(1, 100, 1))
TOLERANCE = Number("tolerance", 1e-8, 1e-12, 0.1, where="folded", stops=(1e-12, 1e-8, 1e-6, 1e-4, 0.001, 0.01, 0.1))
