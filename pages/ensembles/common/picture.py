"""The rows, sized by their weights, beside a gallery of the members and above a chart of their errors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dm_core.ensembles import bagging, boosting
from dm_core.ensembles.committee import Answered, Asked, Committee, Member, OutOfWork, Voting
from dm_core.ensembles.learners import NodeSplit
from dm_core.evaluation import Evaluated
from dm_core.steps import Floats, Ints
from dm_viz.lesson.parts import Picture, for_step
from dm_viz.text.numbers import num
from dm_viz.views.chart import Progress
from dm_viz.views.marks import Key, Labels, Mark, Panel, Plot, Points

from .picture_ballot import ballot
from .picture_gallery import MemberGallery, sized
from .picture_maps import Maps
from .picture_splits import split_charts
from .settings import RESAMPLE
from .view import Bagged, BoostView, Ensemble, fraction, name_of

HOVERED, RINGED = 300, 120
"""Up to so many rows show their figures on hover, and so many are ringed."""


class EnsemblePicture(Picture[Ensemble]):
    """Shows how a run ends. A subclass shows training, and calls `chart_errors`."""

    def set_up(self) -> None:
        self.plane, self.samples, self.maps = self.view.plane, self.view.samples, Maps(self.view)
        self.gallery = MemberGallery(self.view, self.maps)
        self.size = 17 if self.view.is_roomy else self.plane.size * 0.9
        self.is_crowded = not self.plane.is_whole and len(self.samples.classes) > 2
        """The plane's title and legend must be brief."""

    def chart_errors(self, voted: Sequence[Voting], errors: dict[str, list[float]]) -> None:
        """These, by the keys of their names, and then the vote's, without any that has no rows to be measured on."""
        errors["train"] = [step.tally.train_error for step in voted]
        errors["test"] = [step.tally.test_error for step in voted]
        if not self.view.is_weighted:
            errors["alone"] = [step.tally.alone for step in voted]
        named = {self.say(f"error.{key}"): values for key, values in errors.items() if not np.isnan(values).all()}
        self.progress = Progress(self.say("error"), [step.round for step in voted], named or [])

    @for_step
    def ended(self, step: Evaluated | OutOfWork) -> Sequence[Panel]:
        committee = self.view.committee
        if isinstance(step, Evaluated) and step.test:
            marks = [*self.rows(), self.plane.test_points]
        else:
            marks = self.rows(ringed=self.view.wrong(committee.tally))
        return self.verdict(committee, marks), self.summary(), self.last_chart()

    @for_step
    def asked(self, step: Asked) -> Sequence[Panel]:
        view, members = self.view, self.view.committee.members
        plot = self.alone(members[len(step.answers) - 1], [*self.rows(), self.plane.query(self.samples.query)])
        main = plot if view.has_maps else ballot(view, members, view.committee.tally)
        return main, self.gallery.answers(step.answers, is_done=False), self.last_chart()

    @for_step
    def answered(self, step: Answered) -> Sequence[Panel]:
        main = self.verdict(self.view.committee, [*self.rows(), self.plane.query(self.samples.query, step.leaders[0])])
        return main, self.gallery.answers(step.answers, is_done=True), self.last_chart()

    def verdict(self, committee: Committee, marks: Sequence[Mark | None]) -> Panel:
        """A finished committee's vote, on the plane or else as a ballot."""
        members = committee.members
        return self.voting(members, marks) if self.view.has_maps else ballot(self.view, members, committee.tally)

    def summary(self) -> Plot:
        """The panel beside the finished plane."""
        return self.gallery.members(self.view.committee.members, self.view.committee.tally)

    def last_chart(self) -> Plot:
        return self.progress.plot()

    def members_by(self, step: Voting) -> tuple[Member, ...]:
        return self.view.trained.members[: step.tally.size]

    def training(
        self,
        step: Voting,
        plot: Plot,
        new: Member | None = None,
        split: NodeSplit | None = None,
        *,
        weights: Floats | None = None,
        counts: Floats | None = None,
        has_say: bool = True,
    ) -> Sequence[Panel]:
        """The plot, or a ballot with the weights and counts; the gallery with a `new` member lit; and the charts."""
        view, voters = self.view, self.members_by(step)
        members = voters if new is None or new in voters else (*voters, new)
        main = plot if view.has_maps else ballot(view, members, step.tally, weights, counts)
        charts = split_charts(view, split) if split else [self.progress.plot(voters[-1].number if voters else 0)]
        return main, self.gallery.members(members, step.tally, new is not None, has_say), *charts

    def alone(self, member: Member, marks: Sequence[Mark | None], more: str = "") -> Plot:
        """The plane as one member sees it."""
        title = name_of(member) if self.is_crowded else self.say("stage.alone", name=name_of(member)) + more
        return self.plot(title, [*self.maps.alone(member.tree), *marks])

    def voting(self, members: tuple[Member, ...], marks: Sequence[Mark | None]) -> Plot:
        """The plane as the vote has it."""
        title = self.say("stage.vote" if self.is_crowded else "stage.voting", count=len(members))
        return self.plot(title if members else "", [*self.maps.vote(members), *marks])

    def plot(self, title: str, marks: Sequence[Mark | None]) -> Plot:
        plane, shown = self.plane, {mark.id: mark for mark in marks if isinstance(mark, Points) and len(mark.xy)}
        has_test_key = "test" in shown and not self.is_crowded
        legend = list(plane.legend if has_test_key else plane.legend[: min(len(self.samples.classes), 8)])
        if plane.is_whole and "points" in shown and any("open" in shape for shape in set(shown["points"].shape)):
            legend.append(Key(self.say("stage.unseen"), "soft", "circle-open"))
        if "ring" in shown and shown["ring"].edge == "bad" and (plane.is_whole or len(legend) < 3):
            legend.append(Key(self.say("stage.wrong"), "bad", "circle-open"))
        return plane.plot(*marks, title=title, legend=legend)

    def rows(
        self, weights: Floats | None = None, counts: Floats | None = None, ringed: Ints | None = None, tone: str = "bad"
    ) -> list[Mark | None]:
        """The training rows, sized by how often each was drawn, or else by weight. Rows left out are hollow."""
        plane, n, is_roomy = self.plane, len(self.names), self.view.is_roomy
        sizes, hover, hollow = np.full(n, self.size), plane.described, np.zeros(n, dtype=bool)
        if counts is not None:
            sizes, hollow = self.size * np.where(counts > 0, np.sqrt(counts).clip(0, 2.2), 0.8), counts == 0
        elif weights is not None:
            sizes = sized(weights, self.size, 2.2 if is_roomy else 3.5) * weights.sum() ** 0.5
        lines = _figures(weights, counts) if n <= HOVERED else []
        if lines:
            hover = ["\n".join(filter(None, parts)) for parts in zip(hover, *lines, strict=True)]
        sizes = sizes.clip(3).round(1)
        points = plane.points(self.samples.y, size=sizes, hollow=hollow, hover=hover, opacity=0.9)
        # A pale edge would wash out small points, but hollow ones are nothing but edge.
        edge = 1.3 if n <= HOVERED else 0.7
        marks: list[Mark | None] = [replace(points, edge_width=edge if hollow.any() else 0)]
        if is_roomy:
            marks.append(Labels("names", self._raised(-31), self.view.tagged(range(n)), "soft", size=12))
            marks += [Labels(f"figures{i}", self._raised(28 + 15 * i), line, halo=True) for i, line in enumerate(lines)]
        else:
            marks.append(plane.names)
        if ringed is not None and len(ringed) <= RINGED:
            ring, size = plane.ring(plane.xy[ringed], "ring", tone), sizes[ringed] * 1.25 + (8 if is_roomy else 5)
            marks.append(replace(ring, size=size, edge_width=2 if n <= 30 else 1.3))
        return marks

    def _raised(self, pixels: float) -> Floats:
        return np.add(self.plane.xy, [0.0, float(pixels * self.plane.per_pixel[1])], dtype=np.float64)


