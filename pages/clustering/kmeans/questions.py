"""What the k-means lesson asks, and its statement as an exam problem."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from dm_core.clustering.kmeans import Absorbed, Assigned, Averaged, Clustering, Converged, GaveUp, Measured, Moved
from dm_core.steps import Floats, Step
from dm_viz.lesson.arithmetic import between, lengths, squared_error
from dm_viz.lesson.blanks import blanks, least, named_rows
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import FIRST_ROUNDS, MOST_ROUNDS, Blank, Bound, Question, Row, Use
from dm_viz.spec.sizes import BY_HAND

from ..common.questions import CELLS, CLUSTERS, FEATURES, in_full, limits, long_run, positions
from ..common.working import COLUMNS
from .settings import UPDATE
from .view import KMeansView, cluster_sizes


class KMeansQuestions(Questions[KMeansView]):
    def set_up(self) -> None:
        self.points, self.centres = self.view.points, self.view.centres
        self.width, self.features = self.points.shape[1], ["", *self.job.samples.titles]
        distances = (self.say("to", centre=name) for name in self.centres)
        self.head = [self.say("cluster.point"), *distances, self.say("nearest")]
        self.is_few = self.view.is_small and len(self.centres) <= COLUMNS
        """Every round is asked for, and each centre has a table of its own."""
        self.is_narrow = len(self.centres) <= CLUSTERS and self.width <= FEATURES

    def bounds(self) -> list[Bound]:
        return [] if self.is_few else limits(self.job, BY_HAND, len(self.centres))

    def statement(self) -> Explanation:
        say, start = self.say, positions(self.centres, self.view.start)
        task = say(f"statement.{self.job[UPDATE]}", k=len(self.centres), centres=start)
        return self.pose(task, long_run(say, self.view.rounds))

    @for_step
    def measured(self, step: Measured) -> Question | None:
        if not self.is_narrow:
            return None
        # No cells are drawn yet, so the picture can stay.
        return replace(self._one_point(step.point, step.state.centres, step.distances), hide=["progress"])

    @for_step
    def absorbed(self, step: Absorbed) -> Question | None:
        if self._is_tabled(step):
            return self._one_point(step.point, step.previous, step.distances, self._online[step], "both")
        return self._one_point(step.point, step.previous, step.distances) if self.is_narrow else None

    @for_step
    def assigned(self, step: Assigned) -> Question | None:
        if self._is_tabled(step):
            return self._assignment(step)
        if 1 < step.round <= FIRST_ROUNDS and len(step.changed) and self.is_narrow:
            row = int(step.changed[0])
            return self._one_point(row, step.state.centres, step.distances[row])
        return None

    @for_step
    def averaged(self, step: Averaged) -> Question | None:
        """Nobody would add up a large cluster from the picture, so its sum is given."""
        if self.is_few:
            is_asked = self.width <= COLUMNS
        else:
            is_asked = step.round <= FIRST_ROUNDS and step.cluster == 0 and self.width <= FEATURES
        if not is_asked or not len(step.members):
            return None
        say, hand, name, count = self.say, Hand(), self.centres[step.cluster], len(step.members)
        total = hand.copy(self.points[step.members]).sum(axis=1) if self.is_few else hand.copy(step.total)
        slips = {"sum": step.total, "old-centre": (step.total + step.previous) / (count + 1)}
        row: Row = [name, *blanks(step.state.centres[step.cluster], total / count, slips)]
        given = "" if self.is_few else say("ask.total", j=step.cluster + 1, count=count, total=in_full(step.total))
        prompt = say.sentences(say("ask.averaged", t=step.round, centre=name), given)
        return Question(prompt, [row], say("hint.mean"), head=self.features, use="both" if self.is_few else "quiz")

    @for_step
    def moved(self, step: Moved) -> Question | None:
        if not self._is_tabled(step) or self.is_few or step.round >= self.view.rounds:
            return None
        prompt = self.say("ask.moved", t=step.round)
        return Question(prompt, self._centre_rows(step), self.say("hint.mean"), head=self.features, use="sheet")

    @for_step
    def ended(self, step: Converged | GaveUp) -> Question | None:
        if not self.has_tables:
            return None
        say, hand = self.say, Hand()
        gaps = hand.copy(self.points) - self._centres_by_hand(step, hand)[:, step.state.labels]
        sse: Row = ["SSE", Blank(step.sse, worked=squared_error(hand, gaps))]
        if self.is_few:
            return Question(say("ask.sse"), [sse], say("hint.sse"), is_result=True)
        rows = [*self._centre_rows(step), [*sse, *[""] * (self.width - 1)]]
        hint = say.sentences(say("hint.mean"), say("hint.sse"))
        return Question(say("ask.result"), rows, hint, head=self.features, use="sheet", is_result=True)

    def _is_tabled(self, step: Step) -> bool:
        return self.has_tables and (self.is_few or step.round <= MOST_ROUNDS)

    def _one_point(
        self, row: int, centres: Floats, distances: Floats, carried: Floats | None = None, use: Use = "quiz"
    ) -> Question:
        """The picture's cells show the nearest centre, so it is covered and the prompt gives the centres."""
        say, hand, x = self.say, Hand(), self.points[row]
        worked = lengths(hand, hand.copy([x]) - (hand.copy(centres) if carried is None else carried))
        prompt = say.sentences(
            say("ask.centres", centres=positions(self.centres, centres)),
            say("ask.measured", name=self.names[row], at=in_full(x)),
        )
        rows = [self._row(row, centres, distances, worked)]
        return Question(prompt, rows, say("hint.distance"), head=self.head, use=use, hide=["plane", "progress"])

    def _assignment(self, step: Assigned) -> Question:
        say, hand, centres = self.say, Hand(), step.state.centres
        worked = lengths(hand, between(hand.copy(self.points), hand.copy(centres)))
        rows = [self._row(i, centres, distances, worked[:, i]) for i, distances in enumerate(step.distances)]
        prompt, head = say("ask.assigned", t=step.round), self.head
        if step.distances.size > CELLS:
            rows = [[row[0], row[-1], row[1 + j]] for row, j in zip(rows, step.state.labels, strict=True)]
            prompt, head = say("ask.nearest", t=step.round), [head[0], head[-1], say("ask.gap")]
        return Question(prompt, rows, say("hint.distance"), head=head, use="sheet")

    def _row(self, row: int, centres: Floats, distances: Floats, worked: Floats) -> Row:
        slips = {"squared": distances**2, "manhattan": np.abs(centres - self.points[row]).sum(axis=1)}
        return [self.names[row], *blanks(distances, worked, slips), least(self.centres, distances, worked)]

    def _centre_rows(self, step: Moved) -> list[Row]:
        return named_rows(self.centres, step.state.centres, self._centres_by_hand(step, Hand()))

    def _centres_by_hand(self, step: Moved, hand: Hand) -> Floats:
        return self._online[step] if self.job[UPDATE] == "online" else _means(hand, self.points, step.state)

    @cached_property
    def _online(self) -> dict[Step, Floats]:
        """The students' centres (students, k, d) before each step. Each is moved from its last rounded place."""
        hand, held = Hand(), {}
        points, centres = hand.copy(self.points), hand.copy(self.view.start)
        for step in hand.each(self.steps):
            held[step] = centres
            if isinstance(step, Absorbed):
                centres = hand.write(centres + hand.write(_pulls(step)[:, None] * (points[:, [step.point]] - centres)))
        return held


def _pulls(step: Absorbed) -> Floats:
    """How much of the way to the point each centre goes. That of a cluster which it leaves goes backwards."""
    sizes = cluster_sizes(step.state)
    pulls = np.zeros(len(sizes))
    pulls[step.nearest[0]] = 1 / step.size
    if step.left >= 0 and sizes[step.left]:
        pulls[step.left] = -1 / sizes[step.left]
    return pulls


def _means(hand: Hand, points: Floats, state: Clustering) -> Floats:
    """An empty cluster keeps its centre."""
    members = state.labels == np.arange(len(state.centres))[:, None]
    sizes = members.sum(axis=1, keepdims=True)
    return hand.write(np.where(sizes > 0, members @ hand.copy(points) / sizes.clip(1), state.centres))
