"""dmviz export"""

import argparse
from pathlib import Path

from dm_viz.cli.request import NewCommand, add_request, requested
from dm_viz.recording.solve import solve
from dm_viz.text.words import InputError, Phrase

FORMATS = (
    "The end of FILE picks the format: .html plays offline; .print.html, .md and .txt are the worked solution; "
    ".svg is the picture of one step; .json has every value. LESSON may be a saved lesson or lecture (.dmviz.json)."
)


def add(new_command: NewCommand) -> None:
    parser = new_command("export", help="write a run as an offline player or a worked solution", epilog=FORMATS)
    add_request(parser)
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)
    parser.add_argument("--step", metavar="N", type=_step, help="the step to open at or to draw, from 1, or end")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from dm_viz.export.formats import format_of, place_of, save

    chosen = format_of(arguments.output)
    if arguments.lesson.lower().endswith(".json"):
        save(arguments.output, _from_saved(arguments))
        return
    solved = solve(requested(arguments))
    save(arguments.output, chosen.write(solved, place_of(solved, arguments.step)))


def _from_saved(arguments: argparse.Namespace) -> str:
    from dm_viz.classroom.lecture import MOST_MEGABYTES, playable, read
    from dm_viz.export.formats import FORMATS, format_of, place_of

    with Path(arguments.lesson).open("rb") as file:
        lecture = read(file.read(MOST_MEGABYTES * 2**20 + 1))
    chosen, (scene, *others) = format_of(arguments.output), lecture.scenes
    is_lecture = chosen is FORMATS["player"] and not lecture.lesson
    if arguments.example or arguments.data or arguments.set or (is_lecture and arguments.step is not None):
        raise InputError(Phrase("saved.options"))
    if is_lecture:
        return playable(lecture, arguments.lang)
    if others:
        raise InputError(Phrase("saved.html"))
    solved = solve(scene.job(arguments.lang))
    saved = scene.place if scene.place == "end" else min(scene.place, len(solved.steps) - 1)
    return chosen.write(solved, saved if arguments.step is None else place_of(solved, arguments.step))


def _step(text: str) -> int | str:
    if text != "end" and not text.isdecimal():
        raise argparse.ArgumentTypeError("expected a step's number, from 1, or end")
    return text if text == "end" else int(text)
