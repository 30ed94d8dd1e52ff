"""The exercise of any lesson that mines baskets."""

import numpy as np

from dm_core.association.rules import Findings
from dm_viz.data.kinds import Baskets
from dm_viz.lesson.exercises import lettered, numbered
from dm_viz.lesson.lesson import Proposal


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    """A few baskets of two to four items out of five."""
    count, least = (9, 3) if large else (5, 2)
    popularity = rng.permutation([0.3, 0.25, 0.2, 0.15, 0.1])
    sizes = rng.choice([2, 3, 4], count, p=[0.35, 0.5, 0.15])
    baskets = tuple(tuple(np.sort(rng.choice(5, size, replace=False, p=popularity)).tolist()) for size in sizes)
    return Baskets(numbered(count), lettered(5), baskets), {"min_count": least, "min_confidence": 0.7}


def has_rules_to_sort(findings: Findings) -> bool:
    """One longest itemset, of three items, some of whose rules are strong and some not."""
    verdicts = [rule.strong for rule in findings.rules if len(rule.itemset) > 2]
    return len(verdicts) == 6 and len(set(verdicts)) == 2
