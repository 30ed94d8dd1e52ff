"""A rung for the priors and for each feature: on the left what was learnt, on the right the belief after using it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from dm_core.classification.naive_bayes import Bells, Multiplied, Shares, Weighed
from dm_core.steps import Floats
from dm_viz.text.names import Joined
from dm_viz.text.numbers import num, percent
from dm_viz.views.chart import ticks
from dm_viz.views.colours import colour, tint
from dm_viz.views.grid import window
from dm_viz.views.marks import HEAD, Areas, Box, Labels, Lines, Mark, Plot
from dm_viz.views.plane import class_keys
from dm_viz.views.shapes import boxes, clipped, joined, segments, spots, text_width

from .view import BayesView, fraction

RUNGS, CATEGORIES = 8, 6
LEFT, RIGHT, WIDTH = 104, 376, 384
"""A rung's chart lies between LEFT and RIGHT, and its belief bar beyond WIDTH."""
BELIEF = 396, 654


class Drawing:
    """Shapes gathered by colour, so that the whole ladder is a few marks."""

    def __init__(self) -> None:
        self.fills: dict[str, list[Floats]] = defaultdict(list, lit=[])
        self.lines: dict[str, list[Floats]] = defaultdict(list)
        self.texts: dict[str, list[tuple[float, float, str, str]]] = defaultdict(list)

    def write(self, x: float, y: float, text: str, ink: str = "soft", style: str = "small") -> None:
        self.texts[style].append((x, y, text, ink))

    def marks(self) -> list[Mark]:
        marks: list[Mark] = [Areas(f"fill-{ink}", joined(paths), ink) for ink, paths in self.fills.items()]
        marks += [Lines(f"line-{ink}", joined(paths), ink) for ink, paths in self.lines.items()]
        for style, texts in self.texts.items():
            x, y, text, ink = zip(*texts, strict=True)
            size, bold = (11, False) if style == "small" else (13, style == "name")
            xy = spots(x, y)
            marks.append(Labels(style, xy, text, ink, size=size, bold=bold, align="left" if bold else "centre"))
        return marks


