"""The settings of the tree induction lesson."""

from dm_core.trees.splits import entropy, error, gini
from dm_viz.spec.settings import Choice, Whole

IMPURITIES = {"entropy": entropy, "gini": gini, "error": error}
IMPURITY = Choice("impurity", "entropy", tuple(IMPURITIES), where="headline")
MIN_ROWS = Whole("min_rows", 2, 1, 5000, where="headline", span=(2, 30, 1))
