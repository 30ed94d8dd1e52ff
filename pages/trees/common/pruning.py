"""Each pruning decision, as working and as bars."""

import numpy as np

from dm_core.trees.c45 import Collapsed
from dm_core.trees.grow import Validated
from dm_core.trees.prune import Estimate, Estimated, Spared, Weighed
from dm_core.trees.tree import Path
from dm_viz.lesson.parts import Explanation
from dm_viz.spec.spelling import spell
from dm_viz.text import tex
from dm_viz.text.numbers import fixed, num
from dm_viz.views.chart import bars
from dm_viz.views.grid import Entry, Grid
from dm_viz.views.marks import Box, Plot
from dm_viz.views.shapes import clipped

from .context import Context
from .settings import CONFIDENCE

PRUNING = (Validated, Estimated, Weighed)


def link_name(context: Context, step: Weighed, at: int) -> str:
    path: Path = step.paths[at]
    test = step.before.at(path).test
    assert test
    return clipped(context.naming.test(test), 150)


def weakest_first(step: Weighed, count: int) -> list[int]:
    return list(dict.fromkeys([int(step.weakest[0]), *np.argsort(step.g, kind="stable")[:count].tolist()]))[:count]


def comparison(context: Context, step: Validated | Estimated | Weighed, box: Box) -> Plot:
    say = context.say
    if isinstance(step, Weighed):
        order = weakest_first(step, 5)
        names = [*(link_name(context, step, at) for at in order), "α"]
        tones = [*("focus" if at in step.weakest else "accent/0.55" for at in order), "ink"]
        return bars(box, names, [*step.g[order].tolist(), step.alpha], title=say("chart.links"), tones=tones)
    names = [say("prune.leaf"), say("prune.split")]
    if isinstance(step, Validated):
        title = say("chart.validation", rows=step.rows)
        return bars(
            box,
            names,
            [float(step.as_leaf), float(step.as_split)],
            title=title,
            lit=[int(not step.pruned)],
            top=step.rows,
        )
    values = [step.leaf.expected, step.as_split]
    if step.as_branch is not None:
        names, values = [*names, say("prune.branch")], [*values, step.as_branch]
    return bars(box, names, values, title=say("chart.estimates"), lit=[("leaf", "keep", "raise").index(step.action)])


def explain_pruning(context: Context, step: Validated | Estimated | Weighed | Collapsed) -> Explanation:
    say = context.say
    heading = say(f"heading.{step.kind}", t=step.round)
    if isinstance(step, Collapsed):
        return Explanation(heading, say("collapsed", count=len(step.paths)))
    if isinstance(step, Weighed):
        return Explanation(heading, *_weighed(context, step))
    assert step.split.test
    test = clipped(context.naming.test(step.split.test), 200)
    if isinstance(step, Estimated):
        figures = {"leaf": step.leaf.expected, "split": step.as_split, "branch": step.as_branch}
        text = say(f"estimated.{step.action}", test=test, **figures)
        slack = say("estimated.slack", slack=step.slack) if step.slack and step.action != "keep" else ""
        return Explanation(heading, say.sentences(text, slack), *_estimated(context, step))
    text = say.sentences(
        say("validated", test=test, rows=step.rows, leaf=step.as_leaf, split=step.as_split),
        say(f"{step.kind}.{'pruned' if step.pruned else 'kept'}", label=context.classes[step.split.label]),
    )
    formulas = [
        f"{tex.text(say(f'prune.{key}.accuracy'))} = {tex.frac(right, step.rows)} = {fixed(right / step.rows)}"
        for key, right in (("leaf", step.as_leaf), ("split", step.as_split))
    ]
    return Explanation(heading, text, formulas)


def _upper_limit(leaf: Estimate, z: float, confidence: str) -> list[str]:
    """The rule that gave this leaf's U. Fractions of an error and tiny leaves are special cases, given in About."""
    n, e = tex.n(leaf.weight), tex.n(leaf.errors)
    if leaf.errors < 1 or leaf.errors + 0.5 >= leaf.weight:
        return [rf"U_{{{confidence}}}({e}, {n}) = {fixed(leaf.rate)}"]
    limit = r"U = \frac{f + z^2/2N + z \sqrt{f(1 - f)/N + z^2/4N^2}}{1 + z^2/N}"
    return [
        rf"f = \frac{{E + 0.5}}{{N}} = {tex.frac(f'{e} + 0.5', n)},\ z = {tex.n(z)}",
        f"{limit} = {fixed(leaf.rate)}",
    ]


def _estimated(context: Context, step: Estimated) -> tuple[list[str], Grid]:
    say, confidence = context.say, spell(context.job[CONFIDENCE])
    leaves = [leaf for leaf in step.leaves if leaf.weight]
    rows: list[list[Entry]] = [
        [name, num(leaf.weight, 2), num(leaf.errors, 2), fixed(leaf.rate), fixed(leaf.expected)]
        for name, leaf in [
            (say("prune.leaf"), step.leaf),
            *((say("prune.part", number=at), leaf) for at, leaf in enumerate(leaves[:5], 1)),
        ]
    ]
    foot = say("estimated.foot", confidence=confidence)
    if len(leaves) > 5:
        rows[-1] = [
            say("prune.rest", count=len(leaves) - 4),
            "",
            "",
            "",
            fixed(sum(each.expected for each in leaves[4:])),
        ]
    formulas = _upper_limit(step.leaf, step.z, tex.text(confidence))
    return formulas, Grid(["", "N", "E", "U", "N × U"], rows, foot=foot)


def _weighed(context: Context, step: Weighed) -> tuple[str, list[str], Grid]:
    say, order, n = context.say, weakest_first(step, 3), tex.n(step.before.weight)
    at = order[0]
    text = say(step.kind, test=link_name(context, step, at), g=num(step.g[at], 4), alpha=step.alpha)
    if len(step.weakest) > 1 and not isinstance(step, Spared):
        text = say.sentences(text, say("weighed.tie", count=len(step.weakest) - 1))
    saved = f"{tex.n(step.as_leaf[at])}/{n} - {tex.n(step.as_split[at])}/{n}"
    numbers = tex.frac(saved, f"{step.leaves[at]} - 1")
    formula = rf"g(t) = \frac{{R(t) - R(T_t)}}{{|T_t| - 1}} = {numbers} = {tex.n(step.g[at], 4)}"
    rows: list[list[Entry]] = [
        [link_name(context, step, i), step.as_leaf[i], step.as_split[i], step.leaves[i], fixed(step.g[i], 4)]
        for i in order
    ]
    head = ["t", say("prune.leaf"), say("prune.split"), say("tree.leaves"), "g"]
    return text, [formula], Grid(head, rows, lit=[0], foot=say("weighed.foot"))
