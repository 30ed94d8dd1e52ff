"""The settings of the DBSCAN lesson."""

import math
from decimal import ROUND_UP, Context

import numpy as np

from dm_core.numeric import pairwise
from dm_core.steps import Floats
from dm_viz.data.kinds import Distances
from dm_viz.spec.choices import instead, is_chosen
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Number, Span, Typed, Whole, read_rows, write_rows
from dm_viz.spec.spelling import LARGEST, spell
from dm_viz.spec.takes import ROWS
from dm_viz.text.words import Phrase

SUITED = {"moons": 0.65, "circles": 1, "spiral": 0.8, "blobs": 0.9, "uneven": 0.9}
SUITED |= {"stretched": 0.8, "outliers": 0.5, "bridge": 0.6, "xor": 1}
"""The Eps that shows each generated shape at 150 points."""


def some_distances(job: Job) -> Floats:
    """The distances from a few dozen of the rows to all, which is enough to judge their scale."""
    stride = len(job.names) // 32 + 1
    if isinstance(job.data, Distances):
        return job.data.matrix[::stride]
    return pairwise(job.samples.x[::stride], job.samples.x)


def usual_eps(job: Job) -> float:
    """About the radius within which nine points in ten have four neighbours."""
    if job.source in SUITED:
        # More points fill the gaps between clusters. A square root would shrink Eps so fast that their edges crumble.
        return float(f"{SUITED[job.source] * (150 / len(job.samples.x)) ** 0.3:.2g}")
    distances = some_distances(job)
    fourth = np.sort(distances)[:, :4].max(axis=1)
    radius = float(np.quantile(fourth, 0.9) or distances.max() / 10 or 1)
    if distances.shape[1] >= 50:
        # Among this many points, a radius with no room to spare breaks a cluster wherever it is a little thin.
        radius *= 1.25
    # Rounded down, it would just miss every neighbour of evenly spaced points.
    return float(Context(prec=2, rounding=ROUND_UP).create_decimal(f"{radius:.9g}"))


def eps_span(job: Job) -> Span:
    distances = some_distances(job)
    high = max(2 * float(job.defaults["eps"]), distances.max() / (2 if distances.shape[1] <= 30 else 6))
    step = float(f"1e{math.floor(math.log10(high / 30))}")
    return step, float(f"{high:.2g}"), step


EPS = Number("eps", usual_eps, 0, LARGEST, where="headline", span=eps_span)
MIN_PTS = Whole("min_pts", 4, 1, ROWS, where="headline", span=(1, 20, 1))
START = Typed("start", "", read_rows, writer=write_rows, where="folded")


def announce(job: Job) -> None:
    if is_chosen(job, EPS):
        others = (float(f"{job[EPS] * factor:.2g}") for factor in (0.7, 1.4))
        job.note(Phrase("chosen", eps=spell(job[EPS])), *(instead(EPS, eps) for eps in others))
