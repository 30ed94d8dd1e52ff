"""Questions on the test that a member's root chooses."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dm_core.ensembles.committee import Member
from dm_core.ensembles.learners import KEPT_TIES, Split
from dm_core.steps import Ints
from dm_core.trees.splits import Candidate, error, one_vs_rest, scored, splits_of, subsets
from dm_core.trees.tree import Sample
from dm_viz.lesson.hand import Hand, alike
from dm_viz.lesson.impurities import split_by_hand
from dm_viz.lesson.questions import Blank, Question

from .common import IMPURITIES
from .splits import LABELLED, Splits
from .stage import name_of

MOST_OPTIONS = 100
"""With more tests than this, only each feature's best is on offer."""


def unique(options: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(options))


def as_good(tests: Sequence[Candidate], best: int) -> Ints:
    """The other tests that three decimals cannot tell from the best. With values missing, only gains compare."""
    return alike(np.array([tests[best].before - one.gain for one in tests]), best)


class SplitQuestions:
    def __init__(self, splits: Splits) -> None:
        self.splits, self.say, self.samples = splits, splits.say, splits.samples
        self.hint = self.say(f"split.hint.{splits.measure}")

    def is_stump(self, member: Member, split: Split | None) -> bool:
        """One test on the only feature, with few enough cuts to show them all."""
        if not (split and self.splits.stage.is_line):
            return False
        return len(member.tree.leaves()) == 2 and len(split.tied) < KEPT_TIES and split.winner.count <= LABELLED

    def stump(self, member: Member, split: Split) -> Question:
        """Its test and its two answers."""
        classes = self.samples.classes
        row: list[str | Blank] = [self.choice(split, [split.winner])]
        # Tied tests may answer differently, so then only the test is asked.
        for side in () if split.tied else member.tree.children:
            row.append(Blank(classes[side.label], unique(classes), ties=[classes[at] for at in side.majority[1:]]))
        head = [self.say(f"split.head.{part}") for part in ("test", "yes", "no")][: len(row)]
        prompt = self.say("split.ask", t=member.number, name=name_of(member), measure=self.splits.title)
        return Question(prompt, [row], self.hint, head=head)

    def roots(self, trained: Sequence[tuple[Member, Split]], with_scores: bool) -> Question:
        """The first test of each of several members, on any features."""
        say, features = self.say, self.samples.features
        rows: list[list[str | Blank]] = []
        for member, split in trained:
            candidates, label = self.candidates(member, split), name_of(member)
            if len(split.features) < len(features):
                label = say("split.drawn", name=label, features=", ".join(features[at].title for at in split.features))
            rows.append([label, self.choice(split, candidates)])
            if with_scores:
                rows[-1].append(self.score(split.winner, candidates))
        head = [say("split.head.model"), say("split.head.test"), self.splits.title][: len(rows[0])]
        return Question(say("split.ask.roots", measure=self.splits.title), rows, self.hint, head=head, use="sheet")

    def candidates(self, member: Member, split: Split) -> list[Candidate]:
        """Every test that the root could have had. A run keeps only each feature's best."""
        measure, rows = self.splits.measure, np.flatnonzero(member.weights)
        sample, problem = Sample(rows, member.weights[rows]), self.samples.problem
        nominal, impurity = (one_vs_rest, error) if measure == "stump" else (subsets, IMPURITIES[measure])
        found = (scored(at, *splits_of(problem, sample, at, nominal), impurity) for at in split.features)
        return list(filter(None, found))

    def choice(self, split: Split, candidates: Sequence[Candidate]) -> Blank:
        tests = [replace(one, best=at) for one in candidates for at in range(len(one.afters))]
        if len(tests) > MOST_OPTIONS:
            tests = [split.winner if one.feature == split.winner.feature else one for one in candidates]
        names = [self.splits.naming.test(one.test) for one in tests]
        answer = self.splits.naming.test(split.winner.test)
        ties = [names[at] for at in as_good(tests, names.index(answer))]
        return Blank(answer, unique(names), ties=[name for name in unique(ties) if name != answer])

    def score(self, chosen: Candidate, others: Sequence[Candidate]) -> Blank:
        """The weighted impurity at a test, which must not be taken for that at another."""
        measure = "error" if self.splits.measure == "stump" else self.splits.measure
        rivals = [after for one in others for after in one.afters.tolist()]
        slips = {"plain-mean": chosen.impurities[chosen.best].mean()}
        return Blank(chosen.after, slips=slips, worked=split_by_hand(Hand(), chosen.table, measure), rivals=rivals)
