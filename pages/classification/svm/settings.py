"""The settings of the support vector machine lesson, and whether it scales the features by default."""

from itertools import islice
from math import comb

import numpy as np

from dm_core.classification.svm import Converged, svm
from dm_core.classification.svm_model import Kernel
from dm_core.evaluation import Labelled
from dm_viz.spec.choices import instead, is_chosen
from dm_viz.spec.common import SCALE
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Choice, Number, Switch, Whole
from dm_viz.spec.sizes import FEW_ROWS
from dm_viz.text.words import Phrase

TRIED_UPDATES = 300
HEAVY = 50_000
"""Rows × variance × pairs of classes. Where classes overlap, SMO's updates grow with it, and here run out."""


def usual_gamma(job: Job) -> float:
    """1 / (features × variance), as in scikit-learn, to two figures."""
    spread = job.samples.x.var(axis=0).sum()
    return float(f"{np.clip(1 / spread, 1e-9, 1e6):.2g}") if spread > 1e-100 else 1


def usual_c(job: Job) -> float:
    """At C = 1, a few rows squeezed into 0–1 weigh too little against the margin, and the larger class takes all."""
    had_to_scale = not job.example and job[SCALE] and job.defaults[SCALE.name] == "true"
    return 10 if had_to_scale and len(job.samples.x) < 100 else 1


def announce(job: Job) -> None:
    if is_chosen(job, C) and job[C] != 1:
        job.note(Phrase("chosen", c=job[C]), instead(C, 1))


def can_lift(job: Job) -> bool:
    return job[KERNEL] != "linear" and len(job.samples.classes) == 2


STOPS = 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30
C = Number("c", usual_c, 1e-6, np.inf, where="headline", stops=(*STOPS, 100, np.inf))
KERNEL = Choice("kernel", "linear", ("linear", "poly", "rbf"), where="headline")
GAMMA = Number("gamma", usual_gamma, 1e-9, 1e6, where="headline", stops=STOPS, when=lambda job: job[KERNEL] != "linear")
DEGREE = Whole("degree", 2, 1, 6, when=lambda job: job[KERNEL] == "poly")
LIFT = Switch("lift", False, when=can_lift)


def spoil_margin(train: Labelled) -> bool:
    """C weighs slack against a margin in the table's units, so it suits features that span about 1 to 10."""
    return len(np.unique(train.y)) > 1 and (_too_narrow(train) or _too_wide(train))


def _too_narrow(train: Labelled) -> bool:
    """The feature that best tells the classes apart would need a weight that costs more than all the slack."""
    x = train.x - train.x.mean(axis=0)
    between = sum(x[train.y == label].mean(axis=0) ** 2 * (train.y == label).mean() for label in np.unique(train.y))
    variances = x.var(axis=0)
    best = int((between / np.where(variances > 0, variances, np.inf)).argmax())
    return bool(0 < np.ptp(x[:, best]) < (0.1 if len(x) < FEW_ROWS else 0.4))


def _too_wide(train: Labelled) -> bool:
    """SMO would give up. A small table is tried, since classes that a line can part are quick at any size."""
    machines = comb(len(np.unique(train.y)), 2)
    spread = train.x.var(axis=0).sum()
    if len(train.x) * spread * machines < HEAVY or np.ptp(train.x, axis=0).max() <= 10:
        return False
    # Past this spread, rounding hides the narrower features from the kernel.
    if len(train.x) >= 2 * FEW_ROWS or spread > 1e12:
        return True
    steps = islice(svm(train, Kernel(), c=1), TRIED_UPDATES)
    return sum(isinstance(step, Converged) for step in steps) < machines
