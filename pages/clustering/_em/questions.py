"""What the lesson on Gaussian mixtures asks."""

import numpy as np

from dm_core.clustering.em import Expected, Refitted, Weighed
from dm_core.steps import Step
from dm_viz.lesson.job import Job
from dm_viz.lesson.questions import Blank, Question
from dm_viz.text.numbers import num, point, subscript

from .._soft import BY_HAND, COLUMNS
from .settings import COVARIANCE, RIDGE, K
from .working import is_plain


def ask(job: Job, step: Step) -> Question | None:
    say, (n, d) = job.words, job.samples.x.shape
    small = n <= BY_HAND and d == 1 and step.round <= 3
    match step:
        case Weighed() if job[K] <= COLUMNS and is_plain(step):
            densities, joint = np.exp(step.log_densities), np.exp(step.log_joint)
            rows: list[list[str | Blank]] = [
                [
                    str(j + 1),
                    num(step.mixture.weights[j]),
                    num(densities[j], 4),
                    Blank(share, slips={"unnormalised": joint[j]}),
                ]
                for j, share in enumerate(step.shares[step.point])
            ]
            prompt = say("ask.weighed", name=job.samples.names[step.point])
            return Question(prompt, rows, say("hint.shares"), head=[say("component"), "π", "p(x)", "γ"], use="quiz")
        case Expected() if small and job[K] <= COLUMNS:
            return _shares(job, step)
        case Refitted() if small and job[COVARIANCE] != "tied" and not job[RIDGE]:
            return _component(job, step)
        case Refitted() if d <= 4:
            j, total = step.component, step.total
            blanks = [Blank(value, slips={"over-n": total[i] / n}) for i, value in enumerate(step.mixture.means[j])]
            prompt = say("ask.sums", j=j + 1, n=n, mass=step.mass, total=point(total))
            head = ["π", *(f"μ: {feature.title}" for feature in job.samples.features)]
            return Question(
                prompt, [[Blank(step.mixture.weights[j]), *blanks]], say("hint.refit"), head=head, use="quiz"
            )
    return None


def _shares(job: Job, step: Expected) -> Question:
    weights = step.mixture.weights
    unweighted = step.shares / weights
    unweighted /= unweighted.sum(axis=1, keepdims=True)
    rows: list[list[str | Blank]] = [
        [
            name,
            *(Blank(share, slips={"unweighted": slip}) for share, slip in zip(shares, slips, strict=True)),
        ]
        for name, shares, slips in zip(job.samples.names, step.shares, unweighted, strict=True)
    ]
    head = [job.words("cluster.point"), *(f"γ{subscript(j + 1)}" for j in range(len(weights)))]
    return Question(job.words("ask.expected", t=step.round), rows, job.words("hint.shares"), head=head, use="sheet")


def _component(job: Job, step: Refitted) -> Question:
    """For one feature. Shares rounded to two decimals move a variance by a few percent."""
    j, x = step.component, job.samples.x[:, 0]
    mean, variance = step.mixture.means[j, 0], step.mixture.covariances[j, 0, 0]
    own = x[step.shares.argmax(axis=1) == j]
    mean_slips = {"over-n": step.total[0] / len(x)} | ({"hard": own.mean()} if len(own) else {})
    variance_slips = {"old-mean": variance + (mean - step.previous.means[j, 0]) ** 2, "deviation": variance**0.5}
    blanks = [
        Blank(step.mixture.weights[j]),
        Blank(mean, slips=mean_slips),
        Blank(variance, slips=variance_slips),
    ]
    prompt = job.words("ask.refitted", t=step.round, j=j + 1)
    return Question(prompt, [blanks], job.words("hint.refit"), head=["π", "μ", "σ²"])
