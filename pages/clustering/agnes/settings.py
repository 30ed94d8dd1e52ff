"""The setting that only AGNES has."""

from dm_core.clustering.agnes import LINKAGES
from dm_viz.spec.settings import Choice

LINKAGE = Choice("linkage", "single", tuple(LINKAGES), where="headline")
