"""The naive Bayes lesson."""

import numpy as np

from dm_core.classification.naive_bayes import Bayes, Decided, Multiplied, Shares, naive_bayes
from dm_core.steps import Steps
from dm_viz.lesson.exercises import table
from dm_viz.lesson.lesson import Example, Exercise, Lesson, Proposal, Try
from dm_viz.spec.job import Job
from dm_viz.spec.takes import Takes
from dm_viz.text.words import Phrase

from ..common.run import check_classes
from .picture import BayesPicture
from .questions import BayesQuestions
from .settings import DDOFS, LAPLACE, SMOOTH_PRIOR, VARIANCE
from .view import BayesView
from .working import BayesWorking


def run(job: Job) -> Steps[Bayes]:
    samples = job.samples
    check_classes(job)
    categories = [len(feature.levels or ()) for feature in samples.features]
    if job[LAPLACE] and not any(categories) and not job[SMOOTH_PRIOR]:
        job.note(Phrase("nothing_to_smooth"))
    query = samples.x[0] if samples.query is None else samples.query
    data = samples.train, samples.test, query, len(samples.classes), categories
    return naive_bayes(*data, laplace=job[LAPLACE], smooth_prior=job[SMOOTH_PRIOR], ddof=DDOFS[job[VARIANCE]])


def draw(rng: np.random.Generator, large: bool) -> Proposal:
    levels = {"A": "abc", "B": "pq", "C": "uv"} if large else {"A": "abc", "B": "pq"}
    sizes = rng.choice(np.arange(4, 9) if large else np.arange(3, 8), 2, replace=False)
    # Each category is in some row, so that the table shows how many there are to smooth.
    columns = {
        name: rng.permutation([*values, *rng.choice(list(values), sizes.sum() - len(values))]).tolist()
        for name, values in levels.items()
    }
    classes = rng.permutation(np.repeat(["yes", "no"], sizes)).tolist()
    query = [str(rng.choice(list(values))) for values in levels.values()]
    return table(columns | {"class": classes}, target="class"), {"query": query, "laplace": int(large)}


def good(view: BayesView) -> bool:
    """The evidence clearly overturns the prior and vetoes no class. With smoothing, there is a zero count to smooth."""
    last, model = view.last(Decided), view.model
    tables = [part for part in model.likelihoods if isinstance(part, Shares)]
    smoothed = not tables[0].laplace or any((part.counts == 0).any() for part in tables)
    overturned = last.winners[0] != model.priors.counts.argmax() and last.posterior.max() > 0.55
    vetoed = any(np.isinf(step.factors).any() for step in view.every(Multiplied))
    return bool(smoothed and overturned and not vetoed)


LESSON = Lesson(
    rank=4,
    task="classify",
    takes=Takes(target="class", nominal=True, missing=True, scalable=False, variances=True),
    settings=(LAPLACE, SMOOTH_PRIOR, VARIANCE),
    examples=(
        Example("han-buys-computer", query="youth,medium,yes,fair"),
        Example("weather-nominal", query="sunny,cool,high,TRUE"),
        Example("weather-numeric", query="sunny,66,90,TRUE"),
        Example("lihang-naive-bayes", query="2,S"),
        Example("lihang-smoothed", data="lihang-naive-bayes", query="2,S", laplace=1, smooth_prior=True),
        Example("tan-loan-default", query="No,Married,120"),
        Example("tan-divorced", data="tan-loan-default", query="No,Divorced,120"),
        Example("watermelon-3", query="青绿,蜷缩,浊响,清晰,凹陷,硬滑,0.697,0.46"),
        Example("iris", test=0.3, query="6,3,4.8,1.6"),
        Example("blobs", query="5,4.6", noise=0.8),
        Example("uneven", query="6,5"),
        Example("stretched", query="5,6"),
        Example("moons", query="5,5.6"),
        Example("circles", query="6.5,6"),
        Example("spiral", query="6,6.5"),
        Example("xor", query="7,7"),
    ),
    tries=(
        Try("veto", "tan-loan-default", features="home_owner,annual_income,marital_status", query="No,90,Married"),
        Try("circles", "circles"),
        Try("xor", "xor"),
    ),
    run=run,
    view=BayesView,
    picture=BayesPicture,
    working=BayesWorking,
    questions=BayesQuestions,
    exercise=Exercise(draw, good),
    cover="blobs",
)