class Ladder:
    def __init__(self, view: BayesView, box: Box) -> None:
        self.view, self.say, self.samples, self.query, self.box = view, view.say, view.job.samples, view.query, box
        self.pitch = min(240, (box.height - HEAD - 44) / min(len(self.query), RUNGS))
        named = self.samples.classes[:4]
        self.legend = class_keys(named, 225 / len(named))

    def plot(self, learnt: int, hand: int | None, beliefs: Sequence[Weighed] = ()) -> Plot:
        """The first `learnt` features have their charts. The priors are feature −1, and have the first belief."""
        drawing, say, priors = Drawing(), self.say, self.view.model.priors
        page = window(len(self.query), max(0, len(beliefs) - 2 if hand is None else hand), RUNGS)
        width = self.box.width if beliefs else WIDTH
        weighed = {step.feature if isinstance(step, Multiplied) else -1: step for step in beliefs}
        for at, j in enumerate([-1, *page]):
            top = HEAD + 42 + self.pitch * (at - 1) if at else HEAD
            bottom = top + (self.pitch if at else 42)
            middle = (top + bottom) / 2
            if j == hand:
                drawing.fills["lit"].append(boxes(0, top + 1, width, bottom - 1, 6))
            drawing.lines["line"].append(segments((0, top), (width, top)))
            if j < 0:
                drawing.write(6, middle, say("prior"), "ink", "name")
                texts = [fraction(priors, 0, c) for c in range(len(self.samples.classes))]
                self._split(drawing, priors.probabilities[0], texts, (LEFT, RIGHT), middle)
            else:
                self._rung(drawing, j, top, bottom, j < learnt, bool(beliefs), j in weighed)
            if j in weighed:
                self._belief(drawing, weighed[j], middle)
            elif beliefs:
                drawing.fills[tint("faint", 0.15)].append(boxes(BELIEF[0], middle - 4, BELIEF[1], middle + 18))
        title = say("ladder.beliefs" if beliefs else "ladder")
        if len(page) < len(self.query):
            title = say("ladder.page", first=page.start + 1, last=page.stop, count=len(self.query))
        legend = self.legend if self.box.y == 0 else ()
        return Plot("ladder", self.box._replace(width=width), drawing.marks(), title=title, legend=legend)

    def _rung(self, drawing: Drawing, j: int, top: float, bottom: float, learnt: bool, asked: bool, used: bool) -> None:
        feature, likelihood, middle = self.samples.features[j], self.view.model.likelihoods[j], (top + bottom) / 2
        title = clipped(feature.title, LEFT + 6)
        drawing.write(6, middle - 8 if asked else middle, title, "ink" if learnt else "faint", "name")
        if asked:
            drawing.write(6, middle + 9, clipped(Joined("= ", feature.show(self.query[j])), LEFT - 8), "accent", "name")
        value = self.query[j] if used else np.nan
        if not learnt:
            drawing.write((LEFT + RIGHT) / 2, middle, "?", "faint", "plain")
        elif isinstance(likelihood, Shares):
            self._bars(drawing, j, likelihood, value, top + 17, bottom - 17)
        else:
            self._curves(drawing, j, likelihood, value, top + 7, bottom - 21)

    def _bars(self, drawing: Drawing, j: int, shares: Shares, value: float, top: float, floor: float) -> None:
        """For each category, a bar for each class. Once the query's category is used, the others fade."""
        labels, classes = self.samples.features[j].labels, len(shares.counts)
        shown = window(len(labels), int(np.nan_to_num(self.query[j])), CATEGORIES)
        more = len(labels) - len(shown)
        room = (RIGHT - LEFT) / (len(shown) + 1 if more else len(shown))
        wide = min(36, (room - 8) / classes)
        legible = text_width("/".join([num(shares.totals.max())] * 2), 11) <= wide + 8
        for at, level in enumerate(shown):
            centre, faded = LEFT + room * (at + 0.5), not np.isnan(value) and level != value
            drawing.write(centre, floor + 8, clipped(labels[level], room, 11), "faint" if faded else "ink")
            for c in range(classes):
                x, y = centre + wide * (c - (classes - 1) / 2), floor - (floor - top) * shares.probabilities[c, level]
                bar = boxes(x - 0.45 * wide, min(y, floor - 1), x + 0.45 * wide, floor)
                drawing.fills[tint(colour(c), 0.2 if faded else 0.85)].append(bar)
                if legible:
                    drawing.write(x, y - 8, fraction(shares, c, level), "faint" if faded else colour(c))
        if more:
            drawing.write(RIGHT - room / 2, floor + 8, self.say("ladder.more", count=more))

    def _curves(self, drawing: Drawing, j: int, bells: Bells, value: float, top: float, floor: float) -> None:
        """Each class's curve over ticks for its rows. The query is a line, which meets each curve at its factor."""
        column, deviations = self.samples.x[:, j], np.sqrt(bells.variances)
        ends = np.concatenate([bells.means - 2.6 * deviations, bells.means + 2.6 * deviations, column, self.query[[j]]])
        low, high = np.nanmin(ends), np.nanmax(ends)

        def across(values: Floats) -> Floats:
            places: Floats = LEFT + 6 + (RIGHT - LEFT - 12) * (values - low) / ((high - low) or 1)
            return places

        for c, (mean, deviation) in enumerate(zip(bells.means, deviations, strict=True)):
            values = np.clip(mean + deviation * np.linspace(-4, 4, 41), low, high)
            heights = np.exp(bells.logs(values)[:, c]) * np.sqrt(2 * np.pi) * deviations.min()
            curve = np.column_stack([across(values), floor - (floor - top) * heights])
            drawing.fills[tint(colour(c), 0.2)].append(np.vstack([(curve[0, 0], floor), curve, (curve[-1, 0], floor)]))
            own = across(column[self.samples.y == c][:60]).round()
            drawing.lines[colour(c)] += [curve, segments(spots(own, floor + 1), spots(own, floor + 6))]
        for tick, text in ticks(low, high, 5).items():
            drawing.write(float(across(np.array(tick))), floor + 13, text)
        if not np.isnan(value):
            x = float(across(np.array(value)))
            drawing.lines["ink"].append(segments((x, top - 3), (x, floor + 5)))

    def _belief(self, drawing: Drawing, step: Weighed, middle: float) -> None:
        """The classes' shares of the scores so far, under the factors that led to them."""
        if isinstance(step, Multiplied):
            classes = min(len(step.factors), 4)
            for c in range(classes):
                x = BELIEF[0] + (BELIEF[1] - BELIEF[0]) * (c + 0.5) / classes
                text = self.view.factor(step, c)
                drawing.write(x, middle - 15, f"× {text}", colour(c), "plain" if classes < 4 else "small")
            middle += 7
        if not step.posterior.any():
            drawing.write(sum(BELIEF) / 2, middle, self.say("ladder.nothing"), "bad", "plain")
        shares = [percent(share) if share < 0.9995 or share == 1 else ">99.9%" for share in step.posterior]
        self._split(drawing, step.posterior, shares, BELIEF, middle)

    def _split(self, drawing: Drawing, shares: Floats, texts: Sequence[str], span: tuple[int, int], y: float) -> None:
        """One bar divided among the classes, with as much of each one's name and figure as fits."""
        widths = (span[1] - span[0]) * shares
        for c, (end, wide) in enumerate(zip(span[0] + np.cumsum(widths), widths, strict=True)):
            drawing.fills[tint(colour(c), 0.4)] += [boxes(end - wide, y - 11, end - 1, y + 11)] if wide > 1 else []
            labels = f"{self.samples.classes[c]}: {texts[c]}", texts[c], ""
            fitting = next(text for text in labels if text_width(text) <= wide)
            drawing.write(end - wide / 2, y, fitting, "ink", "plain")
