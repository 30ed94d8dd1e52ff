"""What the lesson on Gaussian mixtures asks, and its statement as an exam problem."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dm_core.clustering.em import (
    SHAPES,
    Collapsed,
    Expected,
    Fit,
    Maximised,
    Mixture,
    Refitted,
    Weighed,
    mahalanobis,
)
from dm_core.steps import Floats, Step
from dm_viz.lesson.arithmetic import compared, drifted, outcomes, shares_of
from dm_viz.lesson.blanks import Row, blanks, least, named_rows
from dm_viz.lesson.hand import ROUNDERS, SETTLED, Hand, for_all
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import FIRST_ROUNDS, MOST_ROUNDS, Blank, Bound, Question, within
from dm_viz.spec.sizes import BY_HAND
from dm_viz.text.numbers import num, subscript
from dm_viz.views.grid import Entry, Grid

from ..common.questions import CLUSTERS, FEATURES, feature_titles, first_rows, in_full, long_run
from ..common.soft import COLUMNS, WORKED
from . import by_hand
from .settings import COVARIANCE, RIDGE
from .working import Working, is_plain

INVERTED = 3
"""With more features than this, nobody inverts a covariance by hand."""
SAMPLE = 3
"""A run that is too large to work in full asks about this many points."""


class Questions:
    def __init__(self, working: Working, fits: Sequence[Fit], end: Fit) -> None:
        self.working, self.start, self.end = working, fits[0].mixture, end
        # The round in which a component collapses starts from one so thin that rounding leaves it no width.
        last = min(MOST_ROUNDS, working.rounds - 1 if isinstance(end, Collapsed) else working.rounds)
        self.starts = {fit.round + 1: fit.mixture for fit in fits if fit.round < last}
        """What each round that is asked for starts from."""
        self.job, self.say, self.points, self.rounds = working.job, working.say, working.points, working.rounds
        (n, d), k = self.points.shape, len(self.start.weights)
        self.is_few = n <= WORKED and d == 1
        self.is_whole = n <= BY_HAND and d <= INVERTED
        """The student works the run from its start. Otherwise each table gives the figures that it needs."""
        self.rules = SHAPES[self.job[COVARIANCE]], self.job[RIDGE]
        self.is_free = self.job[COVARIANCE] != "tied" and not self.job[RIDGE]
        self.bounds = [] if self.is_few else [Bound("clusters", k, CLUSTERS), Bound("features", d, FEATURES)]

    def statement(self) -> Explanation:
        say, start, shape, ridge = self.say, self.start, self.job[COVARIANCE], self.job[RIDGE]
        text = say.sentences(
            say("statement", k=len(start.weights), t=self.rounds),
            "" if shape == "full" else say(f"refitted.{shape}"),
            say("refitted.ridge", ridge=ridge) if ridge else "",
            "" if self.working.is_line else say("statement.upright"),
            say("statement.collapse") if isinstance(self.end, Collapsed) else "",
            long_run(say, self.rounds) if self.is_whole else say("tables.given"),
            say("tables.small"),
        )
        rows: list[list[Entry]] = [
            [j + 1, weight, in_full(start.means[j]), in_full(start.covariances[j].diagonal())]
            for j, weight in enumerate(start.weights)
        ]
        grid = Grid([say("component"), "π", "μ", say("variances")], rows)
        return Explanation(say("title"), text, [self.working.density()], grid)

    def ask(self, step: Step) -> Question | None:
        if not within(self.bounds) or (step.round > FIRST_ROUNDS and step.round not in self.starts):
            return None
        # Working that is stored for a few values on a line has no room for more tables in the first rounds.
        is_first = self.is_few and step.round <= FIRST_ROUNDS
        match step:
            case Weighed() if len(step.squares) <= CLUSTERS and is_plain(step):
                return self._one_point(step)
            case Expected() if is_first and len(self.start.weights) > COLUMNS:
                return None
            case Expected() if self.is_whole or step.round == 1:
                return self._shares(step)
            case Refitted() if is_first and self.is_free:
                return self._component(step)
            case Refitted():
                return self._from_sums(step)
            case Maximised() | Collapsed() if not step.round and self.rounds > FIRST_ROUNDS:
                return self._result(step)
            case Maximised() if is_first and (self.is_free or step.round < min(self.rounds, FIRST_ROUNDS)):
                return None
            case Maximised() if self.is_whole and step.round and (step.round < self.rounds or not self._ends_in_full):
                worked = self._round(step.round)[1]
                return self._mixture(self.say("ask.maximised", t=step.round), step.mixture, worked)
        return None

    @property
    def _ends_in_full(self) -> bool:
        """The result's table asks for the last mixture."""
        return self.is_whole and FIRST_ROUNDS < self.rounds <= SETTLED and isinstance(self.end, Maximised)

    def _one_point(self, step: Weighed) -> Question:
        say, hand, weights, densities = self.say, Hand(), step.mixture.weights, np.exp(step.log_densities)
        worked = shares_of(hand, compared(hand, for_all(step.log_densities)) + np.log(hand.copy(weights)))
        shares = blanks(step.shares[step.point], worked, {"unnormalised": np.exp(step.log_joint)})
        rows: list[Row] = [
            [str(j + 1), num(weights[j]), f"{densities[j]:.4g}", share] for j, share in enumerate(shares)
        ]
        prompt = say.sentences(say("ask.weighed", name=self.working.names[step.point]), say("tables.small"))
        return Question(prompt, rows, say("hint.shares"), head=[say("component"), "π", "p(x)", "γ"], use="quiz")

    def _shares(self, step: Expected) -> Question:
        say, names, weights = self.say, self.working.names, step.mixture.weights
        if self.is_whole:
            count, remark = first_rows(say, len(names), len(weights))
            labels, worked = list(names[:count]), self._round(step.round)[0]
        else:
            hand, points = Hand(), self.points[:SAMPLE]
            labels = [f"{name} {in_full(x)}" for name, x in zip(names, points, strict=False)]
            remark = say("tables.first", count=len(labels))
            worked = by_hand.expect(hand, hand.copy(points), by_hand.copied(hand, step.mixture))
        unweighted = step.shares / weights
        unweighted /= unweighted.sum(axis=1, keepdims=True)
        rows: list[Row] = [
            [label, *blanks(step.shares[i], worked[:, i], {"unweighted": unweighted[i]})]
            for i, label in enumerate(labels)
        ]
        head = [say("cluster.point"), *(f"γ{subscript(j + 1)}" for j in range(len(weights)))]
        start = self._restart(step.mixture) if step.round > FIRST_ROUNDS else ""
        prompt = say.sentences(say("ask.expected", t=step.round), remark, start)
        return Question(prompt, rows, say("hint.shares"), head=head, use="sheet")

    def _restart(self, mixture: Mixture) -> str:
        say, parts = self.say, []
        for j, column in enumerate(self._figures(mixture).T):
            figures = (f"{label} = {num(figure)}" for label, figure in zip(self._labels, column, strict=True))
            parts.append(say("ask.start", j=j + 1, figures=say("list.comma").join(figures)))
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
        listed = say("list.comma").join(num(round(share, 3)) for share in step.shares[:, j])
        prompt = say("ask.refitted", t=step.round, j=j + 1, shares=listed)
        return Question(prompt, [row], say("hint.refit"), head=["π", "μ", "σ²"])

    def _from_sums(self, step: Refitted) -> Question:
        say, hand, j, n = self.say, Hand(), step.component, len(self.points)
        mass = hand.copy([step.mass])
        means = hand.copy(step.total) / np.where(mass > 0, mass, np.nan)
        row = [
            Blank(step.mixture.weights[j], worked=mass[:, 0] / n),
            *blanks(step.mixture.means[j], means, {"over-n": step.total / n}),
        ]
        prompt = say("ask.sums", t=step.round, j=j + 1, n=n, mass=step.mass, total=in_full(step.total))
        head = ["π", *(f"μ({title})" for title in feature_titles(self.job))]
        is_tabled = not self.is_whole and step.round == 1
        return Question(prompt, [row], say("hint.refit"), head=head, use="both" if is_tabled else "quiz")

    def _mixture(self, prompt: str, mixture: Mixture, worked: Floats, is_result: bool = False) -> Question:
        """A column for each component."""
        rows = named_rows(self._labels, self._figures(mixture), worked)
        head = [self.say("component"), *(str(j + 1) for j in range(len(mixture.weights)))]
        return Question(prompt, rows, self.say("hint.refit"), head=head, use="sheet", is_result=is_result)

    @cached_property
    def _labels(self) -> list[str]:
        """Those of a component's figures."""
        spreads = [f"Σ{subscript(a + 1)}{subscript(b + 1)}" for a, b in zip(*self._entries, strict=True)]
        means = ["μ"] if self.working.is_line else [f"μ({title})" for title in feature_titles(self.job)]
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

    def _result(self, step: Maximised | Collapsed) -> Question:
        if not self._ends_in_full:
            return self._last_point(step)
        worked = outcomes([self._figures(mixture) for _, mixture in self._by_hand], self._figures(step.mixture))
        return self._mixture(self.say("ask.result", t=self.rounds), step.mixture, worked, is_result=True)

    def _last_point(self, step: Fit) -> Question:
        """Nobody reaches this ending by hand, so its figures are given, for the point that is most in doubt."""
        say, hand, mixture, i = self.say, Hand(), step.mixture, int(step.shares.max(axis=1).argmin())
        given = mahalanobis(self.points[[i]], mixture)[0], np.linalg.slogdet(mixture.covariances)[1], mixture.weights
        worked = by_hand.weigh(hand, *map(hand.copy, given))
        names = [str(j + 1) for j in range(len(mixture.weights))]
        rows: list[Row] = [
            [names[j], *(num(column[j]) for column in given), share]
            for j, share in enumerate(blanks(step.shares[i], worked))
        ]
        rows.append([say("ask.cluster"), "", "", "", least(names, -step.shares[i], -worked)])
        head, prompt = [say("component"), "D²", "ln |Σ|", "π", "γ"], say("ask.last", name=self.working.names[i])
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
        points, mixture = hand.copy(self.points), by_hand.copied(hand, self.start)
        for _ in hand.rounds(self.rounds if self._ends_in_full else min(self.rounds, MOST_ROUNDS)):
            shares, mixture = by_hand.one_round(hand, points, mixture, *self.rules)
            done.append((shares, mixture))
        return done
