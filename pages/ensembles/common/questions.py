"""What every ensemble lesson asks about the finished vote and a member's root, and what their statements share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dm_core.ensembles.committee import Answered, Member, leading
from dm_core.ensembles.learners import KEPT_TIES, NodeSplit
from dm_core.evaluation import Evaluated
from dm_core.steps import Floats, Ints
from dm_core.trees.splits import SplitCandidate, error, one_vs_rest, scored, splits_of, subsets
from dm_core.trees.tree import RowSample
from dm_viz.lesson.hand import Hand, alike
from dm_viz.lesson.impurities import split_by_hand
from dm_viz.lesson.parts import Questions, for_step
from dm_viz.lesson.questions import MOST_ROUNDS, Blank, Question, Row, Use
from dm_viz.spec.sizes import BY_HAND
from dm_viz.text.numbers import num

from .settings import IMPURITIES, MAX_DEPTH
from .view import LABELLED, Ensemble, name_of

MOST_OPTIONS = 100
"""With more tests than this, only each feature's best is on offer."""
TALLIED = 4
"""Votes are asked for class by class up to this many."""
SOME_ROWS = 10
"""Of many rows, so many are classified."""


def unique(options: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(options))


def as_good(tests: Sequence[SplitCandidate], best: int) -> Ints:
    """The other tests that three decimals cannot tell from the best. With values missing, only gains compare."""
    return alike(np.array([tests[best].before - one.gain for one in tests]), best)


