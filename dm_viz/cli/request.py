"""The options that say what to run."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from dm_viz import intake
from dm_viz.lesson import catalog
from dm_viz.lesson.loading import load_job
from dm_viz.spec.job import Job
from dm_viz.spec.request import RunSpec
from dm_viz.text.words import LANGUAGES

NewCommand: TypeAlias = Callable[..., argparse.ArgumentParser]


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", choices=LANGUAGES, default="en")


def add_request(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="LESSON")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--example", metavar="NAME", default="", help="one of those that `dmviz list LESSON` shows")
    source.add_argument("--data", metavar="FILE", type=Path, help="your own table, distances, baskets or graph")
    parser.add_argument("--set", metavar="NAME=VALUE", type=_setting, nargs="+", action="extend", default=[])
    add_language(parser)
    intake.add_arguments(parser)


def requested(arguments: argparse.Namespace) -> Job:
    """The job, whose notes begin with any on how its file was read."""
    if not arguments.data:
        return load_job(RunSpec(arguments.lesson, arguments.example, dict(arguments.set), arguments.lang))
    takes, settings = catalog.page(arguments.lesson).lesson.takes, dict(arguments.set)
    with arguments.data.open("rb") as file:
        content = file.read(intake.MAX_BYTES + 1)
    needs_class = takes.target == "class" and "target" not in settings
    reading = intake.read(content, arguments.data.name, takes.kinds, intake.options_from(arguments), needs_class)
    return load_job(RunSpec(arguments.lesson, reading.data, settings, arguments.lang), notes=reading.notes)


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    return name.strip(), value
