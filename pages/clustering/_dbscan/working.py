"""DBSCAN in words, formulas, tables and questions."""

from collections.abc import Sequence

import numpy as np

from dm_core.clustering.dbscan import (
    BORDER,
    CORE,
    NEAREST,
    NOISE,
    Completed,
    Finished,
    Founded,
    Rejected,
    Visit,
)
from dm_core.numeric import at_most
from dm_core.steps import Ints, Step
from dm_viz.data.kinds import Table
from dm_viz.lesson.job import Job
from dm_viz.lesson.questions import Blank, Question
from dm_viz.lesson.view import Explanation
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num
from dm_viz.views.colours import colour, tint
from dm_viz.views.grid import Cell, Entry, Grid
from dm_viz.views.matrix import names_of
from dm_viz.views.shapes import clipped

from .settings import EPS, MIN_PTS, START

ROLES = ("unvisited", "core", "border", "noise")
COLUMNS = 7
ROWS = 5
BY_HAND = 30
RULE = r"N(p) = \{q : d(p, q) \le \mathrm{Eps}\}"


class Working:
    def __init__(self, job: Job, end: Finished, places: Sequence[str]) -> None:
        self.job, self.say, self.end, self.places = job, job.words, end, places
        self.names = names_of(job)
        self.eps, self.min_pts = job[EPS], job[MIN_PTS]
        self.small = len(self.names) <= BY_HAND
        self.roles = [self.say(f"role.{role}") for role in ROLES]

    def explain(self, step: Step) -> Explanation:
        say = self.say
        name = self.names[step.point] if isinstance(step, Visit) else ""
        heading = say(f"heading.{step.kind}", j=step.round, name=name)
        match step:
            case Visit():
                return Explanation(heading, self._visit(step), self._count(step), self._nearest(step))
            case Completed():
                text = say("completed", j=step.round, cores=len(step.cores), borders=len(step.borders))
                shared = say("completed.contested", names=self._named(step.contested)) if len(step.contested) else ""
                return Explanation(heading, say.sentences(text, shared), grid=self._clusters(step.round, ending=False))
            case Finished():
                noise = int((step.state.roles == NOISE).sum())
                key = "finished" if step.clusters else "finished.none"
                text = say(key, clusters=step.clusters, noise=noise, min_pts=self.min_pts)
                return Explanation(heading, text, grid=self._clusters(step.clusters, ending=True))
        test = tex.text(self.roles[CORE]) + r" \iff |N(p)| \ge \mathrm{MinPts}"
        return Explanation(heading, say("started", eps=self.eps, min_pts=self.min_pts), [RULE, test])

    def _visit(self, step: Visit) -> str:
        name, source = self.names[step.point], self.names[step.source]
        text = self.say(step.kind, name=name, count=len(step.neighbours), j=step.round, source=source)
        if step.state.roles[step.point] != CORE:
            return text
        queued = self.say("queued", names=self._named(step.queued)) if len(step.queued) else self.say("queued.none")
        return self.say.sentences(text, queued)

    def _count(self, step: Visit) -> list[str]:
        count = len(step.neighbours)
        sign = r"\ge" if count >= self.min_pts else "<"
        verdict = rf"= {count} {sign} \mathrm{{MinPts}} = {self.min_pts}"
        if not self.small:
            return [RULE, f"|N(p)| {verdict}"]
        name = tex.text(clipped(self.names[step.point], 60))
        members = tex.total([tex.text(clipped(q, 40)) for q in self._named(step.neighbours)], 7, r",\ ")
        return [RULE, rf"|N({name})| = |\{{{members}\}}| {verdict}", *self._worked(step)]

    def _worked(self, step: Visit) -> list[str]:
        """The distance to the farthest neighbour, which is the closest call."""
        at = min(max(len(step.neighbours) - 1, 1), len(step.nearest) - 1)
        if not isinstance(self.job.data, Table) or not at:
            return []
        p, q, x = step.point, step.nearest[at], self.job.samples.x
        pair = ", ".join(tex.text(clipped(self.names[row], 40)) for row in (p, q))
        return [rf"d({pair}) = \sqrt{{{tex.squared_gaps(x[p], x[q], 3)}}} = {tex.n(step.distances[at])}"]

    def _nearest(self, step: Visit) -> Grid:
        """The nearest points, with those inside the circle shaded."""
        inside, shade, nearest = len(step.neighbours), tint("focus", 0.25), step.nearest[:COLUMNS]
        gaps = [fixed(gap) if 0.01 <= self.eps < 10 else num(gap, 2) for gap in step.distances[:COLUMNS].tolist()]
        rows: list[list[Entry]] = []
        if self.small and isinstance(self.job.data, Table) and len(self.job.samples.features) <= 2:
            columns = zip(self.job.samples.features, self.job.samples.x[nearest].T, strict=True)
            rows = [[clipped(feature.title, 60), *values] for feature, values in columns]
        rows.append([self.say("distance"), *(Cell(gap, shade=shade) for gap in gaps[:inside]), *gaps[inside:]])
        head = [self.say("nearest"), *(clipped(name, 42) for name in self._named(nearest))]
        more = self.say("nearest.more", count=inside - COLUMNS) if inside > COLUMNS else ""
        return Grid(head, rows, foot=self.say("nearest.foot", eps=self.eps) + more)

    def _clusters(self, count: int, ending: bool) -> Grid:
        state = self.end.state

        def members(label: int, role: int) -> Entry:
            rows = np.flatnonzero((state.labels == label) & (state.roles == role))
            listed = ", ".join(self._named(rows)) if self.small else ""
            return listed if 0 < len(listed) <= 24 else self.say("points", count=len(rows))

        shown = range(min(count, ROWS)) if ending else range(max(0, count - ROWS), count)
        rows: list[list[Entry]] = [
            [Cell(self.say("cluster", j=j + 1), colour(j), True), members(j, CORE), members(j, BORDER)] for j in shown
        ]
        foot = self.say("grid.more", shown=len(shown), count=count) if len(shown) < count else ""
        noise = np.flatnonzero(state.roles == NOISE)
        if ending and self.small:
            foot = " · ".join(filter(None, (foot, self.say("finished.noise", names=self._named(noise)))))
        return Grid(["", self.roles[CORE], self.roles[BORDER]], rows, foot=foot)

    def _named(self, rows: Ints) -> list[str]:
        return [self.names[row] for row in rows.tolist()]

    def statement(self) -> Explanation:
        first = ",".join(self.names[row] for row in self.job[START])
        task = self.say(f"statement.{self.job.data.kind}", eps=self.eps, min_pts=self.min_pts)
        order = self.say("statement.first", names=first) if first else self.say("statement.order")
        return Explanation(self.say("title"), self.say.sentences(task, self.say("statement.rules"), order))

    def ask(self, step: Step, early: bool) -> Question | None:
        if isinstance(step, Finished) and len(self.names) <= NEAREST:
            return self._ask_all(step)
        if isinstance(step, Visit) and self.small and len(step.neighbours) < COLUMNS and step.source < 0:
            return self._ask_neighbours(step)
        if isinstance(step, Visit) and (self.small or early or isinstance(step, Founded)):
            name, others = self.names[step.point], len(step.neighbours) - 1
            key = "ask.scanned" if isinstance(step, Rejected | Founded) else "ask.queued"
            prompt = self.say(key, name=name, others=others, min_pts=self.min_pts)
            return Question(prompt, [[name, self._role(step)]], self.say("hint.role"), use="quiz", hide=["k-distance"])
        return None

    def _role(self, step: Visit) -> Blank:
        role = step.state.roles[step.point]
        slips = {"border": self.roles[NOISE]} if role == BORDER else {}
        if len(step.neighbours) == self.min_pts:
            slips = {"itself": self.roles[NOISE if step.source < 0 else BORDER]}
        return Blank(self.roles[role], self.roles[CORE:], slips=slips)

    def _ask_neighbours(self, step: Visit) -> Question:
        nearby = sorted(zip(step.nearest[:COLUMNS].tolist(), step.distances.tolist(), strict=False))
        name, inside = self.names[step.point], frozenset(self._named(step.neighbours))
        on_circle = {self.names[row] for row, gap in nearby if at_most(np.array(self.eps), gap)}
        slips = {"itself": inside - {name}, "circle": inside - on_circle}
        facts = "; ".join(f"{self.names[row]}: {self.places[row] or num(gap)}" for row, gap in nearby)
        prompt = self.say(f"ask.{self.job.data.kind}", name=name, eps=self.eps, min_pts=self.min_pts, facts=facts)
        rows: list[list[str | Blank]] = [
            [f"N({name})", Blank(inside, [self.names[row] for row, _ in nearby], slips=slips)],
            [self.say("ask.becomes"), self._role(step)],
        ]
        return Question(prompt, rows, self.say("hint.count"), use="quiz", hide=["k-distance"])

    def _ask_all(self, end: Finished) -> Question:
        # The options must not tell how many clusters there are.
        clusters = [*(str(j + 1) for j in range(max(3, end.clusters))), self.say("list.none")]
        rows: list[list[str | Blank]] = []
        for name, count, role, label in zip(self.names, end.counts, end.state.roles, end.state.labels, strict=True):
            slips = {"border": self.roles[NOISE]} if role == BORDER else {}
            kind = Blank(self.roles[role], self.roles[CORE:], slips=slips)
            rows.append(
                [name, Blank(int(count), slips={"itself": int(count) - 1}), kind, Blank(clusters[label], clusters)]
            )
        head = [self.say("cluster.point"), "|N(p)|", self.say("ask.kind"), self.say("ask.cluster")]
        return Question(self.say("ask.all"), rows, self.say("hint.count"), head=head, use="sheet")
