"""For lessons that take a table and a distance matrix alike."""

from dm_core.clustering.pairs import distance_matrix
from dm_core.steps import Floats
from dm_viz.data.kinds import Distances
from dm_viz.spec.job import Job
from dm_viz.views.marks import MAIN, Box
from dm_viz.views.matrix import DistancePlane
from dm_viz.views.plane import Plane


def distances_of(job: Job) -> Floats:
    """The matrix (n, n) as given, or the Euclidean distances between a table's rows."""
    return job.data.matrix if isinstance(job.data, Distances) else distance_matrix(job.samples.x)


def plane_of(job: Job, box: Box = MAIN) -> Plane:
    if isinstance(job.data, Distances):
        return DistancePlane(job.data, job.words, box)
    return Plane(job.samples, job.words, box)
