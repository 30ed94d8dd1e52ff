"""The settings for pruning, which the words about pruning need too."""

from dm_viz.spec.settings import Choice, Number

HOLDING_OUT = ("validation", "early")
PRUNE = Choice("prune", "error", ("none", "error", *HOLDING_OUT), where="headline")
CONFIDENCE = Number(
    "confidence",
    0.25,
    0.001,
    0.5,
    where="headline",
    when=lambda job: job[PRUNE] == "error",
    stops=(0.001, 0.01, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5),
)