def _figures(weights: Floats | None, counts: Floats | None) -> list[list[str]]:
    """A line of the rows' weights, and one of how often they were drawn."""
    lines = []
    if weights is not None:
        lines.append(list(map(fraction if len(weights) <= 30 else num, weights.tolist())))
    if counts is not None:
        lines.append([f"×{count:.0f}" if count else "" for count in counts.tolist()])
    return lines


class BagPicture(EnsemblePicture[Bagged]):
    """Samples, the members that they give, and a vote that settles."""

    def set_up(self) -> None:
        super().set_up()
        voted = [step for step in self.steps if isinstance(step, bagging.Voted)]
        self.chart_errors(voted, {"oob": [step.out_of_bag.error for step in voted]})

    @for_step
    def started(self, step: bagging.Started) -> Sequence[Panel]:
        return self.training(step, self.voting((), self.rows()))

    @for_step
    def sampling(self, step: bagging.Sampling) -> Sequence[Panel]:
        latest = step.draws[-1:] if isinstance(step, bagging.Picked) else None
        rows = self.rows(counts=step.counts, ringed=latest, tone="focus")
        return self.training(step, self.plot(self.say("stage.sample", t=step.round), rows), counts=step.counts)

    @for_step
    def trained(self, step: bagging.Trained) -> Sequence[Panel]:
        plot = self.alone(step.member, self.rows(counts=step.member.weights))
        return self.training(step, plot, step.member, step.split, counts=step.member.weights)

    @for_step
    def voted(self, step: bagging.Voted) -> Sequence[Panel]:
        rows = self.rows(counts=step.member.weights, ringed=self.view.wrong(step.tally))
        return self.training(step, self.voting(self.members_by(step), rows), step.member, counts=step.member.weights)

    @for_step
    def checked(self, step: bagging.Checked) -> Sequence[Panel]:
        return self.training(step, self.voting(self.members_by(step), self.rows(ringed=step.out_of_bag.wrong)))


