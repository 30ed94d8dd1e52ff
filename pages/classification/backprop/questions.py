"""What the backpropagation lesson asks: the first update unit by unit, later ones whole, and the trained network."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dm_core.classification.backprop import Adjusted, Blamed, Ended, Fired, Learned, Samples, Started, Swept
from dm_core.classification.backprop_network import Network, forward
from dm_core.steps import Floats, Ints, Step
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.parts import Explanation
from dm_viz.lesson.questions import MOST_ROUNDS, Blank, Bound, Question, Use
from dm_viz.spec.common import SCALE
from dm_viz.text.numbers import num, point, subscript
from dm_viz.views.grid import Entry, Grid

from .by_hand import Paper, Pass
from .setup import ACTIVATION, OUTPUT, SHUFFLE, STANDARDISE, training_of
from .working import Working, weight_name

LEGIBLE, WIDEST = 4, 6
"""The player asks about layers of up to so many units, and the tables about so many."""
SMALL_BATCH = 4
"""Of a larger batch only the first row is worked, and the means are given."""
MOST_WEIGHTS = 30
"""A table of the whole network has so many weights and biases at most."""


class Questions:
    def __init__(self, working: Working, steps: Sequence[Step], weights_are_drawn: bool) -> None:
        self.working, self.job, self.say, self.train = working, working.job, working.say, working.task.train
        self.training, self.weights_are_drawn = training_of(self.job), weights_are_drawn
        self.start = next(step.net for step in steps if isinstance(step, Started))
        self.end = next(step for step in steps if isinstance(step, Ended))
        self.bound = Bound("layer", max(working.sizes), WIDEST)
        self.is_small = sum(layer.size for layer in self.start.weights + self.start.biases) <= MOST_WEIGHTS
        self.is_small_batch = min(self.training.batch, len(self.train.x)) <= SMALL_BATCH
        self.batches = [step.update.rows for step in steps if isinstance(step, Learned)]
        """The rows of each update that is worked by hand."""
        self.later: dict[Learned | Swept, range] = {}
        """The steps that ask for the whole network, with the updates since it was last asked for."""
        if self.is_small and self.is_small_batch:
            self._plan(steps)
        else:
            self.batches = self.batches[:1]
        self.is_cut_short = len(self.batches) < self.end.updates

    def _plan(self, steps: Sequence[Step]) -> None:
        learned = [step for step in steps if isinstance(step, Learned)]
        self.later = {step: range(at, at + 1) for at, step in enumerate(learned) if at}
        if self.job[SHUFFLE]:
            return
        n, size = len(self.train.x), self.training.batch
        epoch = np.split(np.arange(n), range(size, n, size))
        for step in steps:
            if isinstance(step, Swept) and len(self.batches) < step.round * len(epoch) <= MOST_ROUNDS:
                self.later[step] = range(len(self.batches), step.round * len(epoch))
                self.batches = epoch * step.round

    def statement(self) -> Explanation:
        job, say, training = self.job, self.say, self.training
        task = say(
            "statement",
            sizes="-".join(map(str, self.start.sizes)),
            inputs=[feature.title for feature in job.samples.features],
            outputs=self.working.task.outputs,
            hidden=say(f"function.{job[ACTIVATION]}"),
            output=say(f"function.{job[OUTPUT]}"),
            rate=training.rate,
            epochs=training.epochs,
        )
        text = say.sentences(
            say("scaled") if job[SCALE] else "",
            task,
            say("statement.batch", count=training.batch) if training.batch > 1 else say("statement.row"),
            say("statement.shuffled") if job[SHUFFLE] else "",
            say("statement.standardised") if job[STANDARDISE] else "",
            "" if training.update_biases else say("statement.frozen"),
            say("statement.first", count=len(self.batches)) if self.is_cut_short else "",
        )
        head = [say("unit", j="j"), say("statement.weights"), say("statement.bias")]
        rows: list[list[Entry]] = [[*self._parameters(self.start, *unit)] for unit in self._units]
        return Explanation(say("title"), text, grid=Grid(head, rows))

    def ask(self, step: Step) -> Question | None:
        if self.bound.size > self.bound.most:
            return None
        match step:
            case Adjusted():
                return self._adjusted(step)
            case Blamed():
                return self._blamed(step)
            case Fired():
                return self._fired(step)
            case Learned() | Swept() if step in self.later:
                return self._whole(step)
            case Ended() if self.is_small and self.is_cut_short:
                return self._trained(step)
        return None

    def _fired(self, step: Fired) -> Question:
        update, layer, unit, worked = step.update, step.layer, step.unit, self._by_hand[0][0]
        total, output = update.signals.nets[layer][0, unit], update.signals.outputs[layer][0, unit]
        j, slips = self.working.number(layer, unit), {"no-bias": total - update.before.biases[layer - 1][unit]}
        fired = Blank(output, slips={"no-activation": total}, worked=worked.outputs[layer - 1][:, 0, unit])
        rows: list[list[str | Blank]] = [
            [f"I{subscript(j)}", Blank(total, slips=slips, worked=worked.nets[layer - 1][:, 0, unit])],
            [f"O{subscript(j)}", fired],
        ]
        given = self._rows(update.rows[:1]) if layer == 1 else ""
        prompt = self._prompt("ask.fired", step, given, update.before.weights[layer - 1][:, unit])
        return Question(prompt, rows, self.say("hint.fired"), use=self._use)

    def _blamed(self, step: Blamed) -> Question:
        say, update, back, layer, unit = self.say, step.update, step.update.back, step.layer, step.unit
        error, outgoing = back.errors[layer - 1][0, unit], np.empty(0)
        slips = {"sign": -error, "no-slope": back.received[layer - 1][0, unit]}
        if layer < len(update.before.weights):
            outgoing = update.before.weights[layer][unit]
            received = update.after.weights[layer][unit] @ back.errors[layer][0]
            slips["new-weights"] = back.slopes[layer - 1][0, unit] * received
        blank = Blank(error, slips=slips, worked=self._by_hand[0][0].errors[layer - 1][:, 0, unit])
        slope = say(f"slope.{update.before.activations[layer - 1]}")
        hint = say("hint.hidden" if len(outgoing) else "hint.output", slope=slope)
        label = f"Err{subscript(self.working.number(layer, unit))}"
        return Question(self._prompt("ask.blamed", step, "", outgoing), [[label, blank]], hint, use=self._use)

    def _adjusted(self, step: Adjusted) -> Question:
        say, update, rate, into, unit = self.say, step.update, self.training.rate, step.layer - 1, step.unit
        old = np.append(update.before.weights[into][:, unit], update.before.biases[into][unit])
        names, error = self.working.parameters(step.layer, unit), update.back.errors[into][:, unit].mean()
        if self.is_small_batch:
            worked = self._by_hand[0][1][into][:, :, unit]
            given = say("ask.batch", rows=self._rows(update.rows)) if len(update.rows) > 1 else ""
        else:
            hand = Hand()
            worked = hand.copy(old) + hand.write(rate * hand.copy(step.pulls))
            given = say("ask.means", count=len(update.rows), means=point(step.pulls[: len(names)], 4, WIDEST + 1))
        rows: list[list[str | Blank]] = []
        for name, was, change, pull, got in zip(names, old, step.changes, step.pulls, worked.T, strict=False):
            slips = {"uphill": was - change, "no-rate": was + pull, "no-input": was + rate * error}
            rows.append([name, Blank(was + change, slips=slips, worked=got, rivals=[was])])
        # The picture has only the first row of a batch.
        use = self._use if len(update.rows) == 1 else "sheet"
        hint = say("hint.adjusted" if len(update.rows) == 1 else "hint.batch")
        return Question(self._prompt("ask.adjusted", step, given, old[:-1]), rows, hint, use=use)

    def _whole(self, step: Learned | Swept) -> Question:
        say, net, updates = self.say, step.net, self.later[step]
        rows: list[list[str | Blank]] = []
        for layer, unit in self._units:
            values = np.append(net.weights[layer - 1][:, unit], net.biases[layer - 1][unit])
            worked = self._by_hand[updates[-1]][1][layer - 1][:, :, unit]
            named = zip(self.working.parameters(layer, unit), values, worked.T, strict=False)
            rows += [[name, Blank(value, worked=got)] for name, value, got in named]
        task = say("ask.swept", t=step.round) if isinstance(step, Swept) else say("ask.learned", t=updates.stop)
        prompt = say.sentences(task, self._rows(np.concatenate(self.batches[updates.start : updates.stop])))
        return Question(prompt, rows, say("hint.whole"), use="sheet", is_result=updates.stop == self.end.updates)

    def _trained(self, step: Ended) -> Question:
        """A forward pass through weights that are given, since no one would train this long by hand."""
        say, query = self.say, self.job.samples.query
        x = self.train.x[:1] if query is None else self.working.task.inputs(query[None])
        paper = Paper(step.net)
        outputs, worked = forward(step.net, x).outputs, paper.forward(paper.hand.copy(x)).outputs
        rows: list[list[str | Blank]] = []
        for layer, unit in self._units:
            j, weights, bias = self._parameters(step.net, layer, unit)
            rows.append([j, weights, bias, Blank(outputs[layer][0, unit], worked=worked[layer - 1][:, 0, unit])])
        head = [say("unit", j="j"), say("ask.final"), say("statement.bias"), "Oⱼ"]
        prompt = say("ask.trained", epochs=step.epochs, x=point(x[0], 4))
        return Question(prompt, rows, say("hint.fired"), head=head, use="sheet", is_result=True)

    def _prompt(self, key: str, step: Fired, given: str, weights: Floats) -> str:
        say, j = self.say, self.working.number(step.layer, step.unit)
        function = say(f"function.{self.start.activations[step.layer - 1]}")
        unseen = say("ask.weights", weights=point(weights)) if len(weights) and not self.weights_are_drawn else ""
        return say.sentences(say(key, j=j, function=function, rate=self.training.rate), given, unseen)

    def _rows(self, rows: Ints) -> str:
        """As the network gets them, which the data table does not show."""
        names, x, t = self.working.names, self.train.x, self.train.t
        told = (self.say("ask.row", name=names[i], x=point(x[i], 4), t=point(t[i], 4)) for i in rows)
        return self.say.sentences(*told)

    def _parameters(self, net: Network, layer: int, unit: int) -> tuple[str, str, str]:
        """A unit's number, its weights and its bias."""
        number, weights = self.working.number, net.weights[layer - 1][:, unit]
        j = number(layer, unit)
        named = (f"{weight_name(number(layer - 1, i), j)} = {num(w, 4)}" for i, w in enumerate(weights))
        return str(j), ", ".join(named), num(net.biases[layer - 1][unit], 4)

    @property
    def _use(self) -> Use:
        return "both" if self.bound.size <= LEGIBLE else "sheet"

    @property
    def _units(self) -> list[tuple[int, int]]:
        return [(layer, unit) for layer, size in enumerate(self.start.sizes) if layer for unit in range(size)]

    @cached_property
    def _by_hand(self) -> list[tuple[Pass, list[Floats]]]:
        """Each update's passes, and the students' layers after it."""
        paper, worked = Paper(self.start), []
        for batch, _ in zip(self.batches, paper.hand.rounds(len(self.batches)), strict=True):
            rows = batch if self.is_small_batch else batch[:1]
            worked.append((paper.learn(Samples(self.train.x[rows], self.train.t[rows]), self.training), paper.layers))
        return worked
