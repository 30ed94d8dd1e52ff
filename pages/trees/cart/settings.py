"""The settings of the CART lesson."""

from dm_core.trees.splits import one_vs_rest, subsets
from dm_viz.spec.settings import Choice, Number

SPLITTERS = {"subsets": subsets, "one-vs-rest": one_vs_rest}
NOMINAL_SPLIT = Choice("nominal_split", "subsets", tuple(SPLITTERS), when=lambda job: any(job.samples.problem.levels))
ALPHA = Number(
    "alpha", 0, 0, 1, where="headline", stops=(0, 0.002, 0.005, 0.01, 0.015, 0.02, 0.03, 0.05, 0.1, 0.2, 0.5)
)
