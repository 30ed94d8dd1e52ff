"""What the backpropagation lesson asks: a unit's output, its error and its new weights."""

import numpy as np

from dm_core.classification.backprop import Adjusted, Blamed, Fired
from dm_core.classification.backprop_network import Network
from dm_viz.lesson.questions import Blank, Question, Use
from dm_viz.lesson.view import Explanation
from dm_viz.text.numbers import num, point, subscript
from dm_viz.views.grid import Entry, Grid

from .setup import ACTIVATION, BATCH, EPOCHS, OUTPUT, RATE, SHUFFLE, STANDARDISE, UPDATE_BIASES
from .working import Working, weight_name


def question(working: Working, step: Fired, weights_are_drawn: bool) -> Question | None:
    say, update, layer, unit = working.say, step.update, step.layer, step.unit
    j, into, before = working.number(layer, unit), layer - 1, update.before
    function = say(f"function.{before.activations[into]}")
    use: Use = "both" if len(update.rows) == 1 and not working.job[SHUFFLE] else "quiz"
    old = np.append(before.weights[into][:, unit], before.biases[into][unit])

    def prompt(text: str, weights: np.ndarray) -> str:
        return say.sentences(
            text, "" if weights_are_drawn or not len(weights) else say("ask.weights", weights=point(weights))
        )

    if isinstance(step, Adjusted):
        if len(update.rows) > 1:
            return None
        error, rate = update.back.errors[into][0, unit], working.job[RATE]
        rows: list[list[str | Blank]] = []
        for name, was, change, pull in zip(
            working.parameters(layer, unit), old, step.changes, step.pulls, strict=False
        ):
            slips = {"uphill": was - change, "no-rate": was + pull, "no-input": was + rate * error}
            rows.append([name, Blank(was + change, slips=slips)])
        return Question(prompt(say("ask.adjusted", j=j, rate=rate), old[:-1]), rows, say("hint.adjusted"), use=use)
    if isinstance(step, Blamed):
        back, outgoing = update.back, np.empty(0)
        error = back.errors[into][0, unit]
        slips = {"sign": -error, "no-slope": back.received[into][0, unit]}
        if layer < len(before.weights):
            outgoing = before.weights[layer][unit]
            slips["new-weights"] = back.slopes[into][0, unit] * (
                update.after.weights[layer][unit] @ back.errors[layer][0]
            )
        blank = Blank(error, slips=slips)
        hint = say("hint.hidden" if len(outgoing) else "hint.output", slope=say(f"slope.{before.activations[into]}"))
        return Question(
            prompt(say("ask.blamed", j=j, function=function), outgoing), [[f"Err{subscript(j)}", blank]], hint, use=use
        )
    total, output = update.signals.nets[layer][0, unit], update.signals.outputs[layer][0, unit]
    rows = [
        [f"I{subscript(j)}", Blank(total, slips={"no-bias": total - old[-1]})],
        [f"O{subscript(j)}", Blank(output, slips={"no-activation": total})],
    ]
    return Question(prompt(say("ask.fired", j=j, function=function), old[:-1]), rows, say("hint.fired"), use=use)


def statement(working: Working, net: Network) -> Explanation:
    job, say, task = working.job, working.say, working.task
    text = say.sentences(
        say(
            "statement",
            sizes="-".join(map(str, net.sizes)),
            inputs=[feature.title for feature in job.samples.features],
            outputs=task.outputs,
            hidden=say(f"function.{job[ACTIVATION]}"),
            output=say(f"function.{job[OUTPUT]}"),
            rate=job[RATE],
            epochs=job[EPOCHS],
        ),
        say("statement.batch", count=job[BATCH]) if job[BATCH] > 1 else say("statement.row"),
        say("statement.shuffled") if job[SHUFFLE] else "",
        say("statement.standardised") if job[STANDARDISE] else "",
        "" if job[UPDATE_BIASES] else say("statement.frozen"),
    )
    rows: list[list[Entry]] = []
    for into, (weights, biases) in enumerate(zip(net.weights, net.biases, strict=True)):
        for unit, bias in enumerate(biases):
            j = working.number(into + 1, unit)
            named = (f"{weight_name(working.number(into, i), j)} = {num(w)}" for i, w in enumerate(weights[:, unit]))
            rows.append([j, ", ".join(named), f"θ{subscript(j)} = {num(bias)}"])
    return Explanation(
        say("title"), text, grid=Grid([say("unit", j="j"), say("statement.weights"), say("statement.bias")], rows)
    )
