"""What the AGNES lesson asks, and its statement as an exam problem."""

from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np

from dm_core.clustering.agnes import LINKAGES, Closest, Cut, Joined, Measured, Merged
from dm_core.steps import Floats, Ints
from dm_viz.lesson.arithmetic import roots, written_matrix
from dm_viz.lesson.blanks import least, one_of
from dm_viz.lesson.hand import STUDENTS, Hand
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import Blank, Bound, Question, Row, Use
from dm_viz.spec.sizes import PAIRS_BY_HAND

from ..common.questions import limits
from .settings import LINKAGE
from .view import DEFINITIONS, WARD, AgnesView

MENU = 12
"""Of many clusters, this many of the closest pairs are offered."""


class AgnesQuestions(Questions[AgnesView]):
    def set_up(self) -> None:
        self.linkage, self.name = self.job[LINKAGE], self.view.name
        self.hint = self.say(f"linkage.{self.linkage}")

    def bounds(self) -> list[Bound]:
        return [] if self.view.has_matrix else limits(self.job, PAIRS_BY_HAND)

    def statement(self) -> Explanation:
        say = self.say
        task = say("statement", linkage=say(f"setting.linkage.{self.linkage}"), k=len(self.view.model.cut.clusters))
        formulas = [DEFINITIONS[self.linkage]]
        if self.linkage == "ward":
            formulas.append(rf"d(A \cup B, C) = {WARD}")
        return self.pose(task, say(f"hierarchy.{self.job.data.kind}"), self.hint, formulas=formulas)

    @for_step
    def closest(self, step: Closest) -> Question | None:
        if not self.has_tables:
            return None
        say, view, height = self.say, self.view, step.fork.whole.height
        pairs = np.array(list(combinations(np.unique(step.labels), 2)))
        exact = self._by_hand[0, *pairs.T]
        taken = (pairs == [part.number for part in step.fork.parts]).all(axis=1)
        if not view.has_matrix:
            offered = np.sort(np.lexsort([exact, ~taken])[:MENU])
            pairs, exact, taken = pairs[offered], exact[offered], taken[offered]
        worked = self._by_hand[:, *pairs.T]
        farther = exact[exact > height * (1 + 1e-6)]
        slips = {"other-pair": farther.min()} if len(farther) else {}
        earlier = [fork.whole.height for fork in view.model.forks[::-1][: step.round - 1]]
        gap = Blank(height, slips=slips, worked=worked[:, taken.argmax()], rivals=earlier[-1:])
        rows: list[Row] = [[say("height"), gap]]
        if len(pairs) > 1:
            names = [" + ".join(view.name(view.tree.clusters[number]) for number in pair) for pair in pairs.tolist()]
            rows.insert(0, [say("ask.pair"), least(names, exact, worked)])
        use: Use = "both" if view.has_matrix else "sheet"
        return Question(say("ask.closest", t=step.round), rows, say("hint.closest"), use=use, hide=["dendrogram"])

    @for_step
    def merged(self, step: Merged) -> Question | None:
        new, left = step.fork.whole, len(self.names) - step.round
        if left == 1:
            return None
        if not self.view.has_matrix:
            return self._one_distance(step, 0) if step.round <= 3 or left < 8 else None
        rows = [
            (self.name(other), self._new(step, at, self._by_hand[:, new.number, other.number]))
            for at, other in enumerate(step.matrix.clusters[:-1])
        ]
        return Question(self.say("ask.merged", new=self.name(new)), rows, self.hint, use="sheet")

    @for_step
    def measured(self, step: Measured) -> Question:
        return self._one_distance(step, step.other)

    @for_step
    def cut(self, step: Cut) -> Question | None:
        say, cut, k = self.say, self.view.model.cut, len(self.view.model.cut.clusters)
        if self.view.has_matrix and len(self.names) > 1:
            together = Blank(frozenset(self.named(np.flatnonzero(step.labels == step.labels[0]))), self.names)
            prompt = say("ask.cut", k=k, name=self.names[0])
            return Question(prompt, [[say("hierarchy.members"), together]], say("hint.cut"))
        if not self.has_tables or k == 1:
            return None
        options = [str(j + 1) for j in range(k)]
        rows = [(name, one_of(options, j)) for name, j in zip(self.names, cut.flat(), strict=True)]
        head = [say("cluster.point"), say("hierarchy.cluster")]
        return Question(say("ask.labels", k=k), rows, say("hint.cut"), head=head, use="sheet")

    def _one_distance(self, step: Joined, at: int) -> Question:
        say, hand, u = self.say, Hand(), step.union
        a, b, new, other = map(self.name, (*step.fork.parts, step.fork.whole, step.matrix.clusters[at]))
        facts = {"a": a, "b": b, "other": other, "new": new, "to_a": u.to_a[at], "to_b": u.to_b[at]}
        prompt = say("ask.measured", **facts)
        if self.linkage in ("average", "ward"):
            sizes = say("ask.sizes", size_a=u.size_a, size_b=u.size_b, size=u.sizes[at], gap=u.between, **facts)
            prompt = say.sentences(sizes, prompt)
        given = (hand.copy([gap]) for gap in (u.to_a[at], u.to_b[at], u.between))
        worked = self._linked(hand, (u.size_a, u.size_b, u.sizes[[at]]), *given)[:, 0]
        row: Row = [f"d({new}, {other})", self._new(step, at, worked)]
        return Question(prompt, [row], self.hint, use="quiz", hide=["dendrogram"])

    def _new(self, step: Joined, at: int, worked: Floats) -> Blank:
        u = step.union
        slips = {name: float(LINKAGES[name](u)[at]) for name in ("single", "complete")}
        if self.linkage == "average":
            slips["unweighted"] = float(LINKAGES["average"](replace(u, size_a=1, size_b=1))[at])
        return Blank(step.matrix.gaps[-1, at], slips=slips, worked=worked)

    def _linked(self, hand: Hand, sizes: tuple[int, int, Ints], to_a: Floats, to_b: Floats, between: Floats) -> Floats:
        """The students' distances (students, m) from A ∪ B to m clusters, given the sizes of A, of B and of those."""
        a, b, c = sizes
        if self.linkage == "average":
            return hand.write((a * to_a + b * to_b) / (a + b))
        if self.linkage == "ward":
            terms = [((a + c) / (a + b + c), to_a**2), ((b + c) / (a + b + c), to_b**2), (-c / (a + b + c), between**2)]
            whole = np.sum([share * square for share, square in terms], axis=0)
            return roots(hand, whole, np.sum([share * hand.write(square) for share, square in terms], axis=0))
        return np.minimum(to_a, to_b) if self.linkage == "single" else np.maximum(to_a, to_b)

    @cached_property
    def _by_hand(self) -> Floats:
        """The students' distances (students, 2n − 1, 2n − 1) between the clusters that meet, by their numbers."""
        hand, forks, n = Hand(), self.view.model.forks[::-1], len(self.names)
        gaps, present = np.zeros((STUDENTS, 2 * n - 1, 2 * n - 1)), np.arange(n)
        gaps[:, :n, :n] = written_matrix(hand, self.job)
        sizes = np.array([1] * n + [len(fork.whole.members) for fork in forks])
        for fork in hand.each(forks):
            (a, b), new = (part.number for part in fork.parts), fork.whole.number
            others = np.setdiff1d(present, [a, b])
            old = gaps[:, a, others], gaps[:, b, others], gaps[:, a, [b]]
            gaps[:, new, others] = gaps[:, others, new] = self._linked(hand, (sizes[a], sizes[b], sizes[others]), *old)
            present = np.append(others, new)
        return gaps
