"""What the lesson on Gaussian mixtures asks, and its statement as an exam problem."""

from functools import cached_property

import numpy as np

from dm_core.clustering import em
from dm_core.clustering.em import Collapsed, Expected, LastFit, Maximised, Mixture, Refitted, Weighed
from dm_core.steps import Floats, Step
from dm_viz.lesson.arithmetic import compared, drifted, outcomes, shares_of
from dm_viz.lesson.blanks import blanks, least, named_rows
from dm_viz.lesson.hand import ROUNDERS, SETTLED, Hand, for_all
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import FIRST_ROUNDS, MOST_ROUNDS, Blank, Bound, Question, Row
from dm_viz.spec.sizes import BY_HAND, ONE_BY_ONE
from dm_viz.text.numbers import num, subscript
from dm_viz.views.grid import Entry, Grid

from ..common.questions import CLUSTERS, FEATURES, first_rows, in_full, in_order, long_run
from ..common.view import subscripted
from ..common.working import COLUMNS
from . import questions_by_hand as by_hand
from .settings import COVARIANCE, RIDGE
from .view import MixtureView, is_plain

INVERTED = 3
"""With more features than this, nobody inverts a covariance by hand."""
SAMPLE = 3
"""A run that is too large to work in full asks about this many points."""


class MixtureQuestions(Questions[MixtureView]):
    def set_up(self) -> None:
        self.points, self.rounds, self.k = self.view.points, self.view.rounds, len(self.view.centres)
        self.has_collapsed = isinstance(self.view.model, Collapsed)
        # The round in which a component collapses starts from one so thin that rounding leaves it no width.
        last = min(MOST_ROUNDS, self.rounds - 1 if self.has_collapsed else self.rounds)
        self.starts = {fit.round + 1: fit.mixture for fit in self.view.fits if fit.round < last}
        """What each round that is asked for starts from."""
        self.is_few = len(self.points) <= ONE_BY_ONE and self.view.is_line
        self.is_whole = len(self.points) <= BY_HAND and self.points.shape[1] <= INVERTED
        """The student works the run from its start. Otherwise each table gives the figures that it needs."""
        self.ends_in_full = self.is_whole and FIRST_ROUNDS < self.rounds <= SETTLED and not self.has_collapsed
        """The result's table asks for the last mixture."""
        self.rules = em.SHAPES[self.job[COVARIANCE]], self.job[RIDGE]
        self.is_free = self.job[COVARIANCE] != "tied" and not self.job[RIDGE]
        self.components = [str(j + 1) for j in range(self.k)]

    def bounds(self) -> list[Bound]:
        if self.is_few:
            return []
        return [Bound("clusters", self.k, CLUSTERS), Bound("features", self.points.shape[1], FEATURES)]

    def statement(self) -> Explanation:
        say, start = self.say, self.view.start
        rows: list[list[Entry]] = [
            [j + 1, weight, in_full(start.means[j]), in_full(start.covariances[j].diagonal())]
            for j, weight in enumerate(start.weights)
        ]
        return self.pose(
            say("statement", k=self.k, t=self.rounds),
            self.view.restrictions(),
            "" if self.view.is_line else say("statement.upright"),
            say("statement.collapse") if self.has_collapsed else "",
            long_run(say, self.rounds) if self.is_whole else say("tables.given"),
            say("tables.small"),
            formulas=[self.view.density()],
            grid=Grid([say("component"), "π", "μ", say("variances")], rows),
        )

    @for_step
    def weighed(self, step: Weighed) -> Question | None:
        if not self.has_tables or self.k > CLUSTERS or not is_plain(step):
            return None
        say, hand, weights, densities = self.say, Hand(), step.mixture.weights, np.exp(step.log_densities)
        worked = shares_of(hand, compared(hand, for_all(step.log_densities)) + np.log(hand.copy(weights)))
        shares = blanks(step.shares[step.point], worked, {"unnormalised": np.exp(step.log_joint)})
        rows = list(zip(self.components, map(num, weights), (f"{p:.4g}" for p in densities), shares, strict=True))
        prompt = say.sentences(say("ask.weighed", name=self.names[step.point]), say("tables.small"))
        return Question(prompt, rows, say("hint.shares"), head=[say("component"), "π", "p(x)", "γ"], use="quiz")

    @for_step
    def expected(self, step: Expected) -> Question | None:
        is_too_wide = self._is_first(step) and self.k > COLUMNS
        if not self._is_asked(step) or is_too_wide or not (self.is_whole or step.round == 1):
            return None
        say, names = self.say, self.names
        if self.is_whole:
            count, remark = first_rows(say, len(names), self.k)
            labels, worked = list(names[:count]), self._round(step.round)[0]
        else:
            hand, points = Hand(), self.points[:SAMPLE]
            labels = [f"{name} {in_full(x)}" for name, x in zip(names, points, strict=False)]
            remark = say("tables.first", count=len(labels))
            worked = by_hand.expect(hand, hand.copy(points), by_hand.copied(hand, step.mixture))
        unweighted = step.shares / step.mixture.weights
        unweighted /= unweighted.sum(axis=1, keepdims=True)
        rows: list[Row] = [
            [label, *blanks(step.shares[i], worked[:, i], {"unweighted": unweighted[i]})]
            for i, label in enumerate(labels)
        ]
        head = [say("cluster.point"), *subscripted("γ", self.k)]
        start = self._restart(step.mixture) if step.round > FIRST_ROUNDS else ""
        prompt = say.sentences(say("ask.expected", t=step.round), remark, start)
        return Question(prompt, rows, say("hint.shares"), head=head, use="sheet")

    @for_step
    def refitted(self, step: Refitted) -> Question | None:
        if not self._is_asked(step):
            return None
        return self._component(step) if self._is_first(step) and self.is_free else self._from_sums(step)

    @for_step
    def maximised(self, step: Maximised) -> Question | None:
        t = step.round
        if not self._is_asked(step) or not self.is_whole or (self.ends_in_full and t == self.rounds):
            return None
        if self._is_first(step) and (self.is_free or t < min(self.rounds, FIRST_ROUNDS)):
            return None
        return self._mixture(self.say("ask.maximised", t=t), step.mixture, self._round(t)[1])

    @for_step
    def ended(self, step: LastFit) -> Question | None:
        if not self.has_tables or self.rounds <= FIRST_ROUNDS:
            return None
        if not self.ends_in_full:
            return self._last_point(step)
        worked = outcomes([self._figures(mixture) for _, mixture in self._by_hand], self._figures(step.mixture))
        return self._mixture(self.say("ask.result", t=self.rounds), step.mixture, worked, is_result=True)

    def _is_asked(self, step: Step) -> bool:
        return self.has_tables and (step.round <= FIRST_ROUNDS or step.round in self.starts)

    def _is_first(self, step: Step) -> bool:
        """Working that is stored for a few values on a line has no room for more tables in the first rounds."""
        return self.is_few and step.round <= FIRST_ROUNDS

    def _restart(self, mixture: Mixture) -> str:
        say, parts = self.say, []
        for j, column in enumerate(self._figures(mixture).T):
            figures = (f"{label} = {num(figure)}" for label, figure in zip(self._labels, column, strict=True))
            parts.append(say("ask.start", j=j + 1, figures=say.commas(figures)))
        return say.sentences(say("ask.restart"), *parts)

    def _component(self, step: Refitted) -> Question:
        """For one feature. The picture has the shares to two decimals only, so the prompt gives them."""
        say, j, x, worked = self.say, step.component, self.points[:, 0], self._by_hand[step.round - 1][1]
        mean, variance = step.mixture.means[j, 0], step.mixture.covariances[j, 0, 0]
        own = x[step.shares.argmax(axis=1) == j]
        mean_slips = {"over-n": step.total[0] / len(x)} | ({"hard": own.mean()} if len(own) else {})
        variance_slips = {"old-mean": variance + (mean - step.previous.means[j, 0]) ** 2, "deviation": variance**0.5}
        row = [
            Blank(step.mixture.weights[j], worked=worked.weights[:, j]),
            Blank(mean, slips=mean_slips, worked=worked.means[:, j, 0]),
            Blank(variance, slips=variance_slips, worked=worked.covariances[:, j, 0, 0]),
        ]
        prompt = say("ask.refitted", t=step.round, j=j + 1, shares=in_order(say, step.shares[:, j].round(3)))
        return Question(prompt, [row], say("hint.refit"), head=["π", "μ", "σ²"])

    def _from_sums(self, step: Refitted) -> Question:
        say, hand, j, n = self.say, Hand(), step.component, len(self.points)
        mass = hand.copy([step.mass])
        means = hand.copy(step.total) / np.where(mass > 0, mass, np.nan)
        weight = Blank(step.mixture.weights[j], worked=mass[:, 0] / n)
        row = [weight, *blanks(step.mixture.means[j], means, {"over-n": step.total / n})]
        prompt = say("ask.sums", t=step.round, j=j + 1, n=n, mass=step.mass, total=in_full(step.total))
        head = ["π", *(f"μ({title})" for title in self.job.samples.titles)]
        is_tabled = not self.is_whole and step.round == 1
        return Question(prompt, [row], say("hint.refit"), head=head, use="both" if is_tabled else "quiz")

    def _mixture(self, prompt: str, mixture: Mixture, worked: Floats, is_result: bool = False) -> Question:
        """A column for each component."""
        rows, head = named_rows(self._labels, self._figures(mixture), worked), [self.say("component"), *self.components]
        return Question(prompt, rows, self.say("hint.refit"), head=head, use="sheet", is_result=is_result)

    @cached_property
    def _labels(self) -> list[str]:
        """Those of a component's figures."""
        spreads = [f"Σ{subscript(a + 1)}{subscript(b + 1)}" for a, b in zip(*self._entries, strict=True)]
        means = ["μ"] if self.view.is_line else [f"μ({title})" for title in self.job.samples.titles]
        return ["π", *means, *(spreads if len(spreads) > 1 else ["σ²"])]

    @cached_property
    def _entries(self) -> tuple[list[int], list[int]]:
        """The rows and columns of a covariance's entries that are free to differ."""
        shape, d = self.job[COVARIANCE], self.points.shape[1]
        if shape == "spherical":
            return [0], [0]
        rows, columns = np.diag_indices(d) if shape == "diagonal" else np.triu_indices(d)
        return rows.tolist(), columns.tolist()

    def _figures(self, mixture: Mixture) -> Floats:
        """The weights, means and covariances' entries (…, figures, k), of the run or of the students."""
        parts = mixture.weights[..., None], mixture.means, mixture.covariances[..., *self._entries]
        return np.swapaxes(np.concatenate(parts, axis=-1), -1, -2)

    def _last_point(self, step: LastFit) -> Question:
        """Nobody reaches this ending by hand, so its figures are given, for the point that is most in doubt."""
        say, hand, mixture, i = self.say, Hand(), step.mixture, int(step.shares.max(axis=1).argmin())
        squares = em.mahalanobis(self.points[[i]], mixture)[0]
        given = squares, np.linalg.slogdet(mixture.covariances)[1], mixture.weights
        worked = by_hand.weigh(hand, *map(hand.copy, given))
        rows: list[Row] = [
            [self.components[j], *(num(column[j]) for column in given), share]
            for j, share in enumerate(blanks(step.shares[i], worked))
        ]
        rows.append([say("ask.cluster"), "", "", "", least(self.components, -step.shares[i], -worked)])
        head, prompt = [say("component"), "D²", "ln |Σ|", "π", "γ"], say("ask.last", name=self.names[i])
        return Question(prompt, rows, say("hint.last"), head=head, use="sheet", is_result=True)

    def _round(self, t: int) -> tuple[Floats, Floats]:
        """The students' shares and new figures in round t.

        Rounding errors grow until they would cover a slip, so a later round starts afresh from the figures in its
        prompt. Those who carry on from their own figures are then taking another route.
        """
        shares, mixture = self._by_hand[t - 1]
        if t <= FIRST_ROUNDS:
            return drifted(shares, t), drifted(self._figures(mixture), t)
        hand = Hand()
        points, start = hand.copy(self.points), by_hand.copied(hand, self.starts[t])
        fresh, fitted = by_hand.one_round(hand, points, start, *self.rules)
        carried = self._figures(mixture)[:ROUNDERS]
        return np.vstack([fresh, shares[:ROUNDERS]]), np.vstack([self._figures(fitted), carried])

    @cached_property
    def _by_hand(self) -> list[tuple[Floats, Mixture]]:
        """The students' shares and their new mixture in each round."""
        hand, done = Hand(), []
        points, mixture = hand.copy(self.points), by_hand.copied(hand, self.view.start)
        for _ in hand.rounds(self.rounds if self.ends_in_full else min(self.rounds, MOST_ROUNDS)):
            shares, mixture = by_hand.one_round(hand, points, mixture, *self.rules)
            done.append((shares, mixture))
        return done
