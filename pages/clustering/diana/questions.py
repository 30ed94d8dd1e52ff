"""What the DIANA lesson asks, and its statement as an exam problem."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dm_core.clustering.diana import Parties, Seeded, Split, Weighed, Widest
from dm_core.numeric import at_most
from dm_core.steps import Floats, Ints
from dm_viz.lesson.arithmetic import written_matrix
from dm_viz.lesson.blanks import blanks, least, one_of
from dm_viz.lesson.hand import ROUNDERS, Hand, alike
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import Blank, Bound, Question, Row, Use
from dm_viz.spec.sizes import PAIRS_BY_HAND
from dm_viz.views.matrix import as_shown

from ..common.questions import limits
from ..common.settings_hierarchy import K
from .settings import RULE
from .view import DianaView

LISTED = 12
"""Up to this many points, a table has a row for each. Of more, it asks only about the one that is chosen."""


class DianaQuestions(Questions[DianaView]):
    def set_up(self) -> None:
        self.rule = self.job[RULE]

    def bounds(self) -> list[Bound]:
        return [] if self.view.has_matrix else limits(self.job, PAIRS_BY_HAND, self.job[K])

    def statement(self) -> Explanation:
        say = self.say
        task = say("statement", k=self.job[K])
        return self.pose(task, say(f"statement.{self.rule}"), say(f"hierarchy.{self.job.data.kind}"))

    @for_step
    def widest(self, step: Widest) -> Question | None:
        """The dendrogram has the diameters. They come from the matrix in sight, or else from the prompt."""
        say, name, clusters = self.say, self.view.name, step.state.clusters
        if len(clusters) == 1:
            return None
        at, heights = clusters.index(step.cluster), np.array([cluster.height for cluster in clusters])
        facts = (say("ask.fact", name=name(c), count=len(c.members), gap=c.height) for c in clusters)
        prompt = say("ask.widest") if self.view.has_matrix else say.sentences(*facts, say("ask.widest"))
        row: Row = [say("hierarchy.cluster"), one_of(list(map(name, clusters)), at, alike(heights, at))]
        return Question(prompt, [row], say("hint.widest"), use="quiz", hide=["dendrogram"])

    @for_step
    def seeded(self, step: Seeded) -> Question | None:
        if not self.has_tables:
            return None
        say, members, m = self.say, step.cluster.members, len(step.means)
        names, worked = self.named(members), Hand().write(self._block(members, members).sum(axis=2) / (m - 1))
        means = blanks(step.means, worked, {"itself": step.means * (m - 1) / m, "sum": step.means * (m - 1)})
        choice: Row = [say("ask.seed"), least(names, -step.means, -worked)]
        if len(self.names) > LISTED:
            rows: list[Row] = [choice, [say("column.mean"), means[step.greatest[0]]]]
            return self._table(say("ask.first", t=step.round), rows, say("hint.mean"))
        rows = [[name, mean] for name, mean in zip(names, means, strict=True)]
        return self._table(say("ask.seeded", t=step.round), [*rows, choice], say("hint.mean"))

    @for_step
    def weighed(self, step: Weighed) -> Question | None:
        if not self.has_tables or len(step.parties.old) == 1:
            return None
        say, p, hint = self.say, step.parties, self.say(f"statement.{self.rule}")
        names, m, (to_old, to_splinter) = self.named(p.old), len(p.old), self._to_groups(p)
        first = int(p.movers[0]) if len(p.movers) else m
        choice = one_of([*names, say("ask.nobody")], first, self._movers(p, to_old, to_splinter))
        if len(self.names) > LISTED:
            rows: list[Row] = [[say("ask.mover"), choice]]
            if self.rule == "average":
                gain = Blank((p.to_old - p.to_splinter).max(), worked=(to_old - to_splinter).max(axis=1))
                rows.append([say("ask.gain"), gain])
            prompt = say("ask.brief", t=step.round, count=len(p.splinter), name=self.names[p.splinter[-1]])
            return self._table(prompt, rows, hint)
        itself = p.to_old * ((m - 1) / m if self.rule == "average" else 0)
        columns = blanks(p.to_old, to_old, {"itself": itself}), blanks(p.to_splinter, to_splinter)
        rows = [[name, old, splinter] for name, old, splinter in zip(names, *columns, strict=True)]
        head = say("cluster.point"), say("column.to_old"), say("column.to_splinter")
        return self._table(say(f"ask.{self.rule}", t=step.round), [*rows, [say("ask.mover"), "", choice]], hint, head)

    @for_step
    def split(self, step: Split) -> Question | None:
        if not self.has_tables:
            return None
        rows: list[Row] = [
            [self.say(key), Blank(part.height, worked=self._block(part.members, part.members).max(axis=(1, 2)))]
            for key, part in zip(("splinter", "old"), step.fork.parts, strict=True)
        ]
        return self._table(self.say("ask.split", t=step.round), rows, self.say("hint.diameter"))

    def _table(self, prompt: str, rows: list[Row], hint: str, head: Sequence[str] = ()) -> Question:
        """The player shows the distances of a few points only, so it cannot ask about more."""
        use: Use = "both" if self.view.has_matrix else "sheet"
        return Question(prompt, rows, hint, head=head, use=use, hide=["dendrogram"])

    def _to_groups(self, p: Parties) -> tuple[Floats, Floats]:
        """The students' distances (students, m) from the old points to the rest of them, and to the splinter group."""
        hand, inner, across = Hand(), self._block(p.old, p.old), self._block(p.old, p.splinter)
        if self.rule == "average":
            return hand.write(inner.sum(axis=2) / (len(p.old) - 1)), hand.write(across.mean(axis=2))
        return np.where(np.eye(len(p.old), dtype=bool), np.inf, inner).min(axis=2), across.min(axis=2)

    def _movers(self, p: Parties, to_old: Floats, to_splinter: Floats) -> set[int]:
        """The positions that some student who rounds would choose. That past the last point stands for nobody."""
        m, to_old, to_splinter = len(p.old), to_old[:ROUNDERS], to_splinter[:ROUNDERS]
        if self.rule == "average":
            gains = to_old - to_splinter
            chosen, moves = gains.argmax(axis=1), ~at_most(to_old, to_splinter).all(axis=1)
            tied = alike(gains[0], int(p.movers[0])).tolist() if len(p.movers) else []
        else:
            sweep = np.roll(np.arange(m), -np.searchsorted(p.old, p.splinter[-1]) if len(p.splinter) > 1 else 0)
            ready = at_most(to_splinter, to_old)[:, sweep]
            chosen, moves, tied = sweep[ready.argmax(axis=1)], ready.any(axis=1), []
        return {*np.where(moves, chosen, m).tolist(), *tied}

    def _block(self, rows: Ints, columns: Ints) -> Floats:
        return self._by_hand[:, rows[:, None], columns]

    @cached_property
    def _by_hand(self) -> Floats:
        """The students' distances (students, n, n). The last one reads them from the picture, if it has them."""
        matrix = written_matrix(Hand(), self.job)
        if self.view.has_matrix:
            matrix[-1] = as_shown(self.view.distances)
        return matrix
