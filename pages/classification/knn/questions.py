"""What the k-NN lesson asks, and its statement as an exam problem."""

from functools import cached_property

import numpy as np

from dm_core.classification.knn import Circled, Counted, Measured, Sorted, Voted
from dm_core.steps import Floats, Ints
from dm_viz.lesson.blanks import one_of
from dm_viz.lesson.hand import PLAIN, SMALL, Hand, alike
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import Blank, Question, Row, Use
from dm_viz.spec.common import SCALE
from dm_viz.spec.sizes import BY_HAND, FEW_ROWS
from dm_viz.text.numbers import point

from .settings import METRIC, VOTE
from .view import KnnView

TALLIED = 6
"""With more classes than this, only those of the neighbours have their votes counted."""


class KnnQuestions(Questions[KnnView]):
    def set_up(self) -> None:
        self.model, self.query, self.voted = self.view.model, self.view.query, self.view.voted
        self.distance_hint = self.say(f"hint.{self.job[METRIC]}")

    def statement(self) -> Explanation:
        say, samples = self.say, self.job.samples
        metric, vote = say(f"statement.{self.job[METRIC]}", p=self.model.p), say(f"statement.{self.job[VOTE]}")
        at = point(samples.unscaled(self.query), 6, most=200)
        task = say("statement", at=at, k=self.model.k, metric=metric, vote=vote)
        scaled = say("scaled") if self.job[SCALE] else ""
        exact = say("statement.exact") if self.view.is_exact else ""
        nearest = self.voted.distances[self.voted.distances > 0].min(initial=1)
        small = say("tables.small") if nearest**2 < SMALL else ""
        return self.pose(scaled, task, exact, say("used", features=samples.titles), small)

    @for_step
    def measured(self, step: Measured) -> Question | None:
        say, row = self.say, step.row
        if row >= 3 or len(self.query) > 4:
            return None
        prompt = say("ask.measured", name=self.names[row], at=point(self.view.x[row]), query=point(self.query))
        blank = self._distance(row, self._measure(Hand(), np.array([row]))[:, 0])
        return Question(prompt, [[say("distance"), blank]], self.distance_hint, use="quiz")

    @for_step
    def ranked(self, step: Sorted) -> Question | None:
        """Every row's distance, or with many rows the smallest."""
        if not self.has_tables:
            return None
        say, (distances, _) = self.say, self._by_hand
        labelled = dict(enumerate(self.names))
        prompt, corner = say("ask.sorted"), say("column.row")
        if not self.view.is_small:
            smallest = step.order[: min(self.model.k + 2, FEW_ROWS)].tolist()
            labelled = {row: str(place) for place, row in enumerate(smallest, 1)}
            prompt, corner = say("ask.smallest", count=len(smallest)), say("rank")
        rows: list[Row] = [[label, self._distance(row, distances[:, row])] for row, label in labelled.items()]
        return Question(prompt, rows, self.distance_hint, head=[corner, say("distance")], use="sheet")

    @for_step
    def circled(self, step: Circled) -> Question | None:
        if not self.has_tables:
            return None
        say, k, hint = self.say, self.model.k, self.say("hint.nearest")
        # The sorted distances would tell, so the player asks this only where the plane is enough.
        use: Use = "both" if self.view.is_small and len(self.query) <= 2 else "sheet"
        # Rows that tie for the last place are equally right, which one set cannot express.
        if len(step.left_out):
            last, (distances, _) = step.nearest[-1], self._by_hand
            prompt, label, blank = say("ask.radius", k=k), say("distance"), self._distance(last, distances[:, last])
        else:
            nearest = frozenset(self.named(step.nearest))
            prompt, label, blank = say("ask.circled", k=k), say("neighbours"), Blank(nearest, self.names)
        return Question(say.sentences(prompt, self._close()), [[label, blank]], hint, use=use, hide=["distances"])

    @for_step
    def counted(self, step: Counted) -> None:
        """The votes are asked for together."""

    @for_step
    def elected(self, step: Voted) -> Question | None:
        if not self.has_tables:
            return None
        say, classes, labels = self.say, self.view.classes, self.view.y[step.nearest]
        counts, (_, votes) = np.bincount(labels, minlength=len(classes)), self._by_hand
        rows: list[Row] = []
        for c in range(len(classes)) if len(classes) <= TALLIED else np.unique(labels).tolist():
            blank = Blank(counts[c])
            if self.model.power:
                blank = Blank(step.votes[c], slips={"unweighted": counts[c]}, worked=votes[:, c])
            rows.append([say("tally", name=classes[c]), blank])
        slips = {"unweighted": classes[counts.argmax()]} if self.model.power else {"nearest": classes[labels[0]]}
        rows.append([say("prediction"), one_of(classes, step.prediction, alike(step.votes, step.prediction), slips)])
        return Question(say("ask.voted"), rows, say(f"statement.{self.job[VOTE]}"), use="sheet")

    def _close(self) -> str:
        """The order of the rows that rounding can move into the neighbours or out of them."""
        chosen = np.argsort(self._by_hand[0][:-PLAIN].round(9), kind="stable")[:, : self.model.k]
        nearest = set(self.voted.nearest.tolist())
        doubtful = {row for own in chosen.tolist() for row in nearest.symmetric_difference(own)}
        names = [self.names[row] for row in self.voted.order if row in doubtful]
        return self.say("ask.close", rows=self.say.commas(names)) if names else ""

    def _distance(self, row: int, worked: Floats) -> Blank:
        distances = self.voted.distances
        d, blocks = distances[row], np.abs(self.view.x[row] - self.query).sum()
        slips = {"squared": d * d, "manhattan": blocks} if self.model.p == 2 else {}
        return Blank(d, slips=slips, worked=worked, rivals=distances[:BY_HAND].tolist())

    @cached_property
    def _by_hand(self) -> tuple[Floats, Floats]:
        """The students' distances (students, n) and votes (students, classes)."""
        hand, nearest = Hand(), self.voted.nearest
        distances = self._measure(hand, np.arange(len(self.names)))
        if self.view.is_exact:
            return distances, hand.copy(self.voted.votes)
        with np.errstate(all="ignore"):
            weights = hand.write(1 / hand.significant(distances[:, nearest] ** self.model.power))
            return distances, weights @ np.eye(len(self.view.classes))[self.view.y[nearest]]

    @np.errstate(all="ignore")
    def _measure(self, hand: Hand, rows: Ints) -> Floats:
        """The students' distances (students, rows) from the query."""
        p, query = self.model.p, self.query
        gaps = np.abs(hand.copy(self.view.x[rows]) - hand.copy([query]))
        if np.isinf(p) or len(query) == 1:
            return hand.write(gaps.max(axis=2))
        powers = gaps**p
        is_small = powers[0].sum(axis=1, keepdims=True) < SMALL
        return hand.write(np.where(is_small, hand.significant(powers), hand.write(powers)).sum(axis=2) ** (1 / p))