class EnsembleQuestions(Questions[Ensemble]):
    is_stated = True
    """The statement lists every random choice of the run."""
    vote_hint = "query.hint"

    def set_up(self) -> None:
        view, answer = self.view, self.view.answer
        self.samples, self.classes, self.members = view.samples, view.classes, view.committee.members
        self.split_hint, self.is_large = self.say(f"split.hint.{view.measure}"), len(self.names) > BY_HAND
        self.is_whole = self.is_stated and view.is_small and len(view.trained.members) <= MOST_ROUNDS
        """A student can work out every member, and so the vote. Otherwise the last table gives the votes."""
        is_short = answer and 0 < len(answer.answers) <= MOST_ROUNDS and np.isfinite(answer.votes).all()
        self.asks_query = bool(is_short) and len(self.classes) <= TALLIED
        self.has_result = self.asks_query and self.is_whole
        """Another table already asks how the vote ends."""

    @for_step
    def answered(self, step: Answered) -> Question | None:
        if not self.asks_query:
            return None
        head = [*(self.say("query.for", label=name) for name in self.classes), self.say("query.class")]
        prompt, hint = self.say("query.ask", at=self._new_row()), self.say(self.vote_hint)
        use: Use = "both" if self.is_whole else "quiz"
        return Question(prompt, [self.query_votes(step)], hint, head=head, use=use, is_result=True)

    def query_votes(self, step: Answered) -> list[Blank]:
        """Each class's votes, and the class that wins."""
        counts = np.bincount(step.answers, minlength=len(self.classes)).tolist()
        return [*map(Blank, counts), self.elected(step.votes)]

    @for_step
    def evaluated(self, step: Evaluated) -> Question | None:
        if not self.has_tables or not self.members or self.has_result:
            return None
        say, names, tally = self.say, self.names, self.view.committee.tally
        listed = range(len(names) if self.view.is_small else SOME_ROWS)
        rows: list[Row] = []
        for row in listed:
            given = [] if self.is_whole else [self._votes(tally.votes[row])]
            rows.append([names[row], self.classes[self.samples.y[row]], *given, self.elected(tally.votes[row])])
        head = [say("vote.row"), say("vote.actual"), *([] if self.is_whole else [say("fitted.votes")])]
        error = float((tally.predicted != self.samples.y)[listed].mean())
        rows.append([say("fitted.error"), *[""] * (len(head) - 1), Blank(error, slips={"accuracy": 1 - error})])
        prompt = say("fitted" if self.is_whole else "fitted.given", count=len(self.members))
        hint = say.sentences(say(self.vote_hint) if self.is_whole else "", say("fitted.hint"))
        return Question(prompt, rows, hint, head=[*head, say("bag.everyone")], use="sheet", is_result=True)

    def _votes(self, votes: Floats) -> str:
        return "; ".join(f"{self.classes[c]}: {num(votes[c])}" for c in np.flatnonzero(votes))

    def elected(self, votes: Floats) -> Blank:
        """The class with the most votes (classes,)."""
        first = int(leading(votes).argmax())
        return Blank(self.classes[first], unique(self.classes), ties=[self.classes[c] for c in alike(votes, first)])

    def is_stump(self, member: Member, split: NodeSplit | None) -> bool:
        """One test on the only feature, with few enough cuts to show them all."""
        if not (split and self.view.is_line):
            return False
        return len(member.tree.leaves()) == 2 and len(split.tied) < KEPT_TIES and split.winner.count <= LABELLED

    def stump(self, member: Member, split: NodeSplit) -> Question:
        """Its test and its two answers."""
        row: Row = [self.choice(split, [split.winner])]
        # Tied tests may answer differently, so then only the test is asked.
        for side in () if split.tied else member.tree.children:
            ties = [self.classes[at] for at in side.majority[1:]]
            row.append(Blank(self.classes[side.label], unique(self.classes), ties=ties))
        head = [self.say(f"split.head.{part}") for part in ("test", "yes", "no")][: len(row)]
        prompt = self.say("split.ask", t=member.number, name=name_of(member), measure=self.view.measure_title)
        return Question(prompt, [row], self.split_hint, head=head)

    def roots(self, trained: Sequence[tuple[Member, NodeSplit]], with_scores: bool) -> Question:
        """The first test of each of several members, on any features."""
        say, view = self.say, self.view
        rows: list[Row] = []
        for member, split in trained:
            candidates, label = self.candidates(member, split), name_of(member)
            if len(split.features) < len(view.titles):
                label = say("split.drawn", name=label, features=", ".join(view.titled(split.features)))
            rows.append([label, self.choice(split, candidates)])
            if with_scores:
                rows[-1].append(self.score(split.winner, candidates))
        head = [say("split.head.model"), say("split.head.test"), view.measure_title][: len(rows[0])]
        prompt = say("split.ask.roots", measure=view.measure_title)
        return Question(prompt, rows, self.split_hint, head=head, use="sheet")

    def candidates(self, member: Member, split: NodeSplit) -> list[SplitCandidate]:
        """Every test that the root could have had. A run keeps only each feature's best."""
        measure, rows = self.view.measure, np.flatnonzero(member.weights)
        sample, problem = RowSample(rows, member.weights[rows]), self.samples.problem
        nominal, impurity = (one_vs_rest, error) if measure == "stump" else (subsets, IMPURITIES[measure])
        found = (scored(at, *splits_of(problem, sample, at, nominal), impurity) for at in split.features)
        return list(filter(None, found))

    def choice(self, split: NodeSplit, candidates: Sequence[SplitCandidate]) -> Blank:
        tests = [replace(one, best=at) for one in candidates for at in range(len(one.afters))]
        if len(tests) > MOST_OPTIONS:
            tests = [split.winner if one.feature == split.winner.feature else one for one in candidates]
        names = [self.view.naming.test(one.test) for one in tests]
        answer = self.view.naming.test(split.winner.test)
        ties = [names[at] for at in as_good(tests, names.index(answer))]
        return Blank(answer, unique(names), ties=[name for name in unique(ties) if name != answer])

    def score(self, chosen: SplitCandidate, others: Sequence[SplitCandidate]) -> Blank:
        """The weighted impurity at a test, which must not be taken for that at another."""
        measure = "error" if self.view.measure == "stump" else self.view.measure
        rivals = [after for one in others for after in one.afters.tolist()]
        slips = {"plain-mean": chosen.impurities[chosen.best].mean()}
        return Blank(chosen.after, slips=slips, worked=split_by_hand(Hand(), chosen.table, measure), rivals=rivals)

    def conventions(self, sampled: Sequence[Member]) -> str:
        """The base learner, the ties, and these members' samples if they are few enough to print."""
        say, view = self.say, self.view
        if view.measure == "stump":
            learner, nominal = say("statement.stump"), say("statement.nominal.stump")
        else:
            depth = self.job[MAX_DEPTH]
            limit = say("statement.full") if depth is None else say("statement.depth", depth=depth)
            learner, nominal = say("statement.tree", measure=view.measure_title, limit=limit), say("statement.nominal")
        sentences = [learner, say("statement.used", features=view.titles)]
        if any(feature.levels for feature in self.samples.features):
            sentences.append(nominal)
        sentences.append(say("statement.ties", first=self.classes[0]))
        if sampled and not self.is_large:
            sentences.append(say("statement.samples", samples="; ".join(map(self._sample, sampled))))
        return say.sentences(*sentences)

    def _sample(self, member: Member) -> str:
        rows = np.repeat(np.arange(len(member.weights)), member.weights.astype(int))
        return f"D{member.number}: {{{', '.join(self.named(rows))}}}"

    def last_task(self, worked: int) -> str:
        """For the end of a statement, after so many rounds have been worked."""
        if self.is_whole:
            return self.say("statement.query", at=self._new_row()) if self.asks_query else ""
        return "" if self.is_large else self.say("statement.first", count=worked)

    def _new_row(self) -> str:
        assert self.samples.query is not None
        values = zip(self.samples.features, self.samples.query, strict=True)
        return ", ".join(f"{feature.title} = {feature.show(value)}" for feature, value in values)
