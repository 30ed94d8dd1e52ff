"""Charts of how a member chose its test."""

from dataclasses import replace

import numpy as np

from dm_core.ensembles.learners import NodeSplit
from dm_core.trees.splits import SplitCandidate
from dm_viz.text.numbers import fixed, num
from dm_viz.views.chart import bars, ticks
from dm_viz.views.marks import STRIP, Axis, Box, Key, Labels, Lines, Mark, Plot, Points

from .view import LABELLED, EnsembleView


def split_charts(view: EnsembleView, split: NodeSplit) -> list[Plot]:
    """The winning feature's score at every cut, beside the other features' best scores."""
    winner, has_cuts = split.winner, split.winner.splits.cuts is not None
    if has_cuts and len(split.offers) == 1:
        return [curve(view, winner, STRIP)]
    offers = sorted(split.offers, key=lambda offer: (offer[0].feature != winner.feature, offer[1]))[:5]
    names, scores = view.titled(test.feature for test, _ in offers), [score for _, score in offers]
    box = STRIP._replace(x=444, width=216) if has_cuts else STRIP
    rivals = bars(box, names, scores, title=view.say("split.best"), lit=[0], id="rivals")
    return [curve(view, winner, STRIP._replace(width=440)), rivals] if has_cuts else [rivals]


def curve(view: EnsembleView, winner: SplitCandidate, box: Box) -> Plot:
    cuts = winner.splits.cuts
    assert cuts is not None
    xy = np.column_stack([cuts, winner.afters])
    low, high = float(winner.afters.min()), float(winner.afters.max())
    tall, wide = high - low if high - low > 1e-6 else 0.1, float(np.ptp(cuts)) or 1
    across = Axis(cuts[0] - 0.06 * wide, cuts[-1] + 0.06 * wide)
    if winner.feature == view.samples.axes[0]:
        across = replace(view.plane.axes[0], title="")
    up = Axis(low - 0.2 * tall, high + 0.5 * tall, ticks=ticks(low, low + tall, 2))
    few = xy if len(cuts) <= LABELLED else xy[[winner.best]]
    marks: list[Mark] = [
        Lines("scores", xy, "accent", width=2),
        Points("cuts", few, "accent", size=7, hover=[f"≤ {num(cut, 4)}: {num(y)}" for cut, y in few.tolist()]),
        Points("least", xy[[winner.best]], "focus", size=12, edge="ink"),
    ]
    if few is xy and (np.diff(cuts) > 36 * (across.high - across.low) / box.width).all():
        figures = [fixed(y) for y in winner.afters]
        marks.append(Labels("figures", xy + np.array([0, 0.32 * tall]), figures, size=12, halo=True))
    title = view.say("split.curve", measure=view.measure_title, feature=view.titles[winner.feature])
    least = Key(f"{num(cuts[winner.best], 4)}: {fixed(winner.after)}", "focus")
    return Plot("curve", box, marks, (across, up), title=title, legend=[least])
