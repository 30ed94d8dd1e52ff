"""The settings, the run and the exercises that boosting and AdaBoost share."""

from collections.abc import Sequence
from itertools import pairwise

from dm_core.ensembles.boosting import Trained, Voted, boosting, resampler
from dm_core.ensembles.committee import Committee
from dm_core.ensembles.learners import Learner
from dm_core.steps import Step, Steps
from dm_viz.spec.job import Job
from dm_viz.spec.settings import Choice, Switch
from dm_viz.text.words import Phrase

from . import common as common

ROUNDS = common.count_of("rounds", 20)
RESAMPLE = Switch("resample", lambda job: bool(job[common.SAMPLES]))
ERROR = Choice("error", "standard", ("standard", "tan"), where="folded")
TAN = [[1, 4, 5, 6, 6, 7, 7, 7, 8, 10], [1, 1, 2, 2, 2, 2, 3, 3, 3, 3], [2, 2, 4, 4, 4, 4, 5, 6, 6, 7]]


def boosted(job: Job, learn: Learner) -> Steps[Committee]:
    rounds, over_n = job[ROUNDS], job[ERROR] == "tan"
    draw = resampler(job.rng(), common.given_samples(job, rounds)) if job[RESAMPLE] else None
    if job[common.SAMPLES] and not draw:
        job.note(Phrase("samples.unused"))
    worked = common.worked_rounds(job)
    committee = yield from boosting(job.samples.problem, job.samples.test, learn, rounds, draw, over_n, worked)
    yield from common.put_to_use(job, committee)
    return committee


def good(steps: Sequence[Step], committee: Committee) -> bool:
    """Every round has one best stump, which differs from the others and is clearly better than guessing."""
    splits = [step.split for step in steps if isinstance(step, Trained)]
    useful = [step for step in steps if isinstance(step, Voted) and step.wrong.error < 0.42]
    stumps = {member.predicted.tobytes() for member in committee.members}
    says = sorted(member.say for member in committee.members)
    apart = all(high - low > 0.03 for low, high in pairwise(says))
    return all(map(common.clear_cut, splits)) and len(splits) == len(useful) == len(stumps) and apart
