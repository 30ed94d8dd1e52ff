"""What every ensemble lesson says of a new member, of the vote, and of how a query is answered."""

from collections.abc import Sequence

import numpy as np

from dm_core.ensembles.committee import Answered, Asked, Consulting, Member, OutOfWork, Tally
from dm_core.ensembles.learners import NodeSplit
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.accuracy import ClassifierWorking
from dm_viz.lesson.parts import Explanation, for_step
from dm_viz.text import tex
from dm_viz.text.numbers import num
from dm_viz.views.grid import Cell, Entry, Grid, greatest
from dm_viz.views.shapes import clipped

from .view import Ensemble, fraction, name_of

ROWS = 6
SYMBOLS = {"entropy": "H", "gini": r"\mathrm{Gini}"}


def some_rows(*candidates: int) -> Ints:
    """As many of the first as a table holds, in the data's order."""
    return np.sort(list(dict.fromkeys(candidates))[:ROWS])


def leading_classes(weights: Floats) -> list[int]:
    """The heaviest that a table has columns for, in their own order."""
    return sorted(greatest(weights, 4).tolist())


class EnsembleWorking(ClassifierWorking[Ensemble]):
    def set_up(self) -> None:
        self.classes, self.members = self.view.classes, self.view.committee.members

    @for_step
    def out_of_work(self, step: OutOfWork) -> Explanation:
        return Explanation(self.heading(step), self.say("vote.budget", count=step.tally.size))

    @for_step
    def asked(self, step: Asked) -> Explanation:
        say, member, query = self.say, self.members[len(step.answers) - 1], self.job.samples.query
        assert query is not None
        paths = [path for path, node, _ in member.tree.route(query[None]) if not node.children]
        tests = self.view.naming.conditions(member.tree, paths[0])
        key = "query.asked" if tests else "query.constant"
        if len(paths) > 1:
            key = "query.missing"
        if len(tests) > 4:
            tests = [*tests[:2], "…", tests[-1]]
        text = say(key, name=name_of(member), tests=tests, label=self.classes[step.answers[-1]], say=member.say)
        return self._votes_so_far(step, say.sentences(text, say("query.bracket") if len(step.answers) == 1 else ""))

    @for_step
    def answered(self, step: Answered) -> Explanation:
        leaders, votes = [self.classes[at] for at in step.leaders], step.votes[step.leaders[0]]
        key = "query.tie" if len(leaders) > 1 else "query.answer"
        text = self.say(key, labels=leaders, label=leaders[0], votes=votes, all=step.votes.sum())
        return self._votes_so_far(step, text)

    def _votes_so_far(self, step: Consulting, text: str) -> Explanation:
        grid = self.tallies([self.say("plane.query")], step.votes[None])
        return Explanation(self.heading(step), text, self.vote_formulas(step), grid)

    def verdict(self) -> str:
        return "" if self.members else self.say("vote.empty")

    def vote_formulas(self, step: Consulting) -> list[str]:
        return [r"H(x) = \operatorname*{arg\,max}_c \sum_t [h_t(x) = c]"]

    def sliced(self) -> str:
        """What the shading means when the plane hides features."""
        return self.say("stage.slice") if self.view.has_maps and not self.view.plane.is_whole else ""

    def new_member(self, step: Step, member: Member, split: NodeSplit | None, lead: str = "") -> Explanation:
        """How its root chose its test."""
        say, view, tree, name = self.say, self.view, member.tree, name_of(member)
        if split is None:
            key = "split.pure" if np.count_nonzero(tree.counts) < 2 else "split.none"
            text = say(key, name=name, label=self.classes[tree.label])
            return Explanation(self.heading(step), say.sentences(lead, text))
        test, leaves = view.naming.test(split.winner.test), len(tree.leaves())
        if leaves > 2:
            text = say("split.tree", name=name, leaves=leaves, test=test, measure=view.measure_title)
        else:
            yes, no = (self.classes[child.label] for child in tree.children)
            key = "split.same" if yes == no else "split.stump"
            text = say(key, name=name, test=test, yes=yes, no=no, measure=view.measure_title)
        drawn = view.titled(split.features)
        among = say("split.among", features=drawn) if len(drawn) < len(view.titles) else ""
        return self.best_test(step, split, lead, text, among)

    def best_test(self, step: Step, split: NodeSplit, *sentences: str) -> Explanation:
        """The sentences, then any tie, the winner's score and its table."""
        say, naming, measure, winner = self.say, self.view.naming, self.view.measure, split.winner
        parts = zip(winner.sizes / winner.known, winner.impurities[winner.best], strict=True)
        if measure == "stump":
            score = tex.text(say("split.outvoted"))
            terms = [tex.ratio(share * wrong, most=200) for share, wrong in parts]
        else:
            score = rf"\sum_v \frac{{|D_v|}}{{|D|}} {SYMBOLS[measure]}(D_v)"
            terms = [rf"{tex.ratio(share, most=200)} \times {tex.term(impurity)}" for share, impurity in parts]
        shown, show = leading_classes(winner.table.sum(axis=0)), fraction if winner.known < 1.5 else num
        rows = [
            [clipped(naming.condition(winner.test, branch), 150), *map(show, counts[shown].tolist())]
            for branch, counts in enumerate(winner.table)
        ]
        tie = say("split.tie", test=naming.test(split.tied[0])) if split.tied else ""
        formula = f"{score} = {tex.total(terms)} = {tex.n(winner.after)}"
        grid = Grid([say("split.corner"), *map(self._class_cell, shown)], rows)
        return Explanation(self.heading(step), say.sentences(*sentences, tie), [formula], grid)

    def new_vote(self, step: Step, tally: Tally, changed: Ints, lead: str, formulas: list[str]) -> Explanation:
        """What it did, with a few rows' votes: first those whose class changed, then those that are wrong."""
        say, wrong, n = self.say, self.view.wrong(tally), len(self.names)
        moved = say("vote.changed" if len(changed) else "vote.unchanged", count=len(changed))
        errors = say("vote.wrong" if len(wrong) else "vote.right", wrong=len(wrong), n=n)
        text = say.sentences(lead, moved if tally.size > 1 else "", errors)
        rows = some_rows(*changed[:ROWS], *wrong[:ROWS], *range(min(n, ROWS)))
        grid = self.tallies(self.view.tagged(rows), tally.votes[rows], self.job.samples.y[rows])
        return Explanation(self.heading(step), text, formulas, grid.part_of(n, say))

    def tallies(self, names: Sequence[str], votes: Floats, actual: Ints | None = None) -> Grid:
        shown = leading_classes(votes.max(axis=0))
        head: list[Entry] = [self.say("vote.corner"), *map(self._class_cell, shown)]
        rows: list[list[Entry]] = [
            [clipped(name, 90), *(Cell(num(row[at]), bold=bool(row[at] == row.max() > 0)) for at in shown)]
            for name, row in zip(names, votes, strict=True)
        ]
        if actual is not None:
            head.append(self.say("vote.actual"))
            rows = [[*row, self._class_cell(label)] for row, label in zip(rows, actual.tolist(), strict=True)]
        return Grid(head, rows)

    def _class_cell(self, label: int) -> Cell:
        return self.view.class_cell(label, 80 if len(self.classes) <= 3 else 60)
