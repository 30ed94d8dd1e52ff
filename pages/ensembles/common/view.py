"""A finished committee and its outcome."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

import numpy as np

from dm_core.ensembles.bagging import Bag
from dm_core.ensembles.boosting import Started, Weighted
from dm_core.ensembles.committee import Answered, Committee, Member, Tally
from dm_core.steps import Ints
from dm_viz.lesson.accuracy import ClassifierView
from dm_viz.lesson.results import Listing, ResultTable, Titled, by_row, figures
from dm_viz.text.numbers import num, percent, subscript
from dm_viz.views.decisions import Naming
from dm_viz.views.marks import Box
from dm_viz.views.plane import Plane
from dm_viz.views.shapes import clipped

from .settings import LEARNER

LEFT, LINE = Box(0, 0, 440, 430), Box(0, 0, 660, 166)
LABELLED = 12
"""Up to this many cuts of a feature are each shown."""


def name_of(member: Member) -> str:
    return f"h{subscript(member.number)}"


def fraction(value: float) -> str:
    """A weight as a book gives it."""
    near = Fraction(value).limit_denominator(200)
    return str(near) if near and abs(near - value) < 1e-12 else num(value, 2 if value < 0.01 else 3)


class EnsembleView(ClassifierView[object]):
    trained: Committee
    """The one whose training is shown."""
    committee: Committee
    """The one that is put to use."""
    measure = "stump"
    """What the learner makes least, unless that is a setting: entropy, gini, or for a stump the error."""
    is_weighted = False
    """Members have unequal says."""

    def set_up(self) -> None:
        self.samples = self.job.samples
        features = self.samples.features
        self.naming, self.titles = Naming(features, self.classes), [feature.title for feature in features]
        if self.job.has(LEARNER):
            self.measure = self.job[LEARNER]
        self.measure_title = self.say(f"split.measure.{self.measure}")
        self.answer = next(iter(self.every(Answered)), None)
        self.prediction = self.answer.leaders[0] if self.answer else None
        self.is_line = len(features) == 1
        self.has_maps = all(one.levels is None for at, one in enumerate(features) if at not in self.samples.axes)
        """The plane hides no categories, which have no middle value to slice through."""

    @cached_property
    def plane(self) -> Plane:
        return Plane(self.samples, self.say, LINE if self.is_line else LEFT, equal=False)

    @cached_property
    def is_roomy(self) -> bool:
        """The rows lie on a line, and each has room for its figures."""
        gaps = np.diff(np.sort(self.plane.xy[:, 0])) / self.plane.per_pixel[0]
        return self.is_line and bool((gaps > 30).all() and np.isfinite(self.plane.xy).all())

    def tagged(self, rows: Iterable[int]) -> list[str]:
        """The rows as the picture names them. A bare number under a point would be read as its x."""
        if not self.is_roomy:
            return self.named(rows)
        return [f"#{name}" if name.isdigit() else clipped(name, 50, 12) for name in self.named(rows)]

    def titled(self, features: Iterable[int]) -> list[str]:
        return [self.titles[at] for at in features]

    def wrong(self, tally: Tally) -> Ints:
        return np.flatnonzero(tally.predicted != self.samples.y)

    def result(self) -> Mapping[str, object]:
        result = {"members": len(self.committee.members), **self.accuracy_result()}
        result["fitted"] = [self.samples.class_name(label) for label in self.committee.tally.predicted.tolist()]
        return result | self.prediction_result()

    def vote_tables(self, *row_columns: Titled) -> Sequence[ResultTable]:
        job, tally, count = self.job, self.committee.tally, len(self.committee.members)
        votes = zip((self.say("result.votes_for", name=name) for name in self.classes), tally.votes.T, strict=True)
        fitted = self.say("result.prediction"), [self.classes[label] for label in tally.predicted]
        return [by_row(fitted, *votes, *row_columns), figures(job, members=count), *super().tables()]

    def scores(self) -> Mapping[str, str]:
        return {self.say("stage.members"): str(len(self.committee.members)), **super().scores()}


class BagView(EnsembleView):
    trained: Bag
    committee: Bag

    def result(self) -> Mapping[str, object]:
        return {**super().result(), "votes": self.committee.tally.votes, "oob_error": self.committee.out_of_bag.error}

    def tables(self) -> Sequence[ResultTable]:
        return [*self.vote_tables(), figures(self.job, oob_error=self.committee.out_of_bag.error)]

    def scores(self) -> Mapping[str, str]:
        scores, unseen = super().scores(), self.committee.out_of_bag
        return {**scores, self.say("bag.oob"): percent(unseen.error)} if len(unseen.judged) else scores


class BoostView(EnsembleView):
    model: Committee
    is_weighted = True

    def set_up(self) -> None:
        super().set_up()
        self.trained = self.committee = self.model
        self.k = self.first(Started).classes
        self.weights = self.last(Weighted).weights

    def result(self) -> Mapping[str, object]:
        alphas = [member.say for member in self.model.members]
        return {**super().result(), "alphas": alphas, "weights": self.weights, "votes": self.model.tally.votes}

    def tables(self) -> Sequence[ResultTable]:
        says = Listing([self.say("result.member"), "α"], [[name_of(one), one.say] for one in self.model.members])
        return [*self.vote_tables((self.say("result.weight"), self.weights)), says]


Ensemble = TypeVar("Ensemble", bound=EnsembleView)
Bagged = TypeVar("Bagged", bound=BagView)
