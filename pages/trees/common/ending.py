"""Before and after the growth: bins, the finished tree, its accuracy, and a new row's way through it."""

from dataclasses import replace

import numpy as np

from dm_core.evaluation import Evaluated
from dm_core.steps import Step
from dm_core.trees.bins import Binned
from dm_core.trees.grow import Grown, Validated
from dm_core.trees.tree import Node
from dm_core.trees.use import Answered, Asked, Deepened
from dm_viz.lesson.accuracy import explain_accuracy
from dm_viz.lesson.parts import Explanation
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, percent
from dm_viz.views.grid import Entry, Grid, window
from dm_viz.views.shapes import clipped, clipped_list

from .context import Context
from .sheets import rules


def explain_ending(
    context: Context, step: Step, model: Node, judged: Validated | None, with_rules: bool
) -> Explanation:
    """`judged` is the last decision that validation rows made."""
    say = context.say
    if isinstance(step, Evaluated):
        told = explain_accuracy(context.job, step)
        if judged and not step.test:
            trained = say("accuracy.train", right=step.train.right, rows=len(step.train.predicted))
            right = judged.as_leaf if judged.pruned else judged.as_split
            return replace(told, text=say.sentences(trained, say("validated.last", right=right, rows=judged.rows)))
        return told
    heading = say(f"heading.{step.kind}")
    match step:
        case Binned():
            rows: list[list[Entry]] = [
                [clipped(context.title(at), 120), clipped_list(context.features[at].labels, 300, " | ")]
                for at in list(step.edges)[:5]
            ]
            return Explanation(heading, say("binned"), grid=Grid([], rows))
        case Grown():
            text = say("grown", count=step.tree.leaf_count, errors=step.tree.leaf_errors, rows=step.tree.weight)
            return Explanation(heading, text, grid=rules(context, step.tree, 425, 6) if with_rules else None)
        case Deepened():
            best, last = int(step.test.argmin()), len(step.test) - 1
            key = "deepened" if step.test[best] < step.test[last] else "deepened.fine"
            text = say(key, best=best, least=percent(step.test[best]), last=last, error=percent(step.test[last]))
            depths = sorted({0, best // 2, best, (best + last) // 2, last})
            rows = [[depth, percent(step.train[depth]), percent(step.test[depth])] for depth in depths]
            head = [say("deepened.depth"), say("deepened.train"), say("deepened.test")]
            return Explanation(heading, text, grid=Grid(head, rows, lit=[depths.index(best)]))
        case Asked():
            node = model.at(step.path)
            assert node.test
            if step.branch < 0:
                text = say(
                    "asked.missing", feature=context.title(node.test.feature), shares=node.branch_shares.tolist()
                )
            else:
                text = say("asked", condition=context.naming.condition(node.test, step.branch))
            return Explanation(heading, text, grid=_query(context, node.test.feature))
    assert isinstance(step, Answered)
    label, leaves = context.classes[step.prediction], [model.at(path) for path in step.paths]
    if len(leaves) == 1:
        text = say("answered", label=label, mixture=context.mixture(leaves[0].counts))
        return Explanation(
            heading, text if leaves[0].weight else say("answered.empty", label=label), grid=_query(context)
        )
    formulas = []
    for k in np.argsort(-step.shares, kind="stable")[:2]:
        terms = [rf"{tex.n(w)} \cdot {tex.n(leaf.shares[k])}" for w, leaf in zip(step.weights, leaves, strict=True)]
        formulas.append(f"P({tex.text(context.classes[k])}) = {tex.total(terms, 5)} = {fixed(step.shares[k])}")
    return Explanation(heading, say("answered.several", label=label, count=len(leaves)), formulas)


def _query(context: Context, lit: int = -1) -> Grid:
    query, features = context.samples.query, context.samples.features
    assert query is not None
    shown = window(len(features), max(lit, 0), 6)
    rows = [[context.title(at), clipped(features[at].show(query[at]), 180)] for at in shown]
    return Grid([context.say("asked.row"), ""], rows, lit=[lit - shown.start])