class BoostPicture(EnsemblePicture[BoostView]):
    """Points that swell when they are got wrong, and a weighted vote that closes in on them."""

    def set_up(self) -> None:
        super().set_up()
        voted = [step for step in self.steps if isinstance(step, boosting.Voted | boosting.Perfect)]
        self.chart_errors(voted, {"epsilon": [step.wrong.error for step in voted]})

    @for_step
    def started(self, step: boosting.Started) -> Sequence[Panel]:
        return self.training(step, self.voting((), self.rows(step.weights)), weights=step.weights)

    @for_step
    def resampled(self, step: boosting.Resampled) -> Sequence[Panel]:
        plot = self.plot(self.say("stage.sample", t=step.round), self.rows(step.weights, step.counts))
        return self.training(step, plot, weights=step.weights, counts=step.counts)

    @for_step
    def trained(self, step: boosting.Trained) -> Sequence[Panel]:
        plot = self.alone(step.member, self.rows(step.weights, step.member.weights if self.job[RESAMPLE] else None))
        return self.training(step, plot, step.member, step.split, weights=step.weights, has_say=False)

    @for_step
    def measured(self, step: boosting.Measured | boosting.TooWeak | boosting.Reset) -> Sequence[Panel]:
        plot = self._mistakes(step, f" · ε = {num(step.wrong.error)}")
        return self.training(step, plot, step.member, weights=step.weights, has_say=False)

    @for_step
    def trusted(self, step: boosting.Trusted | boosting.Updating | boosting.Perfect) -> Sequence[Panel]:
        plot = self._mistakes(step, f" · ε = {num(step.wrong.error)} · α = {num(step.member.say)}")
        return self.training(step, plot, step.member, weights=step.weights)

    @for_step
    def voted(self, step: boosting.Voted) -> Sequence[Panel]:
        plot = self.voting(self.members_by(step), self.rows(step.weights, ringed=self.view.wrong(step.tally)))
        return self.training(step, plot, step.member, weights=step.weights)

    def _mistakes(self, step: boosting.Judged, figures: str) -> Plot:
        rows = self.rows(step.weights, ringed=step.wrong.rows)
        return self.alone(step.member, rows, figures if self.plane.is_whole else "")
