"""A finished run of EM for a Gaussian mixture, and its outcome."""

from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.clustering.em import Converged, LastFit, Maximised, Started, Weighed
from dm_viz.lesson.results import ResultTable, by_feature, figures
from dm_viz.text.numbers import num, subscript

from ..common.view import CentresView, leaders, shares_by_row, subscripted
from .settings import COVARIANCE, RIDGE, K


def is_plain(step: Weighed) -> bool:
    """The determinants and the total density are neither so small nor so large that only their logs can be read."""
    return bool(np.abs([*step.log_determinants, step.log_total]).max() < 20)


class MixtureView(CentresView[LastFit]):
    def set_up(self) -> None:
        self.fits = [step for step in self.steps[:-1] if isinstance(step, Started | Maximised)]
        """The start, and the end of each round."""
        self.start, self.centres = self.fits[0].mixture, subscripted("μ", self.job[K])
        self.is_line = self.points.shape[1] == 1

    def density(self) -> str:
        if self.is_line:
            return r"p_j(x) = \frac{\exp(-(x - \mu_j)^2 / 2\sigma_j^2)}{\sqrt{2\pi\sigma_j^2}}"
        density = r"p_j(x) = \frac{\exp(-D^2/2)}{\sqrt{(2\pi)^d\, |\Sigma|}}"
        return density + r", \quad D^2 = (x - \mu)^T \Sigma^{-1} (x - \mu)"

    def restrictions(self) -> str:
        """What the M-step does to a covariance once it is fitted."""
        shape, ridge = self.job[COVARIANCE], self.job[RIDGE]
        shaped = "" if shape == "full" else self.say(f"refitted.{shape}")
        return self.say.sentences(shaped, self.say("refitted.ridge", ridge=ridge) if ridge else "")

    def result(self) -> Mapping[str, object]:
        mixture, shares = self.model.mixture, self.model.shares
        return {
            "labels": leaders(shares),
            "responsibilities": shares,
            "weights": mixture.weights,
            "means": mixture.means,
            "covariances": mixture.covariances,
            "log_likelihood": self.model.likelihood,
            "ending": self.model.kind,
        }

    def tables(self) -> Sequence[ResultTable]:
        job, end, mixture, titles = self.job, self.model, self.model.mixture, self.job.samples.titles
        return [
            shares_by_row(job, "γ", end.shares),
            by_feature(job, self.say("result.mean"), self.centres, mixture.means, ("π", mixture.weights)),
            *(by_feature(job, f"Σ{subscript(j)}", titles, spread) for j, spread in enumerate(mixture.covariances, 1)),
            figures(job, likelihood=end.likelihood, converged=isinstance(end, Converged)),
        ]

    def scores(self) -> Mapping[str, str]:
        count = len(np.unique(leaders(self.model.shares)))
        return {self.say("cluster.count"): str(count), self.say("likelihood"): num(self.model.likelihood)}
