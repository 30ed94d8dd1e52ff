"""The coin lesson's settings, and how it reads a table."""

import numpy as np

from dm_core.steps import Floats
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Number, Switch, Typed, Whole
from dm_viz.spec.spelling import numbers
from dm_viz.text.words import InputError, Phrase

EDGE = 0.0001
"""A start keeps this far from 0 and 1, at which some tosses would be impossible."""
MOST_TOSSES = 1_000_000
TAILS = ("t", "tail", "tails", "反", "反面", "反面次数")
"""A second column of such a name counts tails, not tosses."""


def read_start(text: str, job: Job) -> Floats:
    chances = numbers(text)
    if chances.shape != (3,) or not ((chances >= EDGE) & (chances <= 1 - EDGE)).all():
        raise ValueError(text)
    return chances


START = Typed("start", "0.5,0.6,0.5", read_start, when=lambda _: False)
"""π, p and q at once, for links and commands. On the page their three sliders stand for it."""


def slider(name: str, at: int) -> Number:
    return Number(name, lambda job: job[START][at], EDGE, 1 - EDGE, where="headline", span=(0.01, 0.99, 0.01))


MIX, P, Q = slider("pi", 0), slider("p", 1), slider("q", 2)
UPDATE_MIX = Switch("update_mix", True)
TOLERANCE = Number("tolerance", 0.0001, 0, 0.5, where="folded", stops=(1e-8, 1e-6, 0.0001, 0.001, 0.01))
MAX_ROUNDS = Whole("max_rounds", 100, 1, 200, where="folded")


def counts(job: Job) -> Floats:
    """Heads and tails (n, 2), from columns of heads and of tosses or tails, or from one column of single tosses."""
    samples = job.samples
    if len(samples.features) > 2:
        raise InputError(Phrase("columns", count=len(samples.features)))
    heads = samples.x[:, 0]
    tosses = samples.x[:, 1] if len(samples.features) == 2 else np.ones(len(heads))
    if samples.features[-1].name.lower() in TAILS and len(samples.features) == 2:
        tosses = heads + tosses
    is_whole = (heads % 1 == 0) & (tosses % 1 == 0)
    sound = is_whole & (heads >= 0) & (heads <= tosses) & (tosses >= 1) & (tosses <= MOST_TOSSES)
    if not sound.all():
        i = int(sound.argmin())
        raise InputError(Phrase("counts", name=samples.names[i], heads=heads[i], tosses=tosses[i], most=MOST_TOSSES))
    return np.column_stack([heads, tosses - heads])
