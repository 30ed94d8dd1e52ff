"""Students who work each lesson with pencil and paper, writing every figure down with three decimals.

They share no arithmetic with the lessons. Each module has:

    STUDENTS  by lesson, a function from a run to {step: the numbers that they type for its question, in order}
    PROBLEMS  by lesson, exam problems as (text to paste, settings)
    REACH     optional, by lesson: how far rounding may move an exercise's answers, where that is not under 0.01
"""

import importlib
import math
import pkgutil
from functools import cache
from itertools import pairwise

from dm_viz import intake
from dm_viz.lesson import catalog
from dm_viz.lesson.lesson import EXERCISES
from tests.lessons.support import drawn_exercises, showcase, solved

SEEDS = range(30)


def r(value):
    """Three decimals, with a half going up as people do it."""
    return math.copysign(math.floor(abs(value) * 1000 + 0.5 + 1e-7) / 1000, value)


def at_rest(rounds, exact):
    """A student stops when only the last decimal still moves. If that never comes, they solve the equations."""
    for before, after in pairwise(rounds):
        if max(abs(after - exact)) < 0.004 and all(abs(a - b) < 0.00101 for a, b in zip(before, after, strict=True)):
            return after
    return exact


def declared(what):
    modules = (importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    return {name: value for module in modules for name, value in getattr(module, what, {}).items()}


def pasted(name, text, **settings):
    return solved(name, intake.read(text.encode(), "", catalog.page(name).lesson.takes.kinds).data, **settings)


@cache
def problems(name):
    return [pasted(name, text, **settings) for text, settings in declared("PROBLEMS").get(name, [])]


@cache
def exercises(name):
    return [run for size in EXERCISES for run in drawn_exercises(name, size, SEEDS)]


def all_runs(name):
    return [*showcase(name, "en"), *problems(name), *exercises(name)]


def asked(run):
    return {step: question for step in run.steps if (question := run.ask(step))}


def numeric(question):
    return [blank for blank in question.blanks if not blank.options]
