"""The setting that only DIANA has."""

from dm_core.clustering.diana import RULES
from dm_viz.lesson.settings import Choice

RULE = Choice("rule", "average", tuple(RULES), place="headline")
