"""The settings of the HITS lesson."""

from dm_core.links.hits import NORMS
from dm_viz.spec.settings import Choice, Pick

ROOT = Pick("root", "", lambda job: job.graph.names, least=0)
NORM = Choice("norm", "l2", tuple(NORMS), where="headline")
