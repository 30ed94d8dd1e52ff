"""The settings that many lessons have without declaring them."""

from dm_viz.spec.settings import Choice, Limit, Number, Switch, Whole

SEED = Whole("seed", 0, 0, 999_999_999, where="data")
SIZE = Whole("n", 150, 1, 5000, where="data", span=(10, 1000, 10))
NOISE = Number("noise", 0.3, 0, 1, where="data", span=(0, 1, 0.05))
SCALE = Switch("scale", False, where="data")
TEST = Number("test", lambda job: 0.3 if job.is_generated else 0, 0, 0.9, where="data", span=(0, 0.9, 0.05))
SAMPLE = Limit("sample", "none", 1, 5000, where="data", when=lambda job: "sample" in job.spec.settings)
MISSING = Choice(
    "missing", "ask", ("ask", "drop", "fill"), where="data", when=lambda job: "missing" in job.spec.settings
)
