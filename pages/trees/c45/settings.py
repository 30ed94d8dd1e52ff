"""The settings of the C4.5 lesson."""

import numpy as np

from dm_core.steps import Bools
from dm_core.trees.c45 import by_filtered_ratio, by_ratio
from dm_core.trees.grow import by_gain
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Choice, Number, Switch, Typed, Whole, read_rows, write_rows
from dm_viz.text.words import InputError, Phrase

HOLDING_OUT = ("validation", "early")
PRUNE = Choice("prune", "error", ("none", "error", *HOLDING_OUT), where="headline")
CONFIDENCE = Number(
    "confidence",
    0.25,
    0.001,
    0.5,
    where="headline",
    when=lambda job: job[PRUNE] == "error",
    stops=(0.001, 0.01, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5),
)
CRITERIA = {"filtered": by_filtered_ratio, "ratio": by_ratio, "gain": by_gain}
J48 = Switch("j48", False, where="folded")
CRITERION = Choice("criterion", "filtered", tuple(CRITERIA), when=lambda job: not job[J48])
RAISING = Switch("raising", lambda job: job[J48], where="folded", when=lambda job: job[PRUNE] == "error")
MIN_LEAF = Whole("min_leaf", 2, 1, 1000, where="folded", span=(1, 30, 1), when=lambda job: job[J48])
VALIDATION = Typed("validation", "", read_rows, writer=write_rows, when=lambda job: job[PRUNE] in HOLDING_OUT)


def held_out(job: Job) -> Bools:
    """The training rows that judge the pruning instead of growing the tree."""
    held = np.zeros(len(job.names), dtype=bool)
    if job[PRUNE] in HOLDING_OUT:
        held[job[VALIDATION] or job.rng().permutation(len(job.names))[: len(job.names) // 3]] = True
        if held.all() or not held.any():
            raise InputError(Phrase("held.impossible"), [(Phrase("held.fix"), {PRUNE.name: "error"})])
        job.note(Phrase("held", count=int(held.sum()), names=job.named(np.flatnonzero(held))))
    return held


def uses_ratio(job: Job) -> bool:
    return job[J48] or job[CRITERION] != "gain"
