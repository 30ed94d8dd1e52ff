"""The setting of the ID3 lesson."""

from dm_viz.spec.settings import Whole

BINS = Whole("bins", 3, 2, 12, when=lambda job: not all(job.samples.problem.levels))
