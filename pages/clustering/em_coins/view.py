"""A finished run of EM with coins, and its outcome."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

from dm_core.clustering.em_coins import Maximised, Started
from dm_viz.lesson.results import Figures, ResultTable, by_row, figures
from dm_viz.lesson.view import View
from dm_viz.text.numbers import num, point

from ..common.view import leaders
from .settings import counts

COINS = ("A", "B")


class CoinsView(View[Maximised]):
    def set_up(self) -> None:
        self.counts = counts(self.job)
        self.fits = [step for step in self.steps[:-1] if isinstance(step, Started | Maximised)]
        """The start, and the end of each round."""
        self.likelihood = self.fits[-1].likelihood

    def result(self) -> Mapping[str, object]:
        coins, shares = self.model.coins, self.model.shares
        estimates = {"pi": coins.mix, "p": coins.p, "q": coins.q}
        return {"labels": leaders(shares), "responsibilities": shares, **estimates, "log_likelihood": self.likelihood}

    def tables(self) -> Sequence[ResultTable]:
        coins, shares = self.model.coins, self.model.shares
        likelier = self.say("result.coin"), [COINS[j] for j in leaders(shares)]
        return [
            by_row(likelier, *zip((f"γ({coin})" for coin in COINS), shares.T, strict=True)),
            Figures([*zip("πpq", astuple(coins), strict=True), *figures(self.job, likelihood=self.likelihood).values]),
        ]

    def scores(self) -> Mapping[str, str]:
        return {"π, p, q": point(astuple(self.model.coins)), self.say("likelihood"): num(self.likelihood)}
