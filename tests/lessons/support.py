"""Ways to run a lesson in a test."""

import json
from functools import cache

from dm_viz.lesson import catalog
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


@cache
def showcase(name, lang):
    """Every example, scene and size of exercise, solved."""
    lesson = catalog.page(name).lesson
    specs = [RunSpec(name, example.name, {}, lang) for example in lesson.examples]
    specs += [RunSpec(name, scene.example, scene.settings, lang) for scene in lesson.tries]
    specs += [RunSpec(name, size, {}, lang) for size in ("exercise-small", "exercise-large")]
    return [solve(load_job(spec)) for spec in specs]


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
