"""What the DIANA lesson asks, and its statement as an exam problem."""

from functools import cached_property

import numpy as np

from dm_core.clustering.diana import Parties, Seeded, Split, Weighed, Widest
from dm_core.numeric import at_most
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.arithmetic import written_matrix
from dm_viz.lesson.blanks import Row, blanks, least
from dm_viz.lesson.hand import ROUNDERS, Hand, alike
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import Blank, Question, Use, within
from dm_viz.spec.sizes import PAIRS_BY_HAND
from dm_viz.views.matrix import as_shown

from ..common.hierarchy import K
from ..common.questions import limits
from .working import DianaWorking

LISTED = 12
"""Up to this many points, a table has a row for each. Of more, it asks only about the one that is chosen."""


class Questions:
    def __init__(self, view: DianaWorking) -> None:
        self.view, self.job, self.say, self.rule = view, view.job, view.say, view.rule
        self.bounds = [] if view.tiny else limits(self.job, PAIRS_BY_HAND, self.job[K])

    def statement(self) -> Explanation:
        say = self.say
        parts = say("statement", k=self.job[K]), say(f"statement.{self.rule}")
        return Explanation(say("title"), say.sentences(*parts, say(f"hierarchy.{self.job.data.kind}")))

    def ask(self, step: Step) -> Question | None:
        if isinstance(step, Widest) and len(step.state.clusters) > 1:
            return self._widest(step)
        if not within(self.bounds):
            return None
        match step:
            case Seeded():
                return self._seed(step)
            case Weighed() if len(step.parties.old) > 1:
                return self._move(step)
            case Split():
                rows: list[Row] = [
                    [self.say(key), Blank(part.height, worked=self._block(part.members, part.members).max(axis=(1, 2)))]
                    for key, part in zip(("splinter", "old"), step.fork.parts, strict=True)
                ]
                return self._table(self.say("ask.split", t=step.round), rows, self.say("hint.diameter"))
        return None

    def _table(self, prompt: str, rows: list[Row], hint: str, head: tuple[str, ...] = ()) -> Question:
        """The player shows the distances of a few points only, so it cannot ask about more."""
        use: Use = "both" if self.view.tiny else "sheet"
        return Question(prompt, rows, hint, head=head, use=use, hide=["dendrogram"])

    def _widest(self, step: Widest) -> Question:
        """The dendrogram has the diameters. They come from the matrix in sight, or else from the prompt."""
        say, clusters = self.say, step.state.clusters
        names, heights = [self.view.name(cluster) for cluster in clusters], np.array([c.height for c in clusters])
        ties = [names[at] for at in alike(heights, clusters.index(step.cluster))]
        facts = (say("ask.fact", name=self.view.name(c), count=len(c.members), gap=c.height) for c in clusters)
        prompt = say.sentences(*([] if self.view.tiny else facts), say("ask.widest"))
        row: Row = [say("hierarchy.cluster"), Blank(self.view.name(step.cluster), names, ties=ties)]
        return Question(prompt, [row], say("hint.widest"), use="quiz", hide=["dendrogram"])

    def _seed(self, step: Seeded) -> Question:
        say, members, m = self.say, step.cluster.members, len(step.means)
        names, worked = self.view.named(members), Hand().write(self._block(members, members).sum(axis=2) / (m - 1))
        means = blanks(step.means, worked, {"itself": step.means * (m - 1) / m, "sum": step.means * (m - 1)})
        choice: Row = [say("ask.seed"), least(names, -step.means, -worked)]
        if len(self.view.names) > LISTED:
            rows: list[Row] = [choice, [say("column.mean"), means[step.greatest[0]]]]
            return self._table(say("ask.first", t=step.round), rows, say("hint.mean"))
        rows = [[name, mean] for name, mean in zip(names, means, strict=True)]
        return self._table(say("ask.seeded", t=step.round), [*rows, choice], say("hint.mean"))

    def _move(self, step: Weighed) -> Question:
        say, p, hint = self.say, step.parties, self.say(f"statement.{self.rule}")
        names, m, (to_old, to_splinter) = self.view.named(p.old), len(p.old), self._weighed(p)
        options, first = [*names, say("ask.nobody")], int(p.movers[0]) if len(p.movers) else m
        others = self._movers(p, to_old, to_splinter) - {first}
        choice = Blank(options[first], options, ties=[options[at] for at in sorted(others)])
        if len(self.view.names) > LISTED:
            rows: list[Row] = [[say("ask.mover"), choice]]
            if self.rule == "average":
                gain = Blank((p.to_old - p.to_splinter).max(), worked=(to_old - to_splinter).max(axis=1))
                rows.append([say("ask.gain"), gain])
            prompt = say("ask.brief", t=step.round, count=len(p.splinter), name=self.view.names[p.splinter[-1]])
            return self._table(prompt, rows, hint)
        itself = p.to_old * ((m - 1) / m if self.rule == "average" else 0)
        columns = blanks(p.to_old, to_old, {"itself": itself}), blanks(p.to_splinter, to_splinter)
        rows = [[name, old, splinter] for name, old, splinter in zip(names, *columns, strict=True)]
        head = say("cluster.point"), say("column.to_old"), say("column.to_splinter")
        return self._table(say(f"ask.{self.rule}", t=step.round), [*rows, [say("ask.mover"), "", choice]], hint, head)

    def _weighed(self, p: Parties) -> tuple[Floats, Floats]:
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
        if self.view.tiny:
            matrix[-1] = as_shown(self.view.distances)
        return matrix
