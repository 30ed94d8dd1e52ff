"""What the SVM lesson asks: the stages of an update, the line that it gives, and the margin."""

import numpy as np

from dm_core.classification.svm import Clipped, Converged, Solved, Updated
from dm_core.classification.svm_model import Machine
from dm_core.steps import Step
from dm_viz.lesson.questions import Blank, Question
from dm_viz.lesson.view import Explanation
from dm_viz.text.numbers import num, point, subscript

from .working import Working, kernel_formula, signed

BY_HAND = 15
WORKED = 4
"""So many updates are shown stage by stage, and asked about."""


def question(working: Working, step: Step) -> Question | None:
    if not isinstance(step, Solved | Converged) or step.round > WORKED or len(working.classes) > 2:
        return None
    problem = step.machine.problem
    is_plain = problem.kernel.name == "linear" and problem.x.shape[1] <= 3
    by_hand = is_plain and len(problem.y) <= BY_HAND and len(working.updates) <= WORKED
    if isinstance(step, Converged):
        return _margin(working, step.machine) if by_hand and step.machine.norm else None
    if isinstance(step, Updated):
        return _line(working, step) if by_hand else None
    if not np.isfinite(step.move.wanted):
        return None
    prompt, rows, hint = _clip(working, step) if isinstance(step, Clipped) else _best(working, step, by_hand)
    if not by_hand:
        prompt = working.say.sentences(prompt, _given(working, step))
    elif not isinstance(step, Clipped):
        both = [step.pair.i, step.pair.j]
        rows_at = working.say("ask.rows", x=list(map(point, problem.x[both])), y=list(map(signed, problem.y[both])))
        prompt = working.say.sentences(prompt, rows_at)
    return Question(prompt, rows, hint, use="both" if by_hand else "quiz")


def _given(working: Working, step: Solved) -> str:
    machine, both = step.machine, [step.pair.i, step.pair.j]
    text = working.say("ask.given", y=list(map(signed, machine.problem.y[both])), alpha=list(machine.alpha[both]))
    if isinstance(step, Clipped):
        return working.say.sentences(text, working.say("ask.wanted", wanted=step.move.wanted, c=machine.problem.c))
    return working.say.sentences(
        text, working.say("ask.kernel", errors=list(machine.errors[both]), k=point(step.move.k))
    )


def _best(working: Working, step: Solved, by_hand: bool) -> tuple[str, list[list[str | Blank]], str]:
    machine, (i, j), (kii, kjj, kij) = step.machine, (step.pair.i, step.pair.j), step.move.k
    old, wanted = machine.alpha[j], step.move.wanted
    first, second = working.named(machine, [i, j])
    rows: list[list[str | Blank]] = [
        ["η", Blank(step.pair.etas[j], slips={"no-two": kii + kjj - kij})],
        ["αⱼ*", Blank(wanted, slips={"direction": 2 * old - wanted, "change": wanted - old})],
    ]
    if by_hand:
        gap = machine.errors[i] - machine.errors[j]
        rows.insert(0, ["Eᵢ − Eⱼ", Blank(gap, slips={"direction": -gap})])
    return working.say("ask.solved", t=step.round, i=first, j=second), rows, working.say("hint.solved")


def _clip(working: Working, step: Clipped) -> tuple[str, list[list[str | Blank]], str]:
    move, y, alpha, (i, j) = step.move, step.machine.problem.y, step.machine.alpha, (step.pair.i, step.pair.j)
    rows: list[list[str | Blank]] = [
        [name, Blank(end)] for name, end in (("L", move.low), ("H", move.high)) if end < np.inf
    ]
    rows.append(["αⱼ", Blank(move.alpha_j, slips={"unclipped": move.wanted})])
    rows.append(["αᵢ", Blank(move.alpha_i, slips={"balance": 2 * alpha[i] - move.alpha_i})])
    return (
        working.say("ask.clipped", t=step.round),
        rows,
        working.say("hint.same" if y[i] == y[j] else "hint.different"),
    )


def _line(working: Working, step: Updated) -> Question:
    machine, say = step.machine, working.say
    unsigned = machine.alpha @ machine.problem.x
    rows: list[list[str | Blank]] = [
        [f"w{subscript(at + 1)}", Blank(value, slips={"no-y": unsigned[at]})] for at, value in enumerate(machine.w)
    ]
    return Question(say("ask.updated", t=step.round), rows, say("hint.updated"), use="sheet")


def _margin(working: Working, machine: Machine) -> Question:
    say, names = working.say, working.named(machine, np.arange(len(machine.alpha)))
    width = 2 / machine.norm
    rows: list[list[str | Blank]] = [
        [say("support.count"), Blank(frozenset(working.named(machine, machine.support)), names)]
    ]
    if machine.free.any():
        rows.append(["b", Blank(machine.b)])
    rows.append([say("width"), Blank(width, slips={"half": width / 2})])
    return Question(say("ask.converged"), rows, say("hint.converged"), use="sheet")


def statement(working: Working, machine: Machine) -> Explanation:
    say, problem = working.say, machine.problem
    negative, positive = (working.classes[label] for label in problem.classes)
    text = say("statement", c=num(problem.c), positive=positive, negative=negative)
    if 0 < len(working.updates) <= WORKED and len(working.classes) == 2:
        pairs = ["({}, {})".format(*working.named(machine, [step.pair.i, step.pair.j])) for step in working.updates]
        order = say("statement.pairs", pairs=pairs)
    else:
        order = say("statement.rule")
    rule = r"\alpha_j^* = \alpha_j + \frac{y_j (E_i - E_j)}{\eta}"
    rule += r" \qquad \eta = K_{ii} + K_{jj} - 2K_{ij} \qquad E = f(x) - y"
    text = say.sentences(text, order, say("combined") if len(working.classes) > 2 else "")
    return Explanation(say("title"), text, [kernel_formula(problem.kernel), rule])
