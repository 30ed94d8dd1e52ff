"""Each lesson's settings pushed to their ends, and data with something wrong."""

from contextlib import suppress
from functools import cache
from itertools import islice

import numpy as np

from dm_viz.data.kinds import Baskets, Distances, Graph
from dm_viz.lesson import catalog
from dm_viz.lesson.exercises import numbered, numeric_table, table
from dm_viz.lesson.loading import load_job
from dm_viz.recording.record import draw_frame
from dm_viz.recording.solve import solve
from dm_viz.spec.request import RunSpec
from dm_viz.spec.settings import Choice, Limit, Pick, Ranged, Switch, Typed
from dm_viz.spec.spelling import spell
from dm_viz.text.words import LANGUAGES, InputError
from dm_viz.views.traces import Tracer
from tests.lessons.support import on_show, plain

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
TOSSES = {
    "one row": numeric_table([[1, 2]]),
    "one toss": numeric_table([[1]]),
    "duplicates": numeric_table([[2, 5]] * 12),
    "no heads": numeric_table([[0, 5]] * 4),
    "no tails": numeric_table([[5, 5]] * 4),
    "all or nothing": numeric_table([[0, 9], [9, 9]] * 2),
    "huge": numeric_table([[1, 1e6], [5e5, 1e6], [1e6, 1e6]]),
    "missing": numeric_table([[1, 5], [np.nan, 5], [3, 5]]),
    "markup": table({HOSTILE[0]: [0, 1, 2, 3, 5, 7, 8, 9], HOSTILE[6]: [9] * 8}, HOSTILE),
}
CATEGORIES = table({"u": list("pqrs") * 3, "class": list("aabb") * 3}, target="class")
"""With four categories, unlike the books' three, two of them can go each way at a split."""
OWN_TABLES = {"em-coins": TOSSES}
"""For a lesson that gives its columns a meaning, and so refuses most tables: awkward ones that it can read."""


def examined(spec):
    """The run, with one step of each kind drawn and asked; or else the error, which both languages can tell."""
    try:
        run = solve(load_job(spec))
    except InputError as error:
        for lang in LANGUAGES:
            say = catalog.page(spec.lesson).words(lang)
            assert all(phrase.say(say) for phrase in (error.message, *(label for label, _ in error.fixes)))
        return error
    for step in {step.kind: step for step in run.steps}.values():
        plain(draw_frame(run, step, Tracer()))
        run.ask(step)
    assert all(note.message.say(run.job.words) for note in run.notes)
    plain([run.view.result(), run.view.scores(), run.handles(), run.statement().text])
    return run


def attempt(spec):
    """The examined run, or None if it is refused."""
    run = examined(spec)
    return None if isinstance(run, InputError) else run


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


def typed_values(setting, job):
    """What the lesson's examples and scenes give the setting, then nothing, then names from the data."""
    lesson = catalog.lesson_of(job)
    given = [each.settings.get(setting.name) for each in (*lesson.examples, *lesson.tries)]
    columns = [feature.name for feature in job.samples.features] if job.data.kind == "table" else []
    names = [spell([name]) for name in (job.names[-1], *columns[:2])]
    return [text for text in (*given, "", *names) if text is not None]


def other_texts(setting, job):
    texts = [spell(value) for value in other_values(setting, job)]
    if isinstance(setting, Typed):
        texts += typed_values(setting, job)
    return [text for text in dict.fromkeys(texts) if text != job.texts[setting.name]]


def jobs(name):
    """Those of the examples and scenes, and of CATEGORIES; then the former with one choice or switch changed."""
    yield from map(load_job, on_show(name))
    if catalog.page(name).lesson.takes.nominal:
        yield load_job(RunSpec(name, CATEGORIES))
    for job in map(load_job, on_show(name)):
        for setting in job.own_settings:
            if isinstance(setting, Choice | Switch):
                for text in other_texts(setting, job):
                    with suppress(InputError):
                        yield load_job(job.spec.changed({setting.name: text}))


def cases(name, setting):
    """The jobs in which the setting is shown; or if it is only for links and commands, those that set it."""
    is_ever_shown = False
    for job in jobs(name):
        if not setting.when or setting.when(job):
            is_ever_shown = True
            yield job
    if not is_ever_shown:
        yield from (job for job in jobs(name) if setting.name in {**job.preset, **job.spec.settings})


def varied_in(job, setting):
    """The run, or None, for each other value of the setting."""
    return (attempt(job.spec.changed({setting.name: text})) for text in other_texts(setting, job))


@cache
def varied(name):
    """(setting's name, run or None) for each end of each setting, in the first of its cases."""
    return [
        (setting.name, run)
        for setting in catalog.page(name).lesson.settings
        for job in islice(cases(name, setting), 1)
        for run in varied_in(job, setting)
    ]
