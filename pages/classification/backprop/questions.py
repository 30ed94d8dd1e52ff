"""What the backpropagation lesson asks: the first update unit by unit, later ones whole, and the trained network."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dm_core.classification.backprop import Adjusted, Blamed, Ended, Fired, Learned, Started, Swept
from dm_core.classification.backprop_network import Network, forward
from dm_core.steps import Floats, Ints
from dm_viz.lesson.blanks import blanks
from dm_viz.lesson.hand import Hand
from dm_viz.lesson.parts import Explanation, Questions, for_step
from dm_viz.lesson.questions import MOST_ROUNDS, Blank, Bound, Question, Row, Use
from dm_viz.spec.common import SCALE
from dm_viz.text.numbers import num, point, subscript
from dm_viz.views.grid import Grid

from .questions_by_hand import HandNetwork, HandPasses
from .settings import ACTIVATION, OUTPUT, SHUFFLE, STANDARDISE
from .view import BackpropView

LEGIBLE, WIDEST = 4, 6
"""The player asks about layers of up to so many units, and the tables about so many."""
SMALL_BATCH = 4
"""Of a larger batch only the first row is worked, and the means are given."""
MOST_WEIGHTS = 30
"""A table of the whole network has so many weights and biases at most."""


class BackpropQuestions(Questions[BackpropView]):
    def set_up(self) -> None:
        self.train, self.training = self.view.encoding.train, self.view.training
        self.start = self.view.first(Started).net
        self.use: Use = "both" if max(self.view.sizes) <= LEGIBLE else "sheet"
        learned = self.view.every(Learned)
        self.has_few_weights = sum(layer.size for layer in self.start.weights + self.start.biases) <= MOST_WEIGHTS
        self.is_small_batch = min(self.training.batch, len(self.train.x)) <= SMALL_BATCH
        self.batches = [step.update.rows for step in learned]
        """The rows of each update that is worked by hand."""
        self.later: dict[Learned | Swept, range] = {}
        """The steps that ask for the whole network, with the updates since it was last asked for."""
        if self.has_few_weights and self.is_small_batch:
            self._plan(learned)
        else:
            self.batches = self.batches[:1]
        self.is_cut_short = len(self.batches) < self.view.end.updates

    def _plan(self, learned: Sequence[Learned]) -> None:
        self.later = {step: range(at, at + 1) for at, step in enumerate(learned) if at}
        if self.job[SHUFFLE]:
            return
        n, size = len(self.train.x), self.training.batch
        epoch = np.split(np.arange(n), range(size, n, size))
        for step in self.view.every(Swept):
            if len(self.batches) < step.round * len(epoch) <= MOST_ROUNDS:
                self.later[step] = range(len(self.batches), step.round * len(epoch))
                self.batches = epoch * step.round

    def bounds(self) -> list[Bound]:
        """The prompts give the rows that they need, so there may be any number."""
        return [Bound("layer", max(self.view.sizes), WIDEST)]

    def statement(self) -> Explanation:
        job, say, training = self.job, self.say, self.training
        task = say(
            "statement",
            sizes=self.view.shape,
            inputs=job.samples.titles,
            outputs=self.view.encoding.outputs,
            hidden=say(f"function.{job[ACTIVATION]}"),
            output=say(f"function.{job[OUTPUT]}"),
            rate=training.rate,
            epochs=training.epochs,
        )
        head = [say("unit", j="j"), say("statement.weights"), say("statement.bias")]
        return self.pose(
            say("scaled") if job[SCALE] else "",
            task,
            say("statement.batch", count=training.batch) if training.batch > 1 else say("statement.row"),
            say("statement.shuffled") if job[SHUFFLE] else "",
            say("statement.standardised") if job[STANDARDISE] else "",
            "" if training.update_biases else say("statement.frozen"),
            say("statement.first", count=len(self.batches)) if self.is_cut_short else "",
            grid=Grid(head, [self._parameters(self.start, *unit) for unit in self.start.units]),
        )

    @for_step
    def fired(self, step: Fired) -> Question | None:
        if not self.has_tables:
            return None
        update, layer, unit, worked = step.update, step.layer, step.unit, self._by_hand[0][0]
        j, total = subscript(self.view.number(layer, unit)), update.signals.nets[layer][0, unit]
        slips = {"no-bias": total - update.before.biases[layer - 1][unit]}
        summed = Blank(total, slips=slips, worked=worked.nets[layer - 1][:, 0, unit])
        output = update.signals.outputs[layer][0, unit]
        fired = Blank(output, slips={"no-activation": total}, worked=worked.outputs[layer - 1][:, 0, unit])
        given = self._rows(update.rows[:1]) if layer == 1 else ""
        prompt = self._prompt("ask.fired", step, given, update.before.weights[layer - 1][:, unit])
        return Question(prompt, [[f"I{j}", summed], [f"O{j}", fired]], self.say("hint.fired"), use=self.use)

    @for_step
    def blamed(self, step: Blamed) -> Question | None:
        if not self.has_tables:
            return None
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
        label = f"Err{subscript(self.view.number(layer, unit))}"
        return Question(self._prompt("ask.blamed", step, "", outgoing), [[label, blank]], hint, use=self.use)

    @for_step
    def adjusted(self, step: Adjusted) -> Question | None:
        if not self.has_tables:
            return None
        say, update, rate, into, unit = self.say, step.update, self.training.rate, step.layer - 1, step.unit
        old = update.before.into(step.layer, unit)
        names, error = self.view.trained(step.layer, unit), update.back.errors[into][:, unit].mean()
        if self.is_small_batch:
            worked = self._by_hand[0][1][into][:, :, unit]
            given = say("ask.batch", rows=self._rows(update.rows)) if len(update.rows) > 1 else ""
        else:
            hand = Hand()
            worked = hand.copy(old) + hand.write(rate * hand.copy(step.pulls))
            given = say("ask.means", count=len(update.rows), means=point(step.pulls[: len(names)], 4, WIDEST + 1))
        slips = {"uphill": old - step.changes, "no-rate": old + step.pulls, "no-input": old + rate * error}
        rows = list(zip(names, blanks(old + step.changes, worked, slips, before=old), strict=False))
        # The picture has only the first row of a batch.
        use = self.use if len(update.rows) == 1 else "sheet"
        hint = say("hint.adjusted" if len(update.rows) == 1 else "hint.batch")
        return Question(self._prompt("ask.adjusted", step, given, old[:-1]), rows, hint, use=use)

    @for_step
    def whole(self, step: Learned | Swept) -> Question | None:
        if not self.has_tables or step not in self.later:
            return None
        say, updates = self.say, self.later[step]
        rows: list[tuple[str, Blank]] = []
        for layer, unit in step.net.units:
            values = blanks(step.net.into(layer, unit), self._by_hand[updates[-1]][1][layer - 1][:, :, unit])
            rows += zip(self.view.trained(layer, unit), values, strict=False)
        task = say("ask.swept", t=step.round) if isinstance(step, Swept) else say("ask.learned", t=updates.stop)
        prompt = say.sentences(task, self._rows(np.concatenate(self.batches[updates.start : updates.stop])))
        return Question(prompt, rows, say("hint.whole"), use="sheet", is_result=updates.stop == self.view.end.updates)

    @for_step
    def ended(self, step: Ended) -> Question | None:
        """A forward pass through weights that are given, since no one would train this long by hand."""
        if not (self.has_tables and self.has_few_weights and self.is_cut_short):
            return None
        say, query = self.say, self.job.samples.query
        x = self.train.x[:1] if query is None else self.view.encoding.inputs(query[None])
        copies = HandNetwork(step.net)
        outputs, worked = forward(step.net, x).outputs, copies.forward(copies.hand.copy(x)).outputs
        rows: list[Row] = []
        for layer, unit in step.net.units:
            output = Blank(outputs[layer][0, unit], worked=worked[layer - 1][:, 0, unit])
            rows.append([*self._parameters(step.net, layer, unit), output])
        head = [say("unit", j="j"), say("ask.final"), say("statement.bias"), "Oⱼ"]
        prompt = say("ask.trained", epochs=step.epochs, x=point(x[0], 4))
        return Question(prompt, rows, say("hint.fired"), head=head, use="sheet", is_result=True)

    def _prompt(self, key: str, step: Fired, given: str, weights: Floats) -> str:
        say, j = self.say, self.view.number(step.layer, step.unit)
        function = say(f"function.{self.start.activations[step.layer - 1]}")
        is_unseen = len(weights) > 0 and not self.view.diagram.has_figures
        unseen = say("ask.weights", weights=point(weights)) if is_unseen else ""
        return say.sentences(say(key, j=j, function=function, rate=self.training.rate), given, unseen)

    def _rows(self, rows: Ints) -> str:
        """As the network gets them, which the data table does not show."""
        say, x, t = self.say, self.train.x, self.train.t
        return say.sentences(*(say("ask.row", name=self.names[i], x=point(x[i], 4), t=point(t[i], 4)) for i in rows))

    def _parameters(self, net: Network, layer: int, unit: int) -> tuple[str, str, str]:
        """A unit's number, its weights and its bias."""
        *weights, bias = net.into(layer, unit)
        named = (f"{name} = {num(w, 4)}" for name, w in zip(self.view.parameters(layer, unit), weights, strict=False))
        return str(self.view.number(layer, unit)), ", ".join(named), num(bias, 4)

    @cached_property
    def _by_hand(self) -> list[tuple[HandPasses, list[Floats]]]:
        """Each update's passes, and the students' layers after it."""
        copies, worked = HandNetwork(self.start), []
        for batch in copies.hand.each(self.batches):
            rows = batch if self.is_small_batch else batch[:1]
            worked.append((copies.learn(self.train.x[rows], self.train.t[rows], self.training), copies.layers))
        return worked
