"""Ways to run a lesson in a test."""

import json
from functools import cache

from dm_viz.lesson import catalog
from dm_viz.lesson.lesson import EXERCISES
from dm_viz.lesson.loading import load_job
from dm_viz.recording.encode import encode
from dm_viz.recording.solution import solution_text
from dm_viz.recording.solve import solve
from dm_viz.spec.request import RunSpec
from dm_viz.spec.spelling import spell


def solved(lesson, data="", lang="en", **settings):
    return solve(load_job(RunSpec(lesson, data, {name: spell(value) for name, value in settings.items()}, lang)))


def tried(lesson, name, **changes):
    """The run of a "try this" scene."""
    (scene,) = (scene for scene in catalog.page(lesson).lesson.tries if scene.name == name)
    return solved(lesson, scene.example, **scene.settings | changes)


def shared(spec):
    """The run, solved once for all the tests."""
    return _shared(spec.lesson, spec.data, frozenset(spec.settings.items()), spec.lang)


@cache
def _shared(lesson, data, settings, lang):
    return solve(load_job(RunSpec(lesson, data, dict(settings), lang)))


def on_show(name, lang="en"):
    """The request for every example and scene."""
    lesson = catalog.page(name).lesson
    examples = [RunSpec(name, example.name, {}, lang) for example in lesson.examples]
    return examples + [RunSpec(name, scene.example, scene.settings, lang) for scene in lesson.tries]


def showcase(name, lang):
    """Every example, scene and size of exercise, solved."""
    return [shared(spec) for spec in (*on_show(name, lang), *(RunSpec(name, size, {}, lang) for size in EXERCISES))]


def drawn_exercises(name, size, seeds):
    return [shared(RunSpec(name, size, {"seed": str(seed)})) for seed in seeds]


def a_few_of_each_kind(run):
    """The first, a middle and the last step of each kind."""
    for kind in dict.fromkeys(step.kind for step in run.steps):
        steps = [step for step in run.steps if step.kind == kind]
        yield from dict.fromkeys([steps[0], steps[len(steps) // 2], steps[-1]])


def on_screen(run):
    """All the sentences, formulas and table cells of a run, as one text."""
    return solution_text(run)


def plain(value):
    return json.loads(encode(value))
