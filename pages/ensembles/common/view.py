"""What every ensemble lesson shows: the committee, its errors, and how it ends and answers a query."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np

from dm_core.ensembles.committee import Answered, Asked, Committee, Member, OutOfWork, Tally, Voting
from dm_core.evaluation import Evaluated
from dm_core.steps import Floats, Ints, Model, Step
from dm_viz.lesson.accuracy import accuracy_result, accuracy_scores, accuracy_tables, explain_accuracy
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.results import Rows, by_row, figures
from dm_viz.lesson.view import View
from dm_viz.text import tex
from dm_viz.text.numbers import num
from dm_viz.views.chart import Progress
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.marks import Mark, Panel, Plot, Sheet
from dm_viz.views.shapes import clipped

from .ballot import Ballot
from .common import FEW_ROWS
from .splits import Splits
from .stage import Stage, name_of, with_new

ROWS = 6


class EnsembleView(View[Model]):
    """A subclass shows training, and calls `seat` as it sets up."""

    def seat(self, committee: Committee, measure: str, weighted: bool) -> None:
        self.committee, self.samples, self.classes = committee, self.job.samples, self.job.samples.classes
        self.stage = Stage(self.job, len(committee.members), weighted)
        self.trained, self.ballot = committee.members, Ballot(self.job)
        """The members whose training is shown."""
        self.splits = Splits(self.job, self.stage, measure)
        self.is_small = len(self.samples.y) <= FEW_ROWS
        self.answer = next((step for step in self.steps if isinstance(step, Answered)), None)

    def follow(self, rounds: Sequence[int], errors: Mapping[str, Sequence[float]]) -> None:
        """Chart these errors, by the keys of their names, unless there are no rows to measure them on."""
        named = {self.say(f"error.{key}"): values for key, values in errors.items() if not np.isnan(values).all()}
        self.progress = Progress(self.say("error"), rounds, named or [])

    @abstractmethod
    def training_picture(self, step: Step) -> Sequence[Panel]: ...

    @abstractmethod
    def training_words(self, step: Step) -> Explanation: ...

    def picture(self, step: Step) -> Sequence[Panel]:
        main, *others = self._panels(step)
        return main if self.stage.maps.is_fair or main.id != "plane" else self.table(step), *others

    def table(self, step: Step) -> Sheet:
        """The step as a table, in place of the plane."""
        if not isinstance(step, Voting) or isinstance(step, OutOfWork):
            return self.ballot.votes(self.committee.members, self.committee.tally)
        new: Member | None = getattr(step, "member", None)
        members = with_new(self.trained[: step.tally.size], new)
        counts = getattr(step, "counts", new.weights if new and not self.stage.weighted else None)
        return self.ballot.votes(members, step.tally, getattr(step, "weights", None), counts)

    def _panels(self, step: Step) -> Sequence[Panel]:
        if not isinstance(step, Evaluated | Asked | OutOfWork):
            return self.training_picture(step)
        stage, members, tally = self.stage, self.committee.members, self.committee.tally
        if isinstance(step, Asked):
            assert self.samples.query is not None
            done = isinstance(step, Answered)
            star = stage.plane.query(self.samples.query, step.leaders[0] if isinstance(step, Answered) else -1)
            plane = (
                self.voting(members, *stage.rows(), star)
                if done
                else self.alone(members[len(step.answers) - 1], *stage.rows(), star)
            )
            return plane, stage.answers(members, tally, step.answers, not done), self.ending()[1]
        rows = stage.rows()
        tested = stage.plane.test_points if isinstance(step, Evaluated) and self.samples.test_names else None
        plane = self.voting(members, *rows, tested or stage.ringed(rows, self.wrong(tally)))
        return plane, *self.ending()

    def ending(self) -> Sequence[Panel]:
        """The panel beside the finished plane, and the chart under it."""
        return self.stage.members(self.committee.members, self.committee.tally), self.progress.plot()

    def alone(self, member: Member, *marks: Mark | None, more: str = "") -> Plot:
        """The plane as one member sees it."""
        title = name_of(member) if self.stage.is_crowded else self.say("stage.alone", name=name_of(member)) + more
        return self.stage.plot(title, *self.stage.maps.alone(member.tree), *marks)

    def voting(self, members: tuple[Member, ...], *marks: Mark | None) -> Plot:
        """The plane as the vote has it."""
        title = self.say("stage.vote" if self.stage.is_crowded else "stage.voting", count=len(members)) * bool(members)
        return self.stage.plot(title, *self.stage.maps.vote(members), *marks)

    def sliced(self) -> str:
        """What the shading means when the plane hides features."""
        return "" if self.stage.plane.is_whole or not self.stage.maps.is_fair else self.say("stage.slice")

    def wrong(self, tally: Tally) -> Ints:
        return np.flatnonzero(tally.predicted != self.samples.y)

    def named(self, rows: Ints) -> list[str]:
        return [self.samples.names[row] for row in rows.tolist()]

    def tagged(self, rows: Ints) -> list[str]:
        """The rows as the picture names them."""
        return [self.stage.tags[row] for row in rows.tolist()] if self.stage.is_roomy else self.named(rows)

    def standing(self, tally: Tally, changed: Ints) -> str:
        """What the newest vote did."""
        say, wrong, n = self.say, len(self.wrong(tally)), len(self.samples.y)
        moved = say("vote.changed", count=len(changed)) if len(changed) else say("vote.unchanged") * (tally.size > 1)
        return say.sentences(moved, say("vote.wrong", wrong=wrong, n=n) if wrong else say("vote.right", n=n))

    def votes_of(self, tally: Tally, changed: Ints) -> Grid:
        """A few rows' votes: first those whose class changed, then those that are wrong."""
        n = len(self.samples.y)
        rows = np.sort(list(dict.fromkeys([*changed[:ROWS], *self.wrong(tally)[:ROWS], *range(min(n, ROWS))]))[:ROWS])
        grid = self.tallies(self.tagged(rows), tally.votes[rows], self.samples.y[rows])
        return Grid(grid.head, grid.rows, foot=self.say("grid.more", shown=len(rows), count=n) * (len(rows) < n))

    def tallies(self, names: Sequence[str], votes: Floats, actual: Ints | None = None) -> Grid:
        shown = np.sort(np.argsort(-votes.max(axis=0), kind="stable")[:4]).tolist()
        head: list[Entry] = [self.say("vote.corner"), *(self.splits.class_cell(at) for at in shown)]
        rows: list[list[Entry]] = [
            [clipped(name, 90), *(Cell(num(row[at]), bold=bool(row[at] == row.max() > 0)) for at in shown)]
            for name, row in zip(names, votes, strict=True)
        ]
        if actual is not None:
            head.append(self.say("vote.actual"))
            rows = [[*row, self.splits.class_cell(label)] for row, label in zip(rows, actual.tolist(), strict=True)]
        return Grid(head, rows)

    def explain(self, step: Step) -> Explanation:
        say = self.say
        match step:
            case Evaluated():
                return explain_accuracy(self.job, step, "" if self.committee.members else say("vote.empty"))
            case OutOfWork():
                return Explanation(say("heading.out_of_work"), say("vote.budget", count=step.tally.size))
            case Asked():
                grid = self.tallies([say("plane.query")], step.votes[None])
                return Explanation(say(f"heading.{step.kind}"), self._answer(step), self._sums(step), grid)
        return self.training_words(step)

    def _answer(self, step: Asked) -> str:
        say = self.say
        if isinstance(step, Answered):
            leaders, label = [self.classes[at] for at in step.leaders], step.leaders[0]
            key = "query.tie" if len(leaders) > 1 else "query.answer"
            return say(key, labels=leaders, label=leaders[0], votes=step.votes[label], all=step.votes.sum())
        member = self.committee.members[len(step.answers) - 1]
        assert self.samples.query is not None
        paths = [path for path, node, _ in member.tree.route(self.samples.query[None]) if not node.children]
        tests = self.splits.naming.conditions(member.tree, paths[0])
        key = "query.missing" if len(paths) > 1 else "query.asked" if tests else "query.constant"
        tests = tests if len(tests) <= 4 else [*tests[:2], "…", tests[-1]]
        text = say(key, name=name_of(member), tests=tests, label=self.classes[step.answers[-1]], say=member.say)
        return say.sentences(text, say("query.bracket") * (len(step.answers) == 1))

    def _sums(self, step: Asked) -> list[str]:
        if not self.stage.weighted:
            return [r"H(x) = \operatorname*{arg\,max}_c \sum_t [h_t(x) = c]"]
        says = np.array([member.say for member in self.committee.members[: len(step.answers)]])
        lines = [r"H(x) = \operatorname*{arg\,max}_c \sum_t \alpha_t\, [h_t(x) = c]"]
        for at in np.argsort(-step.votes, kind="stable")[:2].tolist():
            terms = [tex.n(say, 4) for say in says[step.answers == at]]
            total = f" = {tex.n(step.votes[at], 4)}" * (len(terms) > 1)
            lines.append(rf"c = {tex.text(clipped(self.classes[at], 80))}:\quad {tex.total(terms, 4)}{total}")
        return lines

    def result(self) -> Mapping[str, object]:
        result = {"members": len(self.committee.members), **accuracy_result(self.job, self.steps)}
        result["fitted"] = [self.samples.class_name(label) for label in self.committee.tally.predicted.tolist()]
        return result | ({"prediction": self.samples.class_name(self.answer.leaders[0])} if self.answer else {})

    def tables(self) -> list[Rows]:
        job, tally = self.job, self.committee.tally
        votes = zip((self.say("result.votes_for", name=name) for name in self.classes), tally.votes.T, strict=True)
        fitted = self.say("result.prediction"), [self.classes[label] for label in tally.predicted]
        return [
            by_row(fitted, *votes, *self.row_columns()),
            figures(job, members=len(self.committee.members)),
            *accuracy_tables(job, self.steps, self.answer.leaders[0] if self.answer else None),
        ]

    def row_columns(self) -> list[tuple[str, Floats]]:
        """What else `tables` should say about each training row."""
        return []

    def scores(self) -> Mapping[str, str]:
        return {self.say("stage.members"): str(len(self.committee.members)), **accuracy_scores(self.job, self.steps)}

    def handles(self) -> Mapping[str, Floats]:
        query = self.samples.query
        return {} if query is None else {"query": self.samples.unscaled(query[None])}
