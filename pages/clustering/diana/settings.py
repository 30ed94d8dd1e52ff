"""The setting that only DIANA has."""

from dm_core.clustering.diana import RULES
from dm_viz.spec.settings import Choice

RULE = Choice("rule", "average", tuple(RULES), where="headline")
