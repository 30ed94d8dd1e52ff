"""Tables that stand in for the plane when it would hide categories, which have no middle value to slice through."""

from collections.abc import Sequence

from dm_core.ensembles.committee import Member, Tally
from dm_core.ensembles.forest import Shuffled
from dm_core.steps import Floats
from dm_viz.spec.job import Job
from dm_viz.views.colours import colour, tint
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.marks import Sheet
from dm_viz.views.shapes import clipped

from .stage import LEFT, fraction, name_of

ROWS = 17
COLUMNS = 5


class Ballot:
    def __init__(self, job: Job) -> None:
        self.say, self.samples = job.words, job.samples

    def votes(
        self, members: Sequence[Member], tally: Tally, weights: Floats | None = None, counts: Floats | None = None
    ) -> Sheet:
        """Each row's class by the latest members and by the vote, with its weight and how often it was drawn."""
        say, n = self.say, len(self.samples.y)
        rows = range(n if n <= ROWS else ROWS - 1)
        columns: dict[str, list[Entry]] = {}
        if weights is not None:
            columns["w"] = [fraction(weights[row]) for row in rows]
        if counts is not None:
            columns[say("ballot.drawn")] = [f"×{counts[row]:.0f}" if counts[row] else "—" for row in rows]
        for member in members[len(columns) - COLUMNS :]:
            columns[name_of(member)] = [
                self._class(member.predicted[row], row, not member.weights[row]) for row in rows
            ]
        if tally.size:
            columns[say("ballot.vote", count=tally.size)] = [
                self._class(label, row) for row, label in zip(rows, tally.predicted, strict=False)
            ]
        return self._sheet(rows, n, columns, say("ballot.votes") if members else "")

    def shuffle(self, step: Shuffled, member: Member) -> Sheet:
        """One tree's out-of-bag rows, with a feature's values and the tree's mistakes before and after the shuffle."""
        say, trial, feature = self.say, step.first, self.samples.features[step.feature]
        rows = trial.rows[: ROWS - 1].tolist()
        columns: dict[str, list[Entry]] = {}
        for part, x, wrong in (("before", self.samples.x[rows], trial.before), ("after", trial.x, trial.after)):
            columns[say(f"ballot.{part}")] = [
                clipped(feature.show(value), 80) for value in x[: len(rows), step.feature]
            ]
            marks: list[Entry] = [Cell("✗", "bad", True) if row in wrong else Cell("✓", "good") for row in rows]
            columns[name_of(member) + "′" * (part == "after")] = marks
        return self._sheet(rows, len(trial.rows), columns, say("ballot.shuffle", feature=feature.title))

    def _class(self, label: int, row: int, is_unseen: bool = False) -> Cell:
        name, shade = clipped(self.samples.classes[label], 40), tint("bad", 0.16) * bool(label != self.samples.y[row])
        return Cell(f"({name})" if is_unseen else name, colour(label), shade=shade)

    def _sheet(self, rows: Sequence[int], count: int, columns: dict[str, list[Entry]], title: str) -> Sheet:
        names, y = self.samples.names, self.samples.y
        body = [
            [
                clipped(names[row], 50),
                self._class(y[row], row)._replace(bold=True),
                *(cells[at] for cells in columns.values()),
            ]
            for at, row in enumerate(rows)
        ]
        foot = self.say("grid.more", shown=len(rows), count=count) * (len(rows) < count)
        return Sheet(
            "ballot", LEFT, Grid([self.say("vote.row"), self.say("query.class"), *columns], body, foot=foot), title
        )
