"""The setting that only AGNES has."""

from dm_core.clustering.agnes import LINKAGES
from dm_viz.lesson.settings import Choice

LINKAGE = Choice("linkage", "single", tuple(LINKAGES), place="headline")
