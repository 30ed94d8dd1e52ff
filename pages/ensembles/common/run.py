"""How the ensemble lessons run, and how much of a run they show."""

from dm_core.ensembles.boosting import boosting, resampler
from dm_core.ensembles.committee import Asked, Committee, consult, winners
from dm_core.ensembles.learners import Learner, stumps, trees
from dm_core.evaluation import Evaluated, score
from dm_core.steps import Grain, Ints, Model, Step, Steps, narrated
from dm_core.trees.grow import Policy
from dm_core.trees.splits import subsets
from dm_viz.spec.job import Job
from dm_viz.spec.sizes import FEW_ROWS
from dm_viz.text.words import Phrase

from .settings import BOOST_ROUNDS, ERROR, IMPURITIES, LEARNER, RESAMPLE, SAMPLES


def learner(job: Job, depth: int | None) -> Learner:
    name = job[LEARNER]
    return stumps if name == "stump" else trees(Policy(IMPURITIES[name], subsets, max_depth=depth))


def given_samples(job: Job, rounds: int) -> list[Ints]:
    if 0 < len(job[SAMPLES]) < rounds:
        job.note(Phrase("samples.short", given=len(job[SAMPLES])))
    return job[SAMPLES]


def worked_rounds(job: Job) -> int:
    return 10 if len(job.names) <= FEW_ROWS else 2


def in_brief(run: Steps[Model], worked: int) -> Steps[Model]:
    """After the `worked` rounds, only each round's outcome is shown."""
    return narrated(run, lambda step: [step] if step.round <= worked or step.grain >= Grain.ROUND else [])


def put_to_use(job: Job, committee: Committee) -> Steps[None]:
    samples, tally, classes = job.samples, committee.tally, len(job.samples.classes)
    tested = score(winners(tally.test_votes), samples.test.y, classes) if len(samples.test.y) else None
    yield Evaluated(score(tally.predicted, samples.y, classes), tested)
    if samples.query is not None:
        yield from narrated(consult(committee, samples.query), first_asked)


def first_asked(step: Step) -> list[Step]:
    """Only the first ten members are seen to answer."""
    return [] if isinstance(step, Asked) and len(step.answers) > 10 else [step]


def boosted(job: Job, learn: Learner) -> Steps[Committee]:
    draw = resampler(job.rng(), given_samples(job, job[BOOST_ROUNDS])) if job[RESAMPLE] else None
    if job[SAMPLES] and not draw:
        job.note(Phrase("samples.unused"))
    run = boosting(job.samples.problem, job.samples.test, learn, job[BOOST_ROUNDS], draw, over_n=job[ERROR] == "tan")
    committee = yield from in_brief(run, worked_rounds(job))
    yield from put_to_use(job, committee)
    return committee
