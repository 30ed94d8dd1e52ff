"""Each lesson's settings pushed to their ends, and data with something wrong."""

from functools import cache

import numpy as np

from dm_viz.data.kinds import Baskets, Distances, Graph
from dm_viz.lesson import catalog
from dm_viz.lesson.exercises import numbered, numeric_table, table
from dm_viz.lesson.loading import load_job
from dm_viz.recording.record import scene
from dm_viz.recording.solve import solve
from dm_viz.spec.request import RunSpec
from dm_viz.spec.settings import Choice, Limit, Pick, Ranged, Switch, Typed
from dm_viz.spec.spelling import spell
from dm_viz.text.words import LANGUAGES, InputError
from dm_viz.views.traces import Tracer
from tests.lessons.support import plain

RNG = np.random.default_rng(0)
SPREAD = RNG.normal(size=(12, 2)).round(2)
TWO = ["a", "b"] * 6
HOSTILE = ["<img src=x onerror=alert(1)>", "</script>", "[a](b)", "$x$", "%{x}", "=1+1", r"\frac{a_b^c}{", "{0} & #"]
AWKWARD = {
    "table": {
        "one row": numeric_table([[1, 2]], classes=["a"]),
        "two rows": numeric_table([[1, 2], [3, 4]], classes=["a", "b"]),
        "duplicates": numeric_table(np.ones((12, 2)), classes=TWO),
        "one class": numeric_table(SPREAD, classes=["a"] * 12),
        "a class for each row": numeric_table(SPREAD, classes=numbered(12)),
        "constant column": numeric_table(SPREAD * [1, 0], classes=TWO),
        "one feature": numeric_table(SPREAD[:, :1], classes=TWO),
        "many features": numeric_table(RNG.normal(size=(12, 15)), classes=TWO),
        "huge": numeric_table(SPREAD * 1e12, classes=TWO),
        "tiny": numeric_table(SPREAD * 1e-9, classes=TWO),
        "missing": numeric_table(np.where(SPREAD > 0.8, np.nan, SPREAD), classes=TWO),
        "mixed": table({"u": SPREAD[:, 0].tolist(), "v": list("pqrpqqrrppqr"), "class": TWO}, target="class"),
    },
    "distances": {
        "one object": Distances(("a",), np.zeros((1, 1))),
        "all zero": Distances(numbered(4), np.zeros((4, 4))),
        "all equal": Distances(numbered(5), 1 - np.eye(5)),
    },
    "baskets": {
        "one basket": Baskets(("1",), ("a",), ((0,),)),
        "nothing frequent": Baskets(numbered(20), tuple(sorted(numbered(20))), tuple((at,) for at in range(20))),
        "an empty basket": Baskets(numbered(3), ("a", "b"), ((0, 1), (), (1,))),
        "everything frequent": Baskets(numbered(3), tuple(sorted(numbered(24))), (tuple(range(24)),) * 3),
    },
    "graph": {
        "one node": Graph(("a",), np.empty((0, 2), dtype=np.intp)),
        "no links": Graph(numbered(3), np.empty((0, 2), dtype=np.intp)),
        "a loop": Graph(("a", "b"), np.array([[0, 0]])),
        "a cycle": Graph(numbered(3), np.array([[0, 1], [1, 0], [2, 0]])),
    },
}
MARKUP = {
    "table": table(
        {
            HOSTILE[0]: SPREAD[:8, 0].tolist(),
            HOSTILE[6]: SPREAD[:8, 1].tolist(),
            HOSTILE[4]: HOSTILE[:2] * 4,
            HOSTILE[1]: HOSTILE[:2] * 4,
        },
        HOSTILE,
        HOSTILE[1],
    ),
    "distances": Distances(tuple(HOSTILE), np.abs(SPREAD[:8, :1] - SPREAD[:8, 0])),
    "baskets": Baskets(
        tuple(HOSTILE), tuple(sorted(HOSTILE)), ((0, 1, 2, 3), (0, 1, 4, 5), (2, 3, 6, 7), (4, 5, 6, 7)) * 2
    ),
    "graph": Graph(
        tuple(HOSTILE), np.array([[at, (at * step + 1) % 8] for at in range(8) for step in (1, 2) if at or step == 1])
    ),
}


def attempt(spec):
    """The run, with one step of each kind drawn and asked; or None, after a message that both languages can give."""
    try:
        run = solve(load_job(spec))
    except InputError as error:
        for lang in LANGUAGES:
            say = catalog.page(spec.lesson).words(lang)
            assert all(phrase.say(say) for phrase in (error.message, *(label for label, _ in error.fixes)))
        return None
    for step in {step.kind: step for step in run.steps}.values():
        plain(scene(run, step, Tracer()))
        run.ask(step)
    assert all(note.message.say(run.job.words) for note in run.notes)
    plain([run.view.result(), run.view.scores(), run.handles(), run.statement().text])
    return run


def other_values(setting, job):
    match setting:
        case Choice() | Typed():
            return list(setting.options)
        case Pick():
            return [setting.offered(job)[: max(1, setting.least)]]
        case Switch():
            return [True, False]
        case Ranged():
            low, high, _ = setting.extent(job)
            ends = [setting.stops[0], setting.stops[-1]] if setting.stops else [low, high]
            return list(dict.fromkeys([*ends, setting.low, setting.high, *[None] * isinstance(setting, Limit)]))
    return []


def varied_on(name, example, setting):
    job = load_job(RunSpec(name, example))
    for value in other_values(setting, job):
        if spell(value) != job.texts[setting.name]:
            yield attempt(RunSpec(name, example, {setting.name: spell(value)}))


@cache
def varied(name):
    """(setting, run or None) for each end of each setting, on the first example."""
    return [
        (setting.name, run) for setting in catalog.page(name).lesson.settings for run in varied_on(name, "", setting)
    ]
