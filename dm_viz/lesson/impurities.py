"""A node's impurity and a split's, as students work them out from class counts."""

import numpy as np

from dm_core.steps import Floats
from dm_viz.lesson.hand import Hand


def impurity_by_hand(hand: Hand, counts: Floats, measure: str) -> Floats:
    """From counts or weights (…, classes) to (students, …). `measure` is entropy, gini or error."""
    written = hand.copy(counts)
    sizes = written.sum(axis=-1, keepdims=True)
    shares = hand.write(written / np.where(sizes > 0, sizes, 1))
    impurity: Floats
    if measure == "entropy":
        logs = hand.write(np.log2(np.where(shares > 0, shares, 1)))
        impurity = hand.write(-shares * logs).sum(axis=-1)
    elif measure == "gini":
        impurity = 1 - hand.write(shares**2).sum(axis=-1)
    else:
        impurity = 1 - shares.max(axis=-1)
    return hand.write(impurity * (counts.sum(axis=-1) > 0))


def split_by_hand(hand: Hand, table: Floats, measure: str) -> Floats:
    """The weighted impurity (students,) of the branches of a table (branches, classes)."""
    impurities, weights = impurity_by_hand(hand, table, measure), hand.copy(table.sum(axis=1) / table.sum())
    after: Floats = hand.write(weights * impurities).sum(axis=1)
    return after
